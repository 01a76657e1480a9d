/** File names need not be UTF-8, so this feature holds them as raw paths: strings with one character for each byte. */

import { lstatSync, type Stats } from 'node:fs';
import { attempt } from '../../core/errors.ts';

export const toRaw = (path: string): string => Buffer.from(path).toString('latin1');
export const bytesOf = (raw: string): Buffer => Buffer.from(raw, 'latin1');
export const toText = (raw: string): string => bytesOf(raw).toString();

export function statRaw(raw: string): Stats | undefined {
  return attempt(() => lstatSync(bytesOf(raw), { throwIfNoEntry: false }));
}

/** The folders that lead to a relative path, outermost first. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** The folder of a relative path; empty at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The relative paths and the folders that lead to them, each once, and each folder before its content. */
export function withFolders(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => [...foldersOf(path), path]))];
}
