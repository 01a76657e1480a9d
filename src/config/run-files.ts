/**
 * Finds the files of a project that a command runs: the script that it names, and what that script names in turn. A
 * file that is only an argument, as in `eslint src/app.js`, is data and does not count.
 */
import { type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt } from '../core/errors.ts';
import { namesIn, readBytes } from '../host/files.ts';
import { globSource } from '../host/globs.ts';
import { isInside } from '../host/paths.ts';
import { type CommandLine, commandsIn, commandsOfScript, isShellScript, recipesFor } from './run-words.ts';

/** The content of each file by its path. A file that is named but absent has none, so that making it is a change. */
export type RunFiles = Map<string, string | undefined>;

const MAX_FILES = 2000;
/** Past this, a file's size and change time stand for its content. */
const MAX_READ_BYTES = 4_000_000;
/** A larger script in the user's home belongs to some installed tool. */
const MAX_OWN_SCRIPT_BYTES = 32_000;
const INTERPRETER =
  /^(?:.*[\\/])?(?:\w{0,2}sh|fish|node|deno|bun|tsx|ts-node|py|python[\d.]*|ruby|perl|php|lua|powershell)(?:\.exe)?$/is;
/** A word that may precede the program of a command: a keyword, a wrapper, an option, a duration or an assignment. */
const PRELUDE =
  /^(?:[-!{].*|\w+=.*|\.|\d+[smh]?|if|then|elif|else|while|until|do|exec|source|command|sudo|time|timeout|nice|nohup|run|npx|bunx|uvx?|poetry|pipenv|bundle|go|(?:.*[\\/])?env)$/is;
/** After the value of one of these options, the script is still to come. */
const TAKES_VALUE = /^(-[rWX]|-[a-z]*o|--(require|import|loader|with|env-file|directory|project|python))$/;
/** These run none of their arguments. With any other program, a shell script among them counts as run. */
const ONLY_LOOKS = /^(shellcheck|shfmt|test|\[\[?|echo|printf|[ef]?grep|rg|git|ls|wc|chmod|diff|case)$/;
/** These run a task that a file of the project defines. */
const TASK_FILES = new Map([
  ['make', ['Makefile', 'makefile', 'GNUmakefile']],
  ['just', ['justfile', 'Justfile']],
]);
const PACKAGE_RUNNER = /^(npm|pnpm|yarn|bun)$/;
/** A command that runs tests: a test runner, or a build tool with `test` among its next four words. */
const TEST_RUN =
  /^(?:\S*\/)?(?:pytest|unittest|tox|nox|vitest|jest|mocha|ava|rspec|phpunit|ctest|(?:go|cargo|deno|bun|node|dotnet|mvnw?|gradlew?|mix|swift|rake|rails|playwright) (?:\S+ ){0,3}(?:--|nex)?test)(?: |$)/;
/**
 * Settings that are code, such as `eslint.config.js` or `.eslintrc.js`. The group names the program that loads them.
 */
const CODE_SETTINGS = /^(?:([\w-]+)\.config|\.([\w-]+)rc)\.[cm]?[jt]s$/;
const ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.py', '.rb', '/index.js', '/index.ts', '/__init__.py', '/__main__.py'];

const statsOf = (path: string): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false }));
const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;
const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

/** Whether the word comes before the one that names the code. */
const isLeadIn = (word: string): boolean => PRELUDE.test(word) || INTERPRETER.test(word);

/** One character stands for one byte, so that a change to any byte changes the content. */
function contentOf(path: string): string | undefined {
  if (!isFile(path)) return undefined;
  const { size, ctimeMs } = statSync(path);
  return attempt(() => readBytes(path, MAX_READ_BYTES)?.toString('latin1')) ?? `\0${size} ${ctimeMs}`;
}

/** Decodes what `contentOf` returned, so that the names in it match those on the disk. */
const asText = (content = ''): string => Buffer.from(content, 'latin1').toString();

