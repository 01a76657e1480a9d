/** What a checkpoint knows of one path. */
import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { dirname, sep } from 'node:path';
import { attempt, codeOf } from '../../../core/errors.ts';

/** An absolute path with one character per byte, so that names which are not UTF-8 survive. */
export type RawPath = string;

export interface PathState {
  type: 'file' | 'folder' | 'link' | 'special';
  mode: number;
  size: number;
  inode: number;
  mtime: number;
  ctime: number;
  /** A file's git blob id, once its bytes are saved; a link's target. */
  content?: string;
  /** The number of a file's hard links, if it has several. */
  links?: number;
  /** The path was examined so soon after a change that another change could leave the same timestamps. */
  racy?: true;
}

/** A missing side means that nothing was there. */
export interface Change {
  path: RawPath;
  before?: PathState;
  after?: PathState;
  /** Set if the change may be the user's: it names the command, job or hook that was running. */
  during?: string;
}

/** Stands for an earlier state that no scan saw, as in an ignored folder. It cannot be restored. */
export const NOT_LOOKED_AT: PathState = { type: 'special', mode: 0, size: 0, inode: 0, mtime: 0, ctime: 0 };

const BEYOND_ASCII = /[^\0-\x7f]/;
/** A file's timestamps may lag behind the system's clock by this much. */
export const CLOCK_TICK_MS = 20;
/** FAT keeps times to two seconds, HFS+ and ext3 to one. */
export const COARSE_TICK_MS = 2100;

export function rawPath(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

/** The form that `node:fs` takes. */
export function nativePath(path: RawPath): string | Buffer {
  return BEYOND_ASCII.test(path) ? Buffer.from(path, 'latin1') : path;
}

export function textPath(path: RawPath): string {
  return nativePath(path).toString();
}

/** Like `join`, for paths that need no normalising. It is much cheaper, and a scan calls it for every file. */
export function childPath(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

/** Where the path is once the folder `from` has been moved to `to`. */
export function movedPath(path: RawPath, from: RawPath, to: RawPath): RawPath {
  return from !== to && (path === from || path.startsWith(from + sep)) ? to + path.slice(from.length) : path;
}

export function movedStates<T>(states: Iterable<[RawPath, T]>, from: RawPath, to: RawPath): Map<RawPath, T> {
  return new Map([...states].map(([path, state]) => [movedPath(path, from, to), state]));
}

/** Whether the path or a folder above it is in the set. */
export function isUnder(roots: ReadonlySet<RawPath>, path: RawPath): boolean {
  return roots.size > 0 && (roots.has(path) || (dirname(path) !== path && isUnder(roots, dirname(path))));
}

function typeOf(stats: Stats): PathState['type'] {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : 'special';
}

/**
 * The path's present state. If `known` is still right, that very object is returned. Throws if the path cannot be
 * examined.
 */
export function currentState(path: RawPath, known?: PathState): PathState | undefined {
  let stats: Stats | undefined;
  try {
    stats = lstatSync(nativePath(path), { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) !== 'ENOTDIR') throw error;
  }
  if (!stats) return undefined;
  const { size, ino: inode, mtimeMs: mtime, ctimeMs: ctime } = stats;
  const mode = stats.mode & 0o7777;
  const unchanged = known?.ctime === ctime && known.mtime === mtime && known.size === size && known.inode === inode;
  if (unchanged && known.mode === mode && !known.racy) return known;

  const state: PathState = { type: typeOf(stats), mode, size, inode, mtime, ctime, content: undefined };
  if (state.type === 'file' && stats.nlink > 1) state.links = stats.nlink;
  if (state.type === 'link') state.content = readlinkSync(nativePath(path), 'latin1');
  if (Math.abs(Date.now() - ctime) < (mtime % 1000 === 0 ? COARSE_TICK_MS : CLOCK_TICK_MS)) state.racy = true;
  return state;
}

/** Whether a link or a file now stands where one of the path's folders was. */
export function isBlocked(path: RawPath): boolean {
  const folder = dirname(path);
  return folder !== path && (isBlocked(folder) || (currentState(folder)?.type ?? 'folder') !== 'folder');
}

/**
 * The path's state, or nothing if a link now replaces one of its folders, because what lies behind that link is another
 * file. The folders are not checked if the path still leads to the `known` file.
 */
export function inspect(path: RawPath, known?: PathState): PathState | undefined {
  const state = known && attempt(() => currentState(path));
  if (state && state.inode === known.inode) return state;
  return isBlocked(path) ? undefined : currentState(path);
}

export function isUnsaved(state: PathState | undefined): boolean {
  return state?.type === 'file' && state.content === undefined;
}

export function sameContent(a: PathState, b: PathState): boolean {
  if (a.type !== b.type) return false;
  if (!isUnsaved(a) && !isUnsaved(b)) return a.content === b.content;
  return a.inode === b.inode && a.size === b.size && a.mtime === b.mtime;
}

export function sameState(a: PathState | undefined, b: PathState | undefined): boolean {
  return a === b || (!!a && !!b && sameContent(a, b) && (a.type === 'link' || a.mode === b.mode));
}

export function kindOfChange({ before, after }: Change): 'created' | 'changed' | 'deleted' {
  if (!before) return 'created';
  return after ? 'changed' : 'deleted';
}

export function inverse(changes: readonly Change[]): Change[] {
  return changes.toReversed().map((change) => ({ ...change, before: change.after, after: change.before }));
}

/** Each path's changes, in their order. */
export function byPath(changes: readonly Change[]): Map<RawPath, Change[]> {
  const histories = new Map<RawPath, Change[]>();
  for (const change of changes) histories.get(change.path)?.push(change) ?? histories.set(change.path, [change]);
  return histories;
}

/** One change per path, from its first state to its last, without the paths that ended as they began. */
export function netChanges(changes: readonly Change[]): Change[] {
  const net = new Map<RawPath, Change>();
  for (const change of changes) net.set(change.path, { ...(net.get(change.path) ?? change), after: change.after });
  return [...net.values()].filter(({ before, after }) => !sameState(before, after));
}
