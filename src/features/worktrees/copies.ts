/**
 * The copies of a project, as stored. Each has a folder `worktrees/NAME/` in the project's data, with its record, its
 * files and its snapshots. That folder is created first and deleted last, so even a copy that a crash left unfinished
 * is listed.
 */

import { appendFileSync, chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import { claim, countClaims } from '../../host/claims.ts';
import { namesIn } from '../../host/files.ts';
import { commonFolder, gitFolder, readGitFile } from '../../host/git.ts';
import { fieldsOf } from '../../host/git-command.ts';
import { COPY_HISTORY, isInside, type Places } from '../../host/paths.ts';
import type { Platform } from '../../host/platform.ts';
import { usualState } from '../../host/project-state.ts';
import { readRecord, replacePrivateFile } from '../../host/records.ts';
import { listFolder } from './folders.ts';
import type { Redirected } from './links.ts';
import { phrase } from './phrases.ts';
import { toText } from './raw-paths.ts';

export const SNAPSHOTS = '.snapshots';
const WRITTEN = '.written';
/** What weft keeps in a copy's folder, with the temporary files through which it is written. */
const OWN_FILE = /^(\.|(copy|trust)\.json)/;
const VERSION = 1;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,59}$/u;

export interface Host {
  places: Places;
  platform: Platform;
}

/** Trees in the copy's snapshots, at a moment when both sides were merged. */
interface Merged {
  /** What both sides have had in common since. */
  base: string;
  /** The side that was written, and its content before and after. */
  side: 'project' | 'copy';
  before: string;
  after: string;
}

interface CopyRecord {
  /** The project's folder. */
  origin: string;
  /** The name of the folder that holds the copy's files. */
  root: string;
  /** The name of the copy that this one was made from, if it was not the project. */
  from?: string;
  /** The tree that the copy began with. Absent while the copy is made or removed. */
  base?: string;
  /** When the copy was complete, and its branches and HEAD at that time. */
  created: number;
  refs?: string;
  /** The folders in it that are submodules or other repositories. */
  repositories?: string[];
  /**
   * True if the copy's `COPY_HISTORY` folder holds all of the project's history, so that git need not read the
   * project's.
   */
  linked?: boolean;
  merges: Merged[];
  /** The conflicting files, once the project's changes have been brought into the copy. */
  marked?: string[];
  links?: Redirected;
}

export interface Copy {
  name: string;
  folder: string;
  files: string;
  /** The folder that it is applied to. */
  project: string;
  record: CopyRecord;
  /** Its record is damaged or from a newer weft, so nothing is known of the work that it holds. */
  unknown: boolean;
}

const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
const originOf = (places: Places): Places => places.origin ?? places;
export const copiesFolder = (places: Places): string => join(originOf(places).projectData, 'worktrees');

function checkName(name: string): string {
  if (!NAME.test(name)) throw new WeftError(phrase('worktree.badName', { name }), 'usage');
  return name;
}

/** The name of the copy that weft runs in, if it does. */
export function ownName({ origin, project }: Places): string | undefined {
  return origin && basename(join(project, '..'));
}

/** The copy of this name, whether it exists or not. */
export function copyNamed(places: Places, name: string): Copy {
  const { project } = originOf(places);
  const folder = join(copiesFolder(places), checkName(name));
  const stored = readRecord<CopyRecord>(join(folder, 'copy.json'), VERSION);
  const record = {
    origin: project,
    root: basename(project).replace(/^\.+/, '') || 'files',
    created: 0,
    merges: [],
    ...stored,
  };
  const source = record.from && join(copiesFolder(places), record.from, record.root);
  const files = join(folder, record.root);
  const unknown = !stored.origin && existsSync(files);
  return { name, folder, files, project: source && existsSync(source) ? source : project, record, unknown };
}

/** Latest first. */
export function listCopies(places: Places): Copy[] {
  return namesIn(copiesFolder(places))
    .filter((name) => NAME.test(name))
    .map((name) => copyNamed(places, name))
    .sort((a, b) => b.record.created - a.record.created);
}

export function isComplete({ record, files }: Copy): boolean {
  return record.base !== undefined && existsSync(files);
}

