/** Shows a file by its definitions: as an outline, or those that were asked for by name. */
import { CallError } from '../../core/errors.ts';
import type { CallContext, ToolOutput } from '../../core/tool.ts';
import { languageOf } from '../../syntax/languages.ts';
import { definitionsIn } from '../../syntax/parser.ts';
import type { Definition } from '../../syntax/types.ts';
import type { FileHost } from '../host.ts';
import { phrase } from '../phrases.ts';
import { importsOf } from './imports.ts';
import { FOOTER_ROOM, takeLines } from './line-window.ts';
import { listing, type OpenFile } from './listing.ts';
import { fromOldMac } from './match.ts';
import { merged, type Range, seenBy } from './seen.ts';

/** A longer outline gives bare names. */
const SIGNATURES_CHARS = 2000;
/** A still longer one leaves out its deepest levels, unless the outline was asked for. */
const UNASKED_OUTLINE_CHARS = 6000;
/** This many lines between two definitions get a row of their own. */
const NOTABLE_GAP = 10;
const MAX_SUGGESTIONS = 8;
const MAX_IMPORTS_CHARS = 600;

/** Nothing for a file in another language, or one that could not be parsed. */
export async function definitionsOf(
  { outputs }: FileHost,
  { path, text }: Pick<OpenFile, 'path' | 'text'>,
  signal: AbortSignal,
): Promise<Definition[] | undefined> {
  const language = languageOf(path);
  // Long headings are cut, and a secret that has been cut would no longer be recognised.
  return language && definitionsIn(outputs.mask(fromOldMac(text)), language, signal);
}

export function span({ first, last }: Pick<Definition, 'first' | 'last'>): string {
  return first === last ? `${first}` : `${first}-${last}`;
}

function outlineRows(definitions: Definition[], total: number, form: 'signatures' | 'names'): string {
  const rows: string[] = [];
  const owners: string[] = [];
  let next = 1;
  function gapBefore(line: number): void {
    if (line - next >= (next === 1 ? 1 : NOTABLE_GAP)) rows.push(`${span({ first: next, last: line - 1 })} …`);
  }
  for (const definition of definitions) {
    if (definition.depth === 0) gapBefore(definition.first);
    next = Math.max(next, definition.last + 1);
    const { name, depth, signature } = definition;
    owners[depth] = `${name}.`;
    const heading = form === 'signatures' ? signature : name.slice(owners[depth - 1]?.length);
    rows.push(`${' '.repeat(depth)}${span(definition)} ${heading}`);
  }
  gapBefore(total + 1);
  return rows.join('\n');
}

/** Nothing if the outline was not asked for and would not serve better than the text. */
export function outline(file: OpenFile, all: Definition[], asked: boolean): ToolOutput | undefined {
  const definitions = all.filter(({ isMinor }) => !isMinor);
  let listed = definitions;
  let rows = outlineRows(listed, file.total, 'signatures');
  if (rows.length > SIGNATURES_CHARS) rows = outlineRows(listed, file.total, 'names');
  const savesLittle = definitions.length > file.total / 2 || rows.length > file.text.length / 2;
  if (!asked && (definitions.length < 2 || savesLittle)) return undefined;
  for (let depth = 2; !asked && depth > 0 && rows.length > UNASKED_OUTLINE_CHARS; depth--) {
    const outer = definitions.filter((definition) => definition.depth < depth);
    // A file that is one class would be left with nothing to choose from.
    if (outer.length < NOTABLE_GAP) break;
    [listed, rows] = [outer, outlineRows(outer, file.total, 'names')];
  }
  const inner = definitions.length - listed.length;
  const more = inner > 0 ? ` outline=true adds ${inner} inner definitions.` : '';
  return {
    text: `[Outline of ${file.total} lines. Read parts by symbols, or all from offset=1.${more}]\n${rows}`,
    brief: phrase('brief.outline', { count: listed.length }),
  };
}

