/** Matches commands against the patterns of rules: strictly to allow, generously to deny. */
import { escapeRegExp } from '../host/globs.ts';
import type { SimpleCommand, Word } from '../shell/analysis.ts';
import { carriedBy, hasActingOption, programOf, setsGitConfig } from '../shell/programs.ts';
import { quote, type Rule } from './rules.ts';

interface Pattern {
  words: (Word & { regex: RegExp })[];
  /** Further arguments may follow. */
  open: boolean;
  /** The pattern as one text, in which a star also spans words. */
  whole: RegExp;
}

/** No longer rule is offered, because nobody would read it or run the same command again. */
const MAX_OFFERED_CHARS = 500;
/** One piece of a word in a pattern: a quoted text, an escaped sign, or any other character but a space. */
const PIECE = /'[^']*'|"(?:[^"\\]|\\.)*"|\\[^\w]|[^\s]/gs;
const WORD = new RegExp(`(?:${PIECE.source})+`, 'gs');
/** Commands that no argument makes more harmful, so that the offered rule can allow any arguments. */
const ANY_ARGUMENTS =
  /^(ls|pwd|cat|head|tail|wc|grep|rg|echo|which|stat|du|df|diff|cut|tr|jq|((npx|bunx|(pnpm|yarn)( exec)?|(uv|poetry) run|bundle exec) )?(pytest|jest|vitest|mocha|rspec|tsc|eslint|biome|prettier|ruff|mypy|pyright)|node --test|deno (test|check|lint)|make (test|check|lint)|(mvn|gradle|\.\/gradlew|mix|swift) test|git (status|diff|log|show|blame|add|commit|ls-files|rev-parse)|(npm|pnpm|yarn|bun) (test|run \w[\w:.-]*)|(cargo|go|dotnet) (test|build|check|clippy|vet|fmt)|python3? -m (pytest|unittest))(?= |$)/;
/**
 * No rule is offered for these programs alone, because without arguments they run or remove whatever their input says.
 */
const NEVER_BARE =
  /^(rm|node|deno|bun|python[\d.]*|ruby|perl|php|lua|\w*sh|powershell|cmd|env|xargs|sudo|eval|source)$/;

const patterns = new WeakMap<Rule, Pattern>();

