/** The paths that a command line may be about to change, as far as its words tell. It errs on the side of too many. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { namesIn } from '../host/files.ts';
import { isInside, locate, type Places, realPath } from '../host/paths.ts';
import type { Shell } from '../host/shell.ts';
import type { Word } from './analysis.ts';
import {
  destinationOf,
  expandLine,
  foldersOf,
  isWrapper,
  type Line,
  type Part,
  withoutLeftFolder,
} from './expansion.ts';
import { COPIERS, fileUse } from './file-use.ts';
import { launchedBy, programOf } from './programs.ts';

/** Absolute paths, with their wildcards kept. */
export interface NamedPaths {
  /** Every path that the line mentions in a command which may change files. */
  all: string[];
  /** Those that the line is known to change, and does not merely mention. */
  written: string[];
  /** Those that it changes with all that they hold. */
  trees: string[];
  /** The folders in which it may delete anything, or change any mode. */
  swept: string[];
  /** Whether the line can change no file at all. */
  readsOnly?: boolean;
  /** Set if its words show every path that it can change, as in `echo x > a`. */
  writesOnly?: string[];
  /** Whether it runs only readers and tools such as `rm` and `cp`, none of which writes through a memory map. */
  runsOnlyFileTools?: boolean;
  /** Those that the line deletes or moves away. */
  removed: string[];
  /** Those of `removed` that exist outside the project. */
  outside?: string[];
  /** Whether the line moves something from outside the project. */
  movesFromOutside?: boolean;
}

