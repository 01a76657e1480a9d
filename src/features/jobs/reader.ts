/** How the model waits for a job, types into it and reads it. Loaded with the first call of the `job` tool. */

import { runInNewContext } from 'node:vm';
import { uptimeMs } from '../../core/clock.ts';
import { attempt } from '../../core/errors.ts';
import type { CallContext, ToolOutput } from '../../core/tool.ts';
import { escapeRegExp } from '../../host/globs.ts';
import type { Job } from '../../host/shell-runner.ts';
import type { WaitEnding } from '../../host/waits.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { condenserFor } from '../../tools/output/condense.ts';
import { LONGEST_TIMEOUT_S, PROMPT_PATIENCE_S } from '../../tools/shell.ts';
import { lacksPassword } from './passwords.ts';
import { phrase } from './phrases.ts';
import { endingOf, isOver, sandboxHint, untilOver } from './reports.ts';
import type { JobArgs } from './tool.ts';

/** A quiet job is waited for this long even by `output`, which saves the model a step of polling. */
const OUTPUT_PATIENCE_S = 2;
const DEFAULT_WAIT_S = 600;
/** A shorter wait would be polling by another name. */
const SHORTEST_WAIT_S = 0.2;
/** Text that has been searched is kept this far back, for a match that arrives in two pieces. */
const OVERLAP_CHARS = 2000;
const SLOWEST_MATCH_MS = 2000;

/** For each job, how many characters it had printed when the job tool last read it. */
const readUpTo = new WeakMap<Job, number>();
/** For each job, the texts that have been typed into it. */
const typed = new WeakMap<Job, Set<string>>();

/** The pattern matches as a regular expression or as plain text, since prompts such as `(Pdb)` or `$ ` are both. */
function matcher(until: string): (text: string) => boolean {
  // Most other languages take `(?i)` for "ignore case", so models write it.
  const source = until.replace(/^\(\?i\)/, '');
  const pattern = attempt(() => new RegExp(source, source === until ? 'm' : 'im')) ?? new RegExp(escapeRegExp(until));
  return (text) => {
    if (!text) return false;
    const found = attempt(() =>
      runInNewContext('pattern.test(text)', { pattern, text }, { timeout: SLOWEST_MATCH_MS }),
    );
    if (found === undefined) throw new Error('The pattern in until takes too long to match. Use a simpler one.');
    return found || text.includes(until);
  };
}

async function waitFor(
  { shell, mask }: FeatureContext,
  job: Job,
  { action, until, timeout }: JobArgs,
  { agent, turn, progress }: CallContext,
): Promise<WaitEnding> {
  const { command } = job;
  const matches = until ? matcher(until) : undefined;
  const patience =
    action === 'wait' || until ? DEFAULT_WAIT_S : action === 'input' ? PROMPT_PATIENCE_S : OUTPUT_PATIENCE_S;
  let unsearched = command.printedSince(readUpTo.get(job) ?? 0);
  let searched = '';

  async function isReady(): Promise<boolean> {
    // The user has said something, or another job has failed. The model should hear of it now.
    if (agent.inbox.prompts.length > 0 || agent.inbox.wakes) return true;
    if (lacksPassword(command) && command.isSettled) return true;
    const onScreen = mask(await command.unfinished());
    if (!matches)
      return action === 'input' ? command.isSettled : action === 'output' && (command.hasUnread || onScreen !== '');
    const text = unsearched + onScreen;
    if (text === searched) return false;
    unsearched = unsearched.slice(-OVERLAP_CHARS);
    searched = unsearched + onScreen;
    return matches(text);
  }

  const unwatch = command.watch((text) => {
    if (matches) unsearched += text;
    progress(text);
  });
  const seconds = Math.min(Math.max(timeout || patience, SHORTEST_WAIT_S), LONGEST_TIMEOUT_S);
  return shell.waits
    .wait({ end: untilOver(job), seconds, signal: turn.signal, isReady, releasable: true })
    .finally(unwatch);
}

async function report(context: FeatureContext, job: Job, state: string): Promise<string> {
  const { command, line } = job;
  const condenser = command.takesInput ? undefined : condenserFor(line, context.shell.program.syntax);
  const output = (await command.takeOutput(condenser)).trimEnd();
  readUpTo.set(job, command.printed);
  return [output || '(no new output)', `[Job ${job.id} ${state}.]`, sandboxHint(context, job, output)]
    .filter(Boolean)
    .join('\n');
}

export async function actOnJob(
  context: FeatureContext,
  job: Job,
  args: JobArgs,
  call: CallContext,
): Promise<ToolOutput> {
  const { command } = job;
  const { action, text = '', until } = args;
  if (action === 'stop') {
    const state = command.running ? 'was stopped' : 'had already ended';
    await command.stop();
    return { text: await report(context, job, state), brief: phrase('jobs.ended') };
  }
  const isTypedAgain = action === 'input' && (typed.get(job)?.has(text) ?? false);
  if (action === 'input') {
    typed.set(job, (typed.get(job) ?? new Set<string>()).add(text));
    readUpTo.set(job, command.printed);
    command.type(text);
  }
  const ending = await waitFor(context, job, args, call);
  if (isOver(job)) {
    const code = job.leftover || command.wasStopped ? undefined : command.exitCode;
    const brief = code === undefined ? phrase('jobs.ended') : phrase('jobs.exit', { code });
    return { text: await report(context, job, endingOf(job)), brief };
  }
  // The job's age or the size of its output differs in each result, so that waiting for it, reading it or stepping round
  // a loop is never taken for a repetition.
  const details = [
    (action === 'wait' || ending === 'timeout' || isTypedAgain) &&
      `for ${((uptimeMs() - command.startedAt) / 1000).toFixed(1)} s now`,
    action === 'output' && readUpTo.has(job) && `has printed ${command.printed} characters in all`,
    until && ending === 'timeout' && 'and has not printed the pattern',
    ending === 'released' && 'and the user asks you to go on without waiting',
    action === 'input' && /^[^\p{Cc}]{2,}$/u.test(text) && 'and got no Enter; send \\n for that',
  ];
  return {
    text: await report(context, job, ['is running', ...details.filter(Boolean)].join(', ')),
    brief: phrase('jobs.running'),
  };
}
