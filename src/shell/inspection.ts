/** What a command that only reads will show, as far as its words tell. */
import type { SimpleCommand, Word } from './analysis.ts';
import { CONTENT_READERS, HERE, isOperand, NAME_READERS } from './file-use.ts';
import { programOf } from './programs.ts';

/** Programs that show what a folder holds, or the facts of a file, but not its content. */
const LISTERS = /^(ls|v?dir|stat|du|tree|find|fd|eza|lsd|readlink|realpath|get-childitem|gci)$/;
/** Given no path, these list the working folder. */
const LISTS_HERE = /^(ls|v?dir|du|tree|eza|lsd|get-childitem|gci)$/;
/** Besides `CONTENT_READERS`, these show what the files that they are given hold. */
const VIEWERS =
  /^(fgrep|ag|ack|sed|awk|nl|tac|rev|od|xxd|hexdump|strings|base64|less|more|bat|comm|paste|uniq|column|zcat|\w+sum|get-content)$/;
const STARTS_WITH_PATTERN = /^([ef]?grep|rg|ag|ack|fd|jq|sed|awk)$/;
/** Options of the search programs whose value is the next word. */
const TAKES_A_VALUE = /^(-[ABCmgtT]|-[a-zA-Z]*[ef]|--(include|exclude(-dir)?|glob|type|regexp|file))$/;
const PATTERN_IN_OPTION = /^(-[a-zA-Z]*[ef]|--(regexp|files?)(=|$))/;
/** Options after which the first operand of a search may be a path. */
const NO_PATTERN_OPERAND = /^(-[a-zA-Z\d]*[ef]|--(reg|file|from)|--$)/;
/** The options with which a program follows the links that it meets in a folder. `diff` needs none. */
const FOLLOWS_LINKS: [program: RegExp, option: RegExp][] = [
  [/^[ef]?grep$/, /^(-[a-zA-Z\d]*[RS]|--der)/],
  [/^(rg|fd|ack|du|ls|v?dir)$/, /^(-[a-zA-Z\d]*L|--follow$|--dereference$)/],
  [/^find$/, /^-(L|follow)$/],
  [/^tree$/, /^-[a-zA-Z]*l/],
  [/^ag$/, /^(-[a-zA-Z]*f|--follow$)/],
  [/^diff$/, /^/],
];

/** The folders that a recursive search reads through. Its first operand is the pattern, unless an option gives that. */
export function searchedFolders({ words, isPiped }: SimpleCommand): Word[] {
  const [program, args] = [programOf(words), words.slice(1)];
  const recurses = /^[ef]?grep$/.test(program)
    ? args.some(({ text }) => /^(-[a-z]*r|--(dereference-)?recursive)/i.test(text))
    : /^(rg|ag|ack)$/.test(program);
  const operands = args.filter((word, at) => isOperand(word) && !TAKES_A_VALUE.test(args[at - 1]?.text ?? ''));
  const paths = operands.slice(args.some(({ text }) => PATTERN_IN_OPTION.test(text)) ? 0 : 1);
  if (!recurses) return [];
  // Given no path, `rg` and its kin search their input if they have one.
  return paths.length > 0 || (isPiped && !program.endsWith('grep')) ? paths : [HERE];
}

/** The folders that a `find` goes through. */
export function foundFolders(words: Word[]): Word[] {
  if (programOf(words) !== 'find') return [];
  const args = words.slice(1).filter(({ text }) => !/^-[HLP]$/.test(text));
  const firstTest = args.findIndex(({ text }) => /^[-!(]/.test(text));
  return worksHere('find', args) ? [HERE] : args.slice(0, firstTest < 0 ? undefined : firstTest);
}

/** Whether the command shows what files hold that another program has found for it, as under `xargs`. */
export function showsFoundFiles(words: Word[]): boolean {
  const program = programOf(words);
  const shows = (CONTENT_READERS.test(program) || VIEWERS.test(program)) && !/^(wc|file|\w+sum)$/.test(program);
  return shows && words.some(({ kind }) => kind === 'computed');
}

/**
 * The words, such as `../*` and `src/*.ts`, whose wildcards the shell fills with names from another folder than the
 * working one.
 */
export function expandingWords(words: Word[]): Word[] {
  return words.filter(({ text, kind }) => kind !== 'literal' && /^(?!.*\$\()\S*(\/\S*(?<!\$)[*?[]|\*\S*\/)/.test(text));
}

export function showsOnlyNames(words: Word[]): boolean {
  return LISTERS.test(programOf(words));
}

/** Whether the program is given no path, and so goes through the working folder. */
function worksHere(program: string, args: Word[]): boolean {
  if (program === 'find') return /^(-|[!(]|$)/.test(args.find(({ text }) => !/^-[HLP]$/.test(text))?.text ?? '');
  const operands = args.filter((word) => isOperand(word) && !/^\d+$/.test(word.text));
  return program === 'fd' ? operands.length < 2 : LISTS_HERE.test(program) && operands.length === 0;
}

/** The words that may name what a program which only reads will show, list or search. Nothing for other programs. */
export function inspectedPaths(command: SimpleCommand): Word[] {
  const { words } = command;
  const [program, args] = [programOf(words), words.slice(1)];
  const isReader =
    program === 'git'
      ? /^(diff|blame)$/.test(args[0]?.text ?? '')
      : [CONTENT_READERS, LISTERS, VIEWERS].some((programs) => programs.test(program));
  if (!isReader) return NAME_READERS.test(program) ? expandingWords(args) : [];
  // To these a lone slash is a delimiter.
  const named = /^(cut|sort|awk|paste|column)$/.test(program)
    ? args.filter(({ text }) => !/^(-[dtFs])?\/$/.test(text))
    : args;
  const hasPattern = STARTS_WITH_PATTERN.test(program) && !args.some(({ text }) => NO_PATTERN_OPERAND.test(text));
  const pattern = hasPattern ? named.find(isOperand) : undefined;
  const isHere = worksHere(program, args) || searchedFolders(command).includes(HERE);
  return [...named.filter((word) => word !== pattern || word.kind !== 'literal'), ...(isHere ? [HERE] : [])];
}

/** Whether the command follows the links in the folders that it is given. */
export function followsLinks(words: Word[]): boolean {
  const option = FOLLOWS_LINKS.find(([program]) => program.test(programOf(words)))?.[1];
  return words.slice(1).some(({ text }) => option?.test(text));
}

/** The names of the folders that a `grep` leaves out. */
export function excludedFolders(words: Word[]): string[] {
  return words.flatMap(({ text }, at) => {
    const names = words[at - 1]?.text === '--exclude-dir' ? text : /^--exclude-dir=(.*)/.exec(text)?.[1];
    return names?.replace(/^\{(.*)\}$/, '$1').split(',') ?? [];
  });
}

/** The option, if any, with which the command takes the paths to read from a file. */
export function pathListOption(words: Word[]): Word | undefined {
  return words.find(({ text }) => /^--?files0?-from/.test(text));
}