/** Paths also hide inside a word, as in `--out=dist` or in the script of `node -e`. These characters part them. */
const INNER_BREAKS = /[\s'"`=(),;|&<>]+/;
/** With these options, formatters and linters rewrite the files in the folders that they are given. */
const REWRITES = /^--(write|fix|in-place)$/;
/** These change their operands and nothing else. */
const PLAIN_WRITERS = /^(touch|mkdir|tee)$/;
const INTERPRETER = /^(node|tsx|python[\d.]*|ruby|perl|php|(ba|z)?sh)$/;
/** These run or check the source files that they are given, and change none. */
const CHECK =
  /^(pytest|jest|vitest|mocha|rspec|phpunit|tsc|mypy|pyright|(npm|pnpm|yarn|bun|deno|go|node) (run |--)?test)\b/;
const SOURCE_FILE = /^[^-].*\.([cm]?[jt]sx?|py|rb|pl|php|go|sh)$/;
/** A text without spaces between matching quotes, such as the name in `open('a.txt')`. */
const QUOTED_WORD = /(?<=(["']))[\w.][^\s"'`]*(?=\1)/g;
const MAX_PATH_CHARS = 1024;
const MAX_WORDS = 1000;
const MAX_FOLDERS = 8;

const textsOf = (words: Word[]): string[] => words.map(({ text }) => text);

function redirectedTo({ redirections }: Line): Word[] {
  return redirections.filter(({ writes }) => writes).map(({ target }) => target);
}

/** A program that starts others, such as `env` or `find -exec`, changes files if one of those may. */
function mayChange(part: Part): boolean {
  if (part.words.length === 0) return false;

  return part.opaque || part.carried.some(mayChange) || (!isWrapper(part) && !fileUse(part.words).changesNothing);
}

/**
 * Whether the command does no more than its program's name suggests. That is not so if it has variables, if its program
 * is given by a path and so may be any program, or if it is `git add` or `git commit`, which run filters and hooks.
 */
function isPlain({ words, assignments }: Part): boolean {
  return (
    assignments.length === 0 &&
    words.every(({ kind }) => kind !== 'computed') &&
    !/^(\S*[\\/]|git (add|commit))/.test(textsOf(words.slice(0, 2)).join(' '))
  );
}

/** The paths that the line writes, as it spells them, if it surely changes no other. A line that only reads has none. */
function onlyTargets(line: Line): string[] | undefined {
  if (!line.parsed || line.indirect || !line.all.every(isPlain)) return undefined;
  const targets = redirectedTo(line);
  for (const { words } of line.all.filter(mayChange)) {
    if (!PLAIN_WRITERS.test(words[0]?.text ?? '')) return undefined;
    targets.push(...words.slice(1).filter(({ text }) => !/^-[ap]$/.test(text)));
  }
  // A word is a certain path unless it is an option, starts with `~`, holds `..` or lies in `/dev` or `/proc`.
  const isCertain = ({ text, kind }: Word): boolean => kind === 'literal' && !/^[-~]|\.\.|^\/(dev|proc)\//.test(text);
  const staysPut = (): boolean => line.all.every((part) => !destinationOf(part) && part.carried.length === 0);
  return targets.length === 0 || (targets.every(isCertain) && staysPut()) ? textsOf(targets) : undefined;
}

/** Spells out a simple `{a,b}`, which may hold slashes and so cannot be matched name by name. */
function alternatives(word: string): string[] {
  const [, start, choices = '', end] = /^([^{]*)\{([^{}]*)\}(.*)$/s.exec(word) ?? [];
  return choices.includes(',') ? choices.split(',').map((choice) => start + choice + end) : [word];
}

/** Where a copy lands. Both `cp backup/.env .` and `cp -r backup/. .` write to `./.env`. */
function destinations(words: Word[], folders: string[]): string[] {
  const operands = COPIERS.test(programOf(words))
    ? textsOf(words.slice(1)).filter((word) => !word.startsWith('-'))
    : [];
  const names = (word: string): string[] =>
    /^[.*]$/.test(basename(word))
      ? folders.flatMap((cwd) => namesIn(resolve(cwd, word.replace(/\*$/, ''))))
      : [basename(word)];
  return operands
    .slice(0, -1)
    .flatMap(names)
    .map((name) => `${operands.at(-1)}/${name}`);
}

/** Whether the line may take content out of the files and also make git forget it, so that git is no backup. */
function prunesGit(parts: Part[]): boolean {
  const has = (pattern: RegExp): boolean =>
    parts.some(({ words }) => programOf(words) === 'git' && pattern.test(textsOf(words).join(' ')));
  return (
    has(/ filter-repo/) ||
    (has(/^git prune| --prune=(now|all)/) && has(/ (reset|checkout|restore|rm|switch|filter-branch)\b/))
  );
}

/** The folders that relative paths may start from. */
function startFolders(text: string, line: Line, places: Places): string[] {
  const { folders } = foldersOf(line, places);
  for (const [, option, target] of line.all.map(({ words }) => textsOf(words)))
    if (option === '-C' && target && folders.length < MAX_FOLDERS)
      folders.push(...folders.map((cwd) => locate({ ...places, cwd }, target).path));
  return withoutLeftFolder(text, folders);
}

/** The commands that may change files, and those whose output may become the arguments of one. */
function changingParts(text: string, line: Line): Part[] {
  const changing = line.all.filter(mayChange);
  const removes = changing.some(({ words }) => fileUse(words).removed.length > 0);
  const takesList =
    changing.some(({ words }) => programOf(words) === 'xargs') || (removes && /\$\(|`|\bwhile\b/.test(text));
  return takesList ? [...changing, ...line.all.filter(({ words }) => /^(find|ls)$/.test(programOf(words)))] : changing;
}

/** The command's arguments, without the code that it only runs. The user may well save that while it runs. */
function changeableArguments(words: Word[]): Word[] {
  const isCheck = [words, launchedBy(words)].some((one) =>
    CHECK.test(`${programOf(one)} ${textsOf(one.slice(1, 3)).join(' ')}`),
  );
  const isScript = (at: number): boolean => at === 0 && INTERPRETER.test(programOf(words));
  return words.slice(1).filter(({ text }, at) => !((isCheck || isScript(at)) && SOURCE_FILE.test(text)));
}

/** Every word that could be a path which the line changes. */
function mentionedWords(text: string, line: Line, changing: Part[], folders: string[]): string[] {
  // A wrapper's arguments are those of the command that it starts, which is listed too.
  const plain = changing.filter((part) => !isWrapper(part));
  const words = [
    ...textsOf(redirectedTo(line)),
    ...line.all.flatMap(({ assignments }) => textsOf(assignments)),
    ...plain.flatMap(({ words }) => [
      ...textsOf([...changeableArguments(words), ...fileUse(words).written]),
      ...destinations(words, folders),
    ]),
    ...(changing.length > 0 ? textsOf(line.loopWords) : []),
    // A script in a here-document names its files in quotes.
    ...changing.flatMap(({ words, input }) => (INTERPRETER.test(programOf(words)) && input?.match(QUOTED_WORD)) || []),
    // A line that was not understood is also taken as it stands.
    ...(line.parsed ? [] : text.split(INNER_BREAKS)),
  ];
  return [
    ...words,
    ...words.flatMap((word) => word.split(INNER_BREAKS)).filter((piece) => /[\p{L}\p{N}]/u.test(piece)),
  ];
}

export async function namedPaths(text: string, places: Places, syntax: Shell['syntax'] = 'posix'): Promise<NamedPaths> {
  const line = await expandLine(text, syntax);
  const targets = onlyTargets(line);
  if (targets?.length === 0)
    return { all: [], written: [], trees: [], swept: [], removed: [], readsOnly: true, runsOnlyFileTools: true };
  const folders = startFolders(text, line, places);
  const resolved = (words: string[], use: 'removed' | 'swept' | 'mentioned'): string[] =>
    [...new Set(words.filter((word) => word && word.length < MAX_PATH_CHARS && !/[\0\n]/.test(word)))]
      .slice(0, MAX_WORDS)
      .flatMap(alternatives)
      .map((word) => word.replace(/^\$\{?PWD\}?/, '.').replace(/^\$\{?HOME\}?/, '~'))
      .flatMap((word) =>
        folders.flatMap((cwd) => {
          const { path, named } = locate({ ...places, cwd }, word);
          // Removing a link leaves its target alone.
          const itself = join(realPath(dirname(named)), basename(named));
          if (use === 'removed') return [word.endsWith('/') ? path : itself];
          // A mere mention of the working folder, as in `eslint .`, does not name all that is in it.
          return use === 'swept' || !isInside(path, cwd) ? [path, itself] : [];
        }),
      );
  const removedBy = (parts: Part[]): string[] =>
    resolved(
      parts.flatMap(({ words }) => textsOf(fileUse(words).removed)),
      'removed',
    );

  const changing = changingParts(text, line);
  const removed = [...removedBy(changing), ...(prunesGit(changing) ? [join(places.project, '.git')] : [])];
  const swept = resolved(
    changing.flatMap(({ words }) => textsOf(fileUse(words).swept)),
    'swept',
  );
  const mentioned = resolved(mentionedWords(text, line, changing, folders), 'mentioned');
  const moved = removedBy(changing.filter(({ words }) => textsOf(words).includes('mv')));
  const isOutside = (path: string): boolean =>
    !isInside(places.project, path) && existsSync(path.replace(/[^\\/]*\*.*/, ''));
  const named = (pick: (words: Word[]) => string[]): string[] =>
    resolved(
      changing.flatMap(({ words }) => pick(words)),
      'mentioned',
    );
  const redirected = textsOf(redirectedTo(line));
  const trees = named((words) => {
    const texts = textsOf(words.slice(1));
    return texts.some((word) => REWRITES.test(word)) ? texts : destinations(words, folders);
  });
  return {
    written: [...named((words) => textsOf(fileUse(words).written)), ...resolved(redirected, 'mentioned')],
    trees: [...removed, ...trees],
    swept,
    writesOnly: syntax === 'posix' ? targets?.map((target) => resolve(places.cwd, target)) : undefined,
    runsOnlyFileTools: line.parsed && changing.every(({ words }) => fileUse(words).written.length > 0),
    removed,
    outside: [...new Set(removed)].filter(isOutside),
    movesFromOutside: moved.some(isOutside),
    all: [...new Set([...removed, ...swept, ...mentioned])],
  };
}
