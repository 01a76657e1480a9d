/** Works in rounds until a check passes. Nothing that the model says can end a loop as a success. */
import type { Agent, Scope } from '../../core/agent.ts';
import { phraseOf, WeftError } from '../../core/errors.ts';
import type { TurnResult } from '../../core/events.ts';
import { note, type UserMessage } from '../../core/messages.ts';
import type { Phrase } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';
import { briefing, judgePassed, judgeTask, roundOrders, saysBlocked } from './prompts.ts';
import {
  finalCommands,
  isCommandVerified,
  type Loop,
  loopTurns,
  type Progress,
  saveLoop,
  saveProgress,
} from './state.ts';

/** A step is blocked after this many failed rounds in a row that changed no file, or that failed alike. */
const MAX_IDLE = 3;
const MAX_REPEATS = 6;

/** One turn of the main agent. `denied` holds only its own refusals. */
interface Round extends TurnResult {
  changedFiles: boolean;
}

export interface LoopHost extends Scope {
  round(prompt: UserMessage): Promise<Round>;
  /**
   * Runs a check, and resolves with nothing if the gate or a person refused it. `own` marks the command that the user
   * typed after `--until`, which needs no approval.
   */
  check(command: string, own: boolean): Promise<{ ok: boolean; text: string } | undefined>;
  judge(task: string): Promise<TurnResult>;
  isPlanning(): boolean;
}

/** `text` is the model's last reply. */
export interface Ending extends Pick<TurnResult, 'status' | 'text' | 'error'> {
  /** What stopped the loop: a round or its judge failed, it made no progress, or one of its other rules applied. */
  cause?: 'round' | 'blocked' | 'rule';
}

class Stop extends Error {
  readonly ending: Omit<Ending, 'text'>;

  constructor(status: Ending['status'], error?: Phrase, cause: Ending['cause'] = 'rule') {
    super(status);
    this.ending = { status, error, cause };
  }
}

function stopUnlessFinished({ status, error, limit }: TurnResult): void {
  // A round that was stopped for repeating its calls has only failed, and the next one may do better.
  if (status !== 'done' && status !== 'denied' && limit !== 'repetition') throw new Stop(status, error, 'round');
}

async function firstFailure(host: LoopHost, commands: string[], own = false): Promise<string | undefined> {
  for (const command of commands) {
    const result = await host.check(command, own);
    host.turn.signal.throwIfAborted();
    if (!result) throw new Stop('denied', phrase('loop.checkRefused', { command }));
    if (!result.ok) return `The check \`${command}\` failed:\n${result.text}`;
  }
  return undefined;
}

async function finalFailure(host: LoopHost, { mission }: Loop): Promise<string | undefined> {
  const { until } = mission;
  const commands = finalCommands(mission).filter((command) => command !== until);
  const failure = (await firstFailure(host, until ? [until] : [], true)) ?? (await firstFailure(host, commands));
  if (failure || isCommandVerified(mission)) return failure;
  host.agent.emit({ type: 'activity', phrase: phrase('loop.judging') });
  const verdict = await host.judge(judgeTask(mission));
  stopUnlessFinished(verdict);
  return !verdict.error && judgePassed(verdict.text)
    ? undefined
    : `A reviewer did not accept the work:\n${host.agent.fit(verdict.text)}`;
}

async function stepFailure(host: LoopHost, commands: string[], round: Round): Promise<string | undefined> {
  if (commands.length > 0) return firstFailure(host, commands);
  if (round.error) return 'You were stopped for repeating the same calls.';
  if (round.denied.length > 0 && !round.changedFiles) return 'Your calls were refused, and nothing changed.';
  return saysBlocked(round.text) ? 'You said that you were blocked. Look for another way.' : undefined;
}

/** A check's output without what differs from run to run: times, and the file that a long output was saved to. */
function gist(agent: Agent, output: string): string {
  return agent
    .withoutPointers(output)
    .replace(/\b\d{1,9}(\.\d{1,9})? ?m?s\b|\d\d:\d\d:\d\d|duration\w{0,9}:? [\d.]+/gi, '');
}

