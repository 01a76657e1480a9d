import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PROJECT_SETTINGS, SERVER_FILES } from '../../config/project.ts';
import type { Action } from '../../core/tool.ts';
import { readText } from '../../host/files.ts';
import { Finder } from '../../host/finder.ts';
import { ancestors, isInside, locate, type Places } from '../../host/paths.ts';
import { findNamed } from '../../host/survey.ts';
import { isEnvFile, isSecretFile } from '../../policy/sensitive.ts';
import { looksRandom } from './judge.ts';
import type { Masker } from './masker.ts';
import { assignmentsIn, type Secret, secretsInFile, secretsInJson } from './values.ts';

/** After each command this many folders are searched for new secret files. The whole search would slow every step. */
const QUICK_LOOK_FOLDERS = 12;
const MAX_WORD_CHARS = 1024;
/**
 * When output has a random-looking value without a name, this many of the files that the call names or prints are
 * searched for it.
 */
const MAX_HOLDERS = 40;
/**
 * An unmasked assignment such as `API_KEY=…` in a command's output, which may come from a file that is not known yet.
 */
const SHOWN_SECRET = /(?:KEY|TOKEN|SECRET|PASSWORD) ?= ?[^\s[]{8}/;
/** A file's name at the start of a line, as search programs print it. */
const PRINTED_PATH = /^[\w./-]{0,200}\.\w{1,12}(?=[:\n-])/gm;
/** Git's `REVISION:PATH`, as in `git show HEAD:.env`. */
const STORED_FILE = /^[\w~^@{}./-]*:(?!\/)(.+)/;
const TOML_PAIR = /(?<![\w.-])["']?([\w.-]+)["']? *= *(["'])(.*?)\2/g;
const LONG_WORD = /[A-Za-z\d+/]{16,}/g;
/**
 * Names such as `db-secrets.yml` and `prod.tfvars`. weft does not ask before reading them, but masks their values. The
 * data files in a folder named `secrets` count too.
 */
const SUGGESTIVE =
  /^(?:[\w-]*[._-])?(?:secrets?|credentials?)(?:(?:[._-][\w.-]*)?\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt))?$|\.tfvars$/i;
const DATA_FILE = /^[^.]+$|\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt)$/i;
const IN_HOME = [
  '.aws/credentials',
  '.netrc',
  '.npmrc',
  '.pypirc',
  '.pgpass',
  '.git-credentials',
  '.vault-token',
  '.my.cnf',
];

const mayHoldSecrets = (path: string): boolean => isSecretFile(path) || SUGGESTIVE.test(basename(path));

function findSources(roots: string[], maxFolders?: number): string[] {
  const found = findNamed(roots, isSecretFile, maxFolders, (name) => SUGGESTIVE.test(name));
  const folders = found.filter((path) => /^\.?secrets$/i.test(basename(path)));
  return [...found, ...findNamed(folders, (name) => DATA_FILE.test(name), 0)];
}

type Reader = (path: string, text: string) => Secret[];

/** Teaches the masker the values in secret files and settings, reading each only when it is new or has changed. */
export class SecretFiles {
  readonly #masker: Masker;
  readonly #places: Places;
  readonly #roots: () => string[];
  readonly #stamps = new Map<string, string>();
  /** The files that are looked at around every call, because a value in them may be replaced at any time. */
  readonly #watched = new Map<string, Reader>();
  #surveyed = false;

  constructor(masker: Masker, places: Places, roots: () => string[]) {
    this.#masker = masker;
    this.#places = places;
    this.#roots = roots;
  }

  /** Reads the secret files from the working folder up to the project. All the rest is searched at the first call. */
  readNearest(): Promise<void> {
    const { cwd, project } = this.#places;
    this.#surveyed = false;
    const folders = ancestors(cwd).filter((folder) => isInside(project, folder));
    return this.#read(findSources(folders, 0));
  }

  async readAll(): Promise<void> {
    const { cwd, userHome } = this.#places;
    this.#surveyed = true;
    await this.#read(findSources([cwd, ...this.#roots()]));
    await this.#read(IN_HOME.map((name) => join(userHome, name)));
    await this.#readOwnFiles();
  }

