/** Commands that go on in the background after their call has returned. */

import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';
import { describeRunningJobs, jobTool } from './tool.ts';

function createJobs(context: FeatureContext): Feature {
  const tools = [jobTool(context.shell.jobs)];
  return {
    tools: () => tools,
    // Job ids are digits, so models often send them as numbers.
    shapeCall: (_scope, call) =>
      call.name === 'job' && typeof call.args.id === 'number'
        ? { ...call, args: { ...call.args, id: String(call.args.id) } }
        : call,
    carryOver: () => describeRunningJobs(context.shell.jobs),
    close: () => context.shell.stopAll(),
    commands: () => [
      {
        name: 'jobs',
        usage: '[ID | stop ID]',
        summary: phrase('jobs.summary'),
        whileBusy: true,
        run: async (argument) => (await import('./commands.ts')).jobsCommand(context, argument),
      },
    ],
  };
}

export const jobs: FeatureModule = { create: createJobs };
