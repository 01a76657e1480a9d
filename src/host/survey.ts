import { readdirSync } from 'node:fs';
import { join } from 'node:path';

export const MAX_FOLDERS = 2000;
export const NOT_ENTERED = /^(\.git|\.hg|\.svn|node_modules|\.venv|venv|__pycache__|\.cache)$/;

/**
 * Entries of a wanted name, shallowest first and whether ignored or not. Bounded, so that a giant tree stays quick. A
 * wanted folder is not entered, unlike one that is only `alsoListed`.
 */
export function findNamed(
  roots: string[],
  wanted: (name: string) => boolean,
  maxFolders = MAX_FOLDERS,
  alsoListed?: (name: string) => boolean,
): string[] {
  const found: string[] = [];
  const folders = [...new Set(roots)];
  for (const folder of folders) {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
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
