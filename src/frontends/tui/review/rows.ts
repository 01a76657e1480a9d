/** How a request for approval looks. A yellow bar runs beside all that has not happened yet. */

import { printable } from '../../../core/printable.ts';
import type { Phrase } from '../../../i18n/index.ts';
import type { Look } from '../input/draft-layout.ts';
import { bold, cyan, dim, green, struck, yellow } from '../style.ts';
import { linesOf, oneLine, wrap } from '../text.ts';
import { countsOf, diffFrom, drawDiff } from '../transcript/diff.ts';
import { drawView } from '../transcript/views.ts';
import { phrase } from './phrases.ts';
import type { Entry } from './selection.ts';

/** An item, or one hunk of it. */
export interface Part {
  entry: Entry;
  hunk?: number;
}

export const barred = (rows: string[]): string[] => rows.map((row) => `${yellow('│')} ${row}`);
const inside = (look: Look): Look => ({ ...look, width: look.width - 2 });

export function questionOf(entries: Entry[]): Phrase {
  const [entry] = entries;
  if (!entry || entries.length > 1) return phrase('approval.all', { count: entries.length });
  const { view, item } = entry;
  if (view.type === 'command') return phrase(item.call.name === 'job' ? 'approval.type' : 'approval.run');
  if (item.call.name === 'network') return phrase('approval.connect', { host: oneLine(item.subject) });
  if (view.type !== 'change') return phrase('approval.call', { tool: oneLine(item.call.name) });
  const path = oneLine(view.path);
  if (view.before === undefined) return phrase('approval.create', { path });
  return phrase(view.after === undefined ? 'approval.delete' : 'approval.change', { path });
}

/** The item in one line. */
export function titleOf({ view, diff, item, edited }: Entry, { t }: Look): string {
  if (view.type === 'command') return `${dim('$')} ${oneLine(view.text)}`;
  if (view.type !== 'change' || !diff) return `${bold(oneLine(item.call.name))} ${oneLine(item.subject)}`;
  const states = [
    view.before === undefined && phrase('approval.new'),
    view.after === undefined && phrase('approval.deleted'),
    edited !== undefined && phrase('approval.amended'),
  ].flatMap((state) => (state ? dim(t(state)) : []));
  return [bold(linesOf(view.path).join('␊')), countsOf(diff), ...states].join('  ');
}

/** The whole item, with the reasons why it needs approval. */
export function entryRows(entry: Entry, outer: Look): string[] {
  const look = inside(outer);
  const { view, diff, item } = entry;
  const body = diff
    ? [...wrap(titleOf(entry, look), look.width), ...drawDiff(diff, look)]
    : [...(view.type === 'command' ? [] : [bold(oneLine(item.call.name))]), ...drawView(view, look)];
  const reasons = item.reasons.flatMap((reason) => wrap(printable(look.t(reason)), look.width, `${yellow('!')} `));
  return barred([...body, ...reasons]);
}

export function choiceRows(label: string, letter: string | undefined, selected: boolean, width: number): string[] {
  const text = printable(label);
  const styled = selected ? bold(cyan(text)) : text.replace(/`[^`]+`/g, cyan);
  return wrap(letter ? `${styled} ${dim(`(${letter})`)}` : styled, width - 4).map((row, index) =>
    index > 0 ? `    ${row}` : `${selected ? cyan('→') : ' '} ${row}`,
  );
}

export function partRow({ entry, hunk }: Part, selected: boolean, look: Look): string {
  const shown = hunk === undefined ? undefined : entry.diff?.hunks[hunk];
  const first = shown?.lines.findIndex((line) => line[0] !== ' ') ?? 0;
  const sample = shown?.lines.find((line) => line[0] === '+') ?? shown?.lines[first] ?? '';
  const label = shown
    ? `${look.t(phrase('approval.line', { line: shown.newStart + first }))}  ${countsOf(diffFrom('', [shown]))}  ${dim(oneLine(sample.slice(1)))}`
    : titleOf(entry, look);
  const box = entry.keeps(hunk) ? `[${green('✓')}] ${label}` : `[ ] ${struck(label)}`;
  return `${selected ? cyan('→') : ' '} ${shown ? '  ' : ''}${box}`;
}

/** What the part holds. */
export function partBody({ entry, hunk }: Part, look: Look): string[] {
  if (hunk === undefined || !entry.diff) return entryRows(entry, look);
  return barred(drawDiff({ ...entry.diff, hunks: entry.diff.hunks.slice(hunk, hunk + 1) }, inside(look)));
}
