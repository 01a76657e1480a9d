/** The work in a copy that no merge carries to the project, and that would be lost with the copy. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf } from '../../host/git-command.ts';
import { foreignFilesBeside, writtenByTools } from './copies.ts';
import { type Entry, entryOf, listFolder } from './folders.ts';
import type { Merge } from './merge.ts';
import { statRaw, toRaw, toText } from './raw-paths.ts';
import type { Snapshots } from './snapshots.ts';
import { onlyStaged } from './staged.ts';

/** Ignored files and folders that builds and package managers fill and refill by themselves. */
const REGENERATED =
  /(^|\/)(node_modules|\.?venv|target|dist|build|out|coverage|\.next|\.nuxt|\.turbo|\.gradle|\.tox|[\w.-]*cache_*)\/$|\.(pyc|log|tsbuildinfo|coverage|eslintcache|egg-info\/|DS_Store)$/;

const UNTRACKED = ['ls-files', '-z', '--others', '--exclude-standard'];

/**
 * A folder counts only if it was moved there, which changes `changed` but not `modified`. A temporary file that was
 * made and deleted in it changes both, and is no work.
 */
function isWrittenSince({ kind, modified, changed }: Entry, time: number): boolean {
  return changed > time && (kind !== 'folder' || modified <= time);
}

/** The files and folders that git ignores, and that were written after the copy was made. */
async function ignoredWrites({ snapshots, trees }: Merge): Promise<string[]> {
  const { files, record } = snapshots.copy;
  const [answer, merged] = await Promise.all([
    snapshots.ask(files, [...UNTRACKED, '--ignored', '--directory']),
    snapshots.paths(trees.copy),
  ]);
  const [paths, carried] = [fieldsOf(answer, 'latin1'), new Set(merged)];
  const ignored: string[] = [];
  for (const [index, path] of paths.entries()) {
    const isFolder = path.endsWith('/');
    // Git also lists a folder in which everything is ignored, just before its content.
    if (REGENERATED.test(path) || carried.has(path) || (isFolder && paths[index + 1]?.startsWith(path))) continue;
    const inside = isFolder ? await listFolder(join(files, toText(path))) : [];
    const entries = [entryOf(path, statRaw(`${toRaw(files)}/${path}`)), ...inside];
    if (entries.some((entry) => entry && isWrittenSince(entry, record.created))) ignored.push(toText(path));
  }
  const edited = writtenByTools(snapshots.copy).filter(
    (path) =>
      !carried.has(toRaw(path)) && !ignored.some((one) => path.startsWith(one)) && existsSync(join(files, path)),
  );
  return [...ignored, ...edited];
}

/** The repositories and git worktrees that were made in the copy. Git lists each as one folder. */
async function newRepositories(snapshots: Snapshots): Promise<string[]> {
  const { files, record } = snapshots.copy;
  return fieldsOf(await snapshots.ask(files, UNTRACKED))
    .flatMap((path) => (path.endsWith('/') ? path.slice(0, -1) : []))
    .filter((folder) => !record.repositories?.includes(folder));
}

export async function leftBehind(
  merge: Merge,
): Promise<{ commits: boolean; paths: Record<'staged' | 'ignored' | 'repositories' | 'beside', string[]> }> {
  const { snapshots, trees } = merge;
  const [refs, staged, ignored, repositories] = await Promise.all([
    snapshots.refs(),
    onlyStaged(snapshots, trees.copy),
    ignoredWrites(merge),
    newRepositories(snapshots),
  ]);
  return {
    commits: refs !== snapshots.copy.record.refs,
    paths: { staged, ignored, repositories, beside: foreignFilesBeside(snapshots.copy) },
  };
}
