import { printable } from '../../core/printable.ts';
import { printError, printLine } from '../../host/stdio.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { EXIT, type Invocation } from '../../runtime/subcommand.ts';
import { appliedMessage, askYesOrNo, chooseCopy, parseAction, removeAsked } from './actions.ts';
import { applyMerge, conflictMessage } from './apply.ts';
import { type Merge, patchOf, planMerge } from './merge.ts';
import { phrase } from './phrases.ts';
import { resolveConflicts } from './resolve.ts';
import { copiesTable } from './status.ts';

const saidYes = ({ has }: Invocation): boolean => has('yes') || has('force');

function confirm(invocation: Invocation, context: FeatureContext, question: Phrase): Promise<boolean> {
  return invocation.withDialogs(context.t, (dialogs) => askYesOrNo(context, dialogs, question));
}

/** A pipe gets the exact bytes, so that the patch can be applied elsewhere. */
async function printPatch(merge: Merge): Promise<void> {
  const { stdout } = process;
  const patch = await patchOf(merge, !stdout.isTTY);
  stdout.write(stdout.isTTY ? printable(String(patch)) : patch);
}

async function apply(invocation: Invocation, context: FeatureContext, merge: Merge): Promise<number> {
  if (merge.changes.length + merge.conflicts.length > 0) {
    if (merge.conflicts.length === 0 && process.stdin.isTTY && !saidYes(invocation)) {
      await printPatch(merge);
      if (!(await confirm(invocation, context, phrase('worktree.applyThese')))) return EXIT.denied;
    }
    await context.rulebook.load();
    await applyMerge(context, merge);
  }
  printLine(await appliedMessage(context, merge));
  return EXIT.done;
}

async function remove(invocation: Invocation, context: FeatureContext, names: (string | undefined)[]): Promise<number> {
  async function goOn(question: Phrase): Promise<boolean> {
    if (saidYes(invocation)) return true;
    if (process.stdin.isTTY) return confirm(invocation, context, question);
    printError(`${context.t(question)}\n${context.t(phrase('worktree.needsYes'))}`);
    return false;
  }
  let code: number = EXIT.done;
  for (const copy of names.map((name) => chooseCopy(context, name))) {
    if (await removeAsked(context, copy, goOn)) printLine(context.t(phrase('worktree.removed', { name: copy.name })));
    else code = EXIT.denied;
  }
  return code;
}

function resolve(invocation: Invocation, name: string | undefined): Promise<number> {
  return invocation.runHeadless(
    async (context) => {
      const copy = chooseCopy(context, name);
      const merge = await planMerge(context, copy);
      const idle = { status: 'done' as const, text: '', steps: 0, denied: [] };
      const result = merge.conflicts.length > 0 ? await resolveConflicts(context, merge) : idle;
      const after = await planMerge(context, copy);
      if (after.conflicts.length === 0) context.notify(phrase('worktree.resolved', { name: copy.name }));
      else if (result.status === 'done') return { ...result, status: 'error', error: conflictMessage(after) };
      return result;
    },
    { stdin: false },
  );
}

export async function run(invocation: Invocation): Promise<number> {
  const { action, names } = parseAction(invocation.words);
  if (action === 'resolve') return resolve(invocation, names[0]);
  const context = await invocation.open();
  if (action === 'remove') return remove(invocation, context, names.length > 0 ? names : [undefined]);
  if (action === 'list') printLine(await copiesTable(context, context.t));
  else {
    const merge = await planMerge(context, chooseCopy(context, names[0]));
    if (action === 'apply') return apply(invocation, context, merge);
    await printPatch(merge);
  }
  return EXIT.done;
}
