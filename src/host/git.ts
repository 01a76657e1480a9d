/** Facts about a repository, read from its files: starting git could run programs that the repository names. */
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt } from '../core/errors.ts';

/** Empty for anything but a regular file of a sane size. */
export function readGitFile(path: string, limit = 4096): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < limit ? readFileSync(path, 'utf8').trim() : '';
  } catch {
    return '';
  }
}

/** The repository's git folder, also for a worktree or a submodule. */
export function gitFolder(project: string): string | undefined {
  const marker = join(project, '.git');
  const stats = statSync(marker, { throwIfNoEntry: false });
  if (!stats) return undefined;
  // An empty one, such as the sandbox's stand-in, is no repository to git either.
  if (stats.isDirectory()) return attempt(() => readdirSync(marker).length) === 0 ? undefined : marker;
  const target = readGitFile(marker).match(/^gitdir: (.+)/)?.[1];
  return target && resolve(project, target);
}

/** Where the objects, refs and settings are: the worktrees of a repository share them. */
export function commonFolder(folder: string): string {
  return resolve(folder, readGitFile(join(folder, 'commondir')));
}

/**
 * The main worktree of the project's repository, or its git folder if it is bare. For anything but a linked worktree
 * that is the project itself. Nothing if the repository does not list the worktree, since any folder can claim to be one.
 */
export function mainWorktree(project: string): string | undefined {
  return attempt(() => {
    const [folder, marker] = [gitFolder(project), join(project, '.git')];
    if (!folder || folder === marker) return project;
    if (realpathSync.native(resolve(folder, readGitFile(join(folder, 'gitdir')))) !== marker) return undefined;
    const common = realpathSync.native(commonFolder(folder));
    return basename(common) === '.git' ? dirname(common) : common;
  });
}

/** A cheap measure of the repository's size. */
export function gitIndexBytes(project: string): number {
  try {
    const folder = gitFolder(project);
    return (folder && statSync(join(folder, 'index'), { throwIfNoEntry: false })?.size) || 0;
  } catch {
    return 0;
  }
}

/** A value that changes whenever HEAD moves. Empty before the first commit, and outside a repository. */
export function gitHead(project: string): string {
  const folder = gitFolder(project);
  if (!folder) return '';
  const head = readGitFile(join(folder, 'HEAD'));
  const ref = head.match(/^ref: (.+)/)?.[1];
  if (!ref) return head;
  const read = (name: string): string => readGitFile(join(commonFolder(folder), name), 200_000_000);
  const packed = (): string | undefined =>
    read('packed-refs')
      .split(/\r?\n/)
      .find((line) => line.endsWith(` ${ref}`))
      ?.split(' ')[0];
  // The reftable format is binary, but its list of tables changes with every update of a ref.
  return read(ref) || packed() || read('reftable/tables.list');
}

/** Such as `branch main` or `detached at 1a2b3c4d, rebase in progress`. */
export function gitState(project: string): string | undefined {
  try {
    const folder = gitFolder(project);
    if (!folder) return undefined;
    const head = readGitFile(join(folder, 'HEAD'));
    const branch = head.match(/^ref: refs\/heads\/(.+)/)?.[1];
    const operations = {
      MERGE_HEAD: 'merge',
      'rebase-merge': 'rebase',
      'rebase-apply': 'rebase',
      CHERRY_PICK_HEAD: 'cherry-pick',
    };
    const [, operation] =
      Object.entries(operations).find(([name]) => statSync(join(folder, name), { throwIfNoEntry: false })) ?? [];
    return `${branch ? `branch ${branch}` : `detached at ${head.match(/^[\da-f]{8}/)?.[0] ?? 'an unknown commit'}`}${operation ? `, ${operation} in progress` : ''}`;
  } catch {
    return undefined;
  }
}
