/** Lists the project's uncommitted changes. */
import { lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readBytes } from '../../host/files.ts';
import { gitFolder, readGitFile } from '../../host/git.ts';
import { forEachIndexEntry, INDEX_FIELD, indexTime } from '../../host/git-index.ts';
import { displayPath } from '../../host/paths.ts';
import { walk } from '../../host/walk.ts';
import type { FeatureContext } from '../../runtime/context.ts';

const MAX_LISTED = 20;
/** With an index of up to this size, some 200 files, looking at each file is quicker than starting git. */
const SMALL_INDEX_BYTES = 20_000;
const MAX_REFLOG_BYTES = 100_000;
const SHA1_BYTES = 20;
/** The index's record of the tree that it makes. Staging a change sets the count of its entries to -1. */
const VALID_TREE = /TREE.{4}\0\d/s;

/** Whether nothing is staged: the last thing done to the index and to HEAD was to commit all of the index. */
function isJustCommitted(folder: string, index: Buffer): boolean {
  const reflog = join(folder, 'logs', 'HEAD');
  return (
    /\tcommit[^\n]*$/.test(readGitFile(reflog, MAX_REFLOG_BYTES)) &&
    statSync(join(folder, 'index')).mtimeMs <= statSync(reflog).mtimeMs &&
    VALID_TREE.test(index.toString('latin1'))
  );
}

/** True only for a small repository with no changes. False means that git must be asked. */
async function isPlainlyClean(project: string, folder: string): Promise<boolean> {
  const index = readBytes(join(folder, 'index'), SMALL_INDEX_BYTES);
  if (!index || !isJustCommitted(folder, index)) return false;
  const unseen = new Map<string, number>();
  forEachIndexEntry(index, SHA1_BYTES, (name, at) => unseen.set(name, at));
  function isAsIndexed(path: string): boolean {
    const at = unseen.get(path);
    if (!index || at === undefined) return false;
    unseen.delete(path);
    const { size, ctimeMs } = lstatSync(join(project, path));
    return (
      size === index.readUInt32BE(at + INDEX_FIELD.size) && Math.abs(ctimeMs - indexTime(index, at, 'ctime')) < 0.002
    );
  }
  let clean = true;
  await walk(project, { project }, ({ path, dirent, ignored }) => {
    clean = ignored || dirent.isDirectory() || isAsIndexed(path);
    return clean;
  });
  return clean && unseen.size === 0;
}

/** As `git status --short` writes them, without the files that are secret or denied. */
export async function uncommittedChanges(
  { places, platform, isHidden }: Pick<FeatureContext, 'places' | 'platform' | 'isHidden'>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { project, cwd } = places;
  const folder = gitFolder(project);
  if (!folder || (await isPlainlyClean(project, folder).catch(() => false))) return undefined;
  const { queryGit, withoutFilters } = await import('../../host/git-query.ts');
  const options = await withoutFilters(platform, project, signal);
  // A submodule has settings of its own, which could name other filters.
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignore-submodules=dirty',
    '--untracked-files=normal',
  ];
  const listed = options && (await queryGit(platform, project, [...options, ...status], signal));
  const rows: string[] = [];
  const entries = listed?.split('\0').filter(Boolean) ?? [];
  for (const [index, entry] of entries.entries()) {
    if (rows.length === MAX_LISTED) {
      rows.push(`and ${entries.length - index} more`);
      break;
    }
    const path = join(project, entry.slice(3));
    const name = displayPath(cwd, path).replace(/\p{Cc}/gu, ' ') + (entry.endsWith('/') ? '/' : '');
    if (!isHidden(path)) rows.push(`${entry.slice(0, 2).trim()} ${name}`);
  }
  return rows.length > 0 ? `Uncommitted changes: ${rows.join(', ')}` : undefined;
}
