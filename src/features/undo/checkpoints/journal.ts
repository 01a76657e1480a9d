/**
 * One append-only file for each turn that changed something. Its times come from the journal's own clock, which follows
 * the system's but never goes back, so they give the order of events. A file's modification time is its last line's.
 */

import {
  appendFileSync,
  existsSync,
  readFileSync,
  rmSync,
  statfsSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { parseJson } from '../../../core/messages.ts';
import { namesIn } from '../../../host/files.ts';
import type { Places } from '../../../host/paths.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { Clock } from './clock.ts';
import { type Change, COARSE_TICK_MS, childPath, movedPath, type RawPath, rawPath } from './state.ts';

export type Direction = 'undo' | 'redo';

export interface TurnHeader {
  id: string;
  session: string;
  /** By the system's clock. */
  started: number;
  /** Git's HEAD before the turn's first change. */
  head: string;
}

/** What a call changed or, with `undone`, what an undo or a redo did. */
export interface Line {
  /** All the turns that one rewind reverses get the same time. */
  time: number;
  /** Where the project was. */
  root?: RawPath;
  changes: Change[];
  undone?: boolean;
  head?: string;
  /** The changes that an undo or a redo could not reverse, and that its repeat tries again. */
  rest?: Change[];
}

export interface RecordedTurn extends TurnHeader {
  /** What the next undo and the next redo take back, oldest first. After an incomplete one, both have changes. */
  toReverse: Record<Direction, Change[]>;
  /** When each of those last grew. */
  times: Record<Direction, number>;
  lines: Line[];
}

export interface TurnFile {
  id: string;
  session: string;
  path: string;
  modified: number;
}

const RESERVE_BYTES = 131_072;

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

export function turnFiles(folder: string): TurnFile[] {
  return namesIn(join(folder, 'turns')).flatMap((name) => {
    const path = join(folder, 'turns', name);
    const [, id, session] = /^(\w+)\.(.+)\.jsonl$/.exec(name) ?? [];
    const stats = statSync(path, { throwIfNoEntry: false });
    return id && session && stats ? [{ id, session, path, modified: stats.mtimeMs }] : [];
  });
}

export class Journal {
  readonly folder: string;
  readonly #places: Places;
  readonly #clock: Clock;

  constructor(places: Places) {
    this.#places = places;
    this.folder = undoFolder(places.projectData);
    this.#clock = new Clock(childPath(this.folder, 'clock'));
  }

  /** The time of the latest line that any weft wrote, or 0. */
  get latest(): number {
    return this.#clock.read() ?? Math.max(0, ...turnFiles(this.folder).map(({ modified }) => Math.ceil(modified)));
  }

  /** The time for a new line. */
  get next(): number {
    return Math.max(Date.now(), this.latest + 1);
  }

  close(): void {
    this.#clock.close();
  }

  /** Prepares for writing. It sets a little space aside, so that a command which fills the disk can still be recorded. */
  open(): void {
    this.#clock.open();
    const path = childPath(this.folder, 'reserve');
    attempt(() => {
      if (existsSync(path)) return;
      const { bavail, bsize } = statfsSync(this.folder);
      if (bavail * bsize > RESERVE_BYTES * 4) writeFileSync(path, Buffer.alloc(RESERVE_BYTES), { mode: PRIVATE_FILE });
    });
  }

  /** Writes all of the line or none of it. */
  append(turn: TurnHeader, line: Line): void {
    try {
      this.#append(turn, line);
    } catch {
      rmSync(childPath(this.folder, 'reserve'), { force: true });
      this.#append(turn, line);
    }
  }

  #append({ id, session, started, head }: TurnHeader, line: Line): void {
    const path = childPath(childPath(this.folder, 'turns'), `${id}.${session}.jsonl`);
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size === 0) makePrivateFolder(join(this.folder, 'turns'));
    const header = size === 0 ? jsonLine({ id, session, started, head }) : '';
    try {
      appendFileSync(path, header + jsonLine({ root: rawPath(this.#places.project), ...line }), { mode: PRIVATE_FILE });
    } catch (error) {
      attempt(() => truncateSync(path, size));
      throw error;
    }
    // Without the clock's file, `latest` goes by the modification times.
    attempt(() => utimesSync(path, line.time / 1000, line.time / 1000));
    this.#clock.write(Math.max(line.time, this.latest));
  }

  /** The turns that pass the filter, in the order of their first changes. */
  turns(filter: (file: TurnFile) => boolean = () => true): RecordedTurn[] {
    const turns = turnFiles(this.folder)
      .filter(filter)
      .map((file) => this.#read(file));
    return turns.sort((a, b) => (a.lines[0]?.time ?? 0) - (b.lines[0]?.time ?? 0));
  }

  /** The turns that have lines after that time, with only those lines. */
  turnsSince(time: number): RecordedTurn[] {
    if (this.latest <= time) return [];
    return this.turns(({ modified }) => modified > time - COARSE_TICK_MS)
      .map((turn) => ({ ...turn, lines: turn.lines.filter((line) => line.time > time) }))
      .filter(({ lines }) => lines.length > 0);
  }

  /** What any weft has changed or reversed after that time, oldest first. */
  changesSince(time: number): Change[] {
    const lines = this.turnsSince(time).flatMap((turn) => turn.lines);
    return lines.sort((a, b) => a.time - b.time).flatMap(({ changes }) => changes);
  }

  #read({ path, id, session }: TurnFile): RecordedTurn {
    const toReverse: RecordedTurn['toReverse'] = { undo: [], redo: [] };
    const turn: RecordedTurn = { id, session, started: 0, head: '', toReverse, times: { undo: 0, redo: 0 }, lines: [] };
    const [first, root] = [rawPath(this.#places.firstPath), rawPath(this.#places.project)];
    for (const line of readLines<TurnHeader | Line>(path)) {
      turn.head = line.head ?? turn.head;
      if (!('changes' in line)) {
        turn.started = line.started;
        continue;
      }
      for (const change of [...line.changes, ...(line.rest ?? [])])
        change.path = movedPath(change.path, line.root ?? first, root);
      const [done, opposite] = line.undone ? (['undo', 'redo'] as const) : (['redo', 'undo'] as const);
      if (line.undone !== undefined) toReverse[done] = [...(line.rest ?? [])];
      for (const change of line.changes) toReverse[opposite].push(change);
      if (line.changes.length > 0) turn.times[opposite] = line.time;
      turn.lines.push(line);
    }
    return turn;
  }
}
