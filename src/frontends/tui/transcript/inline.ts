import type { MarkedToken, Token } from 'marked';
import { bold, cyan, dim, italic, struck, underline } from '../style.ts';
import { cjkFriendly, Lexer, Marked } from './markup.bundle.ts';

/** Pairing marks takes quadratic time, and a line with more than this is data rather than prose. */
const MAX_MARKS = 100;
const LOOKBEHIND = 80;

let parser: Marked | undefined;

export function markdownParser(): Marked {
  parser ??= new Marked(cjkFriendly());
  return parser;
}

export function isOvermarked(line: string): boolean {
  return line.length > MAX_MARKS && (line.match(/[*~]|\b_/g)?.length ?? 0) > MAX_MARKS;
}

function drawToken(token: MarkedToken): string {
  switch (token.type) {
    case 'strong':
      return bold(drawTokens(token.tokens));
    case 'em':
      return italic(drawTokens(token.tokens));
    case 'del':
      // Without styles, struck text would read as if it still held.
      return token.raw.startsWith('~~') ? struck(`~${drawTokens(token.tokens)}~`) : token.raw;
    case 'codespan':
      return cyan(token.text);
    case 'escape':
      return token.text;
    case 'link':
      return token.href.endsWith(token.text)
        ? underline(token.raw.startsWith('[') ? token.href : token.text)
        : `${underline(drawTokens(token.tokens))} ${dim(`(${token.href})`)}`;
    default:
      return /^<br ?\/?>$/.test(token.raw) ? '\n' : token.raw;
  }
}

/** Markdown would eat marks of `__init__.py`, `2**3**4` and `C:\src\_old`, and so show something false. */
function isLiteral({ type, raw }: Token, before: string): boolean {
  if (type === 'escape') return /(\\\S*|\b[A-Z]:)$/.test(before);
  return (
    (type === 'strong' || type === 'em') &&
    (/^__\w+__$/.test(raw) || (/[\w/\\.]$/.test(before) && /^[!-~]+$/.test(raw)))
  );
}

export function drawTokens(tokens: Token[]): string {
  let [drawn, before] = ['', ''];
  for (const token of tokens) {
    const literal = isLiteral(token, before);
    drawn += literal ? token.raw : drawToken(token as MarkedToken);
    before = literal || token.type === 'text' ? (before + token.raw).slice(-LOOKBEHIND) : '';
  }
  return drawn;
}

/** Styles the emphasis, code and links in one safe line. */
export function drawInline(line: string): string {
  if (!/[*_`~[\\]/.test(line) || isOvermarked(line)) return line;
  return drawTokens(Lexer.lexInline(line, markdownParser().defaults));
}
