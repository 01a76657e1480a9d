/** Lists a folder's files as git would see them: `.gitignore`, `.ignore`, `.rgignore` and git's own ignore files apply, with or without git. */

import { type Dirent, readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { globalIgnoreFile } from './global-ignore.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import { isIgnored, repositoryRules, rulesInside, withIgnoreFiles } from './ignore-rules.ts';
import { breather } from './pace.ts';
import { ancestors, isInside } from './paths.ts';

const IGNORE_FILES = ['.gitignore', '.ignore', '.rgignore'];
export const NEVER_ENTERED = new Set(['.git', '.hg', '.svn', 'node_modules']);
export interface Entry {
  /** From the walk's root, with forward slashes. */
  path: string;
  dirent: Dirent;
  /** Reported, but not entered. */
  ignored: boolean;
}

export interface WalkOptions {
  /** Ignore files from here down to the root apply too. */
  project: string;
  signal?: AbortSignal;
  /** 1 lists only the root's own entries. */
  depth?: number;
}

/** The rules from above the root. A root that is itself ignored was asked for by name, so the rules that hide it are dropped. */
function inheritedRules(root: string, project: string): IgnoreRules | undefined {
  if (!isInside(project, root)) return undefined;
  let rules = repositoryRules(project, undefined, globalIgnoreFile(project));
  for (const folder of ancestors(root)
    .filter((one) => one !== project && isInside(project, one))
    .reverse()) {
    rules = withIgnoreFiles(rules, dirname(folder), IGNORE_FILES);
    rules = isIgnored(rules, folder, true) ? undefined : rulesInside(rules, folder);
  }
  return rules;
}

/** Tells whether a walk from `root` would pass over a file, which is given by its path from there, without walking. */
export function ignoreTest(root: string, project: string): (path: string) => boolean {
  const known = new Map<string, IgnoreRules | 'ignored' | undefined>();
  known.set(root, withIgnoreFiles(inheritedRules(root, project), root, IGNORE_FILES));
  function rulesIn(folder: string): IgnoreRules | 'ignored' | undefined {
    if (known.has(folder)) return known.get(folder);
    const outer = rulesIn(dirname(folder));
    const isSkipped = outer === 'ignored' || isIgnored(outer, folder, true);
    known.set(folder, isSkipped ? 'ignored' : withIgnoreFiles(rulesInside(outer, folder), folder, IGNORE_FILES));
    return known.get(folder);
  }
  return (path) => {
    const rules = rulesIn(dirname(join(root, path)));
    return rules === 'ignored' || isIgnored(rules, join(root, path), false);
  };
}

/** Calls `visit` for each entry, breadth first and by name; returning false ends the walk. Links are never followed. */
export async function walk(
  root: string,
  { project, signal, depth = Infinity }: WalkOptions,
  visit: (entry: Entry) => boolean | undefined,
): Promise<void> {
  const queue = [{ folder: root, prefix: '', outer: inheritedRules(root, project), level: 1 }];
  const breathe = breather(signal);
  for (const { folder, prefix, outer, level } of queue) {
    await breathe();
    let dirents: Dirent[];
    try {
      dirents = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      if (folder === root) throw error;
      continue;
    }
    const present = IGNORE_FILES.filter((name) => dirents.some((dirent) => dirent.name === name));
    const rules = withIgnoreFiles(outer, folder, present);
    const base = folder.endsWith(sep) ? folder : folder + sep;
    for (const dirent of dirents) {
      const path = prefix + dirent.name;
      const ignored = NEVER_ENTERED.has(dirent.name) || isIgnored(rules, base + dirent.name, dirent.isDirectory());
      if (visit({ path, dirent, ignored }) === false) return;
      if (dirent.isDirectory() && !ignored && level < depth)
        queue.push({
          folder: base + dirent.name,
          prefix: `${path}/`,
          outer: rulesInside(rules, base + dirent.name),
          level: level + 1,
        });
    }
  }
}
