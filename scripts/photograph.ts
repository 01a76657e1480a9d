// Draws what a headless terminal shows into a PNG. Needs ImageMagick and the DejaVu fonts, and Noto CJK for wide text.
import { execFileSync } from 'node:child_process';
import type { IBufferCell, Terminal } from '@xterm/headless';

export type Shade = 'dark' | 'light';

const [CELL, ROW, MARGIN] = [15, 30, 36];
/** The background, the six colours and the text. */
const PALETTES: Record<Shade, string[]> = {
  dark: '#16181d #f07178 #98c379 #e5c07b #6cb0f5 #c792ea #56c2cc #dcdfe4'.split(' '),
  light: '#ffffff #c5221f #18793a #946200 #1a5fd0 #8a3ab9 #0b7a85 #202124'.split(' '),
};

const hex = (rgb: number): string => `#${rgb.toString(16).padStart(6, '0')}`;

/** One of the 256: the theme's own, a cube of six levels, and then greys. */
function indexed(index: number, palette: string[]): string {
  if (index < 16) return index === 8 ? '#7f848e' : (palette[index % 8] ?? '');
  if (index >= 232) return hex((8 + (index - 232) * 10) * 0x010101);
  const levels = [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6);
  return hex(levels.reduce((rgb, level) => rgb * 256 + (level && 55 + level * 40), 0));
}

function coloursOf(cell: IBufferCell, palette: string[]): [text?: string, behind?: string] {
  const [front, back] = [cell.getFgColor(), cell.getBgColor()];
  const text = cell.isFgRGB() ? hex(front) : indexed(cell.isFgPalette() ? front : 7, palette);
  const behind = cell.isBgRGB() ? hex(back) : indexed(cell.isBgPalette() ? back : 0, palette);
  return cell.isInverse() ? [behind, text] : [text, behind];
}

/** Makes the terminal tell its background to a program that asks, as real ones do. */
export function answerColourQueries(terminal: Terminal, shade: Shade, reply: (text: string) => void): void {
  for (const [code, index] of [
    [10, 7],
    [11, 0],
  ] as const) {
    const channels = PALETTES[shade][index]?.match(/\w\w/g)?.map((pair) => pair + pair);
    terminal.parser.registerOscHandler(code, (data) => {
      if (data === '?') reply(`\x1b]${code};rgb:${channels?.join('/')}\x1b\\`);
      return true;
    });
  }
}

export function photograph({ buffer: { active }, cols, rows }: Terminal, shade: Shade, file: string): void {
  const palette = PALETTES[shade];
  const [backs, fronts]: [string[], string[]] = [[], []];
  const box = (colour: string | undefined, left: number, top: number, width: number): string =>
    `fill '${colour}' rectangle ${left},${top} ${left + width - 1},${top + ROW - 1}`;
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < cols; x++) {
      const cell = active.getLine(active.baseY + y)?.getCell(x);
      if (!cell) continue;
      const [left, top] = [MARGIN + x * CELL, MARGIN + y * ROW];
      const [text, behind] = coloursOf(cell, palette);
      if (behind !== palette[0]) backs.push(box(behind, left, top, CELL));
      const character = cell.getChars().trim().replace(/['\\]/g, '\\$&');
      const font = cell.getWidth() > 1 ? 'Noto-Sans-CJK-JP' : `DejaVu-Sans-Mono${cell.isBold() ? '-Bold' : ''}`;
      const colour = `${text}${cell.isDim() ? '90' : 'ff'}`;
      if (character) fronts.push(`font '${font}' fill '${colour}' text ${left},${top + 23} '${character}'`);
    }
  }
  const caret = box(palette[7], MARGIN + active.cursorX * CELL, MARGIN + active.cursorY * ROW, 3);
  const [width, height] = [cols * CELL + 2 * MARGIN, rows * ROW + 2 * MARGIN];
  const window = `fill '${palette[0]}' roundrectangle 0,0 ${width - 1},${height - 1} 24,24`;
  const input = [window, 'font-size 25', ...backs, ...fronts, caret].join('\n');
  const options = ['-size', `${width}x${height}`, '-background', 'none', 'mvg:-', '-strip', '-depth', '8'];
  execFileSync('convert', [...options, file], { input });
}
