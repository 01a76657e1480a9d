/** The state of every covered path in the project, brought up to date on request. It never follows a link. */

import { basename, dirname } from 'node:path';
import { breather } from '../../../host/pace.ts';
import { isInside, type Places } from '../../../host/paths.ts';
import { FolderRules } from './folder-rules.ts';
import { LIMITS } from './limits.ts';
import { entryNames, type Listing, list, relist, type ScanScope } from './listing.ts';
import { Packs } from './packed.ts';
import type { Repository } from './repository.ts';
import { type Change, childPath, currentState, NOT_LOOKED_AT, type PathState, type RawPath, rawPath } from './state.ts';
import { Watcher } from './watcher.ts';

/** A folder to look into. */
interface Visit {
  folder: RawPath;
  /** Which of its entries to look at, besides those that came or went. Absent for all, at every depth. */
  names?: ReadonlySet<string>;
  /** What it holds was not known before, so finding it is no change. */
  isFirstLook?: boolean;
  /** The watcher may not have this folder yet. */
  rewatch?: boolean;
}

/** A folder's listing, which stays valid for as long as the folder itself is in that `state`. */
type KnownListing = Listing & { state?: PathState };

/** From this many paths, watching is cheaper than scanning. */
const LARGE_PATHS = 1000;
const NO_NAMES: ReadonlySet<string> = new Set();

export class Scanner {
  /** Why the tree is not scanned, if it is not. Undo then covers only the paths that a command names. */
  unscanned: 'home' | 'giant' | undefined;
  isClosed = false;
  /** While this is set, a running scan waits for it before each folder. */
  paused: Promise<void> | undefined;
  readonly root: RawPath;
  readonly weftHome: RawPath;
  /** The covered paths, but for the files in `packs`. */
  readonly states = new Map<RawPath, PathState>();
  readonly packs: Packs;
  /** The paths whose state is unknown, because they are unreadable or past the limits. */
  readonly unseen = new Set<RawPath>();
  /** The entries of `states` that have been set or removed since `Pending.log` last wrote them and cleared this. */
  readonly touched = new Map<RawPath, PathState | undefined>();
  readonly #repository: Repository;
  readonly #scope: ScanScope;
  readonly #listings = new Map<RawPath, KnownListing>();
  readonly #rules: FolderRules;
  #isPacking = false;
  #watcher: Watcher | undefined;
  #queue: Visit[] = [];
  #changes: Change[] = [];
  #isFull = (): boolean => false;

  constructor({ project, home, userHome }: Places, repository: Repository) {
    this.root = rawPath(project);
    this.weftHome = rawPath(home);
    this.#repository = repository;
    this.#rules = new FolderRules(this.root, repository, this.#listings);
    this.packs = new Packs(repository);
    // A covered path stays covered, so that a command which starts to ignore a folder cannot hide what it does there.
    const includes = (path: RawPath): boolean => this.states.has(path) || repository.tracks(path);
    this.#scope = { includes, ignoredFiles: true, weftHome: this.weftHome };
    if (isInside(project, userHome)) this.unscanned = 'home';
  }

