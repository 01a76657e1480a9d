/**
 * Finds the files of a project that a command runs: the script that it names, and what that script names in turn. A
 * file that is only an argument, as in `eslint src/app.js`, is data and does not count.
 */
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt } from '../core/errors.ts';
import { readBytes } from '../host/files.ts';
import { isInside } from '../host/paths.ts';

/** A shell line, or a program and its arguments. */
export type CommandLine = string | string[];
/** The content of each file by its path. A file that is named but absent has none, so that making it is a change. */
export type RunFiles = Map<string, string | undefined>;

const MAX_FILES = 2000;
/** Past this, a file's size and change time stand for its content. */
const MAX_READ_BYTES = 4_000_000;
/** A word that comes before the one that names the code: a keyword, wrapper, interpreter, option or assignment. */
const LEAD_IN =
  /^(?:[-!{].*|\w+=.*|\.|\d+[smh]?|if|then|elif|else|while|until|do|exec|source|command|sudo|time|timeout|nice|nohup|run|npx|bunx|uvx?|poetry|pipenv|bundle|go|(?:.*[\\/])?(?:env|\w{0,2}sh|fish|node|deno|bun|tsx|ts-node|py|python[\d.]*|ruby|perl|php|lua|powershell)(?:\.exe)?)$/is;
/** After the value of one of these options, the script is still to come. */
const TAKES_VALUE = /^(-[rWXo]|--(require|import|loader|with|env-file|directory|project|python))$/;
/** These run a task that a file of the project defines. */
const TASK_FILES = new Map([
  ['make', ['Makefile', 'makefile', 'GNUmakefile']],
  ['just', ['justfile', 'Justfile']],
]);
const PACKAGE_RUNNER = /^(npm|pnpm|yarn|bun)$/;
/** A variable or substitution that starts a path stands for the project's folder or the script's own. */
const FOLDER_VALUE = /(?:\$\([^()\n]*\)|\$\{[^{}\n]*\}|\$[\w:]+|%\w+%)(?="?[\\/])/g;
const WORD = /(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|()`])+|[;&|()`\n]/g;
const OTHER_LANGUAGE = /\.([cm]?[jt]sx?|py|rb|pl|php|lua)$/i;
const OTHER_INTERPRETER = /^#!.*(node|deno|bun|python|ruby|perl|php|lua|uv)/;
/** The text that a script gives to a call which loads or runs something. */
const LOADED =
  /\b(?:import|from|require\w*|exec\w*|spawn\w*|fork|system|run|call|Popen|check_\w+)\b[ (]*((?:[[, ]*(?:"[^"\n]*"|'[^'\n]*'))+)/g;
const PYTHON_IMPORT = /^[ \t]*(?:from|import) +\.?([\w.]+)/gm;
const ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.py', '.rb', '/index.js', '/index.ts', '/__init__.py', '/__main__.py'];

const isFile = (path: string): boolean => attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;

function commandsIn(line: CommandLine): string[][] {
  if (Array.isArray(line)) return [line.map((word) => word.replace(FOLDER_VALUE, '.'))];
  const commands: string[][] = [[]];
  const code = line.replace(/^[ \t]*#.*|\\\r?\n/gm, ' ').replace(FOLDER_VALUE, '.');
  for (const word of code.match(WORD) ?? []) {
    if (/^[;&|()`\n]$/.test(word)) commands.push([]);
    else commands.at(-1)?.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  return commands;
}

/** What a script loads or runs, as commands. */
export function commandsOfScript(path: string, text: string): CommandLine[] {
  if (text.includes('\0')) return [];
  if (!OTHER_LANGUAGE.test(path) && !OTHER_INTERPRETER.test(text)) return [text];
  const loaded = [...text.matchAll(LOADED)].map(([, texts = '']) =>
    [...texts.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, double, single]) => double ?? single ?? ''),
  );
  const modules = [...text.matchAll(PYTHON_IMPORT)].map(([, name = '']) => [`./${name.replaceAll('.', '/')}`]);
  return [...loaded, ...modules];
}

function contentOf(path: string): string | undefined {
  if (!isFile(path)) return undefined;
  const { size, ctimeMs } = statSync(path);
  return attempt(() => readBytes(path, MAX_READ_BYTES)?.toString('latin1')) ?? `\0${size} ${ctimeMs}`;
}

/** The file names that a word may stand for. A bare name at the start of a command is found on PATH instead. */
function namesFor(word: string, before: string | undefined): string[] {
  const name = before === '-m' ? `./${word.replaceAll('.', '/')}` : word;
  if (!/[\\/]/.test(name)) return before === undefined ? [] : [name];
  return [name, name.replace(/\.js$/, '.ts'), ...ENDINGS.map((ending) => name + ending)];
}

/** Relative paths are looked up in the folder of the script that names them, in `folder`, and in the project's own. */
export function findRunFiles(project: string, folder: string, lines: CommandLine[]): RunFiles {
  const files: RunFiles = new Map();
  const queue: { line: CommandLine; from?: string }[] = lines.map((line) => ({ line }));

  function add(path: string, content = contentOf(path), commands = commandsOfScript(path, content ?? '')): void {
    if (files.has(path) || files.size >= MAX_FILES) return;
    files.set(path, content);
    if (!path.includes('node_modules')) for (const line of commands) queue.push({ line, from: dirname(path) });
  }

  function addTasks(manifest: string, tasks: string[]): void {
    const scripts = attempt(() => JSON.parse(contentOf(manifest) ?? '').scripts);
    for (const name of tasks.flatMap((task) => [task, `pre${task}`, `post${task}`])) {
      const line = scripts?.[name];
      // Tests run the very code that is being worked on, so only their command line counts.
      if (typeof line === 'string') add(`${manifest} (${name})`, line, name.includes('test') ? [] : [line]);
    }
  }

  function visit(words: string[], from: string | undefined): void {
    const placesOf = (name: string): string[] =>
      [from ?? folder, folder, project].map((base) => resolve(base, name)).filter((path) => isInside(project, path));
    const find = (names: string[] = []): string | undefined => names.flatMap(placesOf).find(isFile);
    for (const [at, word] of words.entries()) {
      const manifest = PACKAGE_RUNNER.test(word) && find(['package.json']);
      if (manifest) addTasks(manifest, words.slice(at + 1));
      const tasks = find(TASK_FILES.get(word));
      if (tasks) add(tasks, contentOf(tasks), []);
      const leadsIn = LEAD_IN.test(word) && words[at - 1] !== '-c';
      const names = leadsIn && !/^[\w./]*\//.test(word) ? [] : namesFor(word, words[at - 1]);
      const found = find(names);
      if (found) add(found);
      if (leadsIn && !found?.endsWith('.sh')) continue;
      // The argument of `sh -c` or of `exec()` is a line of its own.
      if (!found && /\s/.test(word)) queue.push({ line: word, from });
      else if (!found && !from && names.length > 0 && /^[^$@]*[./]/.test(word))
        for (const path of placesOf(word)) add(path);
      if (!TAKES_VALUE.test(words[at - 1] ?? '')) return;
    }
  }

  const seen = new Set<string>();
  for (const { line, from } of queue) {
    const key = JSON.stringify([line, from]);
    if (!seen.has(key)) for (const words of commandsIn(line)) visit(words, from);
    seen.add(key);
  }
  return files;
}

/** The commands anywhere in settings: each object that has a `command`, with its `args`. */
export function commandsInSettings(value: unknown): CommandLine[] {
  if (typeof value !== 'object' || value === null) return [];
  const { keyCommand, command = keyCommand, args, cwd } = value as Record<string, unknown>;
  if (typeof command !== 'string') return Object.values(value).flatMap(commandsInSettings);
  if (!Array.isArray(args)) return [command];
  const words = [command, ...args.map(String)];
  const fromFolder = (word: string): string => (LEAD_IN.test(word) ? word : join(String(cwd), word));
  return typeof cwd === 'string' ? [words, words.map(fromFolder)] : [words];
}
