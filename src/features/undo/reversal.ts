/** Chooses the turns to undo or redo, and reports what was done. Slash commands and subcommands both use it. */

import { gitHead } from '../../host/git.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Checkpoints } from './checkpoints/checkpoints.ts';
import type { RecordedTurn } from './checkpoints/journal.ts';
import type { Outcome } from './checkpoints/restore.ts';
import { type Change, inverse, netChanges } from './checkpoints/state.ts';
import { shownPath } from './history.ts';
import { phrase } from './phrases.ts';

export type Direction = 'undo' | 'redo';

/** The turns to reverse, in order: the latest one, or all that the latest undo or rewind took back. */
export function nextTurns(turns: RecordedTurn[], direction: Direction): RecordedTurn[] {
  const candidates = turns
    .filter(({ undone, changes }) => undone === (direction === 'redo') && netChanges(changes).length > 0)
    .sort((a, b) => a.time - b.time);
  const latest = candidates.at(-1);
  if (direction === 'undo') return latest ? [latest] : [];
  return candidates.filter(({ time }) => time === latest?.time);
}

export function hasHeadMoved(context: FeatureContext, turns: RecordedTurn[]): boolean {
  const head = gitHead(context.places.project);
  return turns.some((turn) => turn.head !== head);
}

/** Sorted, with a folder's own line left out when lines for its contents follow. */
function changeLines(context: FeatureContext, changes: Change[]): string[] {
  const rows = changes.map(
    ({ path, before, after }) =>
      ({
        name: shownPath(context, path) + ((after ?? before)?.type === 'folder' ? '/' : ''),
        code: after ? (before ? 'undo.restored' : 'undo.recreated') : 'undo.removed',
      }) as const,
  );
  rows.sort((a, b) => (a.name < b.name ? -1 : 1));
  return rows
    .filter(({ name }, index) => !(name.endsWith('/') && rows[index + 1]?.name.startsWith(name)))
    .map(({ name, code }) => `  ${context.t(phrase(code, { path: name }))}`);
}

function abridged(lines: string[], limit: number): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `  … (+${lines.length - limit})`] : lines;
}

/** What reversing the turns would do if nothing had changed since. */
export function previewText(context: FeatureContext, turns: RecordedTurn[], limit: number): string {
  const changes = turns.flatMap(({ changes }) => inverse(changes));
  return abridged(changeLines(context, netChanges(changes)), limit).join('\n');
}

/** `limit` bounds the list of what was done. What was left alone is always named in full. */
export async function reverseTurns(
  context: FeatureContext,
  checkpoints: Checkpoints,
  turns: RecordedTurn[],
  { limit, force }: { limit: number; force: boolean },
): Promise<{ text: string; complete: boolean }> {
  const time = Date.now();
  const outcomes: Outcome[] = [];
  for (const turn of turns) {
    outcomes.push(await checkpoints.reverse(turn, time, force));
    if (!force && outcomes.at(-1)?.failed.length) break;
  }
  const done = changeLines(context, netChanges(outcomes.flatMap(({ applied }) => applied)));
  const failed = outcomes.flatMap(({ failed }) => failed);
  const named = (reason: 'kept' | 'occupied' | 'unsaved'): string[] =>
    [...new Set(outcomes.flatMap((outcome) => outcome[reason]))].map(
      (path) => `  ${context.t(phrase(`undo.${reason}`, { path: shownPath(context, path) }))}`,
    );
  const unsaved = named('unsaved');
  const lines = [
    context.t(phrase(turns[0]?.undone ? 'undo.redone' : 'undo.undone', { count: done.length })),
    ...abridged(done, limit),
    ...named('kept'),
    ...named('occupied'),
    ...unsaved,
    ...failed.map(
      ([path, detail]) => `  ${context.t(phrase('undo.failed', { path: shownPath(context, path), detail }))}`,
    ),
    ...(failed.length > 0 && !force ? [context.t(phrase('undo.retry'))] : []),
  ];
  return { text: lines.join('\n'), complete: failed.length + unsaved.length === 0 };
}
