/** Sorts the entries of a folder into those that a scan covers and those that it leaves out. */

import { readdirSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { type IgnoreRules, isIgnored } from '../../../host/ignore-rules.ts';
import { childPath, currentState, nativePath, type RawPath, textPath } from './state.ts';

export interface Listing {
  /** The ignore rules for its entries. */
  rules: IgnoreRules | undefined;
  /** The folder is ignored, and is entered only for the files that git tracks in it. */
  excluded: boolean;
  covered: RawPath[];
  /** They are looked at only when a command names them. */
  ignored: RawPath[];
  /** The `.git` folders and those of other version control systems, which are never entered. */
  repositories: RawPath[];
}

/** Decides, besides the ignore rules, which paths a scan covers. */
export interface ScanScope {
  /** Whether the path is covered whatever the rules say. */
  includes(path: RawPath): boolean;
  /** Whether ignored files are covered where their folder is not ignored. */
  ignoredFiles: boolean;
  weftHome: RawPath;
}

const REPOSITORY_FOLDERS = new Set(['.git', '.hg', '.svn', '.jj']);
const DEPENDENCIES = `${sep}node_modules`;

export function isRepositoryFolder(path: RawPath): boolean {
  return REPOSITORY_FOLDERS.has(basename(path));
}

/** Whether the path would be ignored if it were a folder. */
export function isIgnoredFolder(rules: IgnoreRules | undefined, path: RawPath): boolean {
  return path.endsWith(DEPENDENCIES) || isIgnored(rules, textPath(path), true);
}

/** Nothing if the folder cannot be read. */
export function entryNames(folder: RawPath): string[] | undefined {
  return attempt(() => readdirSync(nativePath(folder), 'latin1'));
}

export function childrenOf(folder: RawPath, weftHome: RawPath): RawPath[] | undefined {
  return entryNames(folder)
    ?.map((name) => childPath(folder, name))
    .filter((path) => path !== weftHome);
}

export function list(
  folder: RawPath,
  names: string[],
  { rules, excluded }: Pick<Listing, 'rules' | 'excluded'>,
  { includes, ignoredFiles, weftHome }: ScanScope,
): Listing {
  const isLeftOut = (path: RawPath): boolean => {
    if (excluded || !isIgnoredFolder(rules, path)) return excluded;
    const isFolder = attempt(() => currentState(path)?.type === 'folder') ?? false;
    return isFolder || (!ignoredFiles && isIgnored(rules, textPath(path), false));
  };
  const listing: Listing = { rules, excluded, covered: [], ignored: [], repositories: [] };
  const prefix = childPath(folder, '');
  for (const name of names) {
    const path = prefix + name;
    if (REPOSITORY_FOLDERS.has(name)) listing.repositories.push(path);
    else if (path !== weftHome) listing[isLeftOut(path) && !includes(path) ? 'ignored' : 'covered'].push(path);
  }
  return listing;
}

/** Like `list`, but sorts only the `changed` names again, unless the number of entries shows that others changed too. */
export function relist(
  folder: RawPath,
  names: string[],
  known: Listing,
  changed: ReadonlySet<string>,
  scope: ScanScope,
): Listing {
  const paths = new Set([...changed].map((name) => childPath(folder, name)));
  const present = names.filter((name) => changed.has(name));
  const listing = list(folder, present, known, scope);
  let entries = 0;
  for (const kind of ['covered', 'ignored', 'repositories'] as const) {
    listing[kind] = known[kind].filter((path) => !paths.has(path)).concat(listing[kind]);
    entries += listing[kind].length;
  }
  return entries === names.length ? listing : list(folder, names, known, scope);
}
