/** Writes a planned merge to the project or to the copy: all of its files, or none. */

import { accessSync, chmodSync, constants, readFileSync, rmdirSync, type Stats, unlinkSync } from 'node:fs';
import { attempt, phraseOf, WeftError } from '../../core/errors.ts';
import { updateRecord } from './copies.ts';
import { kindOf } from './folders.ts';
import { readLink, redirectLinks } from './links.ts';
import type { Merge } from './merge.ts';
import { phrase } from './phrases.ts';
import { bytesOf, foldersOf, statRaw, toRaw, withFolders } from './raw-paths.ts';
import type { Change, Side, Snapshots } from './snapshots.ts';

/** What stood at each changed path, and at each folder that leads to one, before anything was written. */
type Earlier = Map<string, Stats | undefined>;

/**
 * Git writes a changed file anew, and records nothing of its mode but whether it is executable. So a changed file gets
 * its earlier mode back, and a new file gives group and others no more access than it does in `source`.
 */
function restoreModes(root: string, source: string, earlier: Earlier): void {
  for (const [path, before] of earlier) {
    const after = statRaw(`${root}/${path}`);
    const original = before ? undefined : statRaw(`${source}/${path}`);
    const opened = after && original && kindOf(after) === kindOf(original) ? after.mode & ~original.mode & 0o077 : 0;
    if (after && opened && !after.isSymbolicLink())
      chmodSync(bytesOf(`${root}/${path}`), after.mode & 0o7777 & ~opened);
    if (!before?.isFile() || !after?.isFile() || after.ctimeMs === before.ctimeMs) continue;
    // A file that has just become executable may be run by whoever may read it.
    const executable = after.mode & 0o100 ? before.mode & 0o111 || (before.mode & 0o444) >> 2 : 0;
    chmodSync(bytesOf(`${root}/${path}`), (before.mode & 0o7666) | executable);
  }
}

/**
 * Restores the folder after a failed write. Git carries on after a file that it cannot write, as on a full disk, so
 * this first removes what git wrote, which frees space, and then restores the earlier files. A file that holds anything
 * but the merged bytes, or the start of them, was written by someone else and stays.
 */
async function takeBack(
  snapshots: Snapshots,
  folder: string,
  git: Snapshots['git'],
  changes: Change[],
  earlier: Earlier,
): Promise<void> {
  const place = (path: string): string => `${toRaw(folder)}/${path}`;
  const written = changes.filter(({ path, after }) => {
    const [now, before] = [statRaw(place(path)), earlier.get(path)];
    return after && now && !now.isDirectory() && (now.ino !== before?.ino || now.ctimeMs !== before.ctimeMs);
  });
  const blobs = await snapshots.blobs(written.flatMap(({ after }) => after ?? []));
  for (const { path, after = '' } of written) {
    const target = readLink(folder, path);
    const bytes = target === undefined ? readFileSync(bytesOf(place(path))) : bytesOf(target);
    if (blobs.get(after)?.subarray(0, bytes.length).equals(bytes)) unlinkSync(bytesOf(place(path)));
  }
  for (const [path, before] of [...earlier].reverse())
    if (!before?.isDirectory()) attempt(() => rmdirSync(bytesOf(place(path))));
  const missing = changes.filter(({ path, before }) => before && earlier.get(path) && !statRaw(place(path)));
  const input = bytesOf(missing.map(({ path }) => `${path}\0`).join(''));
  await git(['checkout-index', '-z', '--stdin'], { input, detached: true });
}

/**
 * Git first checks that no file to be written has changed since the plan. It runs detached, so that it finishes even if
 * weft is killed.
 */
export async function writeMerge({ snapshots, trees, conflicts }: Merge, side: Side): Promise<void> {
  const { copy } = snapshots;
  const folder = snapshots.folderOf(side);
  const changes = await snapshots.changes(trees[side], trees.merged);
  if (changes.length === 0 && conflicts.length === 0) return;
  const [root, paths] = [toRaw(folder), changes.map(({ path }) => path)];
  const earlier: Earlier = new Map(withFolders(paths).map((path) => [path, statRaw(`${root}/${path}`)]));
  // Git only warns of a file that it cannot delete, so a read-only folder is found beforehand.
  const nearest = paths.map((path) => foldersOf(path).findLast((one) => earlier.get(one)?.isDirectory()) ?? '');
  for (const path of new Set(nearest)) accessSync(bytesOf(`${root}/${path}`), constants.W_OK);
  await snapshots.withIndex(side, async (git) => {
    try {
      await git(['read-tree', '-m', '-u', trees[side], trees.merged], { detached: true });
    } catch (error) {
      const reason = phraseOf(error);
      await takeBack(snapshots, folder, git, changes, earlier).catch(() => {
        throw new WeftError(phrase('worktree.partial', { reason }));
      });
      throw new WeftError(phrase('worktree.notWritten', { reason }));
    } finally {
      restoreModes(root, toRaw(snapshots.folderOf(side === 'copy' ? 'project' : 'copy')), earlier);
    }
  });
  const base = side === 'project' ? trees.copy : trees.project;
  const merges = [...copy.record.merges, { base, side, before: trees[side], after: trees.merged }];
  updateRecord(copy, { merges, marked: conflicts, ...(side === 'copy' && { links: redirectLinks(copy, paths) }) });
}
