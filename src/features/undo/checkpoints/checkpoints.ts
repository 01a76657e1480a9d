/**
 * Records what calls, jobs and hooks do to files. Any number of them may run at once. Whenever one begins or ends, the
 * project is scanned, and what has changed since the last scan is recorded for those that were running. With none
 * running, a change is the user's. A caller must let each method finish before it calls another.
 */
import { join } from 'node:path';
import { followProject, type Places } from '../../../host/paths.ts';
import type { Platform } from '../../../host/platform.ts';
import { newId } from '../../../host/private-files.ts';
import { isSecretFile } from '../../../policy/sensitive.ts';
import type { NamedPaths } from '../../../shell/footprint.ts';
import {
  type Activity,
  type Coverage,
  commandCoverage,
  describeRunning,
  NOTHING_NAMED,
  type Write,
  writeOf,
} from './activity.ts';
import { attribute } from './attribution.ts';
import { CLEAN_AFTER_BYTES, cleanUp } from './cleanup.ts';
import { Journal, type TurnHeader } from './journal.ts';
import { emptyScan, scanNamed, withNamedChanges } from './named-scan.ts';
import { namesOf } from './names.ts';
import { heldFolder, Pending } from './pending.ts';
import { RecordQueue } from './record-queue.ts';
import { recoverCutCalls } from './recovery.ts';
import { Repository } from './repository.ts';
import { Scanner } from './scan.ts';
import { Snapshot } from './snapshot.ts';
import { type Change, inspect, movedPath, movedStates, type RawPath, rawPath, sameState } from './state.ts';
import { Store } from './store.ts';
import { noteUnscanned } from './unscanned.ts';

export interface CheckpointHost {
  places: Places;
  platform: Platform;
  /** The turn that changes belong to now. */
  turn(): TurnHeader;
  namedPaths(line: string): Promise<NamedPaths>;
  /** Gets the files that were moved in from elsewhere, which undo will not delete. */
  onMovedIn(paths: RawPath[]): void;
}

export class Checkpoints {
  readonly journal: Journal;
  readonly store: Store;
  readonly #host: CheckpointHost;
  readonly #repository: Repository;
  readonly #id = newId();
  readonly #activities = new Set<Activity>();
  readonly #writes = new Set<Write>();
  /** While it holds anything, the pending file stays as it is, so that another run can finish the record. */
  readonly #records: RecordQueue;
  /** The latest activity that may have changed files in a way that the watcher misses. */
  #mayEludeWatcher: Activity | undefined;
  /** When the first activity since the last `verify` began. */
  #activeSince: number | undefined;
  #snapshot: Snapshot;
  #pending: Pending | undefined;

  constructor(host: CheckpointHost) {
    this.#host = host;
    this.journal = new Journal(host.places);
    this.#repository = new Repository(host.places, host.platform, join(this.journal.folder, 'git'));
    this.store = this.#newStore(this.#id);
    this.#records = new RecordQueue(this.journal, this.store);
    this.#snapshot = this.#newSnapshot();
  }

