/** Writes a search's matches for the model. Those in code are grouped by file and by the definition that holds them. */
import { countLines } from '../../core/diff.ts';
import type { CallContext } from '../../core/tool.ts';
import type { Definition } from '../../syntax/types.ts';
import { FOOTER_ROOM } from '../files/line-window.ts';
import { listing, type OpenFile } from '../files/listing.ts';
import { definitionsOf, span } from '../files/structure.ts';
import type { FileHost } from '../host.ts';
import type { Row } from './match.ts';

export interface Matches extends Omit<OpenFile, 'total'> {
  rows: Row[];
}

const MAX_LINE_CHARS = 300;
/** Parsing takes about a second for this much. Files after it are reported without their definitions. */
const MAX_PARSED_CHARS = 3_000_000;
/** A longer definition is named but not printed, since a match in it says little about the rest. */
const MAX_DEFINITION_LINES = 150;

/** Masks first, since a secret that has been cut would no longer be recognised. */
function excerpt({ text, at }: Row, mask: (text: string) => string): string {
  if (text.length <= MAX_LINE_CHARS) return text;
  const line = mask(text);
  const start = Math.max(0, mask(text.slice(0, Math.max(at, 0))).length - MAX_LINE_CHARS / 3);
  const part = line.slice(start, start + MAX_LINE_CHARS).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
  return `${start > 0 ? '…' : ''}${part}${start + MAX_LINE_CHARS < line.length ? '…' : ''}`;
}

function holds({ first, last }: Definition, line: number): boolean {
  return first <= line && line <= last;
}

export class Report {
  readonly lines: string[] = [];
  readonly #host: FileHost;
  readonly #call: CallContext;
  readonly #context: number;
  readonly #printsDefinitions: boolean;
  #parsedChars = 0;

  constructor(host: FileHost, call: CallContext, context: number, printsDefinitions: boolean) {
    this.#host = host;
    this.#call = call;
    this.#context = context;
    this.#printsDefinitions = printsDefinitions;
  }

  async add({ rows, ...found }: Matches): Promise<void> {
    const file = { ...found, total: countLines(found.text.replace(/\n$/, '')) + 1 };
    // A file of one line has no structure to show, and one with lines that end in a lone CR is matched as one line.
    const worthParsing = file.total > 1 && this.#parsedChars < MAX_PARSED_CHARS;
    const definitions = worthParsing ? await definitionsOf(this.#host, file, this.#call.turn.signal) : undefined;
    if (definitions) this.#parsedChars += file.text.length;
    const enclosing = definitions?.filter(({ first, last, isMinor }) => first < last && !isMinor) ?? [];
    if (definitions && (rows.length > 1 || enclosing.some((one) => holds(one, rows[0]?.line ?? 0))))
      this.#addGrouped(file, rows, enclosing);
    else this.#addPlain(file.shown, rows);
  }

  /** A line of context names its file only where a group of lines starts. */
  #addPlain(name: string, rows: Row[]): void {
    for (const [index, row] of rows.entries()) {
      const starts = rows[index - 1]?.line !== row.line - 1;
      if (starts && this.#context > 0 && this.lines.length > 0) this.lines.push('--');
      this.lines.push(this.#row(row, row.at >= 0 || starts ? [name] : []));
    }
  }

  #addGrouped(file: OpenFile, rows: Row[], definitions: Definition[]): void {
    this.lines.push(file.shown);
    const announced = new Set<Definition>();
    let printedThrough = 0;
    for (const [index, row] of rows.entries()) {
      if (row.line <= printedThrough) continue;
      // Lines of context stand under the heading of the match that they lead up to.
      const starts = rows[index - 1]?.line !== row.line - 1;
      const match = row.at >= 0 ? row : starts ? rows.slice(index).find(({ at }) => at >= 0) : undefined;
      const definition = match && definitions.findLast((one) => holds(one, match.line));
      if (definition && !announced.has(definition)) {
        announced.add(definition);
        const text = this.#printsDefinitions ? this.#textOf(file, definition) : undefined;
        const omitted = this.#printsDefinitions && !text ? '; too long, read it by symbols' : '';
        this.lines.push(`[${definition.name} ${span(definition)}${omitted}]`, ...(text ? [text] : []));
        if (text) printedThrough = definition.last;
      }
      if (row.line > printedThrough) this.lines.push(this.#row(row, []));
    }
  }

  /** Nothing if it is too long, by itself or for what is left of half a result. */
  #textOf(file: OpenFile, { first, last }: Definition): string | undefined {
    if (last - first >= MAX_DEFINITION_LINES) return undefined;
    const lines = file.text.split(/\r?\n/, last).slice(first - 1);
    const chars = [...this.lines, ...lines].reduce((sum, line) => sum + line.length + 1, FOOTER_ROOM);
    return chars > this.#host.outputs.limit() / 2 ? undefined : listing(this.#host, this.#call, file, lines, first);
  }

  #row(row: Row, name: string[]): string {
    return [...name, row.line, excerpt(row, this.#host.outputs.mask)].join(row.at >= 0 ? ':' : '-');
  }
}
