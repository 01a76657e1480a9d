/** Finds the files that a search covers, and keeps note of the places that it passes over. */
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { gitFolder } from '../../host/git.ts';
import { queryGit } from '../../host/git-query.ts';
import { displayPath, isInside, realPath } from '../../host/paths.ts';
import { type Entry, walk } from '../../host/walk.ts';
import type { FileHost } from '../host.ts';

export interface FileSearch {
  folder: string;
  /** Gets a path from the folder, with forward slashes. */
  wanted(path: string): boolean;
  /** Gets each wanted file, in no particular order. */
  found(path: string, isLink: boolean): void;
  signal: AbortSignal;
}

const MAX_NAMED = 6;
/** What nobody means to search. */
const UNINTERESTING = /^(\.(git|hg|svn|DS_Store|\w+_cache)|__pycache__)$/;

/** The files that git tracks although an ignore rule matches them. They are part of the project all the same. */
async function trackedButIgnored({ places, platform }: FileHost, { folder, signal }: FileSearch): Promise<string[]> {
  if (!isInside(places.project, folder) || !attempt(() => gitFolder(places.project))) return [];
  const listed = await queryGit(platform, folder, ['ls-files', '-z', '-ci', '--exclude-standard'], signal);
  return [...new Set(listed?.split('\0'))].filter(Boolean);
}

function describe(kind: string, names: string[]): string[] {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.length > 0 ? [`${kind} ${names.slice(0, MAX_NAMED).join(', ')}${more}`] : [];
}

/** Resolves with a function that gives a sentence on the places that were passed over, or an empty text. */
export async function findFiles(host: FileHost, search: FileSearch): Promise<() => string> {
  const { folder, wanted, found, signal } = search;
  const [ignored, links] = [[] as Entry[], [] as Entry[]];
  await walk(folder, { project: host.places.project, signal }, (entry) => {
    const { path, dirent } = entry;
    if (entry.ignored) {
      if (!UNINTERESTING.test(dirent.name)) ignored.push(entry);
      return true;
    }
    if (dirent.isSymbolicLink()) links.push(entry);
    if ((dirent.isFile() || dirent.isSymbolicLink()) && wanted(path)) found(path, dirent.isSymbolicLink());
    return true;
  });

  const skipped = new Set(ignored.map(({ path }) => path));
  const wasSkipped = (path: string): boolean =>
    skipped.has(path) || (path.includes('/') && wasSkipped(path.slice(0, path.lastIndexOf('/'))));
  for (const path of skipped.size > 0 ? await trackedButIgnored(host, search) : []) {
    if (!wasSkipped(path) || !wanted(path)) continue;
    const full = join(folder, path);
    // A folder on the way may have become a link since git listed the file.
    if (realPath(full) === full && attempt(() => lstatSync(full).isFile())) found(path, false);
  }

  function names(entries: Entry[]): string[] {
    return entries
      .filter(({ path, dirent }) => (!dirent.isFile() || wanted(path)) && !host.isHidden(join(folder, path)))
      .map(({ path, dirent }) => displayPath(host.places.cwd, join(folder, path)) + (dirent.isDirectory() ? '/' : ''));
  }
  return () => {
    const leaving = links.filter(({ path }) => !isInside(folder, realPath(join(folder, path))));
    const places = [...describe('linked', names(leaving)), ...describe('ignored', names(ignored))];
    return places.length > 0 ? ` Not searched, unless given as path: ${places.join('; ')}.` : '';
  };
}
