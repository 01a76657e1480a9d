import { sleep } from '../../core/abort.ts';
import { defineTool, objectSchema, type Tool } from '../../core/tool.ts';
import type { Job } from '../../host/shell-runner.ts';

/** A quiet job is waited for this long, which saves the model a step of polling. */
const PATIENCE_MS = 2000;
const POLL_MS = 50;
const KEPT_CHARS = 100_000;

/** The model and a person read the same output, and neither takes it from the other. */
const logs = new WeakMap<Job, { unread: string; recent: string }>();

export async function jobLog(job: Job): Promise<{ unread: string; recent: string }> {
  const log = logs.get(job) ?? { unread: '', recent: '' };
  logs.set(job, log);
  const fresh = await job.command.takeOutput();
  log.unread = (log.unread + fresh).slice(-KEPT_CHARS);
  log.recent = (log.recent + fresh).slice(-KEPT_CHARS);
  return log;
}

export function describeRunningJobs(jobs: ReadonlyMap<string, Job>): string | undefined {
  const running = [...jobs.values()].filter(({ command }) => command.running);
  return running.length > 0
    ? `Running jobs:\n${running.map(({ id, line }) => `${id}: ${line}`).join('\n')}`
    : undefined;
}

async function read(job: Job, signal: AbortSignal): Promise<string> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await jobLog(job)).unread && job.command.running && Date.now() < deadline) await sleep(POLL_MS, signal);
  const { running, exitCode } = job.command;
  return withOutput(job, running ? 'is running' : `has ended, exit code ${exitCode ?? 'unknown'}`);
}

async function stop(job: Job): Promise<string> {
  const state = job.command.running ? 'was stopped' : 'had already ended';
  await job.command.stop();
  return withOutput(job, state);
}

async function withOutput(job: Job, state: string): Promise<string> {
  const log = await jobLog(job);
  const output = log.unread.trimEnd() || '(no new output)';
  log.unread = '';
  return `${output}\n[Job ${job.id} ${state}.]`;
}

export function jobTool(jobs: ReadonlyMap<string, Job>): Tool {
  return defineTool<{ id: string; action: 'output' | 'stop' }>({
    name: 'job',
    description: "Read a background job's new output, or stop it.",
    lean: 'omitted',
    parameters: objectSchema({ id: { type: 'string' }, action: { type: 'string', enum: ['output', 'stop'] } }, [
      'id',
      'action',
    ]),
    prepare({ id, action }, { turn }) {
      const job = jobs.get(id.replace(/^\D+/, ''));
      if (!job) throw new Error(`There is no job "${id}". ${describeRunningJobs(jobs) ?? 'None is running.'}`);
      return {
        effects: action === 'stop' ? [{ kind: 'exclusive' }] : [],
        subject: `${action} ${job.id}: ${job.line}`,
        run: async () => ({ text: await (action === 'stop' ? stop(job) : read(job, turn.signal)) }),
      };
    },
  });
}
