import { widthOf } from '../text.ts';
import type { Frame, Screen } from './frame.ts';

/** For `TERM=dumb`: each live row is printed when it first appears, and only the input line is ever rewritten. */
export class PlainScreen implements Screen {
  #printed = new Set<string>();
  #input = '';

  draw(finished: string[], { foot, caret }: Frame): string {
    const rows = foot.filter((row, index) => row && index !== caret.row);
    const lines = [...finished, ...rows.filter((row) => !this.#printed.has(row))];
    const [old, input] = [this.#input, foot[caret.row] ?? ''];
    this.#printed = new Set(rows);
    this.#input = input;
    if (lines.length === 0 && input.startsWith(old)) return input.slice(old.length);
    const wipe = old && `\r${' '.repeat(widthOf(old))}\r`;
    return wipe + [...lines, input].join('\n');
  }
}
