/**
 * Writes a copy's changes to its project. The gate judges them, a person may review them, and one undo takes them back.
 */

import { join } from 'node:path';
import { requestApproval } from '../../core/approval.ts';
import { WeftError } from '../../core/errors.ts';
import type { ApprovalItem } from '../../core/gate.ts';
import { fenced } from '../../core/printable.ts';
import type { Action, Effect, FileChange } from '../../core/tool.ts';
import { realPath } from '../../host/paths.ts';
import { newId } from '../../host/private-files.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { recordAsTurn } from '../undo/index.ts';
import { type Copy, cwdIn, findCopy, holdCopy } from './copies.ts';
import { type Merge, patchOf, planMerge } from './merge.ts';
import { phrase } from './phrases.ts';
import { toText, withFolders } from './raw-paths.ts';
import type { Change } from './snapshots.ts';
import { changedPaths, namePaths, removeIfEmpty } from './status.ts';
import { writeMerge } from './write.ts';

type Write = Effect & { kind: 'write' };

/** A link is replaced and not followed, so only the folders that lead to it are resolved. */
function writesOf(folder: string, changes: Change[]): Write[] {
  return changes.map(({ path }) => {
    const named = join(realPath(folder), toText(path));
    return { kind: 'write', path: named, named };
  });
}

/** Records `write` as one turn of undo. The folders of the raw `paths` are recorded too, as git removes emptied ones. */
export function asTurn(context: FeatureContext, paths: string[], write: () => Promise<void>): Promise<void> {
  const root = realPath(context.places.project);
  return recordAsTurn(
    context,
    withFolders(paths).map((path) => join(root, toText(path))),
    write,
  );
}

export function conflictMessage({ conflicts, snapshots: { copy } }: Merge): Phrase {
  return phrase('worktree.conflict', { name: copy.name, paths: namePaths(conflicts) });
}

/** Runs the task with a context whose project is the one that the copy is applied to. */
async function inProject<T>(
  context: FeatureContext,
  copy: Copy,
  task: (project: FeatureContext) => Promise<T>,
): Promise<T> {
  if (context.places.project === copy.project) return task(context);
  const project = await context.openBeside(cwdIn(context.places, copy.project), { id: newId() });
  project.subscribe((event) => event.type === 'notice' && context.emit(event));
  try {
    await project.rulebook.load();
    return await task(project);
  } finally {
    await project.close();
  }
}

/** The files to show for approval, one item each. The list is empty if the mode and the rules allow them all. */
async function reviewItems(
  project: FeatureContext,
  { snapshots, changes }: Merge,
  writes: Write[],
): Promise<ApprovalItem[]> {
  const verdicts = await Promise.all(writes.map((write) => project.agent.gate.decide('write', [write])));
  if (verdicts.every(({ decision }) => decision === 'allow')) return [];
  const textOf = await snapshots.texts(changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
  return changes.map(({ path: raw, before, after }, index) => {
    const [path, verdict] = [toText(raw), verdicts[index]];
    const preview: FileChange = {
      type: 'change',
      path,
      before: before && textOf.get(before),
      after: after && textOf.get(after),
    };
    const call = { type: 'call', id: `apply-${newId()}`, name: 'write', args: { path } } as const;
    return { call, subject: path, preview, reasons: verdict?.decision === 'ask' ? verdict.reasons : [], rules: [] };
  });
}

/**
 * Writes the merge to the project. With `review`, the signal that cancels the question, a person is asked where the
 * mode requires it, and false means that they declined. Without it the user has asked for the merge already, and only a
 * deny rule or plan mode stops it.
 */
export function applyMerge(context: FeatureContext, merge: Merge, review?: AbortSignal): Promise<boolean> {
  const { copy } = merge.snapshots;
  if (merge.conflicts.length > 0) throw new WeftError(conflictMessage(merge));
  return inProject(context, copy, async (project) => {
    const writes = writesOf(copy.project, merge.changes);
    async function refuseIfDenied(): Promise<void> {
      const verdict = await project.agent.gate.decide('write', writes);
      if (verdict.decision === 'deny') throw new WeftError(phrase('worktree.refused', { reason: verdict.reason }));
    }
    await refuseIfDenied();
    const items = review ? await reviewItems(project, merge, writes) : [];
    if (review && items.length > 0) {
      const answer = await requestApproval(context.agent, { items }, review);
      if (!answer || answer.choice === 'no') return false;
      await refuseIfDenied();
    }
    const paths = merge.changes.map(({ path }) => path);
    await asTurn(project, paths, () => writeMerge(merge, 'project'));
    return true;
  });
}

/**
 * Applies a copy at the model's request. As with any other call, the gate judges the action, and undo records it with
 * the rest of the turn. The copy is then removed, unless it still holds work.
 */
export async function applyAction(context: FeatureContext, name: string): Promise<Action> {
  const copy = findCopy(context.places, name);
  if (copy.project !== context.places.project) throw new Error(`${name} is not a copy of this working folder.`);
  const merge = await planMerge(context, copy);
  const { conflicts, changes } = merge;
  if (conflicts.length > 0)
    throw new Error(
      `Nothing was applied: ${namePaths(conflicts)} changed both here and in ${name}. Make the change here yourself, or give the task to a new sub-agent. The user can also run /worktree resolve ${name}.`,
    );
  return {
    effects: writesOf(copy.project, changes),
    subject: `apply ${name}`,
    preview: async () => ({ type: 'markdown', text: fenced(String(await patchOf(merge)), 'diff') }),
    async run() {
      await writeMerge(merge, 'project');
      const release = holdCopy(context.places, name);
      await removeIfEmpty(context, copy).finally(release);
      const paths = changedPaths(merge);
      if (!paths) return { text: 'Nothing is left to apply.', brief: phrase('worktree.nothing', { name }) };
      return { text: `Applied. Changed: ${paths}`, brief: phrase('worktree.applied', { name, paths }) };
    },
  };
}
