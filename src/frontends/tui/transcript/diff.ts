/** A change to a file as rows: a gutter that no wrapped line enters, tinted rows, syntax colours and marked words. */

import type { ShjToken } from '@speed-highlight/core/tokenize';
import { diffArrays } from 'diff';
import { diffHunks, type Hunk } from '../../../core/diff.ts';
import { printable } from '../../../core/printable.ts';
import type { FileChange } from '../../../core/tool.ts';
import type { Look } from '../input/draft-layout.ts';
import { dim, green, inverse, RESET, red } from '../style.ts';
import { expandTabs, widthOf } from '../text.ts';
import { type Palette, theme } from '../theme.ts';
import { cutRuns, type Run, splitRuns, tokenizer } from './code.ts';
import { phrase } from './phrases.ts';

export interface Diff {
  path: string;
  hunks: Hunk[];
  added: number;
  removed: number;
  /** All its lines, also those that `startOf` has cut from the hunks. */
  length: number;
}

type MarkedRun = Run & { marked?: boolean };

/** Nobody reads a longer diff word by word, so it is drawn without syntax colours and marks, which take time. */
const MAX_DECORATED_LINES = 1000;
const MAX_COMPARED_CHARS = 400;
/** Lines that share less than this part of their text are different lines, not one that was changed. */
const MIN_SHARED = 0.4;
const INKS: Partial<Record<ShjToken, keyof Palette>> = {
  kwd: 'keyword',
  section: 'keyword',
  str: 'string',
  cmnt: 'comment',
  num: 'constant',
  bool: 'constant',
  type: 'constant',
  func: 'call',
};

export function diffFrom(path: string, hunks: Hunk[]): Diff {
  const count = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line[0] === sign).length, 0);
  const length = hunks.reduce((sum, { lines }) => sum + lines.length, 0);
  return { path, hunks, added: count('+'), removed: count('-'), length };
}

/** The diff with only its first lines, and of those only their first characters. */
export function startOf(diff: Diff, lines: number, characters: number): Diff {
  let room = lines;
  const hunks = diff.hunks.flatMap((hunk) => {
    const kept = hunk.lines
      .slice(0, room)
      .map((line) => (line.length > characters ? `${line.slice(0, characters).toWellFormed()}…` : line));
    room -= kept.length;
    return kept.length > 0 ? { ...hunk, lines: kept } : [];
  });
  return { ...diff, hunks };
}

export function diffOf({ path, before = '', after = '' }: FileChange): Diff {
  const hunks = diffHunks(before, after);
  // A carriage return is shown only where line endings are what changes.
  if (!before || !after || before.includes('\r\n') === after.includes('\r\n'))
    for (const hunk of hunks) hunk.lines = hunk.lines.map((line) => line.replace(/\r$/, ''));
  return diffFrom(path, hunks);
}

/** Such as `+3 −1`. */
export function countsOf({ added, removed }: Pick<Diff, 'added' | 'removed'>): string {
  return `${green(`+${added}`)} ${red(`−${removed}`)}`;
}

/** A name, an operator, a run of spaces or any other character with the marks that combine with it. */
const wordsOf = (line: string): string[] => line.match(/\w+|[-+*=<>!&|]+| +|.[\p{M}\u200d]*/gsu) ?? [];

/** A mark ends with its last word, unless spaces are all that changed. */
function withoutEndSpace(line: string, edges: number[] = []): number[] {
  return edges.map((edge, index) => {
    const start = edges[index - 1] ?? 0;
    const words = index % 2 === 1 && edge < line.length ? line.slice(start, edge).trimEnd() : '';
    return words ? start + words.length : edge;
  });
}

/** For each of two lines, the positions at which its words begin and cease to differ from the other's. */
function differingWords(old: string, fresh: string): [number[], number[]] | undefined {
  if (old.length + fresh.length > 2 * MAX_COMPARED_CHARS) return undefined;
  const sides = [0, 1].map(() => ({ at: 0, edges: [] as number[] }));
  let shared = 0;
  for (const { value: words, added, removed } of diffArrays(wordsOf(old), wordsOf(fresh))) {
    const value = words.join('');
    if (!added && !removed) shared += value.trim().length;
    for (const side of sides.slice(added ? 1 : 0, removed ? 1 : 2)) {
      // Two marks with one character between them read better as one.
      if ((added || removed) && side.edges.at(-1) === side.at - 1) side.edges.splice(-1, 1, side.at + value.length);
      else if (added || removed) side.edges.push(side.at, side.at + value.length);
      side.at += value.length;
    }
  }
  if (shared < MIN_SHARED * Math.min(old.trim().length, fresh.trim().length)) return undefined;
  return [withoutEndSpace(old, sides[0]?.edges), withoutEndSpace(fresh, sides[1]?.edges)];
}

