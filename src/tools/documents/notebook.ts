/** A Jupyter notebook as its cells. An edit changes only the JSON of the sources that differ. */
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { isJsonObject, type JsonObject, parseJson } from '../../core/messages.ts';
import { newId } from '../../host/private-files.ts';

export interface Cell {
  type: string;
  source: string;
  outputs: JsonObject[];
}

/** A heading without a number starts a new cell. */
const HEADING = /^\[cell(?: (\d+))?: (code|markdown|raw)\]$\n?/m;

/** The format allows a text to be stored as a list of its lines. */
export function joined(text: unknown): string {
  return [text ?? ''].flat().join('');
}

/** Nothing if the text is not a notebook of version 4. */
export function cellsOf(json: string): Cell[] | undefined {
  const notebook = parseJson(json);
  if (!isJsonObject(notebook) || !Array.isArray(notebook.cells) || !notebook.cells.every(isJsonObject))
    return undefined;
  return notebook.cells.map(({ cell_type, source, outputs }) => ({
    type: String(cell_type),
    source: joined(source),
    outputs: Array.isArray(outputs) ? outputs.filter(isJsonObject) : [],
  }));
}

export function cellText({ type, source }: Cell, index: number): string {
  return `[cell ${index + 1}: ${type}]\n${source}`;
}

/** The text that an edit works on: every cell, without outputs. Nothing if it could not be turned back into the cells. */
export function editableText(cells: Cell[]): string | undefined {
  const isPlain = cells.every(({ type, source }) => HEADING.test(`[cell: ${type}]`) && !HEADING.test(source));
  return isPlain ? cells.map((cell, index) => `${cellText(cell, index)}\n`).join('') : undefined;
}

/** The notebook's JSON with the cells of an edited `editableText`. A cell that keeps its heading keeps its outputs. */
export function withEditedCells(json: string, cells: Cell[], edited: string): string {
  const [before, ...pieces] = edited.split(new RegExp(HEADING, 'gm'));
  if (before?.trim()) throw new Error('Text must stand in a cell. Start a new one with a line such as [cell: code].');
  const root = parseTree(json) as Node;
  const list = findNodeAtLocation(root, ['cells']) as Node;
  const hasIds = Number(findNodeAtLocation(root, ['nbformat_minor'])?.value) >= 5;
  const unit = /^\{\r?\n([ \t]+)/.exec(json)?.[1] ?? '';
  const lineStart = (depth: number): string => unit && `${json.includes('\r\n') ? '\r\n' : '\n'}${unit.repeat(depth)}`;
  const format = (value: unknown, depth: number): string =>
    JSON.stringify(value, null, unit).replaceAll('\n', lineStart(depth));
  const end = ({ offset, length }: Node): number => offset + length;
  const unused = new Map(list.children?.entries());

  function cellJson(index: number, type: string, source: string): string {
    const lines = source.match(/[^\n]*\n|[^\n]+/g) ?? [];
    const node = cells[index]?.type === type ? unused.get(index) : undefined;
    const old = node && findNodeAtLocation(node, ['source']);
    if (!node || !old) {
      const code = type === 'code';
      const start = { cell_type: type, ...(code && { execution_count: null }), ...(hasIds && { id: newId() }) };
      return format({ ...start, metadata: {}, ...(code && { outputs: [] }), source: lines }, 2);
    }
    unused.delete(index);
    if (source === cells[index]?.source) return json.slice(node.offset, end(node));
    const stored = format(old.type === 'string' ? source : lines, 3);
    return json.slice(node.offset, old.offset) + stored + json.slice(end(old), end(node));
  }

  const written: string[] = [];
  for (let at = 0; at < pieces.length; at += 3) {
    const [number, type = '', source = ''] = pieces.slice(at, at + 3);
    written.push(lineStart(2) + cellJson(Number(number) - 1, type, source.replace(/\n$/, '')));
  }
  const listJson = written.length > 0 ? `[${written.join(',')}${lineStart(1)}]` : '[]';
  return json.slice(0, list.offset) + listJson + json.slice(end(list));
}
