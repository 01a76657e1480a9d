/**
 * Markdown, drawn a line at a time as it arrives, so that the cost of a delta never depends on what came before.
 * Code is never indented, wrapped or decorated: it copies out as it was written.
 */
import { printable } from '../../../core/printable.ts';
import { bold, dim, italic, magenta } from '../style.ts';
import { expandTabs, unstyled, wrap, wrapUnbroken } from '../text.ts';
import { highlighter } from './code.ts';
import { drawInline } from './inline.ts';
import { drawTable } from './table.ts';

const TAIL_ROWS = 5;
const MIN_QUOTE_WIDTH = 12;
/** A longer line of prose is broken in two, which bounds the work of each frame. */
const MAX_PROSE_CHARS = 3000;
const FENCE = /^(\s*(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;
const ITEM = /^(\s*)(?:[-*+]|(\d+[.)])) +(\[[ xX]\] )?/;
/** A mark that later text may close, and so restyle and rewrap what lies between. */
const OPEN_MARK = /[*`[]|~~|(^|\W)_/;

function drawProse(line: string, width: number): string[] {
  const [heading, level = ''] = /^ {0,3}(#{1,6}) +/.exec(line) ?? [];
  if (heading) {
    const title = bold(drawInline(line.slice(heading.length).replace(/ #+ *$/, '')));
    return wrap(level.length <= 2 ? magenta(title) : title, width);
  }
  if (/^ {0,3}([-*_])( *\1){2,} *$/.test(line)) return [dim('─'.repeat(Math.min(width, 40)))];
  const [quote] = /^ {0,3}> ?/.exec(line) ?? [];
  if (quote && width > MIN_QUOTE_WIDTH)
    return drawProse(line.slice(quote.length), width - 2).map((row) => dim('│ ') + italic(row));

  const [item, indent = /^\s*/.exec(line)?.[0] ?? '', number, box] = ITEM.exec(line) ?? [];
  const bullet = box ? (box === '[ ] ' ? '○' : '✓') : (number ?? '•');
  const lead = expandTabs(indent).slice(0, width >> 1) + (item ? `${bullet} ` : '');
  return wrapUnbroken(drawInline(line.slice((item ?? indent).length)), width, lead);
}

export class MarkdownStream {
  readonly #print: (lines: string[]) => void;
  readonly #width: () => number;
  #partial = '';
  /** Rows of the partial line that are printed already, and the width that they were wrapped to. */
  #early: { rows: number; width: number } | undefined;
  #fence: { closer: RegExp; indent: RegExp; highlight: ReturnType<typeof highlighter> } | undefined;
  #table: string[] = [];
  /** In a list, indented text goes on with an item. Elsewhere it is code. */
  #inList = false;
  /** A blank line waits for more text, so that none leads, trails or doubles. */
  #spacing: 'start' | 'none' | 'blank' = 'start';

  constructor(print: (lines: string[]) => void, width: () => number) {
    this.#print = print;
    this.#width = width;
  }

  push(delta: string): void {
    for (const [index, piece] of delta.split('\n').entries()) {
      if (index > 0) this.#endLine();
      this.#partial += piece;
      while (this.#partial.length > MAX_PROSE_CHARS && !this.#fence) this.#breakLine();
    }
  }

  end(): void {
    if (this.#partial) this.#endLine();
    this.#endTable();
  }

  /** The rows that may still change. Rows of a long line that no longer can are printed first. */
  tail(): string[] {
    const width = this.#early?.width ?? this.#width();
    const line = printable(this.#partial.slice(-MAX_PROSE_CHARS).replace(/\r$/, ''));
    if (this.#fence) {
      const code = line.replace(this.#fence.indent, '');
      return code.trim() ? wrap(this.#fence.highlight(code, false), width).slice(-TAIL_ROWS) : [];
    }
    const gap = this.#spacing === 'blank' ? [''] : [];
    if (this.#table.length > 0 || /^\s*\|/.test(line))
      return [...gap, ...[...this.#table.slice(-TAIL_ROWS), line].map((row) => dim(expandTabs(row)))];
    if (!line.trim()) return [];

    const done = this.#early?.rows ?? 0;
    const rows = this.#draw(line, width).slice(done);
    const open = rows.findIndex((row) => OPEN_MARK.test(unstyled(row)));
    const settled = (open < 0 ? rows.length : open) - 2;
    if (settled <= 0) return [...gap, ...rows.slice(-TAIL_ROWS)];
    this.#emit(rows.splice(0, settled));
    this.#early = { rows: done + settled, width };
    return rows.slice(-TAIL_ROWS);
  }

  #draw(line: string, width: number): string[] {
    return !this.#inList && /^( {4}|\t)/.test(line) ? [line] : drawProse(line, width);
  }

  #breakLine(): void {
    const text = this.#partial;
    const space = text.lastIndexOf(' ', MAX_PROSE_CHARS) + 1;
    const splitsPair = (text.codePointAt(MAX_PROSE_CHARS - 1) ?? 0) > 0xffff;
    const cut = space > MAX_PROSE_CHARS / 2 ? space : MAX_PROSE_CHARS + Number(splitsPair);
    this.#partial = text.slice(0, cut);
    this.#endLine();
    this.#partial = text.slice(cut);
  }

  #endLine(): void {
    const line = printable(this.#partial.replace(/\r$/, ''));
    const { rows: done, width } = this.#early ?? { rows: 0, width: this.#width() };
    this.#partial = '';
    this.#early = undefined;

    if (this.#fence?.closer.test(line)) {
      this.#fence = undefined;
      this.#emit([dim('╰─')]);
    } else if (this.#fence) this.#emit([this.#fence.highlight(line.replace(this.#fence.indent, ''), true)]);
    else if (/^\s*\|/.test(line)) this.#table.push(line);
    else {
      this.#endTable();
      const [, indent = '', mark, language = ''] = FENCE.exec(line) ?? [];
      if (mark) this.#openFence(indent.length, mark, language);
      else if (line.trim()) this.#emit(this.#draw(line, width).slice(done));
      else if (this.#spacing === 'none') this.#spacing = 'blank';
      if (/^ ?\S/.test(line)) this.#inList = ITEM.test(line);
    }
  }

  #openFence(indent: number, mark: string, language: string): void {
    this.#fence = {
      closer: new RegExp(`^\\s{0,${indent + 3}}${mark}+\\s*$`),
      indent: new RegExp(`^ {0,${indent}}`),
      highlight: highlighter(language.toLowerCase()),
    };
    this.#emit([dim(`╭─ ${language}`.trimEnd())]);
  }

  #endTable(): void {
    if (this.#table.length === 0) return;
    const [lines, width] = [this.#table.splice(0), this.#width()];
    this.#emit(drawTable(lines, width) ?? lines.flatMap((line) => drawProse(line, width)));
  }

  #emit(lines: string[]): void {
    this.#print(this.#spacing === 'blank' ? ['', ...lines] : lines);
    this.#spacing = 'none';
  }
}

export function drawMarkdown(text: string, width: number): string[] {
  const blocks: string[][] = [];
  const stream = new MarkdownStream(
    (lines) => blocks.push(lines),
    () => width,
  );
  stream.push(text);
  stream.end();
  return blocks.flat();
}
