/** Keeps the store within its bounds: old turns go first, and with them the contents that nothing else needs. */

import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { namesIn } from '../../../host/files.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { jsonLine, readLines, turnFiles, undoFolder } from './journal.ts';
import { DAY_MS, LIMITS } from './limits.ts';
import { pendingFiles } from './pending.ts';
import { diskBytes } from './store.ts';

/** When the store was last cleaned up, and by how many bytes it has grown since. */
interface Tally {
  cleaned: number;
  grown: number;
}

export const CLEAN_AFTER_BYTES = 100_000_000;
/** How long a copy that no turn needs is kept. It saves the next session from copying the file again. */
const SPARE_MS = 7 * DAY_MS;
/** A copy this new is kept, because another weft may have made it and not listed it yet. */
const IN_USE_MS = 60_000;

/** The ids of the file contents that a turn's or a pending file refers to. */
function idsIn(path: string): string[] {
  return existsSync(path) ? (readFileSync(path, 'latin1').match(/(?<="content":")[\da-f]{40,64}/g) ?? []) : [];
}

/**
 * Deletes the turns that are past a limit, oldest first, and then the copies that are neither needed nor worth keeping.
 */
function sweep(folder: string, now: number): void {
  const objects = new Map(
    namesIn(join(folder, 'objects')).map((id) => [
      id,
      statSync(join(folder, 'objects', id), { throwIfNoEntry: false }),
    ]),
  );
  const needed = new Set<string>();
  let bytes = 0;
  const sizeOf = (ids: string[]): number =>
    [...new Set(ids)].reduce((sum, id) => sum + (needed.has(id) ? 0 : diskBytes(objects.get(id)?.size ?? 0)), 0);
  const keep = (ids: string[]): void => {
    bytes += sizeOf(ids);
    for (const id of ids) needed.add(id);
  };

  const others = pendingFiles(folder);
  for (const { path } of others) keep(idsIn(path));
  let full = false;
  const newestFirst = turnFiles(folder).sort((a, b) => b.modified - a.modified);
  for (const [index, { path, modified }] of newestFirst.entries()) {
    const ids = idsIn(path);
    full ||= index >= LIMITS.turns || (index > 0 && bytes + sizeOf(ids) > LIMITS.storeBytes);
    if (full || now - modified > LIMITS.ageMs) rmSync(path, { force: true });
    else keep(ids);
  }
  for (const [id, stats] of objects) {
    if (needed.has(id) || !stats) continue;
    const age = now - stats.mtimeMs;
    const fits = age < SPARE_MS && bytes + sizeOf([id]) <= LIMITS.storeBytes;
    if (fits || (others.length > 0 && age < IN_USE_MS)) keep([id]);
    else rmSync(join(folder, 'objects', id), { force: true });
  }
}

/** Deletes the undo data of the projects that no weft has used for longer than turns are kept. */
function removeForgottenStores(projects: string, now: number): void {
  for (const name of namesIn(projects)) {
    const folder = undoFolder(join(projects, name));
    const used = ['tally.json', 'pending'].map((part) => statSync(join(folder, part), { throwIfNoEntry: false }));
    const forgotten = used.some(Boolean) && used.every((stats) => !stats || now - stats.mtimeMs > LIMITS.ageMs);
    if (forgotten && pendingFiles(folder).every(({ abandoned }) => abandoned))
      rmSync(folder, { recursive: true, force: true });
  }
}

/** Adds `grown` bytes to the running total, and cleans up once a day or when the store has grown a lot. */
export function cleanUp(projectData: string, grown: number): void {
  const [folder, now] = [undoFolder(projectData), Date.now()];
  const path = join(makePrivateFolder(folder), 'tally.json');
  const [last = { cleaned: now, grown: 0 }] = readLines<Tally>(path);
  const due = last.grown + grown > CLEAN_AFTER_BYTES || now - last.cleaned > DAY_MS;
  if (due) sweep(folder, now);
  const tally: Tally = due ? { cleaned: now, grown: 0 } : { ...last, grown: last.grown + grown };
  // On a full disk, the next clean-up merely comes later.
  attempt(() => writeFileSync(path, jsonLine(tally), { mode: PRIVATE_FILE }));
  if (due || last.cleaned === now) removeForgottenStores(dirname(projectData), now);
}
