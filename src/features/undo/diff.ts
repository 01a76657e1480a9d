/** Shows recorded changes: `/diff`, and the line counts that end a turn. */

import { parseChoice } from '../../config/values.ts';
import { diffHunks } from '../../core/diff.ts';
import type { View } from '../../core/tool.ts';
import { decodeText } from '../../host/text.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { type Change, type PathState, sameContent, textPath } from './checkpoints/state.ts';
import type { Store } from './checkpoints/store.ts';
import { briefList, conversationTurns, fileChanges, shownPath } from './history.ts';
import { phrase } from './phrases.ts';

export interface CountedFile {
  path: string;
  /** Both are 0 for a binary or very large file, and for those past the first hundred. */
  added: number;
  removed: number;
}

const MAX_DIFFS = 100;
const MAX_DIFF_BYTES = 2_000_000;

/** The text to compare: `undefined` if no file is there, and `null` if it is binary, too large or has no saved copy. */
async function textOf(store: Store, state: PathState | undefined): Promise<string | undefined | null> {
  if (!state || state.type === 'folder') return undefined;
  if (state.type === 'link') return `→ ${textPath(state.content ?? '')}\n`;
  const bytes = state.content && state.size <= MAX_DIFF_BYTES ? await store.read(state.content) : undefined;
  return (bytes && (await decodeText(bytes))) ?? null;
}

export async function viewOf(context: FeatureContext, store: Store, change: Change): Promise<View> {
  const path = shownPath(context, change.path);
  if (change.before && change.after && sameContent(change.before, change.after))
    return { type: 'text', text: `${path}: ${change.before.mode.toString(8)} → ${change.after.mode.toString(8)}` };
  const [before, after] = [await textOf(store, change.before), await textOf(store, change.after)];
  if (before === null || after === null) return { type: 'text', text: context.t(phrase('undo.noDiff', { path })) };
  return { type: 'change', path, before: before && context.mask(before), after: after && context.mask(after) };
}

export async function countLines(context: FeatureContext, store: Store, changes: Change[]): Promise<CountedFile[]> {
  const files: CountedFile[] = [];
  for (const [index, change] of changes.entries()) {
    const texts = index < MAX_DIFFS ? [await textOf(store, change.before), await textOf(store, change.after)] : [null];
    const lines = texts.includes(null) ? [] : diffHunks(texts[0] ?? '', texts[1] ?? '').flatMap((hunk) => hunk.lines);
    const count = (mark: string): number => lines.filter((line) => line.startsWith(mark)).length;
    files.push({ path: shownPath(context, change.path), added: count('+'), removed: count('-') });
  }
  return files;
}

export async function diff(context: FeatureContext, store: Store, argument: string): Promise<void> {
  const turns = conversationTurns(context).filter((turn) => fileChanges(context, [turn]).length > 0);
  const changes = fileChanges(context, argument && parseChoice('/diff', argument, ['last']) ? turns.slice(-1) : turns);
  if (changes.length === 0) context.notify(phrase('undo.noChanges'));
  for (const change of changes.slice(0, MAX_DIFFS))
    context.emit({ type: 'view', view: await viewOf(context, store, change) });
  const rest = changes.slice(MAX_DIFFS).map(({ path }) => shownPath(context, path));
  if (rest.length > 0) context.notify(phrase('undo.moreChanges', { paths: briefList(rest) }));
}
