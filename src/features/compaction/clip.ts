import { estimateTokens } from '../../core/tokens.ts';

const CUT = '\n[… cut …]\n';

/** The head and the tail of a text that is longer than `tokens`. */
export function clip(text: string, tokens: number): string {
  const size = estimateTokens(text);
  if (size <= tokens) return text;
  // The ends may take more tokens per character than the whole, so the cut is repeated until it fits.
  for (let keep = (text.length * tokens) / size; ; keep *= 0.9) {
    const clipped = text.slice(0, keep * 0.6) + CUT + text.slice(text.length - Math.floor(keep * 0.4));
    if (keep < 20 || estimateTokens(clipped) <= tokens) return clipped.toWellFormed();
  }
}
