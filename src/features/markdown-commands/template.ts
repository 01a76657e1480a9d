/** Puts the user's argument into the text of a command or a skill, and finds the commands in it that are to be run. */
import { mapProse } from '../../host/markdown-files.ts';
import { quote } from '../../policy/rules.ts';
import { splitWords } from '../../runtime/extensions.ts';

/**
 * Matches `$ARGUMENTS[1]`, `$1`, `${1:-fallback}`, `${name}`, `$name` and `$@`, each with the backslash that may escape
 * it. `$5.00` and `$100` are prices, and do not match.
 */
const PLACEHOLDER =
  /(\\?)\$(?:ARGUMENTS\[(\d+)\]|(\d)(?![.,]?\d)|\{(\d):-([^}\n]{0,500})\}|\{(\w+)\}|(@|[A-Za-z_]\w*))/g;
/**
 * A command to run: `!` and the command in backticks, or a fenced block that opens with `!`. An example that is itself
 * quoted in double backticks does not match.
 */
const INLINE_COMMAND = /(?<![^\s(*"])!`([^`\n]{1,4000})`(?! ``)|^```![ \t]*\n(.{1,4000}?)\n```/gms;
/** Code that stands in prose without backticks: a program in quotes and braces, or an attribute. */
const BARE_CODE = /('[^'\n]{0,200}\{[^'\n]{0,500}'|=["']\$\d["'])/;
/** An awk or Perl program, whose `$1` is its own. */
const QUOTED_PROGRAM = /(\b(?:[gm]?awk|perl)\b[^'\n]{0,80}'[^']{0,2000}'|'\{[^'\n"]{0,500}')/;

/** A block that defines a function or reads its own arguments is a script, and its `$1` is its own too. */
const SCRIPT = /^\s*(#!\/|function\s+[\w-]+\s*\{|shift\b)|\w\(\)\s*\{|\b(dirname|basename) "?\$0|\$#|\blocal \w+=/m;

/** In the prose of Claude Code's files, a lone `$4` to `$9` is taken for a price. */
const LOWEST_PRICE = 4;

export interface Template {
  body: string;
  /** The number of the first word: `$0` in Claude Code's folders, and `$1` elsewhere. */
  first: 0 | 1;
  /** Names for the words, in order. */
  names?: string[];
  /** It is known to take arguments, so a `$1` in its code is more likely a placeholder than a shell's. */
  takesArguments?: boolean;
  /** Such as `CLAUDE_SKILL_DIR`. */
  variables?: Record<string, string>;
}

/** Text for the model, or a command whose output takes its place. */
export type Piece = string | { command: string };

type Place = 'prose' | 'code' | 'program' | 'command';

/** Rebuilds the text, with each stretch passed through `change` together with what it is. */
function mapPlaces(
  text: string,
  change: (text: string, place: Place) => string,
  isProgram: (block: string) => boolean,
): string {
  const alternate = (whole: string, pattern: RegExp, ...[between, matched]: ((part: string) => string)[]): string =>
    whole
      .split(pattern)
      .map((part, index) => (index % 2 === 0 ? between : matched)?.(part))
      .join('');
  const as = (place: Place) => (part: string) => change(part, place);
  const withPrograms = (other: (part: string) => string) => (part: string) =>
    alternate(part, QUOTED_PROGRAM, other, as('program'));
  return mapProse(
    text,
    withPrograms((prose) => alternate(prose, BARE_CODE, as('prose'), as('code'))),
    (code) => (code.includes('\n') && isProgram(code) ? as('program') : withPrograms(as('code')))(code),
  );
}

function numbersIn(text: string): number[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, escaped, , plain, braced]) =>
    escaped || !(plain ?? braced) ? [] : Number(plain ?? braced),
  );
}

/** Writes the value so that a POSIX shell takes it as text, given the part of the command that precedes it. */
function forShell(words: string[], before: string): string {
  const open = before.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs, '').match(/['"]/)?.[0];
  if (!open) return words.map(quote).join(' ');
  return open === "'" ? words.join(' ').replaceAll("'", `'\\''`) : words.join(' ').replace(/["$`\\]/g, '\\$&');
}

/**
 * An argument is inserted as it is, and never read for placeholders or commands. A placeholder with nothing to fill it
 * stays as written. If a word of the argument found no place, the whole argument follows the text.
 */
export function fillTemplate(
  { body, first, names = [], takesArguments, variables = {} }: Template,
  argument: string,
): Piece[] {
  const words = splitWords(argument);
  const placed = new Set<number>();
  const parts = body.split(INLINE_COMMAND);
  const isText = (index: number): boolean => index % 3 === 0;

  const numbers = new Set<number>();
  let countsOutsideCode = false;
  // If a file uses `$ARGUMENTS` and has no numbered placeholder outside code, a `$1` in a code block belongs to that
  // code.
  const takesWhole = /\$ARGUMENTS(?!\[)/.test(body);
  const isProgram = (block: string): boolean => SCRIPT.test(block) || (takesWhole && !countsOutsideCode);
  const survey = (text: string, place: Place): string => {
    for (const number of place === 'program' ? [] : numbersIn(text)) {
      numbers.add(number);
      countsOutsideCode ||= place !== 'code';
    }
    return text;
  };
  for (const [index, part = ''] of parts.entries())
    isText(index) ? mapPlaces(part, survey, (block) => SCRIPT.test(block)) : survey(part, 'command');
  if (body.includes('$ARGUMENTS[0]')) numbers.add(first);
  const followsOthers = (number: number): boolean =>
    Array.from({ length: number - first }, (_, at) => at + first).every((lower) => numbers.has(lower));
  /**
   * In code, a number is a placeholder only if the file takes arguments and uses all lower numbers too. In prose, a
   * lone high number is a price.
   */
  function isPlaceholder(number: number, place: Place): boolean {
    if (place === 'code') return Boolean(takesArguments || countsOutsideCode) && followsOthers(number);
    if (place === 'prose' && first === 0) return number < LOWEST_PRICE || followsOthers(number);
    return place !== 'program';
  }

  const fill = (text: string, place: Place): string =>
    text.replace(PLACEHOLDER, (all, escaped, index, plain, braced, fallback, variable, bare, at: number) => {
      const name: string = variable ?? bare ?? '';
      const number = plain ?? braced;
      const whole = name === 'ARGUMENTS' || name === '@';
      if (Object.hasOwn(variables, name) && !escaped)
        return place === 'command' ? forShell([String(variables[name])], text.slice(0, at)) : String(variables[name]);
      const position = index ? Number(index) : number ? Number(number) - first : names.indexOf(name);
      if (!whole && position < 0) return all;
      if (escaped) return place === 'prose' ? all.slice(1) : all;
      // Claude Code has no `$@`, so in its files that is always the shell's.
      if (name === '@' && first === 0 && place !== 'prose') return all;
      const couldBeCode = number !== undefined || name === '@';
      if (couldBeCode && !isPlaceholder(Number(number ?? 0), place)) return all;
      const chosen = whole ? words : words.slice(position, position + 1);
      if (chosen.length === 0) return place === 'command' && whole ? '' : (fallback ?? all);
      for (const used of whole ? words.keys() : [position]) placed.add(used);
      if (place === 'command') return forShell(chosen, text.slice(0, at));
      return whole ? argument : chosen.join('');
    });
  const fillCommand = (command: string): string => {
    // Programs are kept whole, and each stretch between them starts outside any quote.
    const stretches = command.split(QUOTED_PROGRAM);
    return stretches.map((text, index) => (index % 2 === 0 ? fill(text, 'command') : text)).join('');
  };

  const pieces = parts.flatMap((part, index): Piece[] => {
    if (!part) return [];
    return [isText(index) ? mapPlaces(part, fill, isProgram) : { command: fillCommand(part) }];
  });
  return placed.size < words.length ? [...pieces, `\n\n${argument}`] : pieces;
}
