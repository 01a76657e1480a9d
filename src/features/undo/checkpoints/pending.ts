/** What a running weft knows of the tree, kept on disk so that another can finish the record of a call after a kill. */

import { closeSync, futimesSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { claim, countClaims } from '../../../host/claims.ts';
import { namesIn } from '../../../host/files.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { jsonLine, readLines, type TurnHeader } from './journal.ts';
import type { Scan } from './scan.ts';
import type { Change, PathState, RawPath } from './state.ts';

/**
 * The call that is running. A write lists its `paths`. For a command, the logged states are compared with the tree,
 * except for the `skipped` paths.
 */
type Call = { turn: TurnHeader } & ({ paths: Change[] } | { skipped: RawPath[] });
type Line = { states: [RawPath, PathState | null][] } | { call: Call | null };

export interface CutCall {
  call: Call;
  states: Map<RawPath, PathState>;
  /** The last time at which the weft that ran it is known to have been running. */
  lastAlive: number;
}

const HEARTBEAT_MS = 100;
const STATES_PER_LINE = 2000;

/** The folder in which the weft with this id keeps its temporary copies of secret files. */
export function heldFolder(folder: string, id: string): string {
  return join(folder, 'held', id);
}

export function pendingFiles(folder: string): { id: string; path: string; abandoned: boolean }[] {
  return namesIn(join(folder, 'pending')).map((name) => ({
    id: basename(name, '.jsonl'),
    path: join(folder, 'pending', name),
    abandoned: countClaims(folder, basename(name, '.jsonl')) === 0,
  }));
}

/** The call that the file's writer never finished, if any. */
export function readCutCall(path: string): CutCall | undefined {
  const lastAlive = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const states = new Map<RawPath, PathState>();
  let call: Call | null = null;
  for (const line of readLines<Line>(path)) {
    if ('call' in line) call = line.call;
    else for (const [name, state] of line.states) state ? states.set(name, state) : states.delete(name);
  }
  return call ? { call, states, lastAlive } : undefined;
}

export class Pending {
  readonly #path: string;
  readonly #file: number;
  readonly #release: () => void;
  #logged = new Map<RawPath, PathState>();
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(folder: string, id: string) {
    this.#release = claim(folder, id);
    this.#path = join(makePrivateFolder(join(folder, 'pending')), `${id}.jsonl`);
    this.#file = openSync(this.#path, 'ax', PRIVATE_FILE);
  }

  beginWrite(turn: TurnHeader, paths: Change[]): void {
    this.#append({ call: { turn, paths } });
  }

  /**
   * Appends the states that differ from those logged before. The `resaved` states are the same objects as before, but
   * have been given a `content` since.
   */
  log(states: Scan['states'], resaved: Set<PathState>): void {
    const changed: [RawPath, PathState | null][] = [];
    let kept = 0;
    states.forEach((state, path) => {
      const logged = this.#logged.get(path);
      if (logged) kept++;
      if (logged !== state || resaved.has(state)) changed.push([path, state]);
    });
    if (kept < this.#logged.size)
      for (const path of this.#logged.keys()) if (!states.has(path)) changed.push([path, null]);
    for (let at = 0; at < changed.length; at += STATES_PER_LINE)
      this.#append({ states: changed.slice(at, at + STATES_PER_LINE) });
    this.#logged = states;
    resaved.clear();
  }

  beginCommand(turn: TurnHeader, { ignored, unseen }: Scan): void {
    this.#append({ call: { turn, skipped: [...ignored, ...unseen] } });
    this.#heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
  }

  end(): void {
    clearInterval(this.#heartbeat);
    this.#append({ call: null });
  }

  remove(): void {
    clearInterval(this.#heartbeat);
    closeSync(this.#file);
    rmSync(this.#path, { force: true });
    this.#release();
  }

  #beat(): void {
    try {
      futimesSync(this.#file, new Date(), new Date());
    } catch {
      // The only cost of a missed heartbeat is that undo leaves more files alone after a kill.
    }
  }

  #append(line: Line): void {
    writeFileSync(this.#file, jsonLine(line));
  }
}
