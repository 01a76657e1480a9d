/** What one command does to files, as far as its words tell. Permission rules and undo both go by this. */
import type { Word } from './analysis.ts';
import { hasActingOption, programOf } from './programs.ts';

export interface FileUse {
  /** The arguments whose content it may read. */
  read: Word[];
  /** The arguments that it is known to change, create or delete. */
  written: Word[];
  /** The arguments that it deletes or moves away. */
  removed: Word[];
  /** The folders in which it may change anything, ignored files included. */
  swept: Word[];
  /** Whether it is known to leave the working tree as it is. The commands that it starts are judged on their own. */
  changesNothing: boolean;
}

/** Programs that look at names at most, and never at what a file holds. */
export const NAME_READERS = /^(echo|printf|ls|dir|test|\[|stat|cd|pushd|which|pwd|realpath|du|df)$/;
export const CONTENT_READERS = /^(cat|head|tail|cut|wc|e?grep|rg|file|diff|cmp|tree|jq|sort|find)$/;
const GIT_READERS = /^(status|diff|log|show|add|commit|ls-files|grep|blame)$/;
const REMOVERS = /^(rm|rmdir|unlink|shred|del|rd|rimraf|trash|remove-item)$/;
const WRITERS = /^(touch|mkdir|tee|truncate|chmod|chown)$/;
export const COPIERS = /^(cp|ln|install|rsync|mv)$/;
/** The options whose value is a file to write, by program. */
const OUTPUT_OPTIONS = new Map([
  ['git', /^--output(=|$)/],
  ['sort', /^(--output(=|$)|-[a-zA-Z]*o)/],
  ['tree', /^-o$/],
  ['find', /^-(fprint\w*|fls)$/],
]);

export const HERE: Word = { text: '.', kind: 'literal' };
export const isOperand = ({ text }: Word): boolean => !text.startsWith('-');

function outputFiles(program: string, args: Word[]): Word[] {
  const option = OUTPUT_OPTIONS.get(program);
  return args.flatMap((word, at) => {
    if (!option?.test(word.text)) return [];
    const attached = word.text.replace(option, '');
    return attached ? { ...word, text: attached } : (args[at + 1] ?? []);
  });
}

/** Whether these arguments of git remove ignored files, as `clean -x` and `stash --all` do. */
function cleansIgnoredFiles(args: Word[]): boolean {
  const has = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text));
  return (has(/^clean$/) && has(/^-[a-z]*x/i)) || (has(/^stash$/) && has(/^(-[a-z]*a[a-z]*|--all)$/));
}

/** For these programs `.` means everything below it, ignored or not. For most others, such as a linter, it does not. */
function sweptFolders(program: string, args: Word[]): Word[] {
  if (program === 'git') return cleansIgnoredFiles(args) ? [HERE] : [];
  if (program === 'shopt') return args.some(({ text }) => /^(dotglob|globstar)$/.test(text)) ? [HERE] : [];
  if (program === 'find' && /^(-[a-z]|[!(]|$)/.test(args[0]?.text ?? '')) return [HERE];
  return /^(find|chmod|rsync)$/.test(program) ? args : [];
}

function readAndWritten(program: string, args: Word[]): Pick<FileUse, 'read' | 'written'> {
  const operands = args.filter(isOperand);
  if (NAME_READERS.test(program)) return { read: [], written: [] };
  if (REMOVERS.test(program) || WRITERS.test(program)) return { read: [], written: operands };
  if (program === 'mv') return { read: args, written: operands };
  if (COPIERS.test(program)) return { read: operands.slice(0, -1), written: operands.slice(-1) };
  if (program === 'dd') return { read: args, written: args.filter(({ text }) => text.startsWith('of=')) };
  const inPlace = /^(sed|perl)$/.test(program) && args.some(({ text }) => /^(-[a-zA-Z]*i|--in-place)/.test(text));
  const byGit = program === 'git' && /^(rm|mv|restore|checkout)$/.test(operands[0]?.text ?? '');
  return { read: args, written: inPlace ? operands : byGit ? operands.slice(1) : outputFiles(program, args) };
}

/** Also finds a remover that another program starts, as in `git rm` or `npx rimraf`. */
function removedFiles(words: Word[]): Word[] {
  const names = words.map((word) => programOf([word]));
  const at = names.findIndex((name) => REMOVERS.test(name) || name === 'mv');
  const operands = at < 0 ? [] : words.slice(at + 1).filter(isOperand);
  return names[at] === 'mv' ? operands.slice(0, -1) : operands;
}

/** The words with which a search leaves paths out, as in `--exclude-dir=a` and `-not -path './a/*'`. */
export function exclusions(words: Word[]): Word[] {
  const textAt = (at: number): string => words[at]?.text ?? '';
  const isNegated = (at: number): boolean => /^(-not|!)$/.test(textAt(at - 2)) || textAt(at + 1) === '-prune';
  return words.filter(
    ({ text }, at) =>
      /^--(exclude|ignore)[\w-]*=/.test(text) || (/^-(path|name)$/.test(textAt(at - 1)) && isNegated(at)),
  );
}

export function fileUse(words: Word[]): FileUse {
  const program = programOf(words);
  const excluded = new Set(exclusions(words));
  const args = words.slice(1).filter((word) => !excluded.has(word));
  const isReader =
    program === 'git'
      ? GIT_READERS.test(args[0]?.text ?? '')
      : NAME_READERS.test(program) || CONTENT_READERS.test(program);
  return {
    ...readAndWritten(program, args),
    removed: isReader ? [] : removedFiles(words),
    swept: sweptFolders(program, args),
    changesNothing: isReader && !hasActingOption(program, args),
  };
}
