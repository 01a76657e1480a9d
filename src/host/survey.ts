import { type Dirent, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const MAX_FOLDERS = 2000;
export const NOT_ENTERED = /^(\.git|\.hg|\.svn|node_modules|\.venv|venv|__pycache__|\.cache)$/;
const LARGE_FOLDER_ENTRIES = 500;
/** Some file systems keep times to two seconds, so a folder that changed more recently could change again unseen. */
const SETTLED_MS = 2100;

type NameTest = (name: string) => boolean;

/** For each kind of search, the entries of large folders that matter to it, and when those folders last changed. */
const remembered = new WeakMap<NameTest, Map<string, { changed: number; entries: Dirent[] }>>();

function entriesOf(folder: string, wanted: NameTest, alsoListed?: NameTest): Dirent[] {
  const known = remembered.get(wanted)?.get(folder);
  if (known && known.changed === statSync(folder).ctimeMs) return known.entries;
  const began = Date.now();
  const all = readdirSync(folder, { withFileTypes: true });
  if (all.length < LARGE_FOLDER_ENTRIES) return all;
  const entries = all.filter((entry) => entry.isDirectory() || wanted(entry.name) || alsoListed?.(entry.name));
  const changed = statSync(folder).ctimeMs;
  if (changed < began - SETTLED_MS)
    remembered.set(wanted, (remembered.get(wanted) ?? new Map()).set(folder, { changed, entries }));
  return entries;
}

/**
 * Entries of a wanted name, shallowest first and whether ignored or not. Bounded, so that a giant tree stays quick. A
 * wanted folder is not entered, unlike one that is only `alsoListed`.
 */
export function findNamed(
  roots: string[],
  wanted: NameTest,
  maxFolders = MAX_FOLDERS,
  alsoListed?: NameTest,
): string[] {
  const found: string[] = [];
  const folders = [...new Set(roots)];
  for (const folder of folders) {
    try {
      for (const entry of entriesOf(folder, wanted, alsoListed)) {
        const isWanted = wanted(entry.name);
        if (isWanted || alsoListed?.(entry.name)) found.push(join(folder, entry.name));
        if (!isWanted && entry.isDirectory() && folders.length < maxFolders && !NOT_ENTERED.test(entry.name))
          folders.push(join(folder, entry.name));
      }
    } catch {
      // What weft cannot list, its commands cannot list either.
    }
  }
  return found;
}
