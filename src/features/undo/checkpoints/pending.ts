/**
 * What a running weft knows of the tree, kept on disk so that another can finish the record of a call after a kill or
 * on a disk that was full.
 */

import { closeSync, futimesSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { claim, countClaims } from '../../../host/claims.ts';
import { namesIn } from '../../../host/files.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { jsonLine, readLines, type TurnHeader } from './journal.ts';
import { filesOf, type Pack } from './packed.ts';
import type { Change, PathState, RawPath } from './state.ts';

/** Describes the calls, jobs and hooks that are running, so that another weft can finish their records after a kill. */
export interface Call {
  turn: TurnHeader;
  /** Where the project is. */
  root?: RawPath;
  /** The journal's time when this was written. Changes that others record later do not belong to this work. */
  since?: number;
  /** The paths that the running file tools may write, each with its state before. */
  paths?: Change[];
  /**
   * The paths that the scan leaves out. It is set only while a command, a job or a hook runs, and then tells the next
   * weft to compare the logged states of all other paths with the project.
   */
  skipped?: RawPath[];
  commands?: { label: string; inBackground: boolean }[];
  /** The ignored paths that the commands name. */
  named?: [RawPath, PathState][];
}

/** JSON writes a missing state as null. */
type Line = { states: [RawPath, PathState | undefined][] } | { packs: Pack[] } | { call: Call | null };

/** A call whose record was never finished, with the states that the project's paths had before it. */
export interface CutCall {
  call: Call;
  states: Map<RawPath, PathState>;
  /** The last time at which the weft that ran it is known to have been running. */
  lastAlive: number;
}

const HEARTBEAT_MS = 100;
const STATES_PER_LINE = 200;
const PACKS_PER_LINE = 20;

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
    else if ('packs' in line) for (const [name, state] of line.packs.flatMap(filesOf)) states.set(name, state);
    else for (const [name, state] of line.states) state ? states.set(name, state) : states.delete(name);
  }
  return call ? { call, states, lastAlive } : undefined;
}

export class Pending {
  readonly #path: string;
  readonly #file: number;
  readonly #release: () => void;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(folder: string, id: string) {
    this.#release = claim(folder, id);
    this.#path = join(makePrivateFolder(join(folder, 'pending')), `${id}.jsonl`);
    this.#file = openSync(this.#path, 'ax', PRIVATE_FILE);
  }

  /** Appends the states, and clears the map. */
  log(states: Map<RawPath, PathState | undefined>): void {
    const line: [RawPath, PathState | undefined][] = [];
    for (const entry of states) if (line.push(entry) === STATES_PER_LINE) this.#append({ states: line.splice(0) });
    if (line.length > 0) this.#append({ states: line });
    states.clear();
  }

  logPacks(packs: Pack[]): void {
    for (let at = 0; at < packs.length; at += PACKS_PER_LINE)
      this.#append({ packs: packs.slice(at, at + PACKS_PER_LINE) });
  }

  setCall(call: Call | null): void {
    clearInterval(this.#heartbeat);
    this.#append({ call });
    // The only cost of a missed heartbeat is that undo leaves more files alone after a kill.
    const beat = (): void => attempt(() => futimesSync(this.#file, new Date(), new Date()));
    if (call?.skipped) this.#heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  }

  /** With `keepsFile`, the next weft finishes the record of the last call. */
  close(keepsFile: boolean): void {
    clearInterval(this.#heartbeat);
    closeSync(this.#file);
    if (!keepsFile) rmSync(this.#path, { force: true });
    this.#release();
  }

  #append(line: Line): void {
    writeFileSync(this.#file, jsonLine(line));
  }
}
