/** Hands a conflict to the model, which settles it in the copy. */

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { TurnResult } from '../../core/events.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { asTurn } from './apply.ts';
import { type Merge, SET_ASIDE } from './merge.ts';
import { phrase } from './phrases.ts';
import { toRaw, toText } from './raw-paths.ts';
import { startIn } from './workplaces.ts';
import { writeMerge } from './write.ts';

/**
 * Brings the project's changes into the copy, with conflict markers. A link, or a file that is not text, can hold none:
 * git takes the project's version, so the copy's own is first set aside.
 */
async function bringIn(inCopy: FeatureContext, merge: Merge): Promise<void> {
  const { snapshots, trees, conflicts } = merge;
  const incoming = await snapshots.changes(trees.copy, trees.merged);
  const differsFromProject = new Set(merge.changes.map(({ path }) => path));
  const replaced = incoming
    .filter(({ path, before, after }) => before && after && !differsFromProject.has(path))
    .map(({ path }) => toText(path))
    .filter((path) => conflicts.includes(path));
  const aside = replaced.map((path) => path + SET_ASIDE);
  await asTurn(inCopy, [...incoming.map(({ path }) => path), ...aside.map(toRaw)], () => {
    for (const path of replaced.map((one) => join(snapshots.copy.files, one)))
      cpSync(path, path + SET_ASIDE, { verbatimSymlinks: true });
    return writeMerge(merge, 'copy');
  });
}

function taskFor(conflicts: string[]): string {
  return `This folder is a copy of a project. The project's later changes were just merged into it, and these files conflict: ${conflicts.join(', ')}. Resolve each so that the intent of both sides survives, and remove every conflict marker. Where one side deleted or renamed a file, decide which version stays. A file that is not text now has the project's version, with this copy's beside it as NAME${SET_ASIDE}: keep one under the real name, and delete the other. Change nothing else.`;
}

export async function resolveConflicts(context: FeatureContext, merge: Merge): Promise<TurnResult> {
  const { copy } = merge.snapshots;
  async function work(inCopy: FeatureContext): Promise<TurnResult> {
    await bringIn(inCopy, merge);
    return inCopy.send(taskFor(merge.conflicts));
  }
  if (context.places.project === copy.files) return work(context);
  return context.agent.work(async ({ signal }) => {
    const inCopy = await startIn(context, copy);
    inCopy.subscribe((event) => event.type === 'notice' && context.emit(event));
    signal.addEventListener('abort', () => inCopy.agent.interrupt());
    context.emit({ type: 'activity', phrase: phrase('worktree.resolving', { name: copy.name }) });
    try {
      signal.throwIfAborted();
      return await work(inCopy);
    } finally {
      context.emit({ type: 'activity' });
      await inCopy.close();
    }
  });
}
