import { badValue } from '../../config/values.ts';
import type { Job } from '../../host/shell-runner.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';
import { lastLines } from './reports.ts';

const SHOWN_JOB_LINES = 40;

export async function jobsCommand(context: FeatureContext, argument: string): Promise<void> {
  const { jobs } = context.shell;
  const row = ({ id, line, command }: Job): string =>
    `${id}  ${command.running ? context.t(phrase('jobs.running')) : context.t(phrase('jobs.ended'))}  ${line.split('\n', 1)[0]}`;
  if (jobs.size === 0) return context.notify(phrase('jobs.none'));
  if (!argument) return context.show([...[...jobs.values()].map(row), context.t(phrase('jobs.hint'))].join('\n'));

  const [, action, id = ''] = /^(?:(stop|output)\s+)?(\d+)$/i.exec(argument.normalize('NFKC')) ?? [];
  const job = jobs.get(id);
  if (!job) throw badValue('/jobs', argument, `[stop] ${[...jobs.keys()].join('|')}`);
  if (action?.toLowerCase() === 'stop') {
    await job.command.stop();
    return context.show(row(job));
  }
  context.show([row(job), ...(await lastLines(context, job, SHOWN_JOB_LINES))].join('\n'));
}
