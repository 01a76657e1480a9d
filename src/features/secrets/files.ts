import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Action } from '../../core/tool.ts';
import { readText } from '../../host/files.ts';
import { ancestors, isInside, locate, type Places } from '../../host/paths.ts';
import { findNamed } from '../../host/survey.ts';
import { isEnvFile } from '../../policy/sensitive.ts';
import type { Masker } from './masker.ts';
import { isSecretName, secretsInDotenv, secretsInJson } from './values.ts';

/** After each command this many folders are searched for new secret files. The whole search would slow every step. */
const QUICK_LOOK_FOLDERS = 12;
const MAX_WORD_CHARS = 1024;

/** Teaches the masker the values in `.env` and settings files, reading each only when it is new or has changed. */
export class SecretFiles {
  readonly #masker: Masker;
  readonly #places: Places;
  readonly #roots: () => string[];
  readonly #stamps = new Map<string, string>();
  #surveyed = false;

  constructor(masker: Masker, places: Places, roots: () => string[]) {
    this.#masker = masker;
    this.#places = places;
    this.#roots = roots;
  }

  /** Reads the files from the working folder up to the project. The rest of the tree is searched at the first call. */
  readNearest(): Promise<void> {
    const { cwd, project } = this.#places;
    this.#surveyed = false;
    return this.#read(
      findNamed(
        ancestors(cwd).filter((folder) => isInside(project, folder)),
        isEnvFile,
        0,
      ),
    );
  }

  readAll(): Promise<void> {
    this.#surveyed = true;
    return this.#read([...findNamed([this.#places.cwd, ...this.#roots()], isEnvFile), ...this.#ownFiles()]);
  }

  /** Call before an action, and again with its output: either may point to a file that is not known yet. */
  async readFor({ effects }: Action, output = ''): Promise<void> {
    const commands = effects.flatMap((effect) => (effect.kind === 'command' ? [effect.command] : []));
    const words = commands.flatMap((line) => line.split(/[\s'"=<>|;&()]+/));
    const mentioned = words.filter((word) => word.length < MAX_WORD_CHARS && /\.env/i.test(word));
    const shown = commands.length > 0 ? (output.match(/(?<![\w.-])[\w.-]+(?= ?= ?[^\s[]{12})/g) ?? []) : [];
    if (!this.#surveyed || mentioned.length > 0 || shown.some(isSecretName)) await this.readAll();
    else if (commands.length > 0 && output)
      await this.#read(findNamed([this.#places.cwd], isEnvFile, QUICK_LOOK_FOLDERS));
    if (effects.some(({ kind }) => kind === 'opaque')) await this.#read(this.#ownFiles());
    const targets = [
      ...mentioned.map((word) => locate(this.#places, word)),
      ...effects.flatMap((effect) => ('path' in effect ? [effect] : [])),
    ];
    await this.#read(targets.flatMap(({ path, named }) => [path, named]).filter(isEnvFile));
  }

  /** Settings hold keys that a flag has overridden, too. An MCP call may have fetched a new token. */
  #ownFiles(): string[] {
    const { home, project } = this.#places;
    const tokens = findNamed([join(home, 'mcp-auth')], (name) => name.endsWith('.json'), 0);
    return [join(home, 'config.json'), join(project, '.weft', 'config.json'), join(project, '.mcp.json'), ...tokens];
  }

  async #read(paths: string[]): Promise<void> {
    for (const path of new Set([...this.#stamps.keys(), ...paths])) {
      try {
        const stats = statSync(path, { throwIfNoEntry: false });
        const stamp = `${stats?.size} ${stats?.ctimeMs}`;
        if (!stats?.isFile() || this.#stamps.get(path) === stamp) continue;
        const text = (await readText(path)) ?? '';
        this.#masker.learn(path.endsWith('.json') ? secretsInJson(text) : secretsInDotenv(text));
        this.#stamps.set(path, stamp);
      } catch {
        // A file that cannot be read as text has no values that could show up as text.
      }
    }
  }
}
