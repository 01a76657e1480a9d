/** Chooses the turns to undo or redo, asks what must be asked, and reverses them. */

import type { Dialogs } from '../../core/dialogs.ts';
import { gitHead } from '../../host/git.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Checkpoints } from './checkpoints/checkpoints.ts';
import type { Direction, RecordedTurn } from './checkpoints/journal.ts';
import { type Outcome, reverse } from './checkpoints/restore.ts';
import { netChanges, type RawPath, rawPath } from './checkpoints/state.ts';
import { takeChangedFolders } from './checkpoints/unscanned.ts';
import { briefList, shownPath } from './history.ts';
import { phrase } from './phrases.ts';
import { ask, doubtfulChanges, previewText, without } from './questions.ts';
import { outcomeLines } from './report.ts';

export interface Request {
  direction: Direction;
  /** In the order to reverse them. */
  turns: RecordedTurn[];
  /** Whether further turns could be reversed after these. A turn that is only partly reversed blocks them. */
  hasMore: boolean;
  yes: boolean;
  /** The turns belong to another conversation, so the user is asked first. */
  fromElsewhere?: boolean;
  /** How many lines may list what was done. */
  limit: number;
  /** Absent when nobody can answer. */
  withDialogs?<T>(task: (dialogs: Dialogs) => Promise<T>): Promise<T>;
}

export interface Result {
  /** `denied` if a question got no yes, and nothing was changed. */
  status: 'done' | 'error' | 'denied';
  text: string;
}

/** The turns that have something to reverse, the latest first. */
export function reversible(turns: RecordedTurn[], direction: Direction): RecordedTurn[] {
  return turns
    .filter(({ toReverse }) => netChanges(toReverse[direction]).length > 0)
    .sort((a, b) => a.times[direction] - b.times[direction])
    .reverse();
}

/** The latest turn, or all that the latest undo or rewind took back. */
export function nextTurns(all: RecordedTurn[], direction: Direction): Pick<Request, 'turns' | 'hasMore'> {
  const candidates = reversible(all, direction);
  const together = candidates.filter(({ times }) => times.redo === candidates[0]?.times.redo).reverse();
  const turns = direction === 'undo' ? candidates.slice(0, 1) : together;
  return { turns, hasMore: candidates.length > turns.length };
}

/** A line that names the ignored folders in which commands have changed something since then, if there are any. */
export function uncoveredLines(context: FeatureContext, { journal }: Checkpoints, since = 0): string[] {
  const folders = takeChangedFolders(journal.folder, rawPath(context.places.project), since);
  const paths = briefList(folders.map((folder) => `${shownPath(context, folder)}/`));
  return paths ? [context.t(phrase('undo.ignoredFolders', { paths }))] : [];
}

async function reverseTurns(
  context: FeatureContext,
  checkpoints: Checkpoints,
  { direction, turns, hasMore, yes, limit }: Request,
  declined: ReadonlySet<RawPath>,
): Promise<Result> {
  const { journal, store } = checkpoints;
  const [time, undone] = [journal.next, direction === 'undo'];
  const outcomes: Outcome[] = [];
  let ending: 'undo.retry' | 'undo.givenUp' | undefined;
  checkpoints.open();
  for (const turn of turns) {
    const changes = without(turn.toReverse[direction], declined);
    const outcome = await reverse(changes, store, turn.started);
    const { applied, kept, unsaved, failed, occupied } = outcome;
    const left = [...kept, ...unsaved, ...failed.map(([path]) => path)];
    // What could not be reversed is given up only when `--yes` repeats an attempt and gets no further. That frees the
    // way to the turns behind it, while a first `--yes` never loses the chance to retry.
    const givesUp = yes && hasMore && applied.length === 0 && turn.lines.at(-1)?.undone === undone;
    const again = new Set(left.length === 0 || givesUp ? [] : [...left, ...occupied]);
    const rest = changes.filter(({ path }) => again.has(path));
    journal.append(turn, { time, undone, head: gitHead(context.places.project), changes: applied, rest });
    outcomes.push(outcome);
    if (left.length > 0) ending = givesUp ? 'undo.givenUp' : 'undo.retry';
    if (failed.length > 0 && !yes) break;
  }
  const replaced = outcomes.some(({ applied, kept }) =>
    undone ? applied.some(({ during }) => during) : kept.length > 0,
  );
  const lines = [
    ...outcomeLines(context, outcomes, direction, limit),
    ...(undone ? uncoveredLines(context, checkpoints, turns.at(-1)?.started) : []),
    ...(ending ? [context.t(phrase(ending))] : []),
    ...(replaced ? [context.t(phrase('undo.recoverHint'))] : []),
  ];
  return { status: ending ? 'error' : 'done', text: lines.join('\n') };
}

/** Asks first if a change may be the user's, if the turn is from another conversation, or if HEAD has moved since. */
export async function askAndReverse(
  context: FeatureContext,
  checkpoints: Checkpoints,
  request: Request,
): Promise<Result> {
  const { direction, turns, yes, fromElsewhere, withDialogs } = request;
  const changes = turns.toReversed().flatMap(({ toReverse }) => toReverse[direction]);
  const doubtful = direction === 'undo' && !yes ? doubtfulChanges(context, changes) : [];
  const head = gitHead(context.places.project);
  const remarks = [
    ...(fromElsewhere ? [context.t(phrase('undo.foreign'))] : []),
    ...(turns.some((turn) => turn.head !== head) ? [context.t(phrase('undo.headMoved'))] : []),
  ];
  if (yes || remarks.length + doubtful.length === 0) return reverseTurns(context, checkpoints, request, new Set());
  const text = [...remarks, previewText(context, changes, doubtful)].join('\n');
  if (!withDialogs) {
    const advice = context.t(phrase(doubtful.length > 0 ? 'undo.needsPick' : 'undo.needsYes'));
    return { status: 'denied', text: `${text}\n${advice}` };
  }
  const declined = await withDialogs((dialogs) => ask(context, dialogs, checkpoints.store, text, doubtful));
  if (!declined) return { status: 'denied', text: context.t(phrase('undo.cancelled')) };
  return reverseTurns(context, checkpoints, request, new Set(declined.map(({ path }) => path)));
}
