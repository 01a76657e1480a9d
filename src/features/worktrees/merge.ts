/** Merges a copy and its project three ways. Planning a merge changes neither of them. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, WeftError } from '../../core/errors.ts';
import { fieldsOf } from '../../host/git-command.ts';
import { type Copy, type Host, isComplete } from './copies.ts';
import { phrase } from './phrases.ts';
import { statRaw, toRaw } from './raw-paths.ts';
import { type Change, type Side, Snapshots } from './snapshots.ts';

/** Ends the name under which a copy keeps its own version of a conflicting file that can hold no markers. */
export const SET_ASIDE = '~copy';

export interface Merge {
  snapshots: Snapshots;
  /** Trees: what both sides began with, each side now, and the result, with markers where they conflict. */
  trees: Record<'base' | Side | 'merged', string>;
  /** The conflicting paths, as text. If there are any, the merge must not be written to the project. */
  conflicts: string[];
  /** What the project would get. */
  changes: Change[];
}

/**
 * The base for the next merge: that of the latest merge which the user has not undone since, or else the `first` tree.
 */
async function commonBase(snapshots: Snapshots, first: string, now: Record<Side, string>): Promise<string> {
  for (const { base, side, before, after } of snapshots.copy.record.merges.toReversed()) {
    const differing = new Set((await snapshots.changes(before, now[side])).map(({ path }) => path));
    const written = await snapshots.changes(before, after);
    // A merge into the project counts as undone once any of its files is as it was before. A merge into the copy counts
    // as undone only when all are, since restoring one file is also a way to resolve its conflict.
    const stands = ({ path }: Change): boolean => differing.has(path);
    if (side === 'project' ? written.every(stands) : written.length === 0 || written.some(stands)) return base;
  }
  return first;
}

/** The conflicts that were brought into the copy and are not resolved yet. */
function stillMarked({ files, record }: Copy): string[] {
  const textOf = (path: string): string => attempt(() => readFileSync(join(files, path), 'latin1')) ?? '';
  return (record.marked ?? []).filter(
    (path) => statRaw(toRaw(join(files, path + SET_ASIDE))) || /^(<{7} project|>{7} copy)\b/m.test(textOf(path)),
  );
}

async function mergeTrees(
  snapshots: Snapshots,
  base: string,
  now: Record<Side, string>,
): Promise<{ merged: string; conflicts: string[] }> {
  if (now.project === base || now.project === now.copy) return { merged: now.copy, conflicts: [] };
  if (now.copy === base) return { merged: now.project, conflicts: [] };
  const parent = await snapshots.commit(base);
  // Conflict markers and the names of files that are moved aside show the names of these branches.
  const branches = await Promise.all(
    (['project', 'copy'] as const).map(async (side) => {
      const commit = await snapshots.commit(now[side], parent);
      const name = `${side}-${commit.slice(0, 7)}`;
      await snapshots.git(['update-ref', `refs/heads/${name}`, commit]);
      return name;
    }),
  );
  const answer = await snapshots.git(['merge-tree', '--write-tree', '--name-only', '-z', ...branches], {
    tolerated: [1],
  });
  // After a conflict an empty field ends the list of files, and git's messages follow, each with its paths.
  const [merged = '', ...rest] = fieldsOf(answer);
  const files = rest.slice(0, rest.indexOf('')).map((path) => path.replace(/~(project|copy)-\w{7}$/, ''));
  // Some conflicts, such as those over a renamed folder, list no file. The path in git's first message then stands for
  // them.
  const conflicts = files.length > 0 || rest.length === 0 ? [...new Set(files)] : [rest[2] ?? '.'];
  return { merged, conflicts };
}

export async function planMerge(host: Host, copy: Copy): Promise<Merge> {
  const { base: first, merges } = copy.record;
  if (!first || !isComplete(copy)) throw new WeftError(phrase('worktree.incomplete', { name: copy.name }), 'usage');
  const snapshots = new Snapshots(host, copy);
  const known = [first, ...merges.slice(-1).map(({ base }) => base)];
  const own = await snapshots.take('copy', known);
  const untouched = own === first && merges.length === 0;
  // Without a change in the copy there is nothing to merge, and no need to read the project.
  const now = { copy: own, project: untouched ? first : await snapshots.take('project', [...known, own]) };
  const base = await commonBase(snapshots, first, now);
  const { merged, conflicts } = await mergeTrees(snapshots, base, now);
  return {
    snapshots,
    trees: { base, ...now, merged },
    conflicts: [...new Set([...conflicts, ...stillMarked(copy)])],
    changes: await snapshots.changes(now.project, merged),
  };
}

/** What the copy has changed, as a patch. Only an `exact` one holds the content of files that are not text. */
export function patchOf({ snapshots, trees }: Merge, exact = false): Promise<Buffer> {
  return snapshots.git(['diff-tree', '-r', '-M', exact ? '--binary' : '--patch', trees.base, trees.copy]);
}
