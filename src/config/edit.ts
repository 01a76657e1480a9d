/** Changes one value in JSON with comments. jsonc-parser's own `modify` drops or moves the comments beside a key. */
import { applyEdits, createScanner, type Edit, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';

const endOf = (node: Node): number => node.offset + node.length;
const lineStart = (text: string, offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? '';

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The edits that remove a property and one comma, and the whole line if nothing else is on it. */
function removal(text: string, property: Node): Edit[] {
  const comma = commaAfter(text, property) ?? commaAfter(text, property.parent?.children?.at(-2));
  const start = lineStart(text, property.offset);
  const tail = /^,?[ \t]*\r?\n/.exec(text.slice(endOf(property)))?.[0];
  const ownsLine = tail && !text.slice(start, property.offset).trim();
  const [offset, end] = ownsLine ? [start, endOf(property) + tail.length] : [property.offset, endOf(property)];
  const apart = comma !== undefined && (comma < offset || comma >= end);
  return [{ offset, length: end - offset, content: '' }, ...(apart ? [{ offset: comma, length: 1, content: '' }] : [])];
}

/** `text` must be free of syntax errors. `undefined` removes the key. */
export function setValue(text: string, path: string[], value: unknown): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const json = (item: unknown, indent: string): string =>
    JSON.stringify(item, null, unit).replaceAll('\n', newline + indent);
  const root = parseTree(text);
  if (!root) return setValue(`${text}${text && newline}{}${newline}`, path, value);

  const node = findNodeAtLocation(root, path);
  if (value === undefined) return node?.parent ? applyEdits(text, removal(text, node.parent)) : text;
  if (node) return text.slice(0, node.offset) + json(value, indentAt(text, node.offset)) + text.slice(endOf(node));

  const [parentPath, key = ''] = [path.slice(0, -1), path.at(-1)];
  const parent = findNodeAtLocation(root, parentPath);
  if (parent?.type !== 'object') return setValue(text, parentPath, { [key]: value });
  const outer = indentAt(text, parent.offset);
  const last = parent.children?.at(-1);
  const before = text.slice(0, endOf(parent) - 1).trimEnd();
  const head =
    last && commaAfter(text, last) === undefined
      ? `${before.slice(0, endOf(last))},${before.slice(endOf(last))}`
      : before;
  const property = `${outer}${unit}${JSON.stringify(key)}: ${json(value, outer + unit)}`;
  return [head, property, outer + text.slice(endOf(parent) - 1)].join(newline);
}