  /** Call before an action, and again with its output: either may point to a file that is not known yet. */
  async readFor({ effects }: Action, output = ''): Promise<void> {
    const commands = effects.flatMap((effect) => (effect.kind === 'command' ? [effect.command] : []));
    const words = commands
      .flatMap((line) => line.split(/[\s'"=<>|;&()]+/))
      .filter(({ length }) => length < MAX_WORD_CHARS);
    const mentioned = words.filter((word) => isSecretFile(word) || /\.env/i.test(word));
    const ran = commands.length > 0 && output !== '';
    if (!this.#surveyed || mentioned.length > 0 || (ran && SHOWN_SECRET.test(output))) await this.readAll();
    else if (ran) await this.#read(findSources([this.#places.cwd], QUICK_LOOK_FOLDERS));
    if (effects.some(({ kind }) => kind === 'opaque')) await this.#readOwnFiles();

    // What git prints for `REVISION:PATH` is that file as it once was.
    for (const path of words.flatMap((word) => STORED_FILE.exec(word)?.[1] ?? []).filter(isSecretFile))
      this.#masker.learn(secretsInFile(path, output));

    const touched = effects.flatMap((effect) => ('path' in effect ? [effect.path, effect.named] : []));
    const pathsOf = (names: string[]): string[] =>
      names.flatMap((name) => Object.values(locate(this.#places, name.replace(/^\$\{?HOME\}?/, '~'))));
    const printed = [...new Set(output.match(PRINTED_PATH))];
    const sources = [...mentioned, ...printed.filter(mayHoldSecrets)];
    await this.#read([...pathsOf(sources), ...touched].filter(mayHoldSecrets));
    for (const [path, reader] of this.#watched) await this.#read([path], reader);
    if (!output.match(LONG_WORD)?.some(looksRandom)) return;
    // A value without its name, or one line of a private key, cannot be recognised alone. So the files that it may have
    // come from are searched, where it has its name or its key's markers.
    const holders = [...new Set([...words, ...printed])].slice(0, MAX_HOLDERS);
    const others = [...touched, ...pathsOf(holders)].filter((path) => !mayHoldSecrets(path));
    await this.#read(others, (_path, text) => {
      this.#masker.study(text);
      return [];
    });
  }

  /** Settings hold keys that a flag has overridden, too. An MCP call may have fetched a new token. */
  #readOwnFiles(): Promise<void> {
    const { home, project } = this.#places;
    const tokens = findNamed([join(home, 'mcp-auth')], (name) => name.endsWith('.json'), 0);
    const find = new Finder();
    const settings = [
      ...find.all(home, 'config.json'),
      join(home, 'sign-ins.json'),
      ...[PROJECT_SETTINGS, ...SERVER_FILES].flatMap((name) => find.all(project, name)),
    ];
    return this.#read([...settings, ...tokens], (path, text) =>
      secretsInJson(/\.toml$/i.test(path) ? text.replace(TOML_PAIR, '"$1":"$3"') : text),
    );
  }

  readonly #readSecretFile: Reader = (path, text) => {
    if (isEnvFile(path)) {
      this.#watched.set(path, this.#readSecretFile);
      this.#masker.noteOrdinary(assignmentsIn(text).map(([, value]) => value));
    }
    return secretsInFile(path, text);
  };

  async #read(paths: string[], reader = this.#readSecretFile): Promise<void> {
    for (const path of new Set(paths)) {
      try {
        const stats = statSync(path, { throwIfNoEntry: false });
        const stamp = `${stats?.size} ${stats?.ctimeMs}`;
        if (!stats?.isFile() || this.#stamps.get(path) === stamp) continue;
        // A file that cannot be read as text has no values that could show up as text.
        const secrets = reader(path, (await readText(path).catch(() => '')) ?? '');
        this.#stamps.set(path, stamp);
        this.#masker.learn(secrets);
        if (secrets.length > 0 && !/\.(pem|key)$/i.test(path)) this.#watched.set(path, reader);
      } catch {
        // What weft cannot look at, its commands cannot read either.
      }
    }
  }
}
