/** Finds where a command that follows links would leave the project. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../core/errors.ts';
import { realPath, type Target } from '../host/paths.ts';

const MAX_FOLDERS = 20_000;

/**
 * The links in the folders, and in the folders that those lead to as long as `isEntered` holds for them. Nothing if
 * there are too many folders to tell.
 */
export function linksBelow(
  starts: string[],
  excluded: string[],
  isEntered: (folder: string) => boolean,
): Target[] | undefined {
  const folders = new Set(starts.filter(isEntered));
  const links: Target[] = [];
  for (const folder of folders) {
    if (folders.size > MAX_FOLDERS) return undefined;
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (entry.isFile()) continue;
      const named = join(folder, entry.name);
      const path = entry.isSymbolicLink() ? realPath(named) : named;
      if (excluded.includes(entry.name) && attempt(() => statSync(path).isDirectory())) continue;
      if (path !== named) links.push({ path, named });
      if (path === named || isEntered(path)) folders.add(path);
    }
  }
  return links;
}
