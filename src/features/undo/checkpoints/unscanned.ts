/**
 * No scan enters an ignored folder, so undo cannot restore one, but it can say that one has changed. For that, a turn
 * that ran a command stores the ignored folders and when it ran, and undo looks in them for timestamps from that time.
 */

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { readRecord, replacePrivateFile } from '../../../host/records.ts';
import { childrenOf } from './listing.ts';
import { CLOCK_TICK_MS, currentState, movedPath, type RawPath } from './state.ts';

interface Unscanned {
  /** When the turn's first command began and when the turn ended, by the system's clock. */
  from: number;
  to: number;
  root: RawPath;
  folders: RawPath[];
}

const MAX_PATHS_PER_FOLDER = 5000;
const MAX_FOLDERS = 50;

const fileIn = (store: string): string => join(store, 'unscanned.json');

/** A failure is ignored, because the only loss is the line of undo's report that names these folders. */
export function noteUnscanned(store: string, unscanned: Unscanned): void {
  attempt(() => replacePrivateFile(fileIn(store), JSON.stringify({ version: 1, ...unscanned })));
}

function changedBetween(folder: RawPath, from: number, to: number): boolean {
  const queue = [folder];
  for (const path of queue) {
    const state = attempt(() => currentState(path));
    if (state && state.ctime >= from - CLOCK_TICK_MS && state.ctime <= to + 1) return true;
    if (state?.type === 'folder')
      queue.push(...(childrenOf(path, '') ?? []).slice(0, MAX_PATHS_PER_FOLDER - queue.length));
  }
  return false;
}

/**
 * The ignored folders that changed during the latest stored turn, unless that turn ended before `since`. The record is
 * then deleted, so that they are named only once.
 */
export function takeChangedFolders(store: string, root: RawPath, since: number): RawPath[] {
  const { from = 0, to = 0, folders = [], root: former = root } = readRecord<Unscanned>(fileIn(store), 1);
  if (to <= since) return [];
  rmSync(fileIn(store), { force: true });
  return folders
    .slice(0, MAX_FOLDERS)
    .map((folder) => movedPath(folder, former, root))
    .filter((folder) => changedBetween(folder, from, to));
}
