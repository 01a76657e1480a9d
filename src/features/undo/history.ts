/** Finds the recorded turns that belong to the conversation, and formats their paths. */

import { note, type UserMessage } from '../../core/messages.ts';
import { displayPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { type RecordedTurn, readTurn, turnFiles, undoFolder } from './checkpoints/journal.ts';
import { type Change, netChanges, type RawPath, textPath } from './checkpoints/state.ts';

/** The session's state under `TURN_KEY`, set as each turn of the main agent starts. */
export interface TurnMark {
  id: string;
  started: number;
  /** The session's head before the turn. */
  entry: number | null;
  /** The start of the user's request. */
  request: string;
}

export const TURN_KEY = 'turn';
const MAX_NAMED_PATHS = 40;

export function shownPath(context: FeatureContext, path: RawPath): string {
  return displayPath(context.places.cwd, textPath(path)).replaceAll('\n', '␊');
}

export function briefList(names: string[], limit = MAX_NAMED_PATHS): string {
  return names.slice(0, limit).join(', ') + (names.length > limit ? `, … (+${names.length - limit})` : '');
}

/** Oldest first, and also from before a fork or a compaction. */
export function turnMarks(context: FeatureContext): TurnMark[] {
  const entries = context.session.started ? context.session.read((log) => [...log.entries('state')]) : [];
  return entries.flatMap((entry) =>
    entry.type === 'state' && entry.key === TURN_KEY ? [entry.value as TurnMark] : [],
  );
}

/** Oldest first. */
export function conversationTurns(context: FeatureContext, since = 0): RecordedTurn[] {
  // Some file systems keep times only to two seconds, so the filter allows that much.
  const files = turnFiles(undoFolder(context.places.projectData)).filter(({ modified }) => modified > since - 2100);
  const own = (session: string): boolean => session === context.session.id;
  const inherited = new Set(files.every(({ session }) => own(session)) ? [] : turnMarks(context).map(({ id }) => id));
  const turns = files.filter(({ id, session }) => own(session) || inherited.has(id)).map(readTurn);
  return turns.filter(({ started }) => started >= since);
}

export function projectTurns(context: FeatureContext): RecordedTurn[] {
  return turnFiles(undoFolder(context.places.projectData)).map(readTurn);
}

/** The net changes to files, without folders, of the turns that are not undone. */
export function fileChanges(turns: RecordedTurn[]): Change[] {
  const changes = netChanges(turns.flatMap(({ undone, changes }) => (undone ? [] : changes)));
  return changes.filter(({ before, after }) => [before, after].some((state) => state && state.type !== 'folder'));
}

/** For the model: what the user undid or redid since the last turn, in this process or another. */
export function reversalNotes(context: FeatureContext, last: TurnMark): UserMessage[] {
  const turns = turnFiles(undoFolder(context.places.projectData))
    .filter(({ id, modified }) => id <= last.id && modified > last.started - 2100)
    .map(readTurn)
    .filter(({ reversed }) => reversed > last.started);
  return [true, false].flatMap((undone) => {
    const changes = turns.flatMap((turn) => (turn.undone === undone ? turn.changes : []));
    const paths = briefList([...new Set(changes.map(({ path }) => shownPath(context, path)))]);
    const text = undone
      ? `The user undid your changes to: ${paths}. Do not make them again unless asked.`
      : `The user put back your changes to: ${paths}.`;
    return paths ? [note('undo', text)] : [];
  });
}
