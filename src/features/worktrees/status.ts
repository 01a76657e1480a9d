/** What a copy holds that its project lacks. */

import { columns, formatBytes } from '../../core/printable.ts';
import { fieldsOf } from '../../host/git-command.ts';
import { COPY_HISTORY } from '../../host/paths.ts';
import type { Phrase, Translator } from '../../i18n/index.ts';
import { type Copy, countHolders, findCopy, type Host, isComplete, listCopies, removeCopy } from './copies.ts';
import { listFolder, totalSize } from './folders.ts';
import { leftBehind } from './left-behind.ts';
import { type Merge, planMerge } from './merge.ts';
import { phrase } from './phrases.ts';
import { toText } from './raw-paths.ts';
import { Snapshots } from './snapshots.ts';

const MAX_NAMED = 12;

export function namePaths(paths: string[]): string {
  return paths.slice(0, MAX_NAMED).join(', ') + (paths.length > MAX_NAMED ? `, … (+${paths.length - MAX_NAMED})` : '');
}

export function changedPaths({ changes }: Merge): string {
  return namePaths(changes.map(({ path }) => toText(path)));
}

/** All that the copy has changed since it was made. The paths start at its root. */
export async function countChanges(
  host: Host,
  copy: Copy,
): Promise<{ paths: string[]; files: number; added: number; removed: number }> {
  const snapshots = new Snapshots(host, copy);
  const { base = '' } = copy.record;
  const answer = await snapshots.git([
    'diff-tree',
    '-r',
    '-z',
    '--numstat',
    base,
    await snapshots.take('copy', [base]),
  ]);
  const rows = fieldsOf(answer).map((row) => row.split('\t'));
  const sum = (column: number): number => rows.reduce((all, row) => all + (Number(row[column]) || 0), 0);
  return { paths: rows.map((row) => row.slice(2).join('\t')), files: rows.length, added: sum(0), removed: sum(1) };
}

/** The work in the copy that no merge carries to the project. */
export async function unmergeable(merge: Merge): Promise<Phrase[]> {
  const { commits, paths } = await leftBehind(merge);
  const kinds = (Object.keys(paths) as (keyof typeof paths)[]).filter((kind) => paths[kind].length > 0);
  return [
    ...(commits ? [phrase('worktree.commits')] : []),
    ...kinds.map((kind) => phrase(`worktree.${kind}`, { paths: namePaths(paths[kind]) })),
  ];
}

/**
 * All that would be lost with the copy. A copy that cannot be examined is reported as such, so that it is never taken
 * for empty.
 */
export async function unappliedWork(host: Host, copy: Copy): Promise<Phrase[]> {
  if (!isComplete(copy) && !copy.unknown) return [];
  try {
    const merge = await planMerge(host, copy);
    const { changes, conflicts } = merge;
    return [
      ...(changes.length > 0 ? [phrase('worktree.changed', { count: changes.length })] : []),
      ...(conflicts.length > 0 ? [phrase('worktree.conflicting', { count: conflicts.length })] : []),
      ...(await unmergeable(merge)),
    ];
  } catch {
    return [phrase('worktree.unexamined')];
  }
}

/**
 * Removes the copy unless it holds work or someone else uses it. The caller must hold it. Resolves with the work that
 * it holds.
 */
export async function removeIfEmpty(host: Host, { name }: Copy): Promise<Phrase[]> {
  const copy = findCopy(host.places, name);
  const work = await unappliedWork(host, copy);
  if (work.length === 0 && countHolders(host.places, name) <= 1) await removeCopy(host.places, copy);
  return work;
}

export async function copiesTable(host: Host, t: Translator): Promise<string> {
  const rows: string[][] = [];
  for (const { name } of listCopies(host.places)) {
    const copy = findCopy(host.places, name);
    const takesNoSpace = (path: string): boolean => path === COPY_HISTORY;
    const [work, entries] = await Promise.all([unappliedWork(host, copy), listFolder(copy.folder, takesNoSpace)]);
    const state = work.length > 0 ? work : [phrase(isComplete(copy) ? 'worktree.empty' : 'worktree.unfinished')];
    const used = countHolders(host.places, name) > 0 ? [phrase('worktree.used')] : [];
    rows.push([name, formatBytes(totalSize(entries)), copy.files, [...state, ...used].map(t).join('; ')]);
  }
  return rows.length > 0 ? columns(rows) : t(phrase('worktree.none'));
}
