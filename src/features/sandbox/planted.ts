/**
 * Bubblewrap can only protect a path that exists, and a stand-in for an absent `.git`, `.weft` or `.mcp.json` would
 * break ordinary commands. So one that appears while a command runs is moved out of the project the moment it does.
 */

import { chmodSync, type FSWatcher, lstatSync, renameSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/errors.ts';
import type { Effect } from '../../core/tool.ts';
import { isInside, type Places } from '../../host/paths.ts';
import { makePrivateFolder, newId } from '../../host/private-files.ts';
import { CONTROL_NAMES } from '../../policy/sensitive.ts';
import { phrase } from './phrases.ts';
import type { Reporter } from './reporter.ts';

/** `git init` comes back a few times. A command that keeps at it is stopped. */
const MAX_REMOVALS = 20;
const OWNER_RIGHTS = 0o700;

const exists = (path: string): boolean =>
  attempt(() => lstatSync(path, { throwIfNoEntry: false }) !== undefined) ?? true;

export class PlantGuard {
  readonly #places: Places;
  readonly #reporter: Reporter;
  readonly #stopCommands: () => void;
  readonly #absent = new Set<string>();
  /** The names that the user has been told about since the guard began to watch. */
  readonly #told = new Set<string>();
  #watcher: FSWatcher | undefined;
  #removals = 0;

  constructor(places: Places, reporter: Reporter, stopCommands: () => void) {
    this.#places = places;
    this.#reporter = reporter;
    this.#stopCommands = stopCommands;
  }

  /** Call before each command. */
  watch(): void {
    const { project } = this.#places;
    this.sweep();
    for (const name of CONTROL_NAMES) if (!exists(join(project, name))) this.#absent.add(name);
    // Where the system has no watch left to give, the regular calls of `sweep` have to do.
    this.#watcher ??= attempt(() =>
      watch(project, { persistent: false }, (_event, name) => name?.startsWith('.') && this.sweep()).on(
        'error',
        () => {},
      ),
    );
  }

  /** Call once no command runs any more. */
  rest(): void {
    this.sweep();
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#absent.clear();
    this.#told.clear();
    this.#removals = 0;
  }

  /** The watched name that an unconfined call would create, if any. */
  createdBy(effects: Effect[]): string | undefined {
    const creates = (name: string, effect: Effect): boolean => {
      if (effect.kind === 'write') return isInside(join(this.#places.project, name), effect.path);
      if (effect.kind !== 'command') return false;
      if (name === '.git') return /\bgit\b.*\binit\b/.test(effect.command);
      return effect.command.split(/[\s'"<>=]+/).some((word) => `${word.replace(/^\.\//, '')}/`.startsWith(`${name}/`));
    };
    return [...this.#absent].find((name) => effects.some((effect) => creates(name, effect)));
  }

  sweep(): void {
    for (const name of this.#absent) if (exists(join(this.#places.project, name))) this.#setAside(name);
  }

  #setAside(name: string): void {
    const { project, projectData } = this.#places;
    const harmlessName = `${name.slice(1)}-${newId()}`;
    let path = join(project, harmlessName);
    const rename = (): boolean =>
      attempt(() => renameSync(join(project, name), path) ?? true) ?? !exists(join(project, name));
    if (++this.#removals > MAX_REMOVALS) this.#stopCommands();
    if (!rename()) {
      // The command has taken away the right to change the folder.
      this.#stopCommands();
      attempt(() => chmodSync(project, statSync(project).mode | OWNER_RIGHTS));
      if (!rename()) return;
    }
    // On another disk it stays in the project, under its new name.
    attempt(() => {
      const outside = join(makePrivateFolder(join(projectData, 'set-aside')), harmlessName);
      renameSync(path, outside);
      path = outside;
    });
    this.#reporter.tell(
      `A sandboxed command may not create ${name}, so whatever the exit code, it was moved out of the project. If it is needed, call again with unsandboxed: true.`,
      this.#told.has(name) ? undefined : phrase('sandbox.setAside', { name, path }),
    );
    this.#told.add(name);
  }
}