  recover(): Promise<void> {
    const { places, platform, namedPaths } = this.#host;
    return recoverCutCalls({
      journal: this.journal,
      firstRoot: rawPath(places.firstPath),
      foldsCase: platform.foldsCase,
      storeOf: (id) => this.#newStore(id),
      newScanner: () => new Scanner(places, this.#repository),
      namedPaths,
    });
  }

  /**
   * Scans the project for the first time, without copying anything. Wait for it before `prepare`. It is the one method
   * that may run while another does. A failure is ignored, because `prepare` meets it again and reports it.
   */
  warmUp(isAwaited = true): Promise<void> {
    return this.#snapshot.warmUp(() => this.open(), isAwaited);
  }

  withScanPaused<T>(task: () => Promise<T>): Promise<T> {
    return this.#snapshot.withScanPaused(task);
  }

  /** Saves the files for a call that writes these and nothing else, wherever they are. */
  async prepareWrite(files: string[]): Promise<{ work: Write; coverage: Coverage }> {
    await this.settle();
    this.open();
    return writeOf(files, this.store);
  }

  /** Saves the files for something that may change any. */
  async prepare(activity: Activity, signal?: AbortSignal): Promise<Coverage> {
    const { foldsCase } = this.#host.platform;
    this.open();
    await this.#scanAndRecord();
    const named = await this.#namesIn(activity);
    const { ignored, lost } = await this.#snapshot.saveFor(named, foldsCase, signal);
    activity.ignored = ignored;
    return commandCoverage(this.#snapshot.scanner, ignored, named, lost, foldsCase);
  }

  /** Call it right after the preparation. If it throws, nothing may run. */
  async begin(work: Activity | Write): Promise<void> {
    await this.#records.flush(this.#activities.size > 0);
    if ('line' in work) {
      this.#activeSince ??= Date.now();
      this.#activities.add(work);
    } else this.#writes.add(work);
    try {
      this.#logRunning();
    } catch (error) {
      this.#remove(work);
      throw error;
    }
  }

  /** Records what the work has changed. Work that `goesOn` is recorded further, as a job. */
  async end(work: Activity | Write, goesOn = false): Promise<void> {
    try {
      await this.#recordWrites();
      if (this.#activities.size > 0) await this.#scanAndRecord('line' in work ? work : undefined);
    } finally {
      if (!goesOn) this.#remove(work);
      else if ('line' in work) Object.assign(work, { kind: 'job', ignored: emptyScan() });
    }
    await this.#commit();
  }

  /** Records what the running calls, jobs and hooks have changed so far. */
  async settle(): Promise<void> {
    this.#followMove();
    if (this.#isIdle) return;
    await (this.#activities.size > 0 ? this.#scanAndRecord() : this.#recordWrites());
    await this.#commit();
  }

  /** Call it when a turn ends. If the turn relied on the watcher, one full scan records whatever that missed. */
  async verify(): Promise<void> {
    const { root, ignored: folders, unscanned } = this.#snapshot.scanner;
    if (this.#activeSince && folders.length > 0 && !unscanned)
      noteUnscanned(this.journal.folder, { from: this.#activeSince, to: Date.now(), root, folders });
    this.#activeSince = undefined;
    const last = this.#mayEludeWatcher;
    if (!last) return this.settle();
    await this.#scanAndRecord();
    this.#mayEludeWatcher = undefined;
    await this.#record(await this.#snapshot.scanner.update(true), [last]);
    await this.#commit();
  }

  /** Drops the copies of unchanged secret files, and cleans up if the store has grown a lot. */
  tidy(): void {
    if (!this.#isIdle) return;
    this.#snapshot.dropSecretCopies();
    if (this.store.grown <= CLEAN_AFTER_BYTES) return;
    this.close();
    this.#mayEludeWatcher = undefined;
    // What was known of the files may point at copies that have just gone.
    this.#snapshot = this.#newSnapshot();
  }

  close(): void {
    const isComplete = this.#records.isEmpty;
    this.#snapshot.scanner.close();
    this.#pending?.close(!isComplete);
    this.#pending = undefined;
    this.journal.close();
    if (!isComplete) return;
    this.store.dropSecretCopies();
    cleanUp(this.#host.places.projectData, this.store.grown);
    this.store.grown = 0;
  }

  /**
   * Creates the pending file. Call it before anything is copied, because that file is how another weft finds the copies
   * if this one is killed.
   */
  open(): Pending {
    if (this.#pending) return this.#pending;
    this.#pending = new Pending(this.journal.folder, this.#id);
    this.journal.open();
    return this.#pending;
  }

  #newStore(id: string): Store {
    return new Store(join(this.journal.folder, 'objects'), this.#repository, {
      folder: heldFolder(this.journal.folder, id),
      isSecret: (path) => isSecretFile(path) || this.#snapshot.secretTargets.has(path),
    });
  }

  #newSnapshot(): Snapshot {
    return new Snapshot(new Scanner(this.#host.places, this.#repository), this.store, isSecretFile);
  }

  #remove(work: Activity | Write): void {
    if ('line' in work) this.#activities.delete(work);
    else this.#writes.delete(work);
  }

  async #namesIn(activity: Activity): Promise<NamedPaths> {
    activity.named ??= activity.line ? await this.#host.namedPaths(activity.line) : NOTHING_NAMED;
    return activity.named;
  }

  /** If the project has been moved, carries what is known of it over to the new place. */
  #followMove(): void {
    followProject(this.#host.places);
    const { scanner } = this.#snapshot;
    const root = rawPath(this.#host.places.project);
    if (root === scanner.root) return;
    const allMoved = <T>(states: Map<RawPath, T>): Map<RawPath, T> => movedStates(states, scanner.root, root);
    scanner.close();
    scanner.unpack();
    this.#repository.forget();
    this.#snapshot = this.#newSnapshot();
    this.#snapshot.scanner.restore(
      allMoved(scanner.states),
      scanner.skipped.map((path) => movedPath(path, scanner.root, root)),
    );
    for (const write of this.#writes) write.states = allMoved(write.states);
    for (const activity of this.#activities) {
      activity.ignored.states = allMoved(activity.ignored.states);
      activity.named = undefined;
    }
  }

  async #recordWrites(): Promise<void> {
    this.#followMove();
    for (const write of this.#writes) {
      const { states } = write;
      const changes = [...states].map(([path, before]) => ({ path, before, after: inspect(path, before) }));
      await this.store.saveResults(changes);
      for (const { path, after } of changes) states.set(path, after);
      const changed = changes.filter(({ before, after }) => !sameState(before, after));
      write.changes.push(...changed);
      this.#records.add(this.#host.turn(), changed);
    }
  }

  /** Brings the scan up to date, and records its changes if anything is running. */
  async #scanAndRecord(ending?: Activity): Promise<void> {
    await this.#recordWrites();
    const { scanner } = this.#snapshot;
    const lookedAt = this.journal.latest;
    let changes = await scanner.update();
    if (ending && scanner.ignored.length + ending.ignored.states.size > 0) {
      const names = namesOf((await this.#namesIn(ending)).all, this.#host.platform.foldsCase);
      changes = withNamedChanges(changes, ending.ignored, await scanNamed(scanner, names, ending.ignored));
    }
    if (this.#activities.size > 0) await this.#record(changes, [...this.#activities]);
    if (scanner.isWatching)
      this.#mayEludeWatcher =
        [...this.#activities].findLast(({ named }) => !named?.runsOnlyFileTools) ?? this.#mayEludeWatcher;
    this.#records.lookedAt = lookedAt;
  }

  async #record(found: Change[], activities: Activity[]): Promise<void> {
    if (found.length === 0) return;
    await this.#snapshot.leaveToGit();
    await this.store.saveResults(found);
    const changed = found.filter(({ before, after }) => !sameState(before, after));
    if (changed.length === 0) return;
    const causes = await Promise.all(
      activities.map(async (one) => ({ ...one, named: await this.#namesIn(one), inBackground: one.kind !== 'call' })),
    );
    const turn = this.#host.turn();
    const { changes, fromElsewhere } = attribute(changed, causes, {
      turnStarted: turn.started,
      // A hook is told which files the turn has changed, and a formatter goes on to change just those.
      own: activities.some(({ kind }) => kind === 'hook') ? this.#records.surePaths(turn) : new Set(),
      recorded: this.#records.sinceLook,
      foldsCase: this.#host.platform.foldsCase,
    });
    if (fromElsewhere.length > 0) this.#host.onMovedIn(fromElsewhere);
    for (const one of activities) if (one.kind === 'call') one.changes = one.changes.concat(changes);
    this.#records.add(turn, changes);
  }

  get #isIdle(): boolean {
    return this.#activities.size + this.#writes.size === 0 && this.#records.isEmpty;
  }

  /** Writes the records, and then what is still running. */
  async #commit(): Promise<void> {
    await this.#records.flush(this.#activities.size > 0);
    this.#logRunning();
  }

  #logRunning(): void {
    const [activities, writes, pending] = [[...this.#activities], [...this.#writes], this.open()];
    if (activities.length > 0) this.#snapshot.log(pending);
    const isRunning = activities.length + writes.length > 0;
    const running = isRunning && describeRunning(activities, writes, this.#snapshot.scanner);
    pending.setCall(running ? { turn: this.#host.turn(), since: this.journal.latest, ...running } : null);
  }
}
