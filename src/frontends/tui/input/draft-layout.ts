/** Where each character of a draft lands on the screen. */

import { countLines } from '../../../core/diff.ts';
import { formatBytes, printable } from '../../../core/printable.ts';
import type { Translator } from '../../../i18n/index.ts';
import { phrase } from '../phrases.ts';
import type { Caret } from '../screen/frame.ts';
import { cyan, dim } from '../style.ts';
import { expandTabs, graphemes, widthOf } from '../text.ts';
import type { Draft } from './draft.ts';

const MARGIN = 2;
const MAX_ROWS = 8;

interface Cell {
  /** Its position in the draft's text. */
  at: number;
  shown: string;
  width: number;
}

export interface Look {
  width: number;
  t: Translator;
  secret?: boolean;
}

const span = (cells: Cell[]): number => cells.reduce((sum, { width }) => sum + width, 0);

function appearance(draft: Draft, character: string, { t, secret }: Look): string {
  if (secret) return '•';
  const paste = draft.pasteAt(character);
  if (paste === undefined) return expandTabs(printable(character));
  return cyan(
    draft.labelOf(paste) ??
      t(phrase('input.paste', { lines: countLines(paste.trimEnd()) + 1, size: formatBytes(Buffer.byteLength(paste)) })),
  );
}

/** Rows of cells, wrapped at spaces. Each line ends in an empty cell, where the caret can rest. */
function layOut(draft: Draft, look: Look): Cell[][] {
  const rows: Cell[][] = [];
  let at = 0;
  for (const line of draft.text.split('\n')) {
    const row: Cell[] = [];
    let used = 0;
    for (const character of graphemes(line)) {
      const shown = appearance(draft, character, look);
      const width = widthOf(shown);
      if (used + width > look.width - MARGIN && row.length > 0) {
        const wordStart = width > 1 ? 0 : row.findLastIndex((cell) => cell.shown === ' ') + 1;
        rows.push(row.splice(0, wordStart || row.length));
        used = span(row);
      }
      row.push({ at, shown, width });
      used += width;
      at += character.length;
    }
    rows.push([...row, { at: at++, shown: '', width: 0 }]);
  }
  return rows;
}

function caretIn(rows: Cell[][], position: number): Caret {
  const row = rows.findLastIndex(([first]) => first && first.at <= position);
  return { row, column: span(rows[row]?.filter((cell) => cell.at < position) ?? []) };
}

/** The rows around the caret. An arrow in the margin marks that there are more. */
export function drawDraft(draft: Draft, look: Look): { rows: string[]; caret: Caret } {
  const all = layOut(draft, look);
  const caret = caretIn(all, draft.caret);
  const first = Math.max(0, Math.min(caret.row - MAX_ROWS / 2, all.length - MAX_ROWS));
  const margin = (row: number): string => {
    if (row === first) return first === 0 ? cyan('›') : dim('↑');
    return row === first + MAX_ROWS - 1 && row < all.length - 1 ? dim('↓') : ' ';
  };
  return {
    rows: all
      .slice(first, first + MAX_ROWS)
      .map((cells, index) => `${margin(first + index)} ${cells.map((cell) => cell.shown).join('')}`),
    caret: { row: caret.row - first, column: caret.column + MARGIN },
  };
}

/** Moves the caret a row up or down. Returns false if there is no such row. */
export function moveVertically(draft: Draft, step: number, look: Look): boolean {
  const rows = layOut(draft, look);
  const caret = caretIn(rows, draft.caret);
  const cells = rows[caret.row + step];
  if (!cells) return false;
  draft.caret = cells.findLast((_, index) => span(cells.slice(0, index)) <= caret.column)?.at ?? draft.caret;
  return true;
}
