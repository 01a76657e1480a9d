/** Finds content that only the index of a copy holds, as after `git add` and a further change. No merge carries it. */

import { join, posix } from 'node:path';
import { gitFolder } from '../../host/git.ts';
import { fieldsOf } from '../../host/git-command.ts';
import type { Snapshots } from './snapshots.ts';

const STAGED = [
  'diff',
  '--cached',
  '--raw',
  '-z',
  '--no-renames',
  '--no-abbrev',
  '--ignore-submodules',
  '--diff-filter=AMT',
];
const NO_REPOSITORY = [128, 129];

async function onlyStagedIn(snapshots: Snapshots, folder: string, tree: string): Promise<string[]> {
  const cwd = join(snapshots.copy.files, folder);
  const fields = fieldsOf(await snapshots.ask(cwd, STAGED, NO_REPOSITORY));
  const staged = fields.flatMap((path, at) => (at % 2 === 1 ? { path, id: fields[at - 1]?.split(' ')[3] ?? '' } : []));
  if (staged.length === 0) return [];
  const input = staged.map(({ id }) => `${id}\n`).join('');
  const env = { GIT_INDEX_FILE: join(gitFolder(cwd) ?? cwd, 'index') };
  const [inFiles, inProject, changed] = await Promise.all([
    snapshots.git(['ls-tree', '-r', '--object-only', tree]),
    snapshots
      .ask(join(snapshots.copy.project, folder), ['cat-file', '--batch-check=%(objectname)'], [], input)
      .catch(() => ''),
    // A filter or a line ending can make a staged blob differ from a file that has not changed since.
    snapshots.git(['diff-files', '--name-only', '-z', '--ignore-submodules'], { cwd, env }).then(
      (answer) => new Set(fieldsOf(answer)),
      () => undefined,
    ),
  ]);
  const elsewhere = new Set(`${inFiles}${inProject}`.split('\n'));
  return staged
    .filter(({ path, id }) => !elsewhere.has(id) && (changed?.has(path) ?? true))
    .map(({ path }) => posix.join(folder, path));
}

/** The paths whose staged content is neither in the copy's files, which make `tree`, nor in the project's repository. */
export async function onlyStaged(snapshots: Snapshots, tree: string): Promise<string[]> {
  const paths: string[] = [];
  for (const folder of snapshots.repositories()) paths.push(...(await onlyStagedIn(snapshots, folder, tree)));
  return paths;
}
