/** Finds the recorded turns that belong to the conversation, and formats their paths. */

import { note, type UserMessage } from '../../core/messages.ts';
import { displayPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { Journal, type RecordedTurn } from './checkpoints/journal.ts';
import { type Change, netChanges, type RawPath, rawPath, textPath } from './checkpoints/state.ts';

/** The session's state under `TURN_KEY`, set as each turn of the main agent starts. */
export interface TurnMark {
  id: string;
  started: number;
  /** The time of the journal's latest line before the turn. weft 0.1.0 did not store it. */
  after?: number;
  /** The session's head before the turn. */
  entry: number | null;
  /** The start of the user's request. */
  request: string;
}

export const TURN_KEY = 'turn';
const MAX_NAMED_PATHS = 40;
const INSIDE_CACHE = /[\\/](__pycache__|\.(pytest|mypy|ruff)_cache)(?=[\\/])/;

export function shownPath(context: FeatureContext, path: RawPath): string {
  return displayPath(context.places.cwd, textPath(path)).replaceAll('\n', '␊');
}

/** The folder in the project that holds the path, if it is one that Python's tools fill by themselves as they run. */
export function cacheFolderOf(context: FeatureContext, path: RawPath): RawPath | undefined {
  const root = rawPath(context.places.project);
  const match = path.startsWith(root) && INSIDE_CACHE.exec(path.slice(root.length));
  return match ? path.slice(0, root.length + match.index + match[0].length) : undefined;
}

export function briefList(names: string[], limit = MAX_NAMED_PATHS): string {
  return names.slice(0, limit).join(', ') + (names.length > limit ? `, … (+${names.length - limit})` : '');
}

/** The marks of the conversation's turns, oldest first, including those from before a fork or a compaction. */
export function turnMarks(context: FeatureContext): TurnMark[] {
  const entries = context.session.started ? context.session.read((log) => [...log.entries('state')]) : [];
  return entries.flatMap((entry) =>
    entry.type === 'state' && entry.key === TURN_KEY ? [entry.value as TurnMark] : [],
  );
}

/** Returns a test of whether a turn belongs to this conversation, or to one that it was forked from. */
export function inConversation(context: FeatureContext): (turn: { id: string; session: string }) => boolean {
  let inherited: Set<string> | undefined;
  return ({ id, session }) => {
    if (session === context.session.id) return true;
    inherited ??= new Set(turnMarks(context).map((mark) => mark.id));
    return inherited.has(id);
  };
}

/** Oldest first. */
export function conversationTurns(context: FeatureContext): RecordedTurn[] {
  return new Journal(context.places).turns(inConversation(context));
}

/**
 * All of the project's turns, oldest first. When two wefts saw the same change, it stays with the call that named the
 * file, and is dropped from the turn that recorded it as doubtful.
 */
export function projectTurns(context: FeatureContext): RecordedTurn[] {
  const turns = new Journal(context.places).turns();
  const keyOf = ({ path, before, after }: Change): string => `${path}\0${after?.ctime ?? `gone ${before?.ctime}`}`;
  const changes = turns.flatMap(({ lines }) =>
    lines.flatMap((line) => (line.undone === undefined ? line.changes : [])),
  );
  const sure = new Set(changes.filter(({ during }) => !during).map(keyOf));
  for (const { toReverse } of turns)
    toReverse.undo = toReverse.undo.filter((change) => !change.during || !sure.has(keyOf(change)));
  return turns;
}

/** The net changes to files, without folders. */
export function netFileChanges(changes: Change[]): Change[] {
  return netChanges(changes).filter(({ before, after }) =>
    [before, after].some((state) => state && state.type !== 'folder'),
  );
}

/** What the turns have changed in files, leaving out caches and what is undone. */
export function fileChanges(context: FeatureContext, turns: RecordedTurn[]): Change[] {
  return netFileChanges(turns.flatMap(({ toReverse }) => toReverse.undo)).filter(
    ({ path }) => !cacheFolderOf(context, path),
  );
}

/** For the model: what the user undid or redid since the last turn, in this process or another. */
export function reversalNotes(context: FeatureContext, last: TurnMark): UserMessage[] {
  const since = last.after ?? last.started;
  const states = new Map<string, boolean>();
  const lines = new Journal(context.places)
    .turnsSince(since)
    // The model never saw the work of a later turn, which was another session's or has been rewound.
    .filter((turn) => turn.times.undo <= since || turn.id === last.id)
    .flatMap((turn) => turn.lines);
  for (const { undone, changes } of lines)
    if (undone !== undefined) for (const { path } of changes) states.set(shownPath(context, path), undone);
  return [true, false].flatMap((undone) => {
    const paths = briefList([...states.keys()].filter((path) => states.get(path) === undone));
    const text = undone
      ? `The user undid your changes to: ${paths}. Do not make them again unless asked.`
      : `The user put back your changes to: ${paths}.`;
    return paths ? [note('undo', text)] : [];
  });
}
