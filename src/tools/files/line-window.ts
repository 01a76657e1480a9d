export interface LineWindow {
  lines: string[];
  /** Known only if the text was read to its end. */
  total?: number;
  /** The last line was longer than the whole budget, and is given only as far as somewhat past it. */
  clipped: boolean;
}

/** What a result keeps free for the notes at its end. */
export const FOOTER_ROOM = 300;
/** How far past the budget a long line is kept, so that a secret which lies across the cut can be recognised. */
export const OVERHANG = 8000;
/** What a line's number and tab add to its length. */
const NUMBER_ROOM = 8;

/** Takes lines from `first` (1-based) until `count` or `budget` characters are reached, holding no more than that. */
export async function takeLines(
  chunks: Iterable<string> | AsyncIterable<string>,
  first: number,
  count: number,
  budget: number,
): Promise<LineWindow> {
  const lines: string[] = [];
  let [number, room, line, open] = [1, budget, '', false];
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      if (lines.length >= count) return { lines, clipped: false };
      const newline = chunk.indexOf('\n', at);
      const end = newline < 0 ? chunk.length : newline;
      if (number >= first) line += chunk.slice(at, Math.min(end, at + Math.max(budget, 0) + OVERHANG));
      if (number >= first && line.length + NUMBER_ROOM > room) {
        if (lines.length > 0) return { lines, clipped: false };
        if (newline >= 0 || line.length >= budget + OVERHANG) return { lines: [line], clipped: true };
      }
      at = end + 1;
      open = newline < 0;
      if (open) break;
      if (number++ >= first) {
        lines.push(line.endsWith('\r') ? line.slice(0, -1) : line);
        room -= line.length + NUMBER_ROOM;
        line = '';
      }
    }
  }
  const unended = open && number >= first;
  if (unended) lines.push(line);
  return { lines, total: open ? number : number - 1, clipped: unended && line.length + NUMBER_ROOM > room };
}
