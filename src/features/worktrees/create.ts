/**
 * Makes a copy of a project. It is a repository of its own and not a git worktree, because a worktree shares its
 * branches, stash, settings and hooks with the original.
 */

import { existsSync, mkdirSync, statfsSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import { formatBytes } from '../../core/printable.ts';
import { commonFolder, gitFolder, readGitFile } from '../../host/git.ts';
import { runGit } from '../../host/git-command.ts';
import { rememberPlaces } from '../../host/paths.ts';
import { makePrivateFolder } from '../../host/private-files.ts';
import { copyInBulk } from './bulk.ts';
import {
  borrowObjects,
  type Copy,
  copiesFolder,
  copyNamed,
  type Host,
  ownName,
  removeCopy,
  updateRecord,
} from './copies.ts';
import { adoptEnvironments, copyEntries, type Entry, listFolder, totalSize } from './folders.ts';
import { linkHistory } from './history.ts';
import { redirectLinks } from './links.ts';
import { phrase } from './phrases.ts';
import { toRaw, toText } from './raw-paths.ts';
import { createSnapshotFolder, innerRepository, Snapshots } from './snapshots.ts';
import { carryTrust } from './trust.ts';

/** The first version of git that has `git merge-tree --write-tree`. */
const OLDEST_GIT = 2.38;
/** The exit code of `git config --unset-all`. */
const KEY_NOT_SET = 5;
const SPARE_BYTES = 100_000_000;
/** A small file takes up a whole block. */
const BYTES_PER_ENTRY = 2048;
/**
 * The parts of `.git` that are not copied: the project's other worktrees, caches, and the locks of running commands.
 */
const NOT_NEEDED = /^(worktrees|lfs|fsmonitor.*|gitdir|commondir|locked)$|\.lock$/;
/** The parts of `.git` that each git worktree has for itself, and that must not be taken from the shared folder. */
const PER_WORKTREE = /^(HEAD|\w+_HEAD|MERGE_\w+|index|config\.worktree|rebase-\w+|sequencer|modules|logs\/HEAD)$/;

/** What there is to copy. One survey serves any number of copies. */
export interface Survey {
  files: Entry[];
  /** The raw paths in the project that are not copied. */
  omitted: string[];
  repository: { folder: string; entries: Entry[] }[];
}

async function checkGit({ places, platform }: Host): Promise<string> {
  const folder = gitFolder(places.project);
  const version = /\d+\.\d+/.exec(String(await runGit(platform, ['version'], { cwd: places.project })))?.[0] ?? '0.0';
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major + minor / 100 < OLDEST_GIT)
    throw new WeftError(phrase('worktree.oldGit', { version, needed: OLDEST_GIT }), 'usage');
  if (!folder || !existsSync(join(folder, 'HEAD'))) throw new WeftError(phrase('worktree.noRepository'), 'usage');
  return folder;
}

/** The folders, such as submodules, whose `.git` is a file that names their repository. Each ends with a slash. */
function pointingFolders(entries: Entry[]): string[] {
  return entries.flatMap(({ path, kind }) =>
    kind === 'file' && path.endsWith('/.git') ? path.slice(0, -'.git'.length) : [],
  );
}

function linksIn(entries: Entry[]): string[] {
  return entries.flatMap(({ path, kind }) => (kind === 'link' ? path : []));
}

async function listFiles(
  { places: { project, home } }: Host,
  signal?: AbortSignal,
): Promise<Pick<Survey, 'files' | 'omitted'>> {
  const own = toRaw(relative(project, home).replaceAll(sep, '/'));
  const entries = await listFolder(project, (path) => path === '.git' || path === own, signal);
  const linked = pointingFolders(entries).filter((folder) => !innerRepository(project, toText(folder)));
  const files = entries.filter(({ path }) => !linked.some((folder) => `${path}/`.startsWith(folder)));
  return { files, omitted: [own, ...linked] };
}

