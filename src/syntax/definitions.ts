/** Turns a syntax tree into the list of its definitions. */
import type { Node } from 'web-tree-sitter';
import { RULES } from './rules.ts';
import type { Definition } from './types.ts';

const MAX_HEADING_CHARS = 140;
const MAX_MINOR_LINES = 10;
/** Nodes that only add a keyword, a decorator or a semicolon to the definition in them. */
const WRAPPER =
  /^(export_statement|expression_statement|decorated_definition|(lexical|variable|ambient|template|type|const|var|field|event_field|constant|property)_declaration)$/;
/** Nodes whose children are still at the top level of a file, as a Python constant that is set under `if` is. */
const TRANSPARENT =
  /^((const|var|lexical|variable)_declaration|var_spec_list|export_statement|declaration_list|namespace_definition|linkage_specification|block|(if|try)_statement|(elif|else|except)_clause)$/;
const PREAMBLE = /comment$|^(attribute_item|decorator)$/;

/** A node may end just after its last line break. */
function lastRow({ startPosition, endPosition }: Node): number {
  return endPosition.column === 0 && endPosition.row > startPosition.row ? endPosition.row - 1 : endPosition.row;
}

function withWrappers(node: Node): Node {
  const { parent } = node;
  if (!parent || !WRAPPER.test(parent.type)) return node;
  const isOneOfSeveral = parent.namedChildren.some((child) => child.type === node.type && child.id !== node.id);
  return isOneOfSeveral ? node : withWrappers(parent);
}

function isTopLevel({ parent }: Node): boolean {
  return !parent?.parent || (TRANSPARENT.test(parent.type) && isTopLevel(parent));
}

/** Takes in the comments and decorators that stand on their own lines directly above the node. */
function firstRow(node: Node, text: string): number {
  let { row } = node.startPosition;
  // Ruby and Python leave the comment above a body's first member outside that body.
  const opensBody = node.parent?.startIndex === node.startIndex;
  let above = node.previousSibling ?? (opensBody ? node.parent?.previousSibling : undefined);
  for (; above && PREAMBLE.test(above.type) && lastRow(above) >= row - 1; above = above.previousSibling) {
    if (text.slice(above.startIndex - above.startPosition.column, above.startIndex).trim()) break;
    row = above.startPosition.row;
  }
  return row;
}

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').replace(/(?<=\() |,? (?=\))/g, '');
  return line.length > MAX_HEADING_CHARS ? `${line.slice(0, MAX_HEADING_CHARS).toWellFormed()}…` : line.trim();
}

function headings(node: Node, outer: Node, name: Node, text: string): Pick<Definition, 'label' | 'signature'> {
  const start = Math.max(outer.startIndex, name.startIndex - name.startPosition.column);
  const body = (node.childForFieldName('value') ?? node).childForFieldName('body');
  const rest = text.slice(name.endIndex, Math.min(body?.startIndex ?? node.endIndex, name.endIndex + 1000));
  const label = text.slice(start, name.endIndex);
  // Without a body to end it, a heading ends with its line.
  const signature = label + (body ? rest.replace(/\n\s*#.*/g, '') : rest.split('\n', 1)[0]);
  return { label: oneLine(label), signature: oneLine(signature.replace(/[\s{:;]+$/, '')) };
}

export function definitionsUnder(root: Node, text: string, language: keyof typeof RULES): Definition[] {
  const rules = RULES[language];
  const definitions: Definition[] = [];
  const enclosing: { name: string; end: number }[] = [];
  for (const node of root.descendantsOfType(Object.keys(rules))) {
    const naming = node.isNamed ? rules[node.type]?.(node) : undefined;
    if (!naming) continue;
    const outer = withWrappers(node);
    if (naming.topLevelOnly && !isTopLevel(outer)) continue;
    while ((enclosing.at(-1)?.end ?? Infinity) <= node.startIndex) enclosing.pop();
    const own = oneLine(naming.name ?? naming.at.text);
    const owner = enclosing.at(-1)?.name;
    // In `typedef struct point {…} point`, the inner name adds nothing.
    if (node.parent?.type === 'type_definition' && owner?.endsWith(own)) continue;
    const name = owner ? `${owner}.${own}` : own;
    const [first, last] = [firstRow(outer, text) + 1, lastRow(outer) + 1];
    const [depth, previous] = [enclosing.length, definitions.at(-1)];
    if (previous && previous.depth < depth) previous.isMinor = false;
    const isMinor = naming.isField === true && last - first < MAX_MINOR_LINES;
    definitions.push({ name, ...headings(node, outer, naming.at, text), first, last, depth, isMinor });
    enclosing.push({ name, end: node.endIndex });
  }
  return definitions;
}
