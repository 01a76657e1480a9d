import { fenced } from '../../core/printable.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { splitWords } from '../../runtime/extensions.ts';
import { ACTIONS, appliedMessage, askYesOrNo, chooseCopy, parseAction, removeAsked } from './actions.ts';
import { applyMerge, conflictMessage } from './apply.ts';
import { type Copy, listCopies } from './copies.ts';
import { patchOf, planMerge } from './merge.ts';
import { phrase } from './phrases.ts';
import { resolveConflicts } from './resolve.ts';
import { copiesTable } from './status.ts';

export function completions({ places }: FeatureContext): string[] {
  const names = listCopies(places).map(({ name }) => name);
  return [...ACTIONS, ...ACTIONS.slice(1).flatMap((action) => names.map((name) => `${action} ${name}`))];
}

async function apply(context: FeatureContext, copy: Copy, resolves: boolean): Promise<void> {
  let merge = await planMerge(context, copy);
  if (merge.conflicts.length > 0) {
    if (!resolves) context.notify(conflictMessage(merge), 'warning');
    if (!resolves && !(await askYesOrNo(context, context.dialogs, phrase('worktree.handOver')))) return;
    const { status, error } = await resolveConflicts(context, merge);
    if (error && context.places.project !== copy.files) context.notify(error, 'error');
    if (status !== 'done') return;
    merge = await planMerge(context, copy);
  }
  const applied =
    merge.changes.length + merge.conflicts.length === 0 ||
    (await context.agent.work(({ signal }) =>
      applyMerge(context, merge, signal).catch((error: unknown) => (signal.aborted ? false : Promise.reject(error))),
    ));
  context.show(applied ? await appliedMessage(context, merge) : context.t(phrase('worktree.declined')));
}

export async function worktreeCommand(context: FeatureContext, argument: string): Promise<void> {
  const { action, names } = parseAction(splitWords(argument));
  if (action === 'list') return context.show(await copiesTable(context, context.t));
  for (const copy of (names.length > 0 ? names : [undefined]).map((name) => chooseCopy(context, name))) {
    if (action === 'remove') {
      if (await removeAsked(context, copy, (question) => askYesOrNo(context, context.dialogs, question)))
        context.notify(phrase('worktree.removed', { name: copy.name }));
    } else if (action === 'diff') {
      const patch = String(await patchOf(await planMerge(context, copy)));
      if (patch) context.emit({ type: 'view', view: { type: 'markdown', text: fenced(patch.trimEnd(), 'diff') } });
      else context.notify(phrase('worktree.nothing', { name: copy.name }));
    } else await apply(context, copy, action === 'resolve');
  }
}