function unquote(piece: string): string {
  if (piece.length === 1) return piece;
  if (piece.startsWith('\\')) return piece.slice(1);
  return piece.startsWith("'") ? piece.slice(1, -1) : piece.slice(1, -1).replace(/\\(["\\$`])/g, '$1');
}

function wordRegExp(pieces: string[]): RegExp {
  const runs = [''];
  for (const piece of pieces) {
    if (piece === '*') runs.push('');
    else runs[runs.length - 1] += escapeRegExp(unquote(piece));
  }
  // The text between two stars is taken where it first occurs, so that matching never backtracks.
  const source = runs
    .map((run, at) => (at === 0 ? run : at === runs.length - 1 ? `.*${run}` : `(?=(.*?${run}))\\${at}`))
    .join('');
  // `test:*` covers `test` itself, as it does in other agents' rules.
  return new RegExp(`^${source.replace(/:\.\*$/, '(:.*)?')}$`, 's');
}

function patternOf(rule: Rule): Pattern {
  const known = patterns.get(rule);
  if (known) return known;
  const written = rule.pattern.match(WORD) ?? [];
  const open = /(?<!\\)\*$/.test(rule.pattern);
  const words = written.slice(0, written.at(-1) === '*' ? -1 : undefined).map((word) => {
    const pieces = word.match(PIECE) ?? [];
    const regex = wordRegExp(pieces);
    return { text: pieces.map(unquote).join(''), kind: 'literal' as const, regex };
  });
  const whole = wordRegExp(written.flatMap((word) => [' ', ...(word.match(PIECE) ?? [])]).slice(1));
  patterns.set(rule, { words, open, whole });
  return { words, open, whole };
}

/**
 * Whether the rule allows the command. `itself` means that the commands which this one starts still need rules of their
 * own.
 */
export function allows(rule: Rule, { assignments, words }: SimpleCommand): 'all' | 'itself' | undefined {
  const { words: wanted, open } = patternOf(rule);
  const given = [...assignments, ...words];
  if (given.length < wanted.length || (!open && given.length > wanted.length) || wanted.length < assignments.length)
    return undefined;
  const fits = wanted.every(({ regex }, at) => given[at]?.kind !== 'computed' && regex.test(given[at]?.text ?? ''));
  if (!fits) return undefined;
  if (given.length === wanted.length && !rule.pattern.includes('*')) return 'all';

  const unnamed = given.filter(({ text }, at) => text !== wanted[at]?.text);
  const named = wanted.slice(assignments.length);
  if (hasActingOption(programOf(words), unnamed) || (setsGitConfig(words) && !setsGitConfig(named))) return undefined;
  const [inner] = carriedBy(named);
  const namesInner = Array.isArray(inner) && programOf(words) !== 'find' && carriedBy(inner).length === 0;
  return namesInner ? 'all' : 'itself';
}

/** Rewrites `-R`, `--recursive` and `--force` as `-r` and `-f`, so that a rule such as `rm -rf *` covers them. */
function shortRmOption(word: Word): Word {
  return { ...word, text: word.text.replace(/^--(?=recursive$|force$)(.).*/, '-$1').replace('R', 'r') };
}

/** Whether the arguments have the option, also as `--name=value`, or with its letters apart or in another order. */
function hasOption(option: Pattern['words'][number], args: Word[]): boolean {
  if (args.some(({ text }) => option.regex.test(text) || text.startsWith(`${option.text}=`))) return true;
  const letters = args.flatMap(({ text }) => (/^-[a-z]+$/i.test(text) ? [text] : [])).join('');
  return /^-[a-z]+$/i.test(option.text) && [...option.text].every((letter) => letters.includes(letter));
}

/** Whether the operands come in order, past any options and their values. `isWild` words could be anything. */
function hasOperands(wanted: Pattern['words'], args: Word[], open: boolean, isWild: (word: Word) => boolean): boolean {
  // How many of the wanted operands may have been matched so far. A word after an option may be that option's value or
  // an operand, so several counts are kept.
  let reached = new Set([0]);
  let afterOption = false;
  for (const word of args) {
    const isOption = word.text.startsWith('-');
    if (isWild(word)) return reached.size > 0;
    const next = new Set<number>();
    for (const count of reached) {
      if (isOption || afterOption || (open && count === wanted.length)) next.add(count);
      if (wanted[count]?.regex.test(word.text)) next.add(count + 1);
      if (wanted[count - 1]?.text === '*') next.add(count);
    }
    [reached, afterOption] = [next, isOption && wanted.length > Math.min(...next) && !word.text.includes('=')];
  }
  return reached.has(wanted.length);
}

/**
 * Whether the rule denies the command. It is `maybe` when that depends on a word which is known only when the line
 * runs.
 */
export function denies(rule: Rule, words: Word[]): boolean | 'maybe' {
  const { words: wanted, open, whole } = patternOf(rule);
  const [program, ...rest] = wanted;
  if (!program || !words[0]) return false;
  if (whole.test(words.map(({ text }) => text).join(' '))) return true;
  const name = programOf(words);
  const unknownName = words[0].kind !== 'literal' && /[$`*?{[]/.test(name);
  if (unknownName) return 'maybe';
  if (name !== programOf(wanted) && !program.regex.test(name) && !program.regex.test(words[0].text)) return false;

  const args = words.slice(1);
  const operands = rest.filter(({ text }) => !text.startsWith('-'));
  const options = name === 'rm' ? [...args, ...args.map(shortRmOption)] : args;
  const hasOptions = rest.every((word) => !word.text.startsWith('-') || hasOption(word, options));
  if (hasOptions && hasOperands(operands, args, open, () => false)) return true;
  // A computed word, a word made only of wildcards, and braces could each become any argument.
  const isWild = ({ kind, text }: Word): boolean =>
    kind === 'computed' || (kind === 'pattern' && /^[*?[]+$|\{/.test(text));
  return args.some(isWild) && hasOperands(operands, args, open, isWild) && 'maybe';
}

/** Matches a deny pattern that spans several commands, such as `curl * | sh`, against the whole line. */
export function deniesLine({ pattern }: Rule, line: string): boolean {
  if (!/[|;&<>]/.test(pattern)) return false;
  let at = 0;
  const squeezed = line.replace(/\s+/g, '');
  return pattern.split('*').every((piece) => {
    at = squeezed.indexOf(piece.replace(/\s+/g, ''), at);
    return at >= 0;
  });
}

/** The pattern to offer for a command: open only where more arguments add little, and otherwise exact. */
export function suggestPattern({ assignments, words }: SimpleCommand): string | undefined {
  const all = [...assignments, ...words];
  const exact = all.map(({ text }) => quote(text)).join(' ');
  const start = ANY_ARGUMENTS.exec(exact)?.[0];
  if (start && !hasActingOption(programOf(words), words) && !setsGitConfig(words)) return `${start} *`;
  const risky = (words.length === 1 && NEVER_BARE.test(programOf(words))) || programOf(words).includes('kill');
  // No rule is offered for a word with a star, because as a rule it would match far more than that word.
  return risky ||
    exact.length > MAX_OFFERED_CHARS ||
    all.some(({ kind, text }) => kind !== 'literal' || text.includes('*'))
    ? undefined
    : exact;
}