  get isLarge(): boolean {
    return Math.max(this.states.size, this.#repository.tracked.files) > LARGE_PATHS;
  }

  get isWatching(): boolean {
    return this.#watcher !== undefined;
  }

  get ignored(): RawPath[] {
    return this.unscanned ? [this.root] : [...this.#listings.values()].flatMap(({ ignored }) => ignored);
  }

  get skipped(): RawPath[] {
    return [...this.ignored, ...this.unseen];
  }

  get repositories(): RawPath[] {
    return [...this.#listings.values()].flatMap(({ repositories }) => repositories);
  }

  /** Starts from what another scanner knew, so that the first `update` finds what has changed since. */
  restore(states: Iterable<[RawPath, PathState]>, skipped: RawPath[]): void {
    for (const [path, state] of states) {
      this.#set(path, state);
      if (state.type === 'folder')
        this.#listings.set(path, { rules: undefined, excluded: false, covered: [], ignored: [], repositories: [] });
    }
    for (const path of this.states.keys()) this.#listings.get(dirname(path))?.covered.push(path);
    for (const path of skipped) {
      if (!this.states.has(path)) this.#listings.get(dirname(path))?.ignored.push(path);
      else if (this.#listings.get(path)?.covered.length === 0 && this.#listings.delete(path)) this.unseen.add(path);
    }
    this.#repository.refresh();
    this.#rules.reread(this.states);
  }

  /**
   * Resolves with what has changed since the last update. A file is listed even if only its times differ. `thorough`
   * looks at every path, and so also finds what a watcher misses: writes through a memory map or a link from outside.
   */
  async update(thorough = false): Promise<Change[]> {
    if (this.unscanned) return [];
    this.#repository.refresh();
    if (this.packs.size > 0) for (const path of this.#repository.outdated) this.#unpack(dirname(path));
    if (process.platform === 'linux' && this.isLarge) this.#watcher ??= new Watcher();
    const changed = await this.#watcher?.take();
    if (!this.states.has(this.root)) return this.#scanFirst();
    const limit = this.#size + LIMITS.paths;
    this.#isFull = () => this.#size > limit;
    // Parents are visited first, so that a deleted folder is forgotten before the reports from inside it come up.
    const visits = thorough || !changed ? [] : [...changed].sort(([a], [b]) => a.length - b.length);
    this.#queue = visits.map(([folder, names]) => ({ folder, names }));
    // A full scan drops the watcher's reports. One of them may be about a replaced folder, whose watch is lost, so
    // every folder is then watched anew.
    const rewatch = !changed || (thorough && changed.size > 0);
    this.#look(this.root, { folder: this.root, rewatch, names: changed && !thorough ? NO_NAMES : undefined });
    const changes = await this.#drain();
    // A watcher reports a write to a hard-linked file under one of its names only, so a full scan must find the others.
    const hasHardLinks = visits.length > 0 && changes.some(({ before, after }) => before?.links || after?.links);
    return hasHardLinks ? [...changes, ...(await this.update(true))] : changes;
  }

  /**
   * Applies the present ignore rules and index. `update` keeps the earlier ones, so that a folder which a command stops
   * ignoring is not taken for one that it created.
   */
  async applyRules(): Promise<void> {
    if (this.unscanned) return;
    this.#queue = this.#rules.reread(this.states).map((folder) => ({ folder, names: NO_NAMES }));
    await this.#drain(true);
  }

  /** Moves the files of the wanted folders from `packs` to `states`. */
  unpack(isWanted: (folder: RawPath) => boolean = () => true): void {
    for (const folder of this.packs.byFolder.keys()) if (isWanted(folder)) this.#unpack(folder);
  }

  /** Also cuts short a scan that is running. */
  close(): void {
    this.isClosed = true;
    this.#watcher?.close();
  }

  get #size(): number {
    return this.states.size + this.packs.size;
  }

  #unpack(folder: RawPath, isHeldByGit = true): void {
    for (const [path, state] of this.packs.take(folder)) {
      if (!isHeldByGit) state.content = undefined;
      this.#listings.get(folder)?.covered.push(path);
      this.#set(path, state);
    }
  }

  async #scanFirst(): Promise<Change[]> {
    this.#rules.reread(this.states);
    const { tracked } = this.#repository;
    let trackedFolders: number | undefined;
    this.#isFull = () => {
      const excess = this.#size - tracked.files - LIMITS.untrackedPaths;
      if (excess > 0) trackedFolders ??= tracked.countFolders();
      return excess > (trackedFolders ?? 0) || this.#size > LIMITS.paths;
    };
    this.#look(this.root, { folder: this.root, isFirstLook: true, rewatch: true });
    this.#isPacking = tracked.files > LARGE_PATHS;
    await this.#drain(true);
    this.#isPacking = this.#rules.areStale = false;
    if (!this.#isFull()) {
      for (const folder of await this.packs.notHeldByGit(this.states.keys())) this.#unpack(folder, false);
      return [];
    }
    this.#forget(this.root, false);
    for (const paths of [this.unseen, this.touched]) paths.clear();
    // The project has too many paths. Many may be ignored files, such as object files beside their sources, so the scan
    // is tried once more without those before it is given up.
    if (!this.#scope.ignoredFiles) this.unscanned = 'giant';
    this.#scope.ignoredFiles = false;
    return this.update();
  }

  /** Visits the queued folders, and those that they add to the queue. Resolves with the changes found. */
  async #drain(hasNewRules = false): Promise<Change[]> {
    const breathe = breather(undefined);
    for (const visit of this.#queue) {
      this.#visit(visit, hasNewRules);
      const pause = this.paused ?? breathe();
      if (pause) await pause;
    }
    this.#queue = [];
    return this.#changes.splice(0);
  }

  /** Lists the folder again if it may have changed, and examines its entries. */
  #visit(visit: Visit, hasNewRules: boolean): void {
    const { folder, names, rewatch } = visit;
    const known = this.#listings.get(folder);
    // A report may be about a folder that has gone since, or that is queued for its first listing.
    if (this.isClosed || (names ? !known : this.states.get(folder)?.type !== 'folder')) return;
    if (rewatch) this.#watcher?.watch(folder);
    const state = this.states.get(folder);
    const isCurrent = known && known.state === state && !hasNewRules && !this.unseen.has(folder);
    if (isCurrent && !names?.size) {
      if (!names && this.packs.hasChanged(folder)) this.#unpack(folder);
      if (!names) for (const path of known.covered) this.#look(path, { folder: path, rewatch });
      return;
    }
    this.#unpack(folder);
    const listing = this.#list(visit, known, hasNewRules);
    if (!listing) return void this.unseen.add(folder);
    const isFirstLook = (this.unseen.delete(folder) && !known) || visit.isFirstLook;
    this.#listings.set(folder, Object.assign(listing, { state }));

    const wasIgnored = new Set(known?.ignored);
    for (const path of listing.ignored) wasIgnored.delete(path);
    // A path that was ignored and is covered now is no change if only the rules or git's index have changed, or if the
    // listing was restored and its rules are unknown. Otherwise an ignored folder has been replaced by a file.
    const isUncovered = (path: RawPath): boolean =>
      wasIgnored.has(path) && (hasNewRules || !known?.state || this.#repository.tracks(path));
    const uncovered = new Set(wasIgnored.size > 0 ? listing.covered.filter(isUncovered) : []);
    for (const path of wasIgnored) if (!uncovered.has(path)) this.#changes.push({ path, before: NOT_LOOKED_AT });
    const reported = names && new Set([...names].map((name) => childPath(folder, name)));
    for (const path of listing.covered) {
      if (reported && !reported.has(path) && this.states.has(path)) continue;
      this.#look(path, { folder: path, isFirstLook: isFirstLook || uncovered.has(path), rewatch: rewatch || !!names });
    }
    const present = new Set(known && listing.covered);
    for (const path of known?.covered ?? []) if (!present.has(path)) this.#forget(path, true);
  }

  #list({ folder, names }: Visit, known: KnownListing | undefined, hasNewRules: boolean): Listing | undefined {
    const entries = this.#isFull() ? undefined : entryNames(folder);
    if (!entries) return undefined;
    // A watcher reports a folder's own name when that folder has been moved or deleted, so another may be there now.
    if (
      known &&
      names &&
      !hasNewRules &&
      !names.has(basename(folder)) &&
      known.state?.inode === this.states.get(folder)?.inode
    )
      return relist(folder, entries, known, names, this.#scope);
    const rules = known ?? this.#rules.of(folder, hasNewRules && entries.includes('.gitignore'));
    return list(folder, this.#isPacking ? this.packs.add(folder, entries) : entries, rules, this.#scope);
  }

  /** Brings one path up to date. If it is a folder, `visit` is queued. */
  #look(path: RawPath, visit: Visit): void {
    const before = this.states.get(path);
    let after: PathState | undefined;
    try {
      after = currentState(path, before);
    } catch {
      return void this.unseen.add(path);
    }
    if (after !== before) {
      if (before?.type === 'folder' && after?.type !== 'folder') this.#forgetInside(path, true);
      this.#set(path, after);
      const wasUnseen = after?.type !== 'folder' && this.unseen.delete(path) && !before;
      if (!visit.isFirstLook && !wasUnseen) this.#changes.push({ path, before, after });
    }
    if (after?.type === 'folder') this.#queue.push(before?.type === 'folder' ? visit : { ...visit, rewatch: true });
  }

  #forget(path: RawPath, isChange: boolean): void {
    const before = this.states.get(path);
    if (before && isChange) this.#changes.push({ path, before });
    this.#forgetInside(path, isChange);
    this.#set(path, undefined);
    this.unseen.delete(path);
  }

  #forgetInside(folder: RawPath, isChange: boolean): void {
    const listing = this.#listings.get(folder);
    if (!listing) return;
    this.#unpack(folder);
    for (const path of listing.covered) this.#forget(path, isChange);
    if (isChange) for (const path of listing.ignored) this.#changes.push({ path, before: NOT_LOOKED_AT });
    this.#listings.delete(folder);
    this.#watcher?.forget(folder);
  }

  #set(path: RawPath, state: PathState | undefined): void {
    if (state) this.states.set(path, state);
    else this.states.delete(path);
    this.touched.set(path, state);
    this.#rules.areStale ||= path.endsWith('.gitignore');
  }
}