/** Notes a failed round in `progress`, and returns whether it is time to give up. */
function recordFailure(agent: Agent, progress: Progress, text: string, changedFiles: boolean): boolean {
  const last = progress.failure;
  const repeats = last && gist(agent, last.text) === gist(agent, text) ? last.repeats + 1 : 1;
  const idle = changedFiles ? 0 : (last?.idle ?? 0) + 1;
  progress.failure = { text, repeats, idle };
  return idle >= MAX_IDLE || repeats >= MAX_REPEATS;
}

/**
 * Checks the current step after a round, and then the whole goal if no step is open. Returns whether the loop is
 * blocked.
 */
async function assess(host: LoopHost, loop: Loop, index: number, round: Round): Promise<boolean> {
  const { mission, progress } = loop;
  const step = mission.steps[index];
  if (step) {
    const failure = await stepFailure(host, step.commands, round);
    if (failure && !recordFailure(host.agent, progress, failure, round.changedFiles)) return false;
    progress.steps[index] = failure ? 'blocked' : 'done';
    progress.failure = undefined;
    const news = phrase(failure ? 'loop.stepBlocked' : 'loop.stepDone', { step: index + 1 });
    host.agent.emit({ type: 'notice', level: failure ? 'warning' : 'info', phrase: news });
    if (progress.steps.includes('open')) return false;
    if (progress.steps.includes('blocked')) return true;
  }
  const failure = await finalFailure(host, loop);
  progress.passed = !failure;
  return failure !== undefined && recordFailure(host.agent, progress, failure, round.changedFiles);
}

async function playRounds(host: LoopHost, loop: Loop, onReply: (text: string) => void): Promise<void> {
  const { mission, progress } = loop;
  const { transcript, emit } = host.agent;
  let wasRejected = false;
  while (!progress.passed) {
    if (progress.rounds >= mission.maxRounds)
      throw new Stop('limit', phrase('loop.outOfRounds', { max: mission.maxRounds }));
    const step = progress.steps.indexOf('open');
    const count = { round: progress.rounds + 1, max: mission.maxRounds };
    const title = mission.steps[step]?.text.split('\n', 1)[0];
    emit({
      type: 'activity',
      phrase: title ? phrase('loop.roundOnStep', { ...count, title }) : phrase('loop.round', count),
    });

    const orders = roundOrders(loop, step);
    const round = await host.round(
      progress.rounds === 0 ? { role: 'user', text: `${briefing(mission)}\n${orders}`.trim() } : note('loop', orders),
    );
    onReply(round.text);
    try {
      // The next round leaves out what the provider refused, so one such failure does not end the loop.
      if (round.contentRejected && !wasRejected) {
        wasRejected = true;
        progress.rounds++;
        continue;
      }
      wasRejected = false;
      stopUnlessFinished(round);
      if (host.isPlanning()) throw new Stop('limit', phrase('loop.inPlanMode'));
      const blocked = await assess(host, loop, step, round);
      progress.rounds++;
      if (blocked) throw new Stop('limit', phrase('loop.blocked'), 'blocked');
    } finally {
      saveProgress(transcript, progress);
    }
  }
}

/** Updates `loop` as it goes. A loop that had been blocked gets another try. */
export async function runRounds(host: LoopHost, loop: Loop): Promise<Ending> {
  if (host.isPlanning()) throw new WeftError(phrase('loop.inPlanMode'), 'usage');
  const { progress } = loop;
  if (!progress.steps.includes('open'))
    progress.steps = progress.steps.map((state) => (state === 'blocked' ? 'open' : state));
  if (progress.failure) progress.failure = { ...progress.failure, repeats: 0, idle: 0 };
  progress.halted = false;
  loopTurns.add(host.turn);
  saveLoop(host.agent.transcript, loop);

  let text = '';
  try {
    await playRounds(host, loop, (reply) => {
      text = reply;
    });
    return { status: host.turn.denied.length > 0 ? 'denied' : 'done', text };
  } catch (error) {
    if (host.turn.signal.aborted) return { status: 'interrupted', text };
    saveProgress(host.agent.transcript, { ...progress, halted: true });
    return { text, ...(error instanceof Stop ? error.ending : { status: 'error', error: phraseOf(error) }) };
  } finally {
    host.agent.emit({ type: 'activity' });
  }
}
