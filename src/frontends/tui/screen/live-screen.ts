/**
 * Finished lines are written once and never touched again. New ones are inserted above the input, which the terminal
 * moves down by itself, and only the rows that changed are rewritten. All movement is relative to the caret.
 */
import { RESET } from '../style.ts';
import { clip, isNarrow, widthOf } from '../text.ts';
import type { Frame, Screen, Size } from './frame.ts';

/** A live region that stays small survives a window that shrinks, as when a phone's keyboard opens. */
const MAX_LIVE_ROWS = 20;
/** Erases from the second column, because tmux takes an erase from the top left corner as a cleared screen. */
const ERASE_BELOW = '\r\x1b[K\x1b[C\x1b[J\r';
const [BEGIN_UPDATE, END_UPDATE] = ['\x1b[?2026h', '\x1b[?2026l'];
const IN_TMUX = Boolean(process.env.TMUX || process.env.TERM?.startsWith('tmux'));
/** Nearly every terminal but xterm rewraps its rows to a new width. */
const REWRAPS = IN_TMUX || !process.env.XTERM_VERSION;

/** No style outlasts its row, so one short reset can stand for those that end it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a style begins with an escape
const LAST_CLOSERS = /(\x1b\[(2[2-9]|39)m){1,4}$/;

const toColumn = (column: number): string => (column > 0 ? `\x1b[${column + 1}G` : '\r');

/** `move` reaches the row. A line feed also returns to the first column, even in raw mode. */
function rewrite(move: string, old: string, line: string): string {
  if (old && line.startsWith(old) && isNarrow(line)) return move + toColumn(widthOf(old)) + line.slice(old.length);
  return `${move.endsWith('\n') ? move : `${move}\r`}${old && '\x1b[K'}${line.replace(LAST_CLOSERS, RESET)}`;
}

function fitsOneRow(line: string, columns: number): boolean {
  return line.length < columns * 20 && widthOf(line.replaceAll('\t', ' '.repeat(8))) < columns;
}

/** Drops rows from the top, but never the caret's, and clips the rest so that none wraps. */
function fitted({ tail, foot, caret, tall }: Frame, { columns, rows }: Size): Frame {
  const room = Math.max(1, Math.min(rows - 1, tall ? Infinity : MAX_LIVE_ROWS));
  const dropped = Math.min(Math.max(0, foot.length - room), caret.row);
  const clipped = (lines: string[]): string[] => lines.map((line) => clip(line, columns - 1));
  return {
    tail: foot.length < room ? clipped(tail.slice(foot.length - room)) : [],
    foot: clipped(foot.slice(dropped, dropped + room)),
    caret: { row: caret.row - dropped, column: caret.column },
  };
}

export class LiveScreen implements Screen {
  #shown: string[] = [];
  #tailRows = 0;
  #row = 0;
  #column = 0;
  #size: Size | undefined;

  draw(finished: string[], frame: Frame, size: Size): string {
    const { tail, foot, caret } = fitted(frame, size);
    const target = [...finished, ...tail, ...foot];
    let output = this.#makeRoom(finished, tail.length, size);

    target.forEach((line, row) => {
      const old = this.#shown[row] ?? '';
      if (line !== old) output += rewrite(this.#moveTo(row), old, line);
    });
    if (this.#shown.length > target.length) output += this.#moveTo(target.length) + ERASE_BELOW;
    output += this.#moveTo(finished.length + tail.length + caret.row);
    if (output || caret.column !== this.#column) output += toColumn(caret.column);

    this.#shown = target.slice(finished.length);
    this.#tailRows = tail.length;
    this.#row -= finished.length;
    this.#column = caret.column;
    this.#size = size;
    return output.includes('\n') ? BEGIN_UPDATE + output + END_UPDATE : output;
  }

  /** Shifts the foot to its new place if that is possible, and otherwise erases the live region. */
  #makeRoom(finished: string[], tailRows: number, { columns, rows }: Size): string {
    if (!this.#size) return '';
    const shift = finished.length + tailRows - this.#tailRows;
    const resized = columns !== this.#size.columns || rows !== this.#size.rows;
    if (resized && REWRAPS) {
      const above = this.#shown.slice(0, this.#row);
      this.#row = above.reduce((sum, line) => sum + Math.max(1, Math.ceil(widthOf(line) / columns)), 0);
      // Some leave the caret's own row alone. There a guess too high would erase history, so none is made.
      if (IN_TMUX) this.#row += Math.floor(Math.max(0, this.#column - 1) / columns);
    }
    if (resized || this.#shown.length + shift >= rows || !finished.every((line) => fitsOneRow(line, columns))) {
      this.#shown = [];
      return this.#moveTo(0) + ERASE_BELOW;
    }
    if (shift === 0) return '';
    if (shift < 0) {
      this.#shown.splice(this.#tailRows + shift, -shift);
      return `${this.#moveTo(this.#tailRows + shift)}\x1b[${-shift}M`;
    }
    this.#shown.splice(this.#tailRows, 0, ...Array<string>(shift).fill(''));
    return `${this.#moveTo(this.#shown.length - 1)}${this.#moveTo(this.#tailRows)}\x1b[${shift}L`;
  }

  /** Goes down by line feeds, which scroll at the bottom of the screen. */
  #moveTo(row: number): string {
    const distance = row - this.#row;
    this.#row = row;
    return distance < 0 ? `\x1b[${-distance}A` : '\n'.repeat(distance);
  }
}
