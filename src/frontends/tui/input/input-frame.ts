/** The frame around the input, below the status line: a tinted box whose last row names the keys that matter now. */

import type { Caret } from '../screen/frame.ts';
import { DUMB, dim, RESET } from '../style.ts';
import { clip, widthOf } from '../text.ts';
import { theme } from '../theme.ts';

const MIN_PADDED_HEIGHT = 30;

interface Drawn {
  rows: string[];
  caret: Caret;
}

/** A hint that is too long loses its last parts. */
function shortened(hint: string, width: number): string {
  const parts = hint.split(' · ');
  while (parts.length > 1 && widthOf(parts.join(' · ')) > width) parts.pop();
  return clip(parts.join(' · '), Math.max(1, width));
}

/**
 * The tint comes from erasing the row, not from spaces. A full row below the caret would wrap when the window narrows,
 * and terminals disagree on where the caret is after that. Without tints, a rule closes the frame.
 */
export function framed(
  { rows, caret }: Drawn,
  hint: string,
  { width, height }: { width: number; height: number },
): Drawn {
  const { palette } = theme;
  if (DUMB) return { rows, caret };
  const label = shortened(hint, width - 4);
  if (!palette) {
    const start = label ? `── ${label} ` : '';
    return { rows: [...rows, dim(start + '─'.repeat(Math.max(0, width - widthOf(start))))], caret };
  }
  const [tint, ink] = [theme.paint(palette.band, 'behind'), theme.paint(palette.text, 'text')];
  const padding = height >= MIN_PADDED_HEIGHT ? [''] : [];
  const inside = [...padding, ...rows, ...padding, `  ${theme.paint(palette.comment, 'text')}${label}`];
  return {
    rows: inside.map((row) => `${tint}\x1b[K${ink}${row.replaceAll('\x1b[39m', ink)}${RESET}`),
    caret: { ...caret, row: caret.row + padding.length },
  };
}
