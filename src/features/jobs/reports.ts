/** Tells the user and the model when a job ends. */

import type { Agent } from '../../core/agent.ts';
import { note, type UserMessage } from '../../core/messages.ts';
import type { Job } from '../../host/shell-runner.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';

const LINES_FOR_MODEL = 20;
const LINES_FOR_USER = 5;
const LINE_CHARS = 300;
const TITLE_CHARS = 80;

export function titleOf({ line }: Pick<Job, 'line'>): string {
  const whole = line.trim();
  const title = whole.split('\n', 1)[0]?.slice(0, TITLE_CHARS).toWellFormed() ?? '';
  return title === whole ? title : `${title}…`;
}

const hasFailed = ({ command, leftover }: Job): boolean =>
  !leftover && !command.wasStopped && Boolean(command.exitCode);

/** A job whose command has failed is over even if a helper that it started lives on. */
export const isOver = (job: Job): boolean => hasFailed(job) || !job.command.running;

export async function untilOver(job: Job): Promise<void> {
  await Promise.race([job.command.exited, job.command.ended]);
  if (!hasFailed(job)) await job.command.ended;
}

/** For the model, as the rest of a sentence that starts with the job. */
export function endingOf({ command, leftover }: Job): string {
  if (command.wasStopped) return 'was stopped';
  const rest = command.running ? '; what it started runs on until you stop the job' : '';
  return leftover ? 'has ended' : `has ended, exit code ${command.exitCode ?? 'unknown'}${rest}`;
}

export function sandboxHint({ sandbox }: FeatureContext, job: Job, output: string): string | undefined {
  const { line, confinement } = job;
  return confinement === 'none' ? undefined : sandbox.explain({ line, output, failed: hasFailed(job) }, confinement);
}

/** The end of what the job has printed, whether or not the model has read it. Of a redrawn line the last form counts. */
export async function lastLines({ mask }: FeatureContext, { command }: Job, count: number): Promise<string[]> {
  const onScreen = mask(await command.unfinished());
  const text = (command.printedSince(0) + onScreen).trimEnd();
  const lines = text ? text.split('\n').slice(-count) : [];
  return lines.map((line) => line.trimEnd().split('\r').at(-1)?.slice(0, LINE_CHARS).toWellFormed() ?? '');
}

export class JobReports {
  readonly #context: FeatureContext;
  /** The jobs that a call is reading now, or whose end a call has told. */
  readonly #attended = new Set<Job>();
  readonly #notes = new Map<Job, { agent: Agent; message: UserMessage }>();
  /** Whether a failure may start a turn. Only one does until the user speaks again, so that failures cannot loop. */
  #mayWake = true;

  constructor(context: FeatureContext) {
    this.#context = context;
  }

  userSpoke(): void {
    this.#mayWake = true;
  }

  /** A job whose end the call sees is not reported again. */
  async attend<T>(job: Job, call: () => Promise<T>): Promise<T> {
    this.#attended.add(job);
    try {
      return await call();
    } finally {
      if (!isOver(job)) this.#attended.delete(job);
      const waiting = this.#notes.get(job);
      waiting?.agent.inbox.remove(waiting.message);
    }
  }

  async follow(job: Job): Promise<void> {
    const context = this.#context;
    this.#showCount();
    void job.command.ended.then(() => this.#showCount());
    await untilOver(job);
    const lines = await lastLines(context, job, LINES_FOR_MODEL);
    if (this.#attended.has(job)) return;
    const failed = hasFailed(job);
    const named = { id: job.id, line: titleOf(job) };
    if (failed) {
      context.notify(phrase('jobs.failed', { ...named, code: job.command.exitCode ?? '?' }), 'warning');
      if (lines.length > 0) context.show(lines.slice(-LINES_FOR_USER).join('\n'));
    } else if (!job.command.wasStopped) context.notify(phrase(job.leftover ? 'jobs.gone' : 'jobs.finished', named));

    const output = lines.join('\n');
    const text = [
      `Job ${job.id} (${named.line}) ${endingOf(job)}.`,
      output && `Its last lines:\n${output}`,
      sandboxHint(context, job, output),
    ];
    // What the job printed must not be able to close the note and speak as the user.
    const message = note(
      'job',
      text
        .filter(Boolean)
        .join('\n')
        .replace(/<(?=\/?weft>)/gi, '&lt;'),
    );
    const agent = job.owner?.busy ? job.owner : context.agent;
    this.#notes.set(job, { agent, message });
    if (!failed || !(agent.busy || this.#mayWake)) return agent.inbox.add(message);
    if (!agent.busy) this.#mayWake = false;
    agent.inbox.wake(message);
  }

  #showCount(): void {
    const count = this.#context.shell.runningJobs.length;
    this.#context.emit({ type: 'status', key: 'jobs', word: count > 0 ? phrase('jobs.count', { count }) : undefined });
  }
}
