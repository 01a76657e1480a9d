/** What a POSIX command line would run and which files it redirects, found without running it. */
import type { Assignment, Word as ParsedWord, Redirect, SyntaxNode, WordPart } from 'unbash';

export interface Word {
  /** Without its quotes. Expansions stay as they were written. */
  text: string;
  /** A `pattern` has wildcards or braces; a `computed` word is known only when the line runs. */
  kind: 'literal' | 'pattern' | 'computed';
}

export interface SimpleCommand {
  /** The `NAME=value` words before the program. */
  assignments: Word[];
  /** The program and its arguments. Empty for a bare assignment. */
  words: Word[];
  /** The text of its here-document. */
  input?: string;
  /** Set if a pipe feeds its standard input. */
  isPiped?: boolean;
}

export interface Analysis {
  /** From every list, pipeline, compound and substitution, in the order written. */
  commands: SimpleCommand[];
  /** Files only: no descriptor copies, here-documents or standard devices. */
  redirections: { target: Word; writes: boolean }[];
  /** The words that `for` loops go through. */
  loopWords: Word[];
  /** False after a syntax error; the lists then hold what could be made out. */
  parsed: boolean;
  /** The line defines functions or evaluates a value, and so may run more than it shows. */
  indirect: boolean;
}

const MAX_LINE_CHARS = 1_000_000;
/** Here-documents and substitutions that open on one row. The parser slows down with each that is open. */
const MAX_OPENINGS = 1000;
const DEVICE = /^\/dev\/(null|zero|u?random|std(in|out|err)|fd\/[012])$/;
/** Words that a shell takes as they stand, as in `npm test`. Such a line is not worth loading the parser for. */
const PLAIN_WORDS = /^[\w./][\w./ -]*$/;
const KEYWORD = /^(if|then|elif|else|fi|for|select|in|while|until|do|done|case|esac|function|coproc|time)\b/;

function kindOf(parts: readonly WordPart[] = []): Word['kind'] {
  const kinds = parts.map((part) => {
    if (part.type === 'DoubleQuoted') return kindOf(part.parts);
    if (part.type === 'Glob' || part.type === 'BraceExpansion') return part.text.match(/[$`]/) ? 'computed' : 'pattern';
    return ['Literal', 'SingleQuoted', 'AnsiCQuoted'].includes(part.type) ? 'literal' : 'computed';
  });
  return kinds.includes('computed') ? 'computed' : kinds.includes('pattern') ? 'pattern' : 'literal';
}

function wordOf(node: ParsedWord | Assignment): Word {
  if (node.type === 'Word') return { text: node.value, kind: kindOf(node.parts) };
  if (node.value.type === 'ArrayValue' || node.index || node.append) return { text: node.text, kind: 'computed' };
  return { text: `${node.name}=${node.value.value}`, kind: kindOf(node.value.parts) };
}

function redirectionOf({ operator, target: written }: Redirect): Analysis['redirections'] {
  if (!written || (written.parts?.length === 1 && written.parts[0]?.type === 'ProcessSubstitution')) return [];
  const target = wordOf(written);
  const copies = operator.endsWith('&') && /^(\d+-?|-)$/.test(target.text);
  return copies || DEVICE.test(target.text) ? [] : [{ target, writes: operator.includes('>') }];
}

/** Bash runs any substitution that it finds in a value used as a number, a subscript or a name. */
function isIndirect(node: SyntaxNode): boolean {
  switch (node.type) {
    case 'ArithmeticWord':
      return !/^\d+$/.test(node.value);
    case 'ParameterExpansion':
      return node.prefix === '!' || node.index !== undefined;
    case 'Default':
      return node.operator.endsWith('=');
    case 'TestUnary':
    case 'TestBinary':
      return /^-(v|R|eq|ne|lt|le|gt|ge)$/.test(node.operator);
    case 'For':
      // Programs take their settings from upper-case variables, such as PATH.
      return !/^[a-z][a-z\d]*$/.test(node.name.value);
    default:
      return /^(Function|Coproc|Select|Slice|Transform|Unknown|FileDescriptorVariable|ArithmeticCommandExpansion)$/.test(
        node.type,
      );
  }
}

function isCrowded(row: string): boolean {
  return (row.match(/<<|[$<>]\(/g)?.length ?? 0) > MAX_OPENINGS;
}

export async function analyzeCommand(line: string): Promise<Analysis> {
  const analysis: Analysis = { commands: [], redirections: [], loopWords: [], parsed: true, indirect: false };
  if (line.length > MAX_LINE_CHARS || line.split('\n').some(isCrowded)) return { ...analysis, parsed: false };
  if (PLAIN_WORDS.test(line) && !KEYWORD.test(line)) {
    const words = (line.match(/\S+/g) ?? []).map((text): Word => ({ text, kind: 'literal' }));
    return { ...analysis, commands: [{ assignments: [], words }] };
  }
  const { forEachChild, parse } = await import('./unbash.bundle.ts');

  const afterPipe = new Set<SyntaxNode>();
  function visit(node: SyntaxNode): void {
    analysis.indirect ||= isIndirect(node);
    if (node.type === 'Script' && node.errors?.length) analysis.parsed = false;
    if ('script' in node && !node.script) analysis.parsed = false;
    if (node.type === 'Redirect') analysis.redirections.push(...redirectionOf(node));
    if (node.type === 'For') analysis.loopWords.push(...(node.wordlist ?? []).map(wordOf));
    if (node.type === 'Pipeline') for (const command of node.commands.slice(1)) afterPipe.add(command);
    if (node.type === 'Command') {
      const assignments = node.prefix.filter((part) => part.type === 'Assignment').map(wordOf);
      const words = node.name ? [node.name, ...node.args].map(wordOf) : [];
      const input = node.redirects.find((one) => one.type === 'HereDoc')?.body.text;
      const isPiped = afterPipe.has(node) && !node.redirects.some(({ operator }) => operator === '<');
      if (assignments.length + words.length > 0)
        analysis.commands.push({ assignments, words, ...(input && { input }), ...(isPiped && { isPiped }) });
    }
    forEachChild(node, visit);
  }
  try {
    visit(parse(line));
  } catch {
    // Nesting deeper than the stack.
    analysis.parsed = false;
  }
  return analysis;
}
