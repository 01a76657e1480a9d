/** Records what calls do to files, and takes it back. Its methods must not overlap. */
import { dirname, join, resolve } from 'node:path';
import { gitHead } from '../../../host/git.ts';
import type { Places } from '../../../host/paths.ts';
import type { Platform } from '../../../host/platform.ts';
import { newId } from '../../../host/private-files.ts';
import { CONTROL_NAMES } from '../../../policy/sensitive.ts';
import type { NamedPaths } from '../../../shell/footprint.ts';
import { CLEAN_AFTER_BYTES, cleanUp } from './cleanup.ts';
import { appendToTurn, type RecordedTurn, type TurnHeader, undoFolder } from './journal.ts';
import { LIMITS } from './limits.ts';
import type { Names } from './names.ts';
import { namesOf } from './names.ts';
import { heldFolder, Pending } from './pending.ts';
import { recoverCutCalls } from './recovery.ts';
import { Repository } from './repository.ts';
import { type Outcome, reverse } from './restore.ts';
import { changesBetween, movedIn, type Scan, Scanner } from './scan.ts';
import {
  type Change,
  childPath,
  inverse,
  isUnsaved,
  look,
  type PathState,
  type RawPath,
  rawPath,
  sameState,
} from './state.ts';
import { type FileEntry, Store } from './store.ts';

/** The state of things before a call. */
export interface Checkpoint {
  /** The files that the call says it will delete or move, and how large they are. */
  removed: { files: number; bytes: number };
  /** What could not be brought back: among the named paths, and elsewhere. */
  unsaved: { named: RawPath[]; other: RawPath[] };
  /** Named `.git` folders, which undo never touches. */
  repositories: RawPath[];
  /** What it would delete or move beyond the project. */
  outside: RawPath[];
  narrow: Scanner['narrow'];
  /** Puts the checkpoint on disk. Call the result once the call has run; it names the files that were moved in. */
  begin(turn: TurnHeader): () => Promise<RawPath[]>;
}

export class Checkpoints {
  readonly #places: Places;
  readonly #platform: Platform;
  readonly #folder: string;
  readonly #repository: Repository;
  readonly #store: Store;
  /** Files that did not fit the budget. They are tried again only when a command names them. */
  readonly #passedOver = new WeakSet<PathState>();
  readonly #resaved = new Set<PathState>();
  readonly #id = newId();
  readonly #isSecret: (path: string) => boolean;
  /** What links with the name of a secret file point to. */
  readonly #secretTargets = new Set<RawPath>();
  readonly #stopWarming = new AbortController();
  #warming: Promise<void> | undefined;
  #scanner: Scanner;
  #pending: Pending | undefined;

  constructor(places: Places, platform: Platform, isSecret: (path: string) => boolean) {
    this.#isSecret = isSecret;
    this.#places = places;
    this.#platform = platform;
    this.#folder = undoFolder(places.projectData);
    this.#repository = new Repository(places, platform, join(this.#folder, 'git'));
    this.#store = this.#newStore(this.#id);
    this.#scanner = this.#newScanner();
  }

  recover(): Promise<void> {
    return recoverCutCalls(
      this.#folder,
      (id) => this.#newStore(id),
      () => this.#newScanner(),
    );
  }

  /** Does the slow part of the first checkpoint ahead of time, and copies nothing. Only this may overlap with a call. */
  warmUp(): void {
    const { signal } = this.#stopWarming;
    const warm = async (scanner: Scanner): Promise<void> => {
      const scan = await scanner.before(signal);
      scanner.remember(scan);
      await this.#borrow(scan);
      const saved = [...scan.states].filter(([, state]) => !isUnsaved(state));
      if (!signal.aborted) this.#openPending().log(new Map(saved), this.#resaved);
    };
    // The checkpoint itself reports whatever is wrong.
    if (!signal.aborted) this.#warming ??= warm(this.#scanner).catch(() => {});
  }