/** The file names that a word may stand for. A bare name at the start of a command is found on PATH instead. */
function namesFor(word: string, before: string | undefined): string[] {
  const name = before === '-m' ? `./${word.replaceAll('.', '/')}` : word;
  if (!/[\\/]/.test(name)) return before === undefined ? [] : [name];
  return [name, name.replace(/\.js$/, '.ts'), ...ENDINGS.map((ending) => name + ending)];
}

/** The paths that a pattern in the last part of this one stands for. */
function expand(path: string): string[] {
  if (!basename(path).includes('*')) return [path];
  const pattern = new RegExp(`^${globSource(basename(path), 'shell')}$`);
  return namesIn(dirname(path)).flatMap((name) => (pattern.test(name) ? join(dirname(path), name) : []));
}

/** Where a command line was found. */
interface Place {
  /** The folders in which its relative paths are looked up, the likeliest first. */
  folders: string[];
  inScript: boolean;
}

class Trace {
  readonly files: RunFiles = new Map();
  runsTests = false;
  /** Whether it runs a script in the user's home. */
  leavesProject = false;
  readonly #project: string;
  readonly #settings: { program: string; path: string }[];
  readonly #queue: [CommandLine, Place][];

  constructor(project: string, folder: string, lines: CommandLine[]) {
    this.#project = project;
    this.#settings = [...new Set([folder, project])].flatMap((base) =>
      namesIn(base).flatMap((name) => {
        const program = CODE_SETTINGS.exec(name)?.slice(1).join('');
        return program && !TEST_RUN.test(program) ? { program, path: join(base, name) } : [];
      }),
    );
    this.#queue = lines.map((line) => [line, { folders: [folder, project], inScript: false }]);
    const seen = new Set<string>();
    for (let [line, place] of this.#queue) {
      const key = JSON.stringify([line, place.folders[0]]);
      if (seen.has(key) || seen.size > MAX_FILES * 10) continue;
      seen.add(key);
      for (const words of commandsIn(line)) {
        const [, destination] = /^(?:then |do |\{ )?(?:cd|pushd) (.+)/.exec(words.join(' ')) ?? [];
        if (destination) place = within(place, this.#pathsOf(destination, place).filter(isFolder), place.inScript);
        else this.#visit(words, place);
      }
    }
  }

  #pathsOf(name: string, { folders }: Place): string[] {
    const paths = folders.map((folder) => resolve(folder, name.replace(/^~(?=\/)/, homedir())));
    return paths.filter((path) => isInside(this.#project, path));
  }

  #find(names: string[], place: Place): string | undefined {
    return names.flatMap((name) => this.#pathsOf(name, place)).find(isFile);
  }

  #follow(lines: CommandLine[], path: string, place: Place): void {
    for (const line of lines) this.#queue.push([line, within(place, [dirname(path)], true)]);
  }

  #add(path: string, place: Place): void {
    if (this.files.has(path) || this.files.size >= MAX_FILES) return;
    const content = contentOf(path);
    this.files.set(path, content);
    if (!path.includes('node_modules')) this.#follow(commandsOfScript(path, asText(content)), path, place);
  }