/** Throws unless the copy exists. If the project has moved since the copy was made, the copy's record is updated. */
export function findCopy(places: Places, name: string): Copy {
  const copy = copyNamed(places, name);
  if (!existsSync(copy.folder)) throw new WeftError(phrase('worktree.unknown', { name }), 'usage');
  if (isComplete(copy) && copy.record.origin !== originOf(places).project) {
    updateRecord(copy, { origin: originOf(places).project });
    borrowObjects(copy);
  }
  return copy;
}

export function updateRecord(copy: Copy, changes: Partial<CopyRecord>): void {
  Object.assign(copy.record, changes);
  replacePrivateFile(join(copy.folder, 'copy.json'), JSON.stringify({ ...copy.record, version: VERSION }));
}

export function objectsOf(project: string): string {
  return join(commonFolder(gitFolder(project) ?? project), 'objects');
}

/**
 * Tells the copy's repository and its snapshots where the history is. The snapshots never rely on the project's own
 * objects, which git may prune.
 */
export function borrowObjects({ folder, files, record }: Copy): void {
  function lend(repository: string, folders: string[]): void {
    mkdirSync(join(repository, 'objects', 'info'), { recursive: true });
    writeFileSync(join(repository, 'objects', 'info', 'alternates'), `${folders.join('\n')}\n`);
  }
  lend(join(folder, SNAPSHOTS), [`../../${COPY_HISTORY}`]);
  lend(join(files, '.git'), [`../../../${COPY_HISTORY}`, ...(record.linked ? [] : [objectsOf(record.origin)])]);
}

/** Where in another folder weft works, if it works at `cwd` in this project. */
export function cwdIn({ project, cwd }: Places, folder: string): string {
  const same = join(folder, relative(project, cwd));
  return statSync(same, { throwIfNoEntry: false })?.isDirectory() ? same : folder;
}

/** Marks the copy as in use, until the returned function is called or the process ends. */
export function holdCopy(places: Places, name: string): () => void {
  return claim(originOf(places).projectData, `worktree-${name}`);
}

export function countHolders(places: Places, name: string): number {
  return countClaims(originOf(places).projectData, `worktree-${name}`);
}

/** Notes the files that a tool is about to write in this copy. They are work even in a build folder that git ignores. */
export function noteWrites({ project }: Places, paths: string[]): void {
  const inside = paths.filter((path) => isInside(project, path));
  const entries = inside.map((path) => `${relative(project, path).replaceAll(sep, '/')}\0`);
  appendFileSync(join(project, '..', WRITTEN), entries.join(''));
}

export function writtenByTools({ folder }: Copy): string[] {
  const path = join(folder, WRITTEN);
  return existsSync(path) ? [...new Set(fieldsOf(readFileSync(path)))] : [];
}

/** What a command has put in the copy's parent folder, as `git worktree add ../other` does. */
export function foreignFilesBeside({ folder, record }: Copy): string[] {
  return namesIn(folder).flatMap((name) => (name === record.root || OWN_FILE.test(name) ? [] : `../${name}`));
}

export function rememberLatest(places: Places, name: string): void {
  replacePrivateFile(join(copiesFolder(places), '.latest'), name);
}

/** The copy that `weft -w` last worked in. It may have been removed since. */
export function latestName(places: Places): string | undefined {
  return readGitFile(join(copiesFolder(places), '.latest')) || undefined;
}

/**
 * Deletes a copy. Its conversations are kept, but its undo records are deleted, since a later copy of the same name
 * would take them for its own.
 */
export async function removeCopy(places: Places, copy: Copy): Promise<void> {
  // The copy is first marked as incomplete. If the removal stopped halfway, the missing files would otherwise look like
  // deletions that could be applied to the project.
  updateRecord(copy, { base: undefined });
  const data = usualState(places.home, copy.files);
  await remove(existsSync(join(data, 'sessions')) ? join(data, 'undo') : data);
  await remove(copy.folder).catch(async () => {
    // Some tools, such as Go, make their folders read-only.
    for (const { path, kind } of await listFolder(copy.folder))
      if (kind === 'folder') chmodSync(join(copy.folder, toText(path)), 0o700);
    await remove(copy.folder);
  });
}
