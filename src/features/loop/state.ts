/** A loop's whole state. It lives in the transcript, so it follows resume, fork and rewind. */
import type { Turn } from '../../core/agent.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { Item } from './spec.ts';

const STATE_KEY = 'loop';
const PROGRESS_KEY = 'loop-progress';
export const DEFAULT_MAX_ROUNDS = 20;

/** What was asked. The spec is read once, so that editing it in a round cannot lower the bar. */
export interface Mission {
  goal: string;
  /** The user's own command. */
  until?: string;
  spec?: { path: string; text: string };
  steps: Item[];
  criteria: Item[];
  maxRounds: number;
}

export interface Progress {
  /** Rounds that were completed. */
  rounds: number;
  steps: ('open' | 'done' | 'blocked')[];
  /** Why the latest round failed, and for how many rounds in a row it failed alike, or without changing a file. */
  failure?: { text: string; repeats: number; idle: number };
  /** When the loop began. The undo records know what has changed since, also in a round that was killed. */
  started: number;
  passed: boolean;
  /**
   * The loop ended by a limit, a block or an error, or another turn has followed it. An interrupt does not set this.
   */
  halted?: boolean;
}

export interface Loop {
  mission: Mission;
  progress: Progress;
}

/** The turns in which a loop is playing its rounds. */
export const loopTurns = new WeakSet<Turn>();

export function newLoop(mission: Mission): Loop {
  const steps = mission.steps.map(({ done }) => (done ? 'done' : 'open'));
  return { mission, progress: { rounds: 0, steps, started: Date.now(), passed: false } };
}

export function unfinishedLoop(transcript: Transcript): Loop | undefined {
  const mission = transcript.state<Mission>(STATE_KEY);
  const progress = transcript.state<Progress>(PROGRESS_KEY);
  return mission && progress && !progress.passed ? structuredClone({ mission, progress }) : undefined;
}

export function saveLoop(transcript: Transcript, { mission, progress }: Loop): void {
  transcript.setState(STATE_KEY, mission);
  saveProgress(transcript, progress);
}

export function saveProgress(transcript: Transcript, progress: Progress): void {
  transcript.setState(PROGRESS_KEY, progress);
}

/** The spec's commands that decide the end. */
export function finalCommands({ criteria, steps }: Mission): string[] {
  const own = criteria.flatMap(({ commands }) => commands);
  return [...new Set([...steps.flatMap(({ commands, done }) => (done ? [] : commands)), ...own])];
}

/** All the commands that decide the end. */
export function checksOf(mission: Mission): string[] {
  return [...new Set([mission.until ?? [], finalCommands(mission)].flat())];
}

/** Whether commands cover the goal as a whole. Checks on only some steps do not. */
export function isCommandVerified({ until, criteria, steps }: Mission): boolean {
  const checked = ({ commands }: Item): boolean => commands.length > 0;
  if (until || criteria.some(checked)) return true;
  const open = steps.filter(({ done }) => !done);
  return criteria.length === 0 && open.length > 0 && open.every(checked);
}
