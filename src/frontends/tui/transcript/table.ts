import type { MarkedToken, Tokens } from 'marked';
import { bold, dim } from '../style.ts';
import { pad, widthOf, wrap } from '../text.ts';
import { drawTokens, isOvermarked, markdownParser } from './inline.ts';

const GAP = '  ';
const MIN_COLUMN = 10;

/** Narrow columns keep their width, and the others share what is left. Nothing if they would get too little. */
function share(wanted: number[], room: number): number[] | undefined {
  for (let limit = room; limit >= MIN_COLUMN; limit--) {
    const widths = wanted.map((width) => Math.min(width, limit));
    if (widths.reduce((sum, width) => sum + width) <= room) return widths;
  }
  return undefined;
}

function align(text: string, width: number, side: Tokens.Table['align'][number] | undefined): string {
  const spare = Math.max(0, width - widthOf(text));
  return pad(' '.repeat(side === 'right' ? spare : side === 'center' ? spare >> 1 : 0) + text, width);
}

/** Nothing if the lines are no table. One that is too wide for the terminal becomes a list of records. */
export function drawTable(lines: string[], width: number): string[] | undefined {
  const lex = (rows: string[]) => markdownParser().lexer(rows.map((row) => row.trim()).join('\n')) as MarkedToken[];
  // The head is tried alone, since lexing many lines that are no table takes quadratic time.
  if (lines.some(isOvermarked) || lex(lines.slice(0, 2))[0]?.type !== 'table') return undefined;
  const [table, ...rest] = lex(lines);
  if (table?.type !== 'table' || rest.length > 0) return undefined;
  const header = table.header.map((cell) => bold(drawTokens(cell.tokens)));
  const body = table.rows.map((row) => row.map((cell) => drawTokens(cell.tokens)));
  const wanted = header.map((title, column) =>
    body.reduce((most, row) => Math.max(most, ...(row[column] ?? '').split('\n').map(widthOf)), widthOf(title)),
  );
  const widths = share(wanted, width - GAP.length * (header.length - 1));
  if (!widths) {
    const record = (row: string[]): string[] => row.flatMap((cell, at) => wrap(`${header[at]}: ${cell}`, width));
    return body.length > 0 ? body.flatMap((row) => ['', ...record(row)]).slice(1) : undefined;
  }

  const drawRow = (row: string[]): string[] => {
    const cells = widths.map((room, column) => wrap(row[column] ?? '', room));
    return Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, line) =>
      widths
        .map((room, column) => align(cells[column]?.[line] ?? '', room, table.align[column]))
        .join(GAP)
        .trimEnd(),
    );
  };
  return [...drawRow(header), dim(widths.map((room) => '─'.repeat(room)).join(GAP)), ...body.flatMap(drawRow)];
}
