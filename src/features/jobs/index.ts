/** Commands that go on in the background after their call has returned. */

import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';
import { JobReports } from './reports.ts';
import { describeRunningJobs, jobTool } from './tool.ts';

function createJobs(context: FeatureContext): Feature {
  const { shell } = context;
  const reports = new JobReports(context);
  const tools = [jobTool(context, reports)];
  shell.onJob((job) => void reports.follow(job));
  shell.onTerminal(async (line, command) =>
    (await import('./passwords.ts')).answerPasswordPrompts(context, line, command),
  );
  return {
    tools: () => tools,
    // Job ids are digits, so models often send them as numbers.
    shapeCall: (_scope, call) =>
      call.name === 'job' && typeof call.args.id === 'number'
        ? { ...call, args: { ...call.args, id: String(call.args.id) } }
        : call,
    beforePrompts: ({ agent }) => (agent.parent ? undefined : reports.userSpoke()),
    carryOver: () => describeRunningJobs(shell),
    close: () => shell.stopAll(),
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
