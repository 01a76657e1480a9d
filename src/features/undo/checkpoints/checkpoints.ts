/** Records what calls do to files, and reverses it. A caller must let each method finish before it calls another. */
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
  currentState,
  inverse,
  isUnsaved,
  type PathState,
  type RawPath,
  rawPath,
  sameState,
} from './state.ts';
import { type FileEntry, Store } from './store.ts';

/** The saved state of the files before a call, and what the user should be warned of. */
export interface Checkpoint {
  /** The files that the call says it will delete or move, and how large they are. */
  removed: { files: number; bytes: number };
  /** The files that have no saved copy: those that the call names, and the others. */
  unsaved: { named: RawPath[]; other: RawPath[] };
  /** Named `.git` folders, which undo never touches. */
  repositories: RawPath[];
  /** The paths outside the project that the call would delete or move. */
  outside: RawPath[];
  unscanned: Scanner['unscanned'];
  /**
   * Writes the checkpoint to disk. Call the returned function after the call: it records the changes, and resolves with
   * the files that were moved in from elsewhere, which undo will not delete.
   */
  begin(turn: TurnHeader): () => Promise<RawPath[]>;
}

export class Checkpoints {
  readonly #places: Places;
  readonly #platform: Platform;
  readonly #folder: string;
  readonly #repository: Repository;
  readonly #store: Store;
  /** Files that did not fit the budget. They are tried again only when a command names them. */
  readonly #overBudget = new WeakSet<PathState>();
  readonly #resaved = new Set<PathState>();
  readonly #id = newId();
  readonly #isSecret: (path: string) => boolean;
  /** The targets of links that are named like a secret file. They are secret too. */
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

  /**
   * Scans the project ahead of the first checkpoint, without copying anything. It is the one method that may run while
   * another does.
   */
  warmUp(): void {
    const { signal } = this.#stopWarming;
    const warm = async (scanner: Scanner): Promise<void> => {
      const scan = await scanner.before(signal);
      scanner.remember(scan);
      await this.#leaveToGit(scan);
      const saved = [...scan.states].filter(([, state]) => !isUnsaved(state));
      if (!signal.aborted) this.#openPending().log(new Map(saved), this.#resaved);
    };
    // A failure is ignored here, because the first checkpoint meets it again and reports it.
    if (!signal.aborted) this.#warming ??= warm(this.#scanner).catch(() => {});
  }