  /** A test task is not followed: it runs the code that is being worked on, so every edit would count as a change. */
  #followTask(name: string, line: string, file: string, place: Place): void {
    if (name.includes('test')) this.runsTests = true;
    else this.#follow([line], file, place);
  }

  #visitTasks(runner: string, words: string[], place: Place): void {
    const taskFile = this.#find(TASK_FILES.get(runner) ?? [], place);
    if (taskFile) {
      const content = contentOf(taskFile);
      this.files.set(taskFile, content);
      for (const [name, line] of recipesFor(asText(content), words)) this.#followTask(name, line, taskFile, place);
    }
    const manifest = PACKAGE_RUNNER.test(runner) && this.#find(['package.json'], place);
    if (!manifest) return;
    const scripts = attempt(() => JSON.parse(asText(contentOf(manifest))).scripts);
    for (const name of words.flatMap((task) => [task, `pre${task}`, `post${task}`])) {
      const line = scripts?.[name];
      if (typeof line !== 'string') continue;
      this.files.set(`${manifest} (${name})`, line);
      this.#followTask(name, line, manifest, place);
    }
  }

  /** A script in the user's home is theirs to change, but it may run the project's. */
  #visitOwnScript(word: string, place: Place): void {
    const path = resolve(place.folders[0] ?? '', word.replace(/^~(?=\/)/, homedir()));
    if (!isInside(homedir(), path) || isInside(this.#project, path) || !isFile(path)) return;
    this.leavesProject = true;
    const text = attempt(() => readBytes(path, MAX_OWN_SCRIPT_BYTES)?.toString());
    if (text && isShellScript(path, text)) this.#follow([text], path, place);
  }

  /** Adds the code that the command starts. Returns the position of the word that names its program or script. */
  #visitProgram(words: string[], place: Place): number {
    for (const [at, word] of words.entries()) {
      const before = words[at - 1];
      this.runsTests ||= TEST_RUN.test(words.slice(at, at + 5).join(' '));
      this.#visitTasks(word, words.slice(at + 1), place);
      const leadsIn = isLeadIn(word) && before !== '-c';
      const names = leadsIn && !/^[\w./]*\//.test(word) ? [] : namesFor(word, before);
      const found = this.#find(names, place);
      if (found) this.#add(found, place);
      if (leadsIn && !found?.endsWith('.sh')) continue;
      // The argument of `sh -c` or of `exec()` is a line of its own.
      if (!found && (/\s/.test(word) || before === '-c')) this.#queue.push([word, place]);
      else if (!found && names.length > 0) {
        this.#visitOwnScript(word, place);
        // A path that the settings name is recorded although it is absent, so that creating the file counts as a
        // change.
        if (!place.inScript && /^[^$@]*[./]/.test(word))
          for (const path of this.#pathsOf(word, place)) this.#add(path, place);
      }
      if (!TAKES_VALUE.test(before ?? '')) return at;
    }
    return words.length;
  }

  #visit(words: string[], place: Place): void {
    const at = this.#visitProgram(words, place);
    if (ONLY_LOOKS.test(words[at] ?? '')) return;
    for (const { program, path } of this.#settings)
      if (words.some((word) => basename(word) === program)) this.#add(path, place);
    for (const word of words.filter((one) => /\.(sh|bash|zsh)$/.test(one)))
      for (const path of this.#pathsOf(word.replace(/^\w+=/, ''), place).flatMap(expand).filter(isFile))
        this.#add(path, place);
    // A wrapper that is not known by name, such as `flock`, may start an interpreter.
    const next = words.findIndex((word, index) => index > at && INTERPRETER.test(word));
    if (next > 0) this.#queue.push([words.slice(next), place]);
  }
}

function within({ folders }: Place, nearer: string[], inScript: boolean): Place {
  return { folders: [...new Set([...nearer, ...folders])], inScript };
}

/**
 * Relative paths are looked up where a `cd` leads, beside the script that names them, in `folder` and in the project.
 */
export function findRunFiles(project: string, folder: string, lines: CommandLine[]): RunFiles {
  return new Trace(project, folder, lines).files;
}

/** Whether the line runs the project's tests, which no digest can cover, and needs no script from the user's home. */
export function runsProjectTests(project: string, folder: string, line: CommandLine): boolean {
  const { runsTests, leavesProject } = new Trace(project, folder, [line]);
  return runsTests && !leavesProject;
}

/** The commands anywhere in settings: each object that has a `command`, with its `args`. */
export function commandsInSettings(value: unknown): CommandLine[] {
  if (typeof value !== 'object' || value === null) return [];
  const { keyCommand, command = keyCommand, args, cwd } = value as Record<string, unknown>;
  if (typeof command !== 'string') return Object.values(value).flatMap(commandsInSettings);
  if (!Array.isArray(args)) return [command];
  const words = [command, ...args.map(String)];
  const fromFolder = (word: string): string => (isLeadIn(word) ? word : join(String(cwd), word));
  return typeof cwd === 'string' ? [words, words.map(fromFolder)] : [words];
}