/** By line, the edges of its marks. The first line removed is compared with the first one added, and so on. */
function marksOf(signs: string, texts: string[]): Map<number, number[]> {
  const marks = new Map<number, number[]>();
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\++)/g)) {
    for (let offset = 0; offset < Math.min(removed.length, added.length); offset++) {
      const [old, fresh] = [index + offset, index + removed.length + offset];
      const edges = differingWords(texts[old] ?? '', texts[fresh] ?? '');
      if (edges) marks.set(old, edges[0]).set(fresh, edges[1]);
    }
  }
  return marks;
}

function changedRow(gutter: string, runs: MarkedRun[], adds: boolean, width: number): string {
  const { palette } = theme;
  if (!palette)
    return (adds ? green : red)(gutter + runs.map(({ text, marked }) => (marked ? inverse(text) : text)).join(''));
  const tint = theme.paint(adds ? palette.added : palette.removed, 'behind');
  const strong = theme.paint(adds ? palette.addedWord : palette.removedWord, 'behind');
  const body = runs.map(({ text, token, marked }) => {
    const ink = theme.paint(palette[(!marked && token && INKS[token]) || 'text'], 'text');
    return marked ? strong + ink + text + tint : ink + text;
  });
  const rest = ' '.repeat(Math.max(0, width - widthOf(gutter + runs.map(({ text }) => text).join(''))));
  return `${tint}${theme.paint(palette.comment, 'text')}${gutter}${body.join('')}${rest}${RESET}`;
}

/** No row is wider than `width`, and no character is left out. */
export function drawDiff({ path, hunks, added, removed }: Diff, { t, width }: Look): string[] {
  const last = hunks.at(-1);
  const digits = String(last ? Math.max(10, last.oldStart, last.newStart) + last.lines.length : 0).length;
  const blank = ' '.repeat(digits);
  const decorated = added + removed <= MAX_DECORATED_LINES;
  const language = decorated && theme.palette ? (/[^./\\]*$/.exec(path)?.[0].toLowerCase() ?? '') : '';
  const rows: string[] = [];

  for (const hunk of hunks) {
    if (rows.length > 0) rows.push(dim('┆'.padStart(digits)));
    const signs = hunk.lines.map((line) => line[0]).join('');
    const texts = hunk.lines.map((line) => expandTabs(printable(line.slice(1))));
    const marks = decorated ? marksOf(signs, texts) : undefined;
    const [tokenizeOld, tokenizeNew] = [tokenizer(language), tokenizer(language)];
    let [oldNumber, newNumber] = [hunk.oldStart, hunk.newStart];
    for (const [index, text] of texts.entries()) {
      const sign = signs.charAt(index);
      if (sign === '\\') {
        rows.push(dim(`${blank} \\ ${t(phrase('diff.noNewline'))}`));
        continue;
      }
      const number = String(sign === '-' ? oldNumber : newNumber).padStart(digits);
      // An unchanged line goes to both sides, since it may open or close a comment.
      const old = sign === '+' ? [] : tokenizeOld(text, true);
      const tokens = sign === '-' ? old : tokenizeNew(text, true);
      const runs = splitRuns(tokens, [...(marks?.get(index) ?? []), text.length]).flatMap((piece, at) =>
        piece.map((run): MarkedRun => ({ ...run, marked: at % 2 === 1 })),
      );
      for (const [row, piece] of cutRuns(runs, width - digits - 3).entries()) {
        const gutter = `${row === 0 ? number : blank} ${sign} `;
        if (sign === ' ') rows.push(dim(gutter + piece.map((run) => run.text).join('')));
        else rows.push(changedRow(gutter, piece, sign === '+', width));
      }
      if (sign !== '+') oldNumber++;
      if (sign !== '-') newNumber++;
    }
  }
  return rows;
}
