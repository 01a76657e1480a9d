/** The lists of files that undo shows before and after its work. */

import type { FeatureContext } from '../../runtime/context.ts';
import type { Direction } from './checkpoints/journal.ts';
import type { Outcome } from './checkpoints/restore.ts';
import { type Change, inverse, netChanges } from './checkpoints/state.ts';
import { cacheFolderOf, shownPath } from './history.ts';
import { phrase } from './phrases.ts';

export const MAX_LISTED = 40;

/**
 * Sorted, with a folder's own line left out when lines for its contents follow. A cache that comes or goes as a whole
 * has one line.
 */
function changeLines(context: FeatureContext, changes: Change[], tense: 'undo' | 'undo.planned'): string[] {
  const wholes = new Set(changes.flatMap(({ path, before, after }) => (before && after ? [] : path)));
  const listed = changes.filter(({ path }) => !wholes.has(cacheFolderOf(context, path) ?? ''));
  const rows = listed.map(
    ({ path, before, after }) =>
      ({
        name: shownPath(context, path) + ((after ?? before)?.type === 'folder' ? '/' : ''),
        code: `${tense}.${after ? (before ? 'restored' : 'recreated') : 'removed'}`,
      }) as const,
  );
  rows.sort((a, b) => (a.name < b.name ? -1 : 1));
  return rows
    .filter(({ name }, index) => !(name.endsWith('/') && rows[index + 1]?.name.startsWith(name)))
    .map(({ name, code }) => `  ${context.t(phrase(code, { path: name }))}`);
}

export function abridged(lines: string[], limit = MAX_LISTED): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `  … (+${lines.length - limit})`] : lines;
}

/** What reversing the changes would do if nothing had changed since. */
export function previewLines(context: FeatureContext, changes: Change[]): string[] {
  return abridged(changeLines(context, netChanges(inverse(changes)), 'undo.planned'));
}

/** `limit` bounds the list of what was done. What was left alone is always named in full. */
export function outcomeLines(
  context: FeatureContext,
  outcomes: Outcome[],
  direction: Direction,
  limit: number,
): string[] {
  const done = changeLines(context, netChanges(outcomes.flatMap(({ applied }) => applied)), 'undo');
  const named = (reason: 'kept' | 'occupied' | 'unsaved'): string[] =>
    [...new Set(outcomes.flatMap((outcome) => outcome[reason]))].map(
      (path) => `  ${context.t(phrase(`undo.${reason}`, { path: shownPath(context, path) }))}`,
    );
  return [
    context.t(phrase(direction === 'undo' ? 'undo.undone' : 'undo.redone', { count: done.length })),
    ...abridged(done, limit),
    ...named('kept'),
    ...named('occupied'),
    ...named('unsaved'),
    ...outcomes
      .flatMap(({ failed }) => failed)
      .map(([path, detail]) => `  ${context.t(phrase('undo.failed', { path: shownPath(context, path), detail }))}`),
  ];
}