/** Throws if git is missing or the disk has no room for `count` copies. */
export async function surveyProject(host: Host, count = 1, signal?: AbortSignal): Promise<Survey> {
  const [own, { files, omitted }] = await Promise.all([checkGit(host), listFiles(host, signal)]);
  const common = commonFolder(own);
  // A project's objects are linked later, not copied. If the project is itself a copy, its `objects` folder holds only
  // the commits made in it; that folder is copied, since the first copy may be removed before the second.
  const skips = (path: string): boolean => NOT_NEEDED.test(path) || (path === 'objects' && !host.places.origin);
  const repository = [{ folder: own, entries: await listFolder(own, skips) }];
  if (common !== own)
    repository.unshift({
      folder: common,
      entries: await listFolder(common, (path) => skips(path) || PER_WORKTREE.test(path)),
    });

  const all = [...files, ...repository.flatMap(({ entries }) => entries)];
  const needed = count * (totalSize(all) + all.length * BYTES_PER_ENTRY) + SPARE_BYTES;
  rememberPlaces(host.places.origin ?? host.places);
  const folder = makePrivateFolder(copiesFolder(host.places));
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize < needed)
    throw new WeftError(
      phrase('worktree.noRoom', { needed: formatBytes(needed), free: formatBytes(bavail * bsize), folder }),
    );
  return { files, omitted, repository };
}

/** The settings of a submodule, or of a bare repository's worktree, would send git back to the original's files. */
async function forgetWorkTree({ platform, places }: Host, repository: string): Promise<void> {
  for (const file of ['config', 'config.worktree'].map((name) => join(repository, name))) {
    if (!/^\s*(worktree\s*=|bare\s*=\s*true)/im.test(readGitFile(file, 10_000_000))) continue;
    for (const key of ['core.worktree', 'core.bare'])
      await runGit(platform, ['config', '--file', file, '--unset-all', key], {
        cwd: places.home,
        tolerated: [KEY_NOT_SET],
      });
  }
}

async function takeBase(snapshots: Snapshots): Promise<string> {
  const { files } = snapshots.copy;
  const [base] = await Promise.all([
    snapshots.take('copy'),
    // Until its index knows the new files, each `git status` and checkpoint in the copy would read them all.
    snapshots
      .git(['update-index', '-q', '--ignore-submodules', '--refresh'], {
        env: { GIT_INDEX_FILE: join(files, '.git', 'index') },
      })
      .catch(() => {}),
  ]);
  return base;
}

/**
 * Call `holdCopy` first, so that no other weft removes the unfinished copy. `unreadable` are the files that it lacks.
 */
export async function createCopy(
  host: Host,
  name: string,
  survey: Survey,
  signal?: AbortSignal,
): Promise<{ copy: Copy; unreadable: string[] }> {
  const { project } = host.places;
  const copy = { ...copyNamed(host.places, name), project };
  mkdirSync(copy.folder);
  try {
    updateRecord(copy, { from: ownName(host.places) });
    const whole = { from: project, to: copy.files, entries: survey.files, omitted: survey.omitted };
    const copied = await copyInBulk(host.platform, whole, signal);
    const unreadable = await copyEntries(project, copy.files, survey.files, signal, copied);
    adoptEnvironments(project, copy.files, survey.files);
    const repository = join(copy.files, '.git');
    for (const { folder, entries } of survey.repository) await copyEntries(folder, repository, entries, signal);
    const inRepository = survey.repository.flatMap(({ entries }) => linksIn(entries).map((path) => `.git/${path}`));
    copy.record.links = redirectLinks(copy, [...linksIn(survey.files), ...inRepository]);
    copy.record.repositories = survey.files.flatMap(({ path }) => /^(.+)\/\.git$/s.exec(toText(path))?.[1] ?? []);
    await forgetWorkTree(host, repository);
    for (const folder of pointingFolders(survey.files).map(toText)) {
      const inner = join(copy.files, innerRepository(project, folder) ?? '.git');
      writeFileSync(join(copy.files, folder, '.git'), `gitdir: ${relative(join(copy.files, folder), inner)}\n`);
      await forgetWorkTree(host, inner);
    }
    createSnapshotFolder(copy);
    copy.record.linked = await linkHistory(copy);
    borrowObjects(copy);
    const snapshots = new Snapshots(host, copy);
    const created = Date.now();
    const [base, refs] = await Promise.all([takeBase(snapshots), snapshots.refs()]);
    // If this fails, the copy still works, and weft reports there which of the project's settings it does not trust.
    await carryTrust(host, copy).catch(() => {});
    updateRecord(copy, { base, refs, created });
    return { copy, unreadable };
  } catch (error) {
    await removeCopy(host.places, copy);
    throw error;
  }
}

/** A name that no copy has, such as `attempt-k3f9`. */
export function freshName(host: Host, stem: string): string {
  const name = `${stem
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-/, '')
    .slice(0, 40)}-${Math.random().toString(36).slice(2, 6)}`;
  return existsSync(join(copiesFolder(host.places), name)) ? freshName(host, stem) : name;
}
