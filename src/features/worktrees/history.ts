/** Gives a copy the history that it begins from, so that git may prune it in the project. */

import { constants, copyFileSync, existsSync, linkSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { namesIn } from '../../host/files.ts';
import { paced } from '../../host/pace.ts';
import { COPY_HISTORY } from '../../host/paths.ts';
import { type Copy, objectsOf } from './copies.ts';

/** A loose object or a part of a pack. Git never changes such a file. */
const OBJECT_FILE = /^([\da-f]{38,}|.+-[\da-f]+\.(pack|idx|rev|promisor))$/;

async function takeObjects(from: string, to: string, take: (from: string, to: string) => void): Promise<void> {
  await paced(namesIn(from), (folder) => {
    const names = namesIn(join(from, folder)).filter((name) => OBJECT_FILE.test(name));
    if (names.length > 0) mkdirSync(join(to, folder), { recursive: true });
    for (const name of names)
      try {
        take(`${from}/${folder}/${name}`, `${to}/${folder}/${name}`);
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error;
      }
  });
}

/**
 * Hard-links the project's objects into the copy's folder, which takes no space. Resolves with whether that is the
 * whole history. It is not if the project is on another drive, or borrows objects itself.
 */
export async function linkHistory({ folder, project, record }: Copy): Promise<boolean> {
  const [objects, own] = [objectsOf(record.origin), join(folder, COPY_HISTORY)];
  mkdirSync(own, { recursive: true });
  // A copy of a copy also begins from what the project may have pruned since the first was made.
  const outer = join(project, '..', COPY_HISTORY);
  if (record.from)
    await takeObjects(outer, own, linkSync).catch(() =>
      takeObjects(outer, own, (from, to) => copyFileSync(from, to, constants.COPYFILE_EXCL)),
    );
  return takeObjects(objects, own, linkSync).then(
    () => !existsSync(join(objects, 'info', 'alternates')),
    () => false,
  );
}
