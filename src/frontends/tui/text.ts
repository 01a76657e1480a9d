/** Measuring and fitting styled text. Latin text and weft's own symbols skip the costly Unicode tables. */
import { printable } from '../../core/printable.ts';
import { getGraphemeSegmenter, truncateToWidth, visibleWidth, wrapTextWithAnsi } from './pi-tui.bundle.ts';
import { RESET } from './style.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: styles and links begin with an escape
const STYLES = /\x1b\[[\d;]*[mK]|\x1b\]8;;[^\x1b]*\x1b\\/g;
const ONE_CELL_EACH = /^[ -~¡-¬®-˿‐-‧›←-↓−─-▟◆○●◐✓✗⠀-⣿]*$/;
const NEVER_COMBINING = /^[ -~¡-¬®-˿‐-‧、-〟ぁ-ゖ゠-ヿ一-鿿！-｠]*$/;
const ADDRESS = /^[!-~]+$/;
const MAX_LINE_CHARS = 1000;
const MAX_WRAPPED_CHARS = 10_000;
/** The part of the width that a row must fill to end at a space. */
const SHORTEST_ROW = 0.6;

export function unstyled(text: string): string {
  return text.includes('\x1b') ? text.replace(STYLES, '') : text;
}

export function isNarrow(text: string): boolean {
  return ONE_CELL_EACH.test(unstyled(text));
}

export function widthOf(text: string): number {
  const bare = unstyled(text);
  return ONE_CELL_EACH.test(bare) ? bare.length : visibleWidth(bare);
}

export function graphemes(text: string): string[] {
  if (NEVER_COMBINING.test(text)) return text.split('');
  return Array.from(getGraphemeSegmenter().segment(text), ({ segment }) => segment);
}

export function expandTabs(text: string): string {
  return text.replaceAll('\t', '    ');
}

export function clip(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const clipped = truncateToWidth(text, width, '…');
  return text.includes('\x1b') ? clipped : unstyled(clipped);
}

export function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}

/** Wraps at words, with `lead` before the first row and `indent` before the others. No style outlives its row. */
export function wrap(text: string, width: number, lead = '', indent = ' '.repeat(widthOf(lead))): string[] {
  const room = Math.max(2, width - widthOf(lead));
  const rows = expandTabs(text)
    .split('\n')
    .flatMap((line) =>
      widthOf(line) <= room
        ? line
        : wrapTextWithAnsi(line, room).map((row) => (row.includes('\x1b') ? row + RESET : row)),
    );
  return rows.map((row, index) => (index === 0 ? lead : indent) + row);
}

/** Like `wrap`, for the scrollback: a path or an address too long for a row stays whole, to be copied or clicked. */
export function wrapUnbroken(line: string, width: number, lead = '', indent = ' '.repeat(widthOf(lead))): string[] {
  if (line.length > MAX_WRAPPED_CHARS) return [lead + line];
  const [room, source] = [width - widthOf(lead), unstyled(line)];
  const rows: string[] = [];
  let previous = '';
  for (const row of wrap(line, room)) {
    const bare = unstyled(row);
    const cut = previous.length === room && ADDRESS.test(previous) && source.includes(previous + bare.charAt(0));
    rows.push((cut ? rows.pop() : rows.length === 0 ? lead : indent) + row);
    previous = bare;
  }
  return rows;
}

/** Where to cut unstyled text into rows, after a space if one is near: the end of each piece. Nothing is left out. */
export function rowEnds(text: string, width: number): number[] {
  const ends: number[] = [];
  if (ONE_CELL_EACH.test(text)) {
    for (let start = 0; start + width < text.length; ) {
      const afterSpace = text.slice(start, start + width).lastIndexOf(' ') + 1;
      start += afterSpace > width * SHORTEST_ROW ? afterSpace : width;
      ends.push(start);
    }
  } else {
    let [at, used] = [0, 0];
    let afterSpace: { at: number; used: number } | undefined;
    for (const character of graphemes(text)) {
      const cells = widthOf(character);
      while (used + cells > width && used > 0) {
        const end = afterSpace ?? { at, used };
        ends.push(end.at);
        used -= end.used;
        afterSpace = undefined;
      }
      used += cells;
      at += character.length;
      if (character === ' ' && used > width * SHORTEST_ROW) afterSpace = { at, used };
    }
  }
  return [...ends, text.length];
}

/** The start of untrusted text, as one safe line. */
export function oneLine(text: string): string {
  return printable(text.slice(0, MAX_LINE_CHARS)).trim().replace(/\s+/g, ' ');
}

/** Untrusted text as safe lines. */
export function linesOf(text: string): string[] {
  return printable(text).replace(/\n$/, '').split('\n');
}
