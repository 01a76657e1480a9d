/** Turns wildcard patterns into regular expressions, for rules, for searches and for the words of a command. */
import { attempt } from '../core/errors.ts';

/** What makes a part of a rule's path a pattern. */
export const WILDCARD = /[*?{]/;
/** What makes a name in a shell word a pattern. */
export const SHELL_WILDCARD = /[*?[{]/;

/** Each further star in a name multiplies the time that a failing match takes. */
const MAX_STARS = 3;
const COMMON_TOKEN = /(?<=^|\/)\*\*\/|\/\*\*$|\*+|\?|\{(?:[^{}]|\{[^{}]*\})*\}|./gs;
const SHELL_TOKEN = new RegExp(String.raw`\\.|\[[^\]/]+\]|[@!]\([^()]*\)|${COMMON_TOKEN.source}`, 'gs');

/**
 * Every syntax has `*` and `?` within a name, `**` across folders, and `{a,b}`. A shell's also has `[a-z]`, `[!a]`,
 * `@(a|b)`, `!(a|b)` and backslashes, which in a rule are plain text.
 */
type Syntax = 'rule' | 'shell';

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Folders such as `[id]` are real, so brackets also stand for themselves. */
function classSource(token: string): string {
  const members = attempt(() => new RegExp(token.replace(/^\[!/, '[^')).source);
  return members ? `(?:${escapeRegExp(token)}|(?!/)${members})` : escapeRegExp(token);
}

/** The source of a regular expression, without anchors, for paths with forward slashes. It needs the `s` flag. */
export function globSource(glob: string, syntax: Syntax): string {
  const anyOf = (choices: string[]): string => `(?:${choices.map((choice) => globSource(choice, syntax)).join('|')})`;
  return glob.replace(syntax === 'shell' ? SHELL_TOKEN : COMMON_TOKEN, (token, at: number) => {
    if (token === '**/') return '(?:.*/)?';
    if (token === '/**') return '(?:/.*)?';
    if (token.startsWith('*')) return token === '*' ? '[^/]*' : '.*';
    if (token === '?') return '[^/]';
    if (token.length === 1 || token.startsWith('\\')) return escapeRegExp(token.slice(-1));
    if (token.startsWith('[')) return classSource(token);
    if (token.startsWith('{')) {
      const choices = token.slice(1, -1).split(/,(?![^{]*\})/);
      return choices.length > 1 ? anyOf(choices) : `\\{${anyOf(choices)}\\}`;
    }
    const group = anyOf(token.slice(2, -1).split('|'));
    // Only the first negation sees the rest of the name, which keeps the expression's size linear.
    const rest =
      glob
        .slice(at + token.length)
        .replace(/!\([^()]*\)/g, '*')
        .split('/', 1)[0] ?? '';
    return token.startsWith('@') ? group : `(?!${group}${globSource(rest, syntax)}(?:/|$))[^/]*`;
  });
}

/** What one name in a shell word may stand for. As in a shell, a wildcard passes over hidden files, or stays as written. */
export function shellNameSource(name: string): string {
  if (!SHELL_WILDCARD.test(name)) return escapeRegExp(name);
  // What follows the last star that is kept could only narrow the match.
  const pieces = name.split(/\*+/);
  const bounded = pieces.length > MAX_STARS + 1 ? [...pieces.slice(0, MAX_STARS), ''] : pieces;
  return `(?:${escapeRegExp(name)}|${/^[.{]/.test(name) ? '' : '(?!\\.)'}${globSource(bounded.join('*'), 'shell')})`;
}
