/** Turns what a program draws on a terminal into text: the lines that are new, or a full-screen program's screen. */

import type { TerminalSize } from './pseudo-terminal.ts';
import { type Attention, attentionOf, lineModeOf } from './terminal-state.ts';
import { Terminal } from './xterm.bundle.ts';

/** A piece of output cannot scroll further than it has bytes, so no row is lost between two looks. */
const PIECE_BYTES = 4096;
const SCROLLBACK_ROWS = 2 * PIECE_BYTES;
/** A line that never ends is passed on in parts of this many rows. */
const LONGEST_LINE_ROWS = 1000;
/** The system drops what a typed line has beyond 4,095 bytes, unless Ctrl+D hands over each part that is this long. */
const LINE_PART = /[^\p{Cc}]{1000}(?=[^\p{Cc}])/gu;

interface Row {
  text: string;
  /** It goes on from the row above, which was too long. */
  continues: boolean;
  /** It has been reported as it is. */
  seen: boolean;
}

/** The lines from the first one that has something new. A line is always whole, so that a secret in it is masked. */
function newLines(rows: Row[]): string {
  let first = rows.findIndex(({ seen }) => !seen);
  if (first < 0) return '';
  while (first > 0 && rows[first]?.continues) first--;
  const joined = rows.slice(first).map(({ text, continues }, at) => (continues || at === 0 ? text : `\n${text}`));
  const lines = joined.join('').split('\n');
  return `${lines.map((line) => line.trimEnd()).join('\n')}\n`;
}

export class TerminalScreen {
  /** The process below which the terminal's programs run. */
  root: number | undefined;
  readonly #terminal: Terminal;
  /** Rows that have scrolled off the screen, but whose line goes on. */
  #scrolled: Row[] = [];
  /** The text of the screen's rows, from the top, when they were last reported. */
  #reported: string[] = [];
  #reportedPicture = '';

  constructor({ rows, columns }: TerminalSize) {
    this.#terminal = new Terminal({
      rows,
      cols: columns,
      scrollback: SCROLLBACK_ROWS,
      allowProposedApi: true,
      logLevel: 'off',
    });
  }

  get isFullScreen(): boolean {
    return this.#terminal.buffer.active.type === 'alternate';
  }

  /** The line up to the cursor, which is where a program prints its prompt. */
  get prompt(): string {
    const buffer = this.#terminal.buffer.active;
    let y = buffer.baseY + buffer.cursorY;
    let text = buffer.getLine(y)?.translateToString(false, 0, buffer.cursorX) ?? '';
    while (y > 0 && buffer.getLine(y)?.isWrapped) text = buffer.getLine(--y)?.translateToString(true) + text;
    return text;
  }

  /** The prompt, or else the line above it. */
  get lastLine(): string {
    const { active } = this.#terminal.buffer;
    return this.prompt || (active.getLine(active.baseY + active.cursorY - 1)?.translateToString(true) ?? '');
  }

  get attention(): Attention {
    return this.root ? attentionOf(this.root) : 'unknown';
  }

  get lineMode(): ReturnType<typeof lineModeOf> {
    return this.root ? lineModeOf(this.root) : undefined;
  }

  /** The listener gets what a terminal answers by itself, as when a program asks where the cursor is. */
  onAnswer(listener: (text: string) => void): void {
    this.#terminal.onData(listener);
  }

  onDrawn(listener: () => void): void {
    this.#terminal.onWriteParsed(listener);
  }

  /** What a keyboard sends for the text. Enter is a carriage return, and the arrows depend on the program's mode. */
  keysFor(text: string): string {
    const parted = text.replace(LINE_PART, '$&\x04');
    const keys = (parted !== text && this.lineMode ? parted : text).replace(/\r?\n/g, '\r');
    // biome-ignore lint/suspicious/noControlCharactersInRegex: an arrow key is an escape sequence
    return this.#terminal.modes.applicationCursorKeysMode ? keys.replace(/\x1b\[(?=[A-DHF])/g, '\x1bO') : keys;
  }

  /** Returns the new lines that have scrolled off the screen, and so cannot change any more. */
  async write(chunk: Buffer): Promise<string> {
    let text = '';
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      await new Promise<void>((resolve) => this.#terminal.write(chunk.subarray(at, at + PIECE_BYTES), resolve));
      text += this.#takeScrolled();
    }
    return text;
  }

  /** What `flush` would return, while it stays unreported. */
  peek(): string {
    const picture = this.#picture();
    return newLines([...this.#scrolled, ...this.#onScreen()]) + (picture === this.#reportedPicture ? '' : picture);
  }

  /** All that is new on the screen. */
  async flush(): Promise<string> {
    const text = this.peek();
    this.#reported = this.#onScreen().map((row) => row.text);
    this.#reportedPicture = this.#picture();
    for (const row of this.#scrolled) row.seen = true;
    return text;
  }

  #rows(from: number, count: number): Row[] {
    const { normal } = this.#terminal.buffer;
    return Array.from({ length: count }, (_, at) => {
      const line = normal.getLine(from + at);
      const text = line?.translateToString(true) ?? '';
      return { text, continues: line?.isWrapped ?? false, seen: this.#reported[at] === text };
    });
  }

  #onScreen(): Row[] {
    const rows = this.#rows(this.#terminal.buffer.normal.baseY, this.#terminal.rows);
    return rows.slice(0, rows.findLastIndex(({ text }) => text.trim()) + 1);
  }

  #takeScrolled(): string {
    const { options, buffer } = this.#terminal;
    const count = buffer.normal.baseY;
    if (count === 0) return '';
    const rows = [...this.#scrolled, ...this.#rows(0, count)];
    const goesOn = buffer.normal.getLine(count)?.isWrapped && rows.length - count < LONGEST_LINE_ROWS;
    this.#scrolled = goesOn
      ? rows.splice(
          Math.max(
            0,
            rows.findLastIndex(({ continues }) => !continues),
          ),
        )
      : [];
    this.#reported = rows.every(({ seen }) => seen) ? this.#reported.slice(count) : [];
    // This empties the scrollback.
    options.scrollback = 0;
    options.scrollback = SCROLLBACK_ROWS;
    return newLines(rows);
  }

  #picture(): string {
    if (!this.isFullScreen) return '';
    const { active } = this.#terminal.buffer;
    const rows = Array.from({ length: this.#terminal.rows }, (_, y) => {
      const text = active.getLine(y)?.translateToString(true) ?? '';
      return active.getLine(y + 1)?.isWrapped ? text : `${text.trimEnd()}\n`;
    });
    return `[Screen; cursor at row ${active.cursorY + 1}, column ${active.cursorX + 1}]\n${rows.join('').trimEnd()}\n`;
  }
}