  /** For a call that writes these files and nothing else, wherever they are. */
  async beforeWrite(files: string[]): Promise<Checkpoint> {
    const isGitState = (path: RawPath): boolean => path.split(/[\\/]/).includes('.git');
    const pending = this.#openPending();
    const raw = files.map(rawPath);
    const paths = new Set(raw.filter((path) => !isGitState(path)));
    for (const path of paths) if (!look(dirname(path))) paths.add(dirname(path));
    const capture = async (): Promise<(PathState | undefined)[]> => {
      const states = [...paths].map((path) => [path, look(path)] as const);
      await this.#store.save(states.filter((entry): entry is FileEntry => entry[1] !== undefined));
      return states.map(([, state]) => state);
    };
    const states = await capture();
    const before = [...paths].map((path, index) => ({ path, before: states[index] }));
    return {
      removed: { files: 0, bytes: 0 },
      unsaved: { named: before.filter(({ before }) => isUnsaved(before)).map(({ path }) => path), other: [] },
      repositories: raw.filter(isGitState),
      outside: [],
      narrow: undefined,
      begin: (turn) => {
        pending.beginWrite(turn, before);
        return async () => {
          const after = await capture();
          const changes = before.map((change, index) => ({ ...change, after: after[index] }));
          await this.#record(
            turn,
            changes.filter(({ before, after }) => !sameState(before, after)),
          );
          return [];
        };
      },
    };
  }

  /** For a call that may change anything. Working out what it names costs time, and is not `needed` in a plain tree. */
  async beforeCommand(namedPaths: (needed: boolean) => Promise<NamedPaths>, signal: AbortSignal): Promise<Checkpoint> {
    const scanner = this.#scanner;
    const ownRepository = childPath(rawPath(this.#places.project), '.git');
    const pending = this.#openPending();
    this.#stopWarming.abort();
    const before = await scanner.before(signal);
    await this.#warming;
    this.#store.recall();
    const unsaved = await this.#borrow(before, signal);
    const plain =
      before.ignored.size + before.unseen.size === 0 &&
      !scanner.hasRules &&
      before.repositories.every((path) => path === ownRepository) &&
      unsaved.reduce((sum, [, { size }]) => sum + size, 0) < LIMITS.fileBytes;
    const named = await namedPaths(!plain);
    const [names, removed] = [
      namesOf(named.all, this.#platform.foldsCase),
      namesOf(named.removed, this.#platform.foldsCase),
    ];
    let files = (await scanner.addNamed(before, names, signal)) ? await this.#borrow(before, signal) : unsaved;
    const repositories = before.repositories.filter(removed.covers);
    if (repositories.includes(ownRepository)) {
      this.#store.recall(true);
      files = [...before.states].filter(([, state]) => isUnsaved(state));
    }
    const lost = [...(await this.#save(files, names, signal)), ...before.unseen];
    scanner.remember(before);

    const doomed =
      named.removed.length > 0
        ? [...before.states].filter(([path, { type }]) => type !== 'folder' && removed.covers(path))
        : [];
    return {
      removed: { files: doomed.length, bytes: doomed.reduce((sum, [, { size }]) => sum + size, 0) },
      unsaved: { named: lost.filter(names.covers), other: lost.filter((path) => !names.covers(path)) },
      repositories,
      outside: named.outside?.map(rawPath) ?? [],
      narrow: scanner.narrow,
      begin: (turn) => {
        pending.log(before.states, this.#resaved);
        pending.beginCommand(turn, before);
        return async () => {
          const after = await scanner.after();
          await scanner.addNamed(after, names);
          this.#repository.refresh();
          await this.#save(await this.#borrow(after), names);
          scanner.remember(after);
          const changes = this.#withoutMountPoints(changesBetween(before, after, names));
          const foreign = movedIn(changes, turn.started, named.movesFromOutside);
          await this.#record(
            turn,
            changes.filter((change) => !foreign.has(change)),
          );
          return [...foreign].map(({ path }) => path);
        };
      },
    };
  }

  /** Undoes the turn, or redoes it if it is undone. After a failure it stays to be tried again, unless `force` is set. */
  async reverse(turn: RecordedTurn, time: number, force: boolean): Promise<Outcome> {
    this.#openPending();
    const outcome = await reverse(turn.changes, this.#store, turn.started);
    const failed = new Set(outcome.failed.map(([path]) => path));
    const changes = [...outcome.applied, ...inverse(turn.changes.filter(({ path }) => failed.has(path)))];
    const line = { time, undone: !turn.undone, head: gitHead(this.#places.project), changes };
    if (force || failed.size === 0) appendToTurn(this.#folder, turn, line);
    return outcome;
  }

  read(state: PathState): Promise<Buffer | undefined> {
    return state.content ? this.#store.read(state.content) : Promise.resolve(undefined);
  }

  /** Between turns: drops the copies of unchanged secret files, and cleans up if the store has grown by much. */
  tidy(): void {
    this.#store.release();
    if (this.#store.grown <= CLEAN_AFTER_BYTES) return;
    this.close();
    // The stat cache may point at copies that have just gone.
    this.#scanner = this.#newScanner();
  }

  close(): void {
    this.#stopWarming.abort();
    this.#store.release();
    this.#pending?.remove();
    this.#pending = undefined;
    cleanUp(this.#places.projectData, this.#store.grown);
    this.#store.grown = 0;
  }

  #newStore(id: string): Store {
    return new Store(join(this.#folder, 'objects'), this.#repository, {
      folder: heldFolder(this.#folder, id),
      isSecret: (path) => this.#isSecret(path) || this.#secretTargets.has(path),
    });
  }

  #newScanner(): Scanner {
    return new Scanner(this.#places, this.#repository);
  }

  /** Comes before any copy: through it, another weft finds what a killed one held. */
  #openPending(): Pending {
    this.#pending ??= new Pending(this.#folder, this.#id);
    return this.#pending;
  }

  /** While a sandbox runs, a protected name that is absent stands as an empty folder. */
  #withoutMountPoints(changes: Change[]): Change[] {
    const empty = [...CONTROL_NAMES]
      .map((name) => childPath(rawPath(this.#places.project), name))
      .filter((folder) => !changes.some(({ path }) => dirname(path) === folder));
    return changes.filter(
      ({ path, before, after }) => !empty.includes(path) || (before && after) || (before ?? after)?.type !== 'folder',
    );
  }

  async #record(turn: TurnHeader, changes: Change[]): Promise<void> {
    try {
      if (changes.length === 0) return;
      appendToTurn(this.#folder, turn, { time: Date.now(), changes });
      await this.#store.keep(changes);
    } finally {
      this.#pending?.end();
    }
  }

  /** Resolves with the files that are left to copy. */
  async #borrow({ states }: Scan, signal?: AbortSignal): Promise<FileEntry[]> {
    const files: FileEntry[] = [];
    states.forEach((state, path) => {
      if (isUnsaved(state)) files.push([path, state]);
      else if (state.type === 'link' && this.#isSecret(path))
        this.#secretTargets.add(resolve(dirname(path), state.content ?? ''));
    });
    await this.#store.borrow(
      files.filter(([, state]) => !this.#passedOver.has(state)),
      states.keys(),
      signal,
    );
    return files.filter(([, state]) => isUnsaved(state));
  }

  /** Named files come first, then the smallest, so that the budget covers as many as it can. Resolves with the rest. */
  async #save(files: FileEntry[], names: Names, signal?: AbortSignal): Promise<RawPath[]> {
    if (files.length === 0) return [];
    files.sort(([, a], [, b]) => a.size - b.size);
    const named = files.filter(([path]) => names.covers(path));
    const fresh = files.filter(([path, state]) => !this.#passedOver.has(state) && !names.covers(path));
    await this.#store.save([...named, ...fresh], signal);
    for (const [, state] of files) {
      if (isUnsaved(state)) this.#passedOver.add(state);
      else if (this.#passedOver.delete(state)) this.#resaved.add(state);
    }
    return files.filter(([, state]) => isUnsaved(state)).map(([path]) => path);
  }
}
