/** Moves the memories and kept rules of a linked worktree to the state that its repository's worktrees share. */

import { appendFileSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../host/files.ts';
import type { Places } from '../../host/paths.ts';
import { makePrivateFolder } from '../../host/private-files.ts';
import { Grants } from '../../policy/grants.ts';

/** The two `MEMORY.md` files are joined. Any other file whose name is taken gets a number. */
function mergeMemories(from: string, to: string): void {
  for (const name of namesIn(from)) {
    const source = join(from, name);
    let target = join(makePrivateFolder(to), name);
    if (existsSync(target) && /^memory\.md$/i.test(name)) {
      if (/[^\n]$/.test(readFileSync(target, 'utf8'))) appendFileSync(target, '\n');
      appendFileSync(target, readFileSync(source));
      rmSync(source);
      continue;
    }
    for (let count = 2; existsSync(target); count++) target = join(to, name.replace(/(\.md)?$/i, `-${count}$1`));
    renameSync(source, target);
  }
}

export async function mergeIntoShared({
  projectData,
  sharedData,
}: Pick<Places, 'projectData' | 'sharedData'>): Promise<void> {
  mergeMemories(join(projectData, 'memory'), join(sharedData, 'memory'));
  await new Grants(projectData).moveTo(new Grants(sharedData));
}
