/** What tells a folder from a copy of it, whatever its path. */
import { lstatSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../core/errors.ts';
import { namesIn } from './files.ts';

const MAX_SAMPLED_NAMES = 8;

export interface Identity {
  /** The inode and the birth time, which a rename keeps. Absent where the file system has no birth times. */
  inode?: string;
  device: number;
  /** The names, sizes and times of a few files, which also a move to another drive keeps. */
  samples: string[];
}

export function statsOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** The number alone would not do, because that of a deleted folder is given to the next new one. */
export function inodeOf(folder: string): string | undefined {
  const stats = statsOf(folder);
  return stats?.birthtimeMs ? `${stats.ino}:${stats.birthtimeMs}` : undefined;
}

export function identityOf(folder: string): Identity {
  // Files such as `.git/description` never change.
  const sampled = statsOf(join(folder, '.git'))?.isDirectory() ? join(folder, '.git') : folder;
  const samples = namesIn(sampled)
    .slice(0, MAX_SAMPLED_NAMES)
    .flatMap((name) => {
      const stats = statsOf(join(sampled, name));
      // A time in whole seconds may come from an archive, and then every unpacked copy has it.
      return stats?.isFile() && stats.mtimeMs % 1000 !== 0 ? `${name}:${stats.size}:${stats.mtimeMs}` : [];
    });
  return { inode: inodeOf(folder), device: statsOf(folder)?.dev ?? 0, samples };
}

/** Where the folder that was at `path` is now: beside it under another name, or at one of the `hints`. */
export function findRenamed(path: string, inode: string | undefined, hints: string[] = []): string | undefined {
  const siblings = namesIn(dirname(path)).map((name) => join(dirname(path), name));
  return inode && [...hints, ...siblings].find((candidate) => inodeOf(candidate) === inode);
}
