/**
 * The one model of a command line: every command that it visibly runs, also inside wrappers, and the files that its
 * words name.
 */

import { isAbsolute, resolve, sep } from 'node:path';
import { namesIn } from '../host/files.ts';
import { SHELL_WILDCARD, shellNameSource } from '../host/globs.ts';
import { type Places, realPath, type Target } from '../host/paths.ts';
import type { Shell } from '../host/shell.ts';
import { type Analysis, analyzeCommand, type SimpleCommand, type Word } from './analysis.ts';
import { type Carried, carriedBy, programOf } from './programs.ts';

export interface Part extends SimpleCommand {
  /** The commands that it starts, as `timeout 5 make` starts `make`. */
  carried: Part[];
  /** It starts something that cannot be seen. */
  opaque: boolean;
}

export interface Line extends Omit<Analysis, 'commands'> {
  parts: Part[];
  /** The parts, and every command that they start. */
  all: Part[];
}

const MAX_DEPTH = 8;
const MAX_FOLDERS = 16;
const MAX_MATCHES = 2000;
/** A line that begins with `cd FOLDER &&` and goes on only with `&&` and pipes runs in that folder or not at all. */
const STARTS_WITH_CD = /^\s*cd\s+[\w./'"][^\s;&|$`*?]*\s*&&(?:[^;&|\n]|&&|>&|\|(?!\|))*$/;
/** Words, and quoted text in which neither PowerShell nor cmd expands anything. */
const PLAINLY_SIMPLE = /^(?:[\p{L}\p{N}_ ./\\:=+-]|"[\p{L}\p{N}_ ./\\:=+,-]*")+$/u;

/** PowerShell and cmd have no parser here. A line that is not plainly simple is split only for deny rules to look at. */
function splitForeign(line: string): Analysis {
  const commands = line.split(/[;|&(){}\n]+/).flatMap((piece) => {
    const texts = piece.match(/(?:"[^"]*"|[^\s"<>])+/g) ?? [];
    const words = texts.map((text): Word => ({ text: text.replace(/["'`^]/g, ''), kind: 'literal' }));
    return words.length > 0 ? [{ assignments: [], words }] : [];
  });
  return { commands, redirections: [], loopWords: [], parsed: PLAINLY_SIMPLE.test(line), indirect: false };
}

export async function expandLine(text: string, syntax: Shell['syntax']): Promise<Line> {
  const line: Line = { parts: [], all: [], redirections: [], loopWords: [], parsed: true, indirect: false };

  async function commandsIn(source: Exclude<Carried, undefined>): Promise<SimpleCommand[]> {
    if (Array.isArray(source)) {
      const program = source.findIndex((word) => !/^\w+=/.test(word.text));
      return program < 0 ? [] : [{ assignments: source.slice(0, program), words: source.slice(program) }];
    }
    const found = syntax === 'posix' ? await analyzeCommand(source) : splitForeign(source);
    line.redirections = line.redirections.concat(found.redirections);
    line.loopWords = line.loopWords.concat(found.loopWords);
    line.parsed &&= found.parsed;
    line.indirect ||= found.indirect;
    return found.commands;
  }

  async function partsOf(source: Exclude<Carried, undefined>, depth: number): Promise<Part[]> {
    const parts: Part[] = [];
    for (const command of await commandsIn(source)) {
      const part: Part = { ...command, carried: [], opaque: false };
      parts.push(part);
      line.all.push(part);
      for (const inner of carriedBy(command.words)) {
        if (inner === undefined || depth >= MAX_DEPTH) part.opaque = true;
        else part.carried = part.carried.concat(await partsOf(inner, depth + 1));
      }
    }
    return parts;
  }
  line.parts = await partsOf(text, 0);
  return line;
}

/** Whether the command only starts another, as `env` and `timeout` do. `find -exec` also works on files itself. */
export function isWrapper({ carried, words }: Part): boolean {
  return carried.length > 0 && programOf(words) !== 'find';
}

function matchesIn(folder: string, glob: string): string[] {
  const regex = new RegExp(`^${shellNameSource(glob)}$`, 's');
  return namesIn(folder).filter((name) => regex.test(name));
}

function expandWildcards(path: string): string[] {
  const [root = '', ...names] = path.replaceAll(sep, '/').split('/');
  return names.reduce(
    (found, name) =>
      found
        .flatMap((folder) =>
          (SHELL_WILDCARD.test(name) ? matchesIn(`${folder}/`, name) : [name]).map((one) => `${folder}/${one}`),
        )
        .slice(0, MAX_MATCHES),
    [root],
  );
}

/** Every path that the word could name from any of the folders. Nothing if that is known only when the line runs. */
export function targetsOf(word: Word, folders: string[], { userHome }: Places): Target[] | undefined {
  const text = word.text.replace(/^(~|\$HOME|\$\{HOME\})(?=$|[\\/])/, () => userHome).replace(/^\$\{?PWD\b\}?/, '.');
  if ((word.kind === 'computed' && /[$`(]/.test(text)) || text.startsWith('~')) return undefined;
  // Not `join`: it would fold a `..` that follows a link.
  const paths = isAbsolute(text) ? [text] : folders.map((folder) => folder + sep + text);
  return paths
    .flatMap((path) => (word.kind === 'literal' ? [path] : [path, ...expandWildcards(path)]))
    .map((path) => ({ path: realPath(path), named: resolve(path) }));
}

/** Where a `cd` leads; nothing for other commands. */
export function destinationOf({ words }: SimpleCommand): Word | undefined {
  if (!/^(cd|pushd)$/.test(programOf(words))) return undefined;
  const operand = words.slice(1).find(({ text }) => !/^-(-|[LPe]+)$/.test(text));
  if (operand?.text === '-') return { text: '$OLDPWD', kind: 'computed' };
  return operand ?? { text: '~', kind: 'literal' };
}

/** Every folder that the line could be in at some point, since any `cd` may fail or be skipped. */
export function foldersOf(line: Line, places: Places): { folders: string[]; certain: boolean } {
  const folders = new Set([places.cwd]);
  let certain = true;
  for (const destination of line.all.flatMap((part) => destinationOf(part) ?? [])) {
    const targets = folders.size < MAX_FOLDERS ? targetsOf(destination, [...folders], places) : undefined;
    certain &&= targets !== undefined && destination.kind === 'literal';
    for (const { path } of targets?.slice(0, MAX_FOLDERS) ?? []) folders.add(path);
  }
  return { folders: [...folders], certain };
}

/** Drops the working folder from the line's folders if the line starts with `cd FOLDER &&` and never goes back. */
export function withoutLeftFolder(text: string, folders: string[]): string[] {
  const neverInFirst = folders.length === 2 && STARTS_WITH_CD.test(text) && !/\b(popd|OLDPWD)\b|&&.*\bcd\b/.test(text);
  return neverInFirst ? folders.slice(1) : folders;
}