  /** For a call that writes these files and nothing else, wherever they are. */
  async beforeWrite(files: string[]): Promise<Checkpoint> {
    const isGitState = (path: RawPath): boolean => path.split(/[\\/]/).includes('.git');
    const pending = this.#openPending();
    const raw = files.map(rawPath);
    const paths = new Set(raw.filter((path) => !isGitState(path)));
    for (const path of paths) if (!currentState(dirname(path))) paths.add(dirname(path));
    const capture = async (): Promise<(PathState | undefined)[]> => {
      const states = [...paths].map((path) => [path, currentState(path)] as const);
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
      unscanned: undefined,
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

  /**
   * Takes a checkpoint for a call that may change anything. Finding the paths that a command names takes time, so
   * `namedPaths` is told whether they are needed: they are not if the scan has covered every file anyway.
   */
  async beforeCommand(namedPaths: (needed: boolean) => Promise<NamedPaths>, signal: AbortSignal): Promise<Checkpoint> {
    const scanner = this.#scanner;
    const ownRepository = childPath(rawPath(this.#places.project), '.git');
    const pending = this.#openPending();
    this.#stopWarming.abort();
    const before = await scanner.before(signal);
    await this.#warming;
    this.#store.stopRelyingOnGit();
    const unsaved = await this.#leaveToGit(before, signal);
    const coversEverything =
      before.ignored.size + before.unseen.size === 0 &&
      !scanner.hasRules &&
      before.repositories.every((path) => path === ownRepository) &&
      unsaved.reduce((sum, [, { size }]) => sum + size, 0) < LIMITS.fileBytes;
    const named = await namedPaths(!coversEverything);
    const [names, removed] = [
      namesOf(named.all, this.#platform.foldsCase),
      namesOf(named.removed, this.#platform.foldsCase),
    ];
    let files = (await scanner.addNamed(before, names, signal)) ? await this.#leaveToGit(before, signal) : unsaved;
    const repositories = before.repositories.filter(removed.covers);
    if (repositories.includes(ownRepository)) {
      this.#store.stopRelyingOnGit(true);
      files = [...before.states].filter(([, state]) => isUnsaved(state));
    }
    const lost = [...(await this.#save(files, names, signal)), ...before.unseen];
    scanner.remember(before);

    const toRemove =
      named.removed.length > 0
        ? [...before.states].filter(([path, { type }]) => type !== 'folder' && removed.covers(path))
        : [];
    return {
      removed: { files: toRemove.length, bytes: toRemove.reduce((sum, [, { size }]) => sum + size, 0) },
      unsaved: { named: lost.filter(names.covers), other: lost.filter((path) => !names.covers(path)) },
      repositories,
      outside: named.outside?.map(rawPath) ?? [],
      unscanned: scanner.unscanned,
      begin: (turn) => {
        pending.log(before.states, this.#resaved);
        pending.beginCommand(turn, before);
        return async () => {
          const after = await scanner.after();
          await scanner.addNamed(after, names);
          this.#repository.refresh();
          await this.#save(await this.#leaveToGit(after), names);
          scanner.remember(after);
          const changes = this.#withoutMountPoints(changesBetween(before, after, names));
          const fromElsewhere = movedIn(changes, turn.started, named.movesFromOutside);
          await this.#record(
            turn,
            changes.filter((change) => !fromElsewhere.has(change)),
          );
          return [...fromElsewhere].map(({ path }) => path);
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

  /**
   * Call it between turns. It drops the copies of unchanged secret files, and cleans up if the store has grown a lot.
   */
  tidy(): void {
    this.#store.dropSecretCopies();
    if (this.#store.grown <= CLEAN_AFTER_BYTES) return;
    this.close();
    // The stat cache may point at copies that have just gone.
    this.#scanner = this.#newScanner();
  }

  close(): void {
    this.#stopWarming.abort();
    this.#store.dropSecretCopies();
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

  /**
   * The pending file must exist before anything is copied, because another weft finds the copies of a killed one
   * through it.
   */
  #openPending(): Pending {
    this.#pending ??= new Pending(this.#folder, this.#id);
    return this.#pending;
  }

  /** Leaves out the empty folders that the sandbox puts in place of absent protected names while a command runs. */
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

  /** Marks the files that git already holds as saved, and resolves with the others, which must be copied. */
  async #leaveToGit({ states }: Scan, signal?: AbortSignal): Promise<FileEntry[]> {
    const files: FileEntry[] = [];
    states.forEach((state, path) => {
      if (isUnsaved(state)) files.push([path, state]);
      else if (state.type === 'link' && this.#isSecret(path))
        this.#secretTargets.add(resolve(dirname(path), state.content ?? ''));
    });
    await this.#store.leaveToGit(
      files.filter(([, state]) => !this.#overBudget.has(state)),
      states.keys(),
      signal,
    );
    return files.filter(([, state]) => isUnsaved(state));
  }

  /**
   * Copies the named files first and then the smallest, so that the budget covers as many as it can. Resolves with the
   * paths that did not fit.
   */
  async #save(files: FileEntry[], names: Names, signal?: AbortSignal): Promise<RawPath[]> {
    if (files.length === 0) return [];
    files.sort(([, a], [, b]) => a.size - b.size);
    const named = files.filter(([path]) => names.covers(path));
    const fresh = files.filter(([path, state]) => !this.#overBudget.has(state) && !names.covers(path));
    await this.#store.save([...named, ...fresh], signal);
    for (const [, state] of files) {
      if (isUnsaved(state)) this.#overBudget.add(state);
      else if (this.#overBudget.delete(state)) this.#resaved.add(state);
    }
    return files.filter(([, state]) => isUnsaved(state)).map(([path]) => path);
  }
}