/** Accepts a name as any of the languages writes it, and with or without what encloses it. */
function named(definitions: Definition[], symbol: string): Definition[] {
  const dotted = symbol
    .trim()
    .replace(/^#+ |(?<=\w)\([^()]*\)$|\.prototype\b/g, '')
    .replace(/^\(\*?(\w+)\)/, '$1')
    .replace(/::|->|\\|(?<=\w)#/g, '.');
  const [outermost, own] = [dotted.split('.')[0], dotted.split('.').at(-1)];
  // PHP writes a property with a dollar sign or without one.
  const loosely = (name: string): string => `.${name}`.toLowerCase().replaceAll('.$', '.');
  const tests: ((definition: Definition) => boolean)[] = [
    ({ name, label }) => name === symbol || name === dotted || label === symbol,
    ({ name }) => name.endsWith(`.${symbol}`) || name.endsWith(`.${dotted}`),
    ({ name }) => `.${name}`.includes(`.${outermost}.`) && name.endsWith(`.${own}`),
    // A package or a module may come before the name.
    ({ name }) => dotted.endsWith(`.${name}`),
    ({ name }) => loosely(name).endsWith(loosely(dotted)),
  ];
  // A bare name means every definition of that name, however deep it lies.
  const bare = definitions.filter(({ name }) => !dotted.includes('.') && `.${name}`.endsWith(`.${dotted}`));
  return [bare, ...tests.map((test) => definitions.filter(test))].find((found) => found.length > 0) ?? [];
}

function notFound(definitions: Definition[], symbol: string): string {
  const own = symbol.toLowerCase().split(/[.:#]/).at(-1) ?? '';
  const similar = definitions.filter(({ name }) => name.toLowerCase().includes(own)).slice(0, MAX_SUGGESTIONS);
  const hint = similar.map((definition) => `${definition.name} ${span(definition)}`).join(', ');
  return `[No definition of ${symbol} here. ${hint ? `Similar: ${hint}.` : 'Try grep or outline=true.'}]`;
}

/** A file's imports, if they are few and the model does not have them. An edit often needs them. */
function unseenImports(host: FileHost, call: CallContext, file: OpenFile): string[] {
  const imports = importsOf(file.path, file.text);
  if (!imports || imports.lines.join('\n').length > MAX_IMPORTS_CHARS) return [];
  const { first, lines } = imports;
  const last = first + lines.length - 1;
  const seen = seenBy(call.agent.transcript).linesInView(file.path, file.text);
  if (seen.some(([from, to]) => from <= first && to >= last)) return [];
  return [`[imports ${span({ first, last })}]\n${listing(host, call, file, lines, first)}`];
}

export async function readSymbols(
  host: FileHost,
  call: CallContext,
  file: OpenFile,
  definitions: Definition[],
  symbols: string[],
): Promise<ToolOutput> {
  const found = symbols.map((symbol) => named(definitions, symbol));
  const notes = symbols.flatMap((symbol, index) => (found[index]?.length ? [] : notFound(definitions, symbol)));
  if (notes.length === symbols.length) throw new CallError('missing', notes.join('\n'));
  const wanted = found.flat();
  const blocks: string[] = [];
  const left: string[] = [];
  let [count, room] = [0, host.outputs.limit() - FOOTER_ROOM - notes.join('\n').length];
  for (const [first, last] of merged(wanted.map((one): Range => [one.first, one.last]))) {
    const names = wanted.filter((one) => one.first >= first && one.last <= last).map(({ name }) => name);
    const heading = `[${[...new Set(names)].join(', ')} ${span({ first, last })}]`;
    const window = await takeLines([fromOldMac(file.text)], first, last - first + 1, room - heading.length);
    const lines = window.clipped ? [] : window.lines;
    if (lines.length > 0) blocks.push(`${heading}\n${listing(host, call, file, lines, first)}`);
    if (first + lines.length <= last) left.push(span({ first: first + lines.length, last }));
    [count, room] = [count + lines.length, room - (lines.length > 0 ? (blocks.at(-1)?.length ?? 0) + 1 : 0)];
  }
  if (left.length === 0 && room > 2 * MAX_IMPORTS_CHARS) blocks.push(...unseenImports(host, call, file));
  if (left.length > 0) notes.push(`[No room for lines ${left.join(', ')}. Read them by offset and limit.]`);
  return { text: [...blocks, ...notes].join('\n'), brief: phrase('brief.lines', { count }) };
}
