/**
 * Bubblewrap can only protect a path that exists, and stand-ins for an absent `.weft`, `.claude` or `.mcp.json` would
 * break `git clean` and other ordinary commands. So one that appears while a command runs is moved out of the project
 * the moment it does, and so is a `.git` that had no stand-in. The system does not say who made it, but if every
 * sandboxed process was asleep, it is the user's and stays.
 */

import { chmodSync, type FSWatcher, lstatSync, readlinkSync, renameSync, statSync, symlinkSync, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from '../../core/errors.ts';
import type { Effect } from '../../core/tool.ts';
import { Finder } from '../../host/finder.ts';
import { isInside, type Places } from '../../host/paths.ts';
import { makePrivateFolder, newId } from '../../host/private-files.ts';
import { CONTROL_NAMES } from '../../policy/sensitive.ts';
import { placeGitStandIn } from './git-stand-in.ts';
import { phrase } from './phrases.ts';
import type { Reporter } from './reporter.ts';

/** `git init` comes back a few times. A command that keeps at it is stopped. */
const MAX_REMOVALS = 20;
const OWNER_RIGHTS = 0o700;

const exists = (path: string): boolean =>
  attempt(() => lstatSync(path, { throwIfNoEntry: false }) !== undefined) ?? true;

const linkAt = (path: string): string | undefined => attempt(() => readlinkSync(path));

/** The sandboxed commands that can write in the project. */
export interface Writers {
  /** A text that stays the same only while none of them runs at all. Nothing if that cannot be told. */
  activity(): string | undefined;
  stop(): Promise<void>;
}

export class PlantGuard {
  readonly #places: Places;
  readonly #reporter: Reporter;
  readonly #writers: Writers;
  readonly #absent = new Set<string>();
  /** A mount protects what a link leads to, but not the link. These are the targets, by name. */
  readonly #links = new Map<string, string>();
  /** The names that the user has been told about since the guard began to watch. */
  readonly #told = new Set<string>();
  /** The names in another letter case, which weft reads too, that were there when the guard began to watch. */
  #spellings: string[] = [];
  #watcher: FSWatcher | undefined;
  #isWatching = false;
  #removeStandIn: (() => void) | undefined;
  #removals = 0;
  /** The writers' activity at the last look, and whether it was the same at the look before. */
  #lastLook: { activity: string | undefined; isAsleep: boolean } | undefined;

  constructor(places: Places, reporter: Reporter, writers: Writers) {
    this.#places = places;
    this.#reporter = reporter;
    this.#writers = writers;
  }

  /** Call before each command. */
  watch(isJob: boolean): void {
    const { project } = this.#places;
    this.sweep();
    // A stand-in would be writable for the commands that started without one.
    if (isJob && !this.#absent.has('.git')) this.#removeStandIn ??= placeGitStandIn(join(project, '.git'));
    if (!this.#isWatching) this.#spellings = this.#otherSpellings();
    this.#isWatching = true;
    this.#lastLook = undefined;
    for (const name of CONTROL_NAMES) {
      if (this.#absent.has(name) || this.#links.has(name)) continue;
      const target = linkAt(join(project, name));
      if (target) this.#links.set(name, target);
      else if (!exists(join(project, name))) this.#absent.add(name);
    }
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
    this.#forget();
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

  /** Lets the name be created. It cannot be protected from the commands that are running already, so those end. */
  async admit(name: string): Promise<void> {
    const stopped = this.#writers.stop();
    this.#forget();
    this.#reporter.tell(
      `The sandboxed jobs were stopped, because they could have changed the new ${name}. Start them again.`,
      phrase('sandbox.stoppedFor', { name }),
    );
    await stopped;
  }

  /** Call regularly while commands run. */
  noteActivity(): void {
    if (this.#absent.size + this.#links.size === 0) return;
    const activity = this.#writers.activity();
    // What has appeared by now is judged by the earlier look.
    this.sweep();
    this.#lastLook = { activity, isAsleep: activity !== undefined && activity === this.#lastLook?.activity };
  }

  sweep(): void {
    const pathOf = (name: string): string => join(this.#places.project, name);
    // Removing a `.git` from outside, as another weft does with its stand-in, also takes its mount away.
    if (this.#isWatching && !exists(pathOf('.git'))) this.#absent.add('.git');
    for (const name of this.#isWatching ? this.#otherSpellings() : [])
      if (!this.#spellings.includes(name)) this.#absent.add(name);
    const changed = [
      ...[...this.#absent].filter((name) => exists(pathOf(name))),
      ...[...this.#links].filter(([name, target]) => linkAt(pathOf(name)) !== target).map(([name]) => name),
    ];
    if (changed.length === 0) return;
    const isUsers = this.#lastLook?.isAsleep && this.#lastLook.activity === this.#writers.activity();
    if (isUsers) return void this.admit(changed.join(', '));
    for (const name of changed) {
      if (exists(pathOf(name))) this.#setAside(name);
      const target = this.#links.get(name);
      if (target) attempt(() => symlinkSync(target, pathOf(name)));
    }
  }

  #otherSpellings(): string[] {
    const find = new Finder();
    const names = CONTROL_NAMES.flatMap((name) => find.all(this.#places.project, name)).map((path) => basename(path));
    return names.filter((name) => !CONTROL_NAMES.includes(name));
  }

  #forget(): void {
    this.#isWatching = false;
    this.#removeStandIn?.();
    this.#removeStandIn = undefined;
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#absent.clear();
    this.#links.clear();
    this.#told.clear();
    this.#removals = 0;
  }

  #setAside(name: string): void {
    const { project, projectData } = this.#places;
    const harmlessName = `${name.slice(1)}-${newId()}`;
    let path = join(project, harmlessName);
    const rename = (): boolean =>
      attempt(() => renameSync(join(project, name), path) ?? true) ?? !exists(join(project, name));
    if (++this.#removals > MAX_REMOVALS) void this.#writers.stop();
    if (!rename()) {
      // The command has taken away the right to change the folder.
      void this.#writers.stop();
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
