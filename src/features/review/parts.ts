import type { FileDiff } from './changes.ts';

function* pieces(line: string, size: number): Generator<string> {
  let start = 0;
  do {
    // A character outside the basic plane is two code units, which stay together.
    const end = start + size - Number((line.codePointAt(start + size - 1) ?? 0) > 0xffff);
    yield line.slice(start, end);
    start = end;
  } while (start < line.length);
}

/**
 * Divides the changes into texts of about `size` characters, between files where a file fits in one. Nothing is left
 * out: a longer file goes on in the next text under its heading, and so does a longer line.
 */
export function splitChanges(files: FileDiff[], size: number): string[] {
  const parts: string[] = [];
  let part = '';
  function begin(text: string): void {
    if (part) parts.push(part);
    part = text;
  }
  for (const { path, state, lines } of files) {
    const heading = `=== ${path} (${state})\n`;
    const length = lines.reduce((sum, line) => sum + line.length + 1, heading.length);
    if (part.length + length > size) begin(heading);
    else part += heading;
    for (const piece of lines.flatMap((line) => [...pieces(line, Math.floor(size / 2))])) {
      if (part.length + piece.length >= size) begin(`=== ${path} (continued)\n`);
      part += `${piece}\n`;
    }
  }
  begin('');
  return parts;
}
