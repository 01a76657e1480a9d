/** What undo asks before it changes files: whether to go ahead, and which of the doubtful changes to take back. */

import { dirname } from 'node:path';
import type { Dialogs } from '../../core/dialogs.ts';
import { attempt } from '../../core/errors.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import {
  byPath,
  type Change,
  inspect,
  kindOfChange,
  netChanges,
  type RawPath,
  sameContent,
} from './checkpoints/state.ts';
import type { Store } from './checkpoints/store.ts';
import { viewOf } from './diff.ts';
import { cacheFolderOf, shownPath } from './history.ts';
import { phrase } from './phrases.ts';
import { abridged, previewLines } from './report.ts';

const COMMAND_CHARS = 200;

function foldersAbove(paths: RawPath[]): Set<RawPath> {
  const folders = new Set<RawPath>();
  for (const path of paths) for (let up = dirname(path); !folders.has(up); up = dirname(up)) folders.add(up);
  return folders;
}

/** Whether the path may have the content that it had before the change, so that undo has nothing to do there. */
function isBack({ path, before }: Change): boolean {
  const now = attempt(() => inspect(path));
  return now && before ? now.mode === before.mode && sameContent(now, before) : now === before;
}

/**
 * The net change of each path that may be the user's work, and that undo therefore asks about. It leaves out caches,
 * paths that are back as they were, and folders whose contents have changes of their own.
 */
export function doubtfulChanges(context: FeatureContext, changes: Change[]): Change[] {
  const [histories, net] = [byPath(changes), netChanges(changes)];
  const holders = foldersAbove(net.map(({ path }) => path));
  return net.flatMap((change) => {
    const during = histories.get(change.path)?.findLast((one) => one.during)?.during;
    const isHolder =
      holders.has(change.path) && [change.before, change.after].every((one) => !one || one.type === 'folder');
    return during && !isHolder && !cacheFolderOf(context, change.path) && !isBack(change) ? { ...change, during } : [];
  });
}

/**
 * Leaves out the doubtful changes to the `declined` paths, with the earlier changes that they built on, and the folders
 * that came or went only with those paths.
 */
export function without(changes: Change[], declined: ReadonlySet<RawPath>): Change[] {
  if (declined.size === 0) return changes;
  const lastDoubt = new Map(changes.flatMap(({ path, during }, index) => (during ? [[path, index] as const] : [])));
  const rest = changes.filter(({ path }, index) => !declined.has(path) || index > (lastDoubt.get(path) ?? -1));
  const theirs = foldersAbove([...declined]);
  const needed = foldersAbove(rest.map(({ path }) => path).filter((path) => !theirs.has(path)));
  return rest.filter(({ path, during }) => !during || !theirs.has(path) || needed.has(path));
}

/** The command that ran during the change, on one line and cut to `COMMAND_CHARS` characters. */
function commandOf({ during = '' }: Change): string {
  return during.replace(/\s+/g, ' ').replace(new RegExp(`(?<=^.{${COMMAND_CHARS}}).+`, 'u'), '…');
}

/** What undo would do, with the doubtful changes apart and under their commands. */
export function previewText(context: FeatureContext, changes: Change[], doubtful: Change[]): string {
  const sure = previewLines(context, without(changes, new Set(doubtful.map(({ path }) => path))));
  const line = (change: Change): string =>
    `  ${context.t(phrase(`undo.${kindOfChange(change)}`, { path: shownPath(context, change.path) }))}`;
  const groups = new Map<string, Change[]>();
  for (const change of doubtful)
    groups.get(change.during ?? '')?.push(change) ?? groups.set(change.during ?? '', [change]);
  return [
    ...(sure.length > 0 && doubtful.length > 0 ? [context.t(phrase('undo.sure'))] : []),
    ...sure,
    ...[...groups.values()].flatMap((group) => [
      context.t(phrase('undo.doubtful', { command: commandOf(group[0] as Change) })),
      ...abridged(group.map(line)),
    ]),
  ].join('\n');
}

async function pickByFile(
  context: FeatureContext,
  dialogs: Dialogs,
  store: Store,
  doubtful: Change[],
): Promise<Change[] | undefined> {
  const declined: Change[] = [];
  for (const [index, change] of doubtful.entries()) {
    const isLast = index === doubtful.length - 1;
    const answers = isLast ? (['keep', 'undo'] as const) : (['keep', 'undo', 'keepRest', 'undoRest'] as const);
    const answer = await dialogs.choose({
      title: context.t(
        phrase('undo.pick', { path: shownPath(context, change.path), number: index + 1, count: doubtful.length }),
      ),
      body: await viewOf(context, store, change),
      options: answers.map((value) => ({ label: context.t(phrase(`undo.answer.${value}`)), value })),
    });
    if (!answer) return undefined;
    if (answer === 'undoRest') break;
    if (answer === 'keepRest') return [...declined, ...doubtful.slice(index)];
    if (answer === 'keep') declined.push(change);
  }
  return declined;
}

/** Resolves with the doubtful changes that the user wants left alone, or with nothing if no file may change. */
export async function ask(
  context: FeatureContext,
  dialogs: Dialogs,
  store: Store,
  text: string,
  doubtful: Change[],
): Promise<Change[] | undefined> {
  const answers = doubtful.length > 0 ? (['none', 'all', 'pick', 'cancel'] as const) : (['no', 'yes'] as const);
  const answer = await dialogs.choose({
    title: context.t(phrase(doubtful.length > 0 ? 'undo.alsoThese' : 'undo.goOn')),
    body: { type: 'text', text },
    options: answers.map((value) => ({ label: context.t(phrase(`undo.answer.${value}`)), value })),
  });
  if (answer === 'pick') return pickByFile(context, dialogs, store, doubtful);
  if (!answer || answer === 'no' || answer === 'cancel') return undefined;
  return answer === 'none' ? doubtful : [];
}
