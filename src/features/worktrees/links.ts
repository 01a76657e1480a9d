/**
 * Adjusts symbolic links. A link into the project must lead into the copy while it is in the copy, and into the project
 * again when it is applied.
 */

import { readlinkSync, statSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { isInside, realPath } from '../../host/paths.ts';
import type { Copy } from './copies.ts';
import { bytesOf, toRaw, toText } from './raw-paths.ts';

/** By raw path, the links that were given another target in the copy. The targets are raw too. */
export type Redirected = Record<string, { project: string; copy: string }>;

export function readLink(folder: string, path: string): string | undefined {
  return attempt(() => readlinkSync(bytesOf(`${toRaw(folder)}/${path}`), 'latin1'));
}

/** `place` and `target` are raw. Windows lets everyone link to a folder, but only as a junction. */
export function writeLink(place: string, target: string, original: string): void {
  const toFolder = process.platform === 'win32' && attempt(() => statSync(bytesOf(original)).isDirectory());
  symlinkSync(bytesOf(target), bytesOf(place), toFolder ? 'junction' : undefined);
}

/** A relative link that leaves the project would lead nowhere from the copy, so it becomes absolute. */
function targetInCopy({ project, files }: Copy, path: string, written: string): string {
  const [target, folder] = [toText(written), dirname(toText(path))];
  if (!isAbsolute(target) && join(folder, target).split(sep)[0] !== '..') return written;
  const named = resolve(project, folder, target);
  const inside = [named, realPath(named)].find((one) => isInside(project, one));
  return inside ? toRaw(join(files, relative(project, inside))) : isAbsolute(target) ? written : toRaw(named);
}

/**
 * Gives the links among `paths`, which have just come from the project, the targets that they need in the copy. Returns
 * all of the copy's redirected links.
 */
export function redirectLinks(copy: Copy, paths: string[]): Redirected {
  const redirected = paths.flatMap((path) => {
    const written = readLink(copy.files, path);
    const target = written && targetInCopy(copy, path, written);
    if (!written || !target || target === written) return [];
    const place = `${toRaw(copy.files)}/${path}`;
    unlinkSync(bytesOf(place));
    writeLink(place, target, `${toRaw(copy.project)}/${path}`);
    return [[path, { project: written, copy: target }] as const];
  });
  return { ...copy.record.links, ...Object.fromEntries(redirected) };
}

/** The target that a link in the copy must have in the project, or nothing if its target can stay as it is. */
export function targetInProject({ project, files, record }: Copy, path: string): string | undefined {
  const written = readLink(files, path);
  if (!written || !isAbsolute(written)) return undefined;
  const known = record.links?.[path];
  if (known?.copy === written) return known.project;
  return isInside(files, toText(written)) ? toRaw(join(project, relative(files, toText(written)))) : undefined;
}
