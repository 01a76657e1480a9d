/** Lists a folder, and copies it. */

import * as fs from 'node:fs';
import { attempt, codeOf } from '../../core/errors.ts';
import { breather, paced } from '../../host/pace.ts';
import { writeLink } from './links.ts';
import { bytesOf, parentOf, statRaw, toRaw, toText } from './raw-paths.ts';

/** The launchers of a Python environment, and its editable installs, name the project by its full path. */
const NAMES_PROJECT =
  /^(?:(?:bin|Scripts)\/[^/]+|.*\/site-packages\/(?:[^/]+\.(?:pth|egg-link)|__editable__[^/]*\.py))$/;
const MAX_REWRITTEN_BYTES = 1_000_000;

export interface Entry {
  /** Raw, and relative to the folder. */
  path: string;
  kind: 'file' | 'folder' | 'link';
  mode: number;
  size: number;
  modified: number;
  /** When it was last written, moved or given another mode. Unlike `modified`, no program can set this back. */
  changed: number;
}

export function kindOf(stats: fs.Stats | undefined): Entry['kind'] | undefined {
  return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : stats?.isSymbolicLink() ? 'link' : undefined;
}

export function entryOf(path: string, stats: fs.Stats | undefined): Entry | undefined {
  const kind = kindOf(stats);
  return (
    stats && kind && { path, kind, mode: stats.mode, size: stats.size, modified: stats.mtimeMs, changed: stats.ctimeMs }
  );
}

/** All that the folder holds, each folder before its content. Links are not followed; pipes and sockets are left out. */
export async function listFolder(
  folder: string,
  skips: (path: string) => boolean = () => false,
  signal?: AbortSignal,
): Promise<Entry[]> {
  const [root, breathe] = [toRaw(folder), breather(signal)];
  const entries: Entry[] = [];
  const prefixes = [''];
  for (const prefix of prefixes) {
    for (const name of attempt(() => fs.readdirSync(bytesOf(`${root}/${prefix}`), 'latin1')) ?? []) {
      const path = prefix + name;
      const entry = skips(path) ? undefined : entryOf(path, statRaw(`${root}/${path}`));
      if (entry) entries.push(entry);
      if (entry?.kind === 'folder') prefixes.push(`${path}/`);
    }
    await breathe();
  }
  return entries;
}

export function totalSize(entries: Entry[]): number {
  return entries.reduce((sum, { size }) => sum + size, 0);
}

/**
 * Times are kept, so that a build does not start over. The folders that are `copied` already are passed over.
 * Resolves with the paths that could not be read.
 */
export async function copyEntries(
  from: string,
  to: string,
  entries: Entry[],
  signal?: AbortSignal,
  copied = new Set<string>(),
): Promise<string[]> {
  const [source, destination] = [toRaw(from), toRaw(to)];
  const unreadable: string[] = [];
  function copy({ path, kind, mode, modified }: Entry): void {
    const isThere = copied.has(path) || copied.has(parentOf(path));
    if (isThere && kind === 'folder') copied.add(path);
    if (isThere) return;
    const [original, target] = [`${source}/${path}`, bytesOf(`${destination}/${path}`)];
    if (kind === 'folder') fs.mkdirSync(target, { recursive: true, mode: mode | 0o700 });
    else if (kind === 'link')
      writeLink(`${destination}/${path}`, fs.readlinkSync(bytesOf(original), 'latin1'), original);
    else {
      fs.copyFileSync(bytesOf(original), target, fs.constants.COPYFILE_FICLONE);
      fs.utimesSync(target, modified / 1000, modified / 1000);
    }
  }
  fs.mkdirSync(to, { recursive: true });
  await paced(
    entries,
    (entry) => {
      try {
        copy(entry);
      } catch (error) {
        if (codeOf(error) === 'EACCES') unreadable.push(toText(entry.path));
        // A file that has gone since it was listed is no loss.
        else if (statRaw(`${source}/${entry.path}`)) throw error;
      }
    },
    signal,
  );
  return unreadable;
}

/** Makes the Python environments in a copy install into themselves, and import the copy's code. */
export function adoptEnvironments(from: string, to: string, entries: Entry[]): void {
  const roots = entries.flatMap(({ path }) => /^(.+\/)pyvenv\.cfg$/.exec(path)?.[1] ?? []);
  for (const { path, kind, size } of roots.length > 0 ? entries : []) {
    const root = roots.find((one) => path.startsWith(one));
    if (!root || kind !== 'file' || size > MAX_REWRITTEN_BYTES || !NAMES_PROJECT.test(path.slice(root.length)))
      continue;
    const file = bytesOf(`${toRaw(to)}/${path}`);
    const text = attempt(() => fs.readFileSync(file, 'latin1')) ?? '';
    const moved = movePaths(text, toRaw(from), toRaw(to));
    if (moved !== text && !text.includes('\0')) fs.writeFileSync(file, moved, 'latin1');
  }
}

/** Text that a path would continue, such as `src`, `..`, `~` or `$(pwd)`. A short option such as `-I` is not. */
const ENDS_IN_PATH = /[\w.~)}]$(?<!(^|\s)-[A-Za-z])/;
const CONTINUES_NAME = /^([\w-]|\.\w)/;

/** Replaces a folder's path in a text. With `/app` as the folder, `src/app` and `/apple` are other paths, and stay. */
export function movePaths(text: string, from: string, to: string): string {
  return text.replaceAll(from, (found, at: number) => {
    const end = at + from.length;
    const [before, after] = [text.slice(Math.max(0, at - 3), at), text.slice(end, end + 2)];
    return ENDS_IN_PATH.test(before) || CONTINUES_NAME.test(after) ? found : to;
  });
}
