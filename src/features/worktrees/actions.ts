/** What `weft worktrees` and `/worktree` share. */

import { WeftError } from '../../core/errors.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { type Copy, countHolders, findCopy, listCopies, ownName, removeCopy } from './copies.ts';
import type { Merge } from './merge.ts';
import { phrase } from './phrases.ts';
import { changedPaths, unappliedWork, unmergeable } from './status.ts';

export const ACTIONS = ['list', 'diff', 'apply', 'resolve', 'remove'] as const;

export function parseAction([word = 'list', ...names]: string[]): {
  action: (typeof ACTIONS)[number];
  names: string[];
} {
  const action = ACTIONS.find((one) => one === word);
  const most = action === 'list' ? 0 : action === 'remove' ? Infinity : 1;
  if (!action || names.length > most) throw new WeftError(phrase('worktree.usage'), 'usage');
  return { action, names };
}

/** The copy of the given name. Without a name it is the copy that weft runs in, or else the project's only copy. */
export function chooseCopy({ places }: FeatureContext, given: string | undefined): Copy {
  const all = listCopies(places).map(({ name }) => name);
  const name = given ?? ownName(places) ?? (all.length === 1 ? all[0] : undefined);
  if (name) return findCopy(places, name);
  throw new WeftError(
    all.length > 0 ? phrase('worktree.which', { names: all.join(', ') }) : phrase('worktree.none'),
    'usage',
  );
}

export async function appliedMessage({ t }: FeatureContext, merge: Merge): Promise<string> {
  const { name } = merge.snapshots.copy;
  const paths = changedPaths(merge);
  const left = (await unmergeable(merge)).map(t).join('; ');
  const outcome = paths
    ? [phrase('worktree.applied', { name, paths }), phrase('worktree.undoable', { name })]
    : [phrase('worktree.nothing', { name })];
  return [...outcome, ...(left ? [phrase('worktree.left', { work: left })] : [])].map(t).join('\n');
}

/**
 * Removes a copy that nobody uses. If it holds work, `confirm` must agree first. Resolves with whether it was removed.
 */
export async function removeAsked(
  context: FeatureContext,
  copy: Copy,
  confirm: (question: Phrase) => Promise<boolean>,
): Promise<boolean> {
  const { name } = copy;
  function refuseIfUsed(): void {
    if (countHolders(context.places, name) > 0 || name === ownName(context.places))
      throw new WeftError(phrase('worktree.inUse', { name }), 'usage');
  }
  refuseIfUsed();
  const work = (await unappliedWork(context, copy)).map(context.t).join('; ');
  if (work && !(await confirm(phrase('worktree.removeAnyway', { name, work })))) return false;
  // Another weft may have entered the copy while the person was asked.
  refuseIfUsed();
  await removeCopy(context.places, copy);
  return true;
}

export async function askYesOrNo(
  { t }: FeatureContext,
  dialogs: FeatureContext['dialogs'],
  question: Phrase,
): Promise<boolean> {
  const options = [
    { label: t(phrase('worktree.no')), value: false, key: 'n' as const },
    { label: t(phrase('worktree.yes')), value: true, key: 'y' as const },
  ];
  return (await dialogs?.choose({ title: t(question), options })) ?? false;
}
