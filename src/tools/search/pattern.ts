/** Patterns are JavaScript's, with the few additions that models bring along from grep and ripgrep. */
import { messageOf } from '../../core/errors.ts';

const POSIX_CLASSES = new Map([
  ['alpha', 'a-zA-Z'],
  ['alnum', 'a-zA-Z0-9'],
  ['digit', '0-9'],
  ['xdigit', '0-9a-fA-F'],
  ['lower', 'a-z'],
  ['upper', 'A-Z'],
  ['blank', ' \\t'],
  ['space', '\\s'],
  ['word', '\\w'],
]);
/** JavaScript's `\w` and `\b` know only ASCII. These are the letters of most other scripts. */
const LETTERS = '\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u1fff\\u3005\\u3041-\\u30fa\\u30fc-\\ud7a3';
const WORD = `[${LETTERS}\\w]`;
const ESCAPES = new Map([
  ['\\w', WORD],
  ['\\W', `[^${LETTERS}\\w]`],
  ['\\A', '^'],
  ['\\z', '$'],
  ['\\Z', '$'],
]);
/** An escape, a class, the opening of a group or a character, and the quantifier after it. */
export const ATOM =
  /(\(\?(?:<?[=!]|<[^>]+>|[a-z-]*:)|[\ud800-\udbff][\udc00-\udfff]|\\[pPu]\{[^}]*\}|\\k<\w+>|\\[xuc\d]\w*|\\.|\[(?:\\.|[^\]\\])*\]|.)((?:[*+?]|\{\d+,?\d*\})\??)?/gs;
const LITERAL = /^(?:[\w ,:;=<>"'@#%&!~`-]|\\[.()[\]{}*+?|$^\\/])$/;

function translateEscapes(source: string): string {
  const asciiOnly = !/[^\0-\x7f]/.test(source);
  return source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, (atom) => {
    if (atom.startsWith('[')) return atom.replace(/\\./gs, (inner) => (inner === '\\w' ? `\\w${LETTERS}` : inner));
    if (atom === '\\b' && !asciiOnly) return `(?:\\b|(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`;
    // With the u flag, a needless escape is an error.
    return ESCAPES.get(atom) ?? (/^\\[-"'#&~;@%` ]$/.test(atom) ? atom.slice(1) : atom);
  });
}

export function compile(pattern: string, ignoreCase: boolean | undefined): RegExp {
  const source = translateEscapes(
    pattern
      .replace(/^\(\?i\)/, '')
      .replace(/(?<!\\)\(\?P</g, '(?<')
      .replace(/(?<!\\)\\x\{/g, '\\u{')
      .replace(/(?<=\\[pP]\{)(?=(?:Han|Hiragana|Katakana|Hangul|Latin|Greek|Cyrillic|Arabic|Hebrew|Thai)\})/g, 'sc=')
      .replace(/\[:(\w+):\]/g, (whole, name: string) => POSIX_CLASSES.get(name) ?? whole),
  );
  const flags = ignoreCase || pattern.startsWith('(?i)') ? 'i' : '';
  try {
    return new RegExp(source, /\\[pP]\{|\\u\{|[\ud800-\udbff]/.test(source) ? `${flags}u` : flags);
  } catch (error) {
    throw new Error(`${messageOf(error)}. Escape ( ) [ ] { } * + ? with a backslash to match them literally.`);
  }
}

/** A pattern of plain ASCII words, one of which every match must hold. It suits every encoding that extends ASCII. */
export function requiredWords({ source }: RegExp): string | undefined {
  const branches = [['']];
  let depth = 0;
  for (const [, atom = '', quantifier] of source.matchAll(ATOM)) {
    const words = branches.at(-1) ?? [];
    depth += Number(atom.startsWith('(')) - Number(atom === ')');
    if (depth === 0 && atom === '|') branches.push(['']);
    else if (depth === 0 && !quantifier && LITERAL.test(atom)) words[words.length - 1] += atom === '\\/' ? '/' : atom;
    else words.push('');
  }
  const longest = branches.map((words) => words.reduce((a, b) => (b.length > a.length ? b : a)));
  return longest.includes('') ? undefined : longest.join('|');
}

/** Without repetition or groups, matching takes time in proportion to the text. */
export function mayBacktrack({ source }: RegExp): boolean {
  return [...source.matchAll(ATOM)].some(([, atom = '', quantifier]) => quantifier || atom.startsWith('('));
}
