/** Copies large folders with several `cp` at once, which takes half the time that copying them file by file does. */

import { execFile } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import type { Platform } from '../../host/platform.ts';
import type { Entry } from './folders.ts';
import { foldersOf, parentOf, toText } from './raw-paths.ts';

const PROCESSES = 4;
/** Starting a process for fewer entries than this takes longer than copying them one by one. */
const SMALLEST_BATCH = 200;
const MAX_ARGUMENTS = 200;

/** Folders with one parent, and how many entries they hold. */
interface Batch {
  parent: string;
  folders: string[];
  size: number;
}

/** A folder is copied whole unless it is too large for one process, or holds something that needs other treatment. */
function planBatches(entries: Entry[], omitted: string[]): Batch[] {
  const sizes = new Map<string, number>();
  for (const { path } of entries.toReversed()) {
    const parent = parentOf(path);
    sizes.set(parent, (sizes.get(parent) ?? 0) + (sizes.get(path) ?? 0) + 1);
  }
  const share = Math.max(SMALLEST_BATCH, entries.length / (2 * PROCESSES));
  const folders = entries.filter(({ kind }) => kind === 'folder');
  // `cp` would keep a folder read-only, and the copy could then not be removed.
  const readOnly = folders.flatMap(({ path, mode }) => (mode & 0o200 ? [] : `${path}/`));
  const large = [...sizes].flatMap(([path, size]) => (size > share ? path : []));
  // These folders cannot be copied whole, so the batches are made of their subfolders.
  const divided = new Set(['', ...large, ...[...omitted, ...readOnly].flatMap(foldersOf)]);
  const batches: Batch[] = [];
  for (const { path } of folders) {
    const parent = parentOf(path);
    if (divided.has(path) || !divided.has(parent)) continue;
    let batch = batches.at(-1);
    if (batch?.parent !== parent || batch.size >= share || batch.folders.length >= MAX_ARGUMENTS) {
      batch = { parent, folders: [], size: 0 };
      batches.push(batch);
    }
    batch.folders.push(path);
    batch.size += sizes.get(path) ?? 0;
  }
  return batches.filter(({ size }) => size >= SMALLEST_BATCH).sort((a, b) => b.size - a.size);
}

/**
 * Resolves with the folders that it has copied. `omitted` are the paths that exist but must not be copied. If `cp`
 * fails, its batch is deleted again, so that the caller copies it file by file and can name the file at fault.
 */
export async function copyInBulk(
  platform: Platform,
  { from, to, entries, omitted }: { from: string; to: string; entries: Entry[]; omitted: string[] },
  signal?: AbortSignal,
): Promise<Set<string>> {
  const cp = platform.os === 'win32' ? undefined : platform.find('cp');
  if (!cp) return new Set();
  const copied = await pLimit(PROCESSES).map(planBatches(entries, omitted), async ({ parent, folders }) => {
    const target = join(to, toText(parent));
    try {
      mkdirSync(target, { recursive: true });
      await promisify(execFile)(cp, ['-a', ...folders.map((path) => join(from, toText(path))), target], {
        env: {},
        signal,
      });
      return folders;
    } catch {
      for (const path of folders) rmSync(join(to, toText(path)), { recursive: true, force: true, maxRetries: 3 });
      return [];
    }
  });
  return new Set(copied.flat());
}
