/** One append-only file for each turn that changed something. */

import { appendFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../../core/messages.ts';
import { namesIn } from '../../../host/files.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { type Change, childPath } from './state.ts';

export interface TurnHeader {
  /** Ids sort in the order that the turns began. */
  id: string;
  session: string;
  started: number;
  /** Git's HEAD before the turn's first change. */
  head: string;
}

/** What a line records of an undo or a redo. All the turns that one rewind reverses get the same time. */
interface Reversal {
  undone: boolean;
  head: string;
}

type Line = { time: number; changes: Change[] } & Partial<Reversal>;

export interface RecordedTurn extends TurnHeader, Reversal {
  /** What the next undo or redo takes back, oldest first. */
  changes: Change[];
  /** When the latest line was written. */
  time: number;
  /** When the turn was last undone or redone, or 0. */
  reversed: number;
}

export interface TurnFile {
  id: string;
  session: string;
  path: string;
  modified: number;
}

/** A later format gets a folder of its own. */
export function undoFolder(projectData: string): string {
  return join(projectData, 'undo', 'v1');
}

/** Every line starts with a newline, so one that a crash cut short never spoils the next. */
export function jsonLine(value: unknown): string {
  return `\n${JSON.stringify(value)}`;
}

export function readLines<T>(path: string): T[] {
  return (existsSync(path) ? readFileSync(path, 'utf8') : '').split('\n').flatMap((line) => {
    const value = line.startsWith('{') && parseJson(line);
    return value ? [value as T] : [];
  });
}

export function appendToTurn(folder: string, { id, session, started, head }: TurnHeader, line: Line): void {
  const path = childPath(childPath(folder, 'turns'), `${id}.${session}.jsonl`);
  const isNew = !existsSync(path);
  if (isNew) makePrivateFolder(join(folder, 'turns'));
  const header = isNew ? jsonLine({ id, session, started, head }) : '';
  appendFileSync(path, header + jsonLine(line), { mode: PRIVATE_FILE });
}

/** Oldest first. */
export function turnFiles(folder: string): TurnFile[] {
  return namesIn(join(folder, 'turns')).flatMap((name) => {
    const path = join(folder, 'turns', name);
    const [, id, session] = /^(\w+)\.(.+)\.jsonl$/.exec(name) ?? [];
    const stats = statSync(path, { throwIfNoEntry: false });
    return id && session && stats ? [{ id, session, path, modified: stats.mtimeMs }] : [];
  });
}

export function readTurn({ path, id, session }: TurnFile): RecordedTurn {
  const turn: RecordedTurn = { id, session, started: 0, head: '', undone: false, changes: [], time: 0, reversed: 0 };
  for (const line of readLines<TurnHeader | Line>(path)) {
    if (!('changes' in line)) Object.assign(turn, line);
    else if (line.undone !== undefined) Object.assign(turn, line, { reversed: line.time });
    else {
      if (turn.undone) Object.assign(turn, { undone: false, changes: [] });
      for (const change of line.changes) turn.changes.push(change);
      turn.time = line.time;
    }
  }
  return turn;
}
