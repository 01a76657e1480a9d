/** A stat cache of the project. A scan reads only the folders that changed, and never follows a link. */

import { lstatSync, readdirSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import type { IgnoreRules } from '../../../host/ignore-rules.ts';
import { isIgnored, repositoryRules, rulesInside, withIgnoreFiles } from '../../../host/ignore-rules.ts';
import { paced } from '../../../host/pace.ts';
import { isInside, type Places } from '../../../host/paths.ts';
import { LIMITS } from './limits.ts';
import type { Names } from './names.ts';
import type { Repository } from './repository.ts';
import {
  type Change,
  CLOCK_TICK_MS,
  childPath,
  currentState,
  isUnder,
  nativePath,
  type PathState,
  type RawPath,
  rawPath,
  sameState,
  textPath,
} from './state.ts';

export interface Scan {
  states: Map<RawPath, PathState>;
  /** The ignored paths. They are not scanned unless a command names them. */
  ignored: Set<RawPath>;
  /** The paths whose state is unknown, because they are unreadable or past the limits. */
  unseen: Set<RawPath>;
  /** The `.git` folders and those of other version control systems, which are never entered. */
  repositories: RawPath[];
}

interface Listing {
  state: PathState;
  rules: IgnoreRules | undefined;
  tracked: Repository['tracked'];
  covered: RawPath[];
  ignored: RawPath[];
  repositories: RawPath[];
}

const REPOSITORY_FOLDERS = new Set(['.git', '.hg', '.svn', '.jj']);
const CHECK_EVERY = 1000;

/** What differs between two scans, leaving out whatever either could not see. */
export function changesBetween(before: Scan, after: Scan, names?: Names): Change[] {
  const changes: Change[] = [];
  let kept = 0;
  before.states.forEach((state, path) => {
    const now = after.states.get(path);
    if (now) kept++;
    if (now ? !sameState(state, now) : !isUnder(after.unseen, path)) changes.push({ path, before: state, after: now });
  });
  if (kept === after.states.size) return changes;
  for (const [path, state] of after.states) {
    if (before.states.has(path) || isUnder(before.unseen, path)) continue;
    if (!isUnder(before.ignored, path) || names?.covers(path) || names?.leadsTo(path))
      changes.push({ path, after: state });
  }
  return changes;
}

/**
 * New files that are older than the turn, so were moved in from where no scan sees. Undo must not delete what may be
 * the only copy. Only Linux keeps a birth time that `cp -p` and `tar` leave alone.
 */
export function movedIn(changes: Change[], turnStarted: number, movesFromOutside = false): Set<Change> {
  const isOld = (time = 0): boolean => time > 0 && time < turnStarted - CLOCK_TICK_MS;
  const created = changes.filter(({ before, after }) => !before && after?.type === 'file' && !after.links);
  if (created.length === 0) return new Set();
  const inodes = new Set(changes.map(({ before }) => before?.inode));
  const born = (path: RawPath): number | undefined =>
    lstatSync(nativePath(path), { throwIfNoEntry: false })?.birthtimeMs;
  const isOlder = ({ path, after }: Change): boolean =>
    (movesFromOutside && isOld(after?.mtime)) || (process.platform === 'linux' && isOld(born(path)));
  // On a drive whose clock is behind, everything looks old.
  const sameClock = changes.some(({ after }) => after && !isOld(after.ctime));
  return new Set(created.filter((change) => sameClock && !inodes.has(change.after?.inode) && isOlder(change)));
}

export class Scanner {
  /** Why the tree is not scanned, if it is not. Undo then covers only the paths that a command names. */
  unscanned: 'home' | 'giant' | undefined;
  readonly #root: RawPath;
  readonly #weftHome: RawPath;
  readonly #repository: Repository;
  #listings = new Map<RawPath, Listing>();
  #known = new Map<RawPath, PathState>();
  #excludes: IgnoreRules | undefined;

  constructor({ project, home, userHome }: Places, repository: Repository) {
    this.#root = rawPath(project);
    this.#weftHome = rawPath(home);
    this.#repository = repository;
    if (isInside(project, userHome)) this.unscanned = 'home';
  }

  /** Whether any path is ignored, or could be once it is made. */
  get hasRules(): boolean {
    return [...this.#listings.values()].some(({ rules }) => rules);
  }

  /** The scan before a command. It rereads the ignore rules and the index. */
  async before(signal?: AbortSignal): Promise<Scan> {
    this.#repository.refresh();
    if (!this.unscanned) {
      this.#excludes = repositoryRules(textPath(this.#root), this.#excludes);
      const limit = Math.min(LIMITS.paths, this.#repository.tracked.size + LIMITS.untrackedPaths);
      const deadline = Date.now() + LIMITS.scanMs;
      const isFull = ({ states }: Scan): boolean => states.size > limit || Date.now() > deadline;
      const scan = await this.#walk(true, isFull, signal);
      if (!isFull(scan)) return scan;
      this.unscanned = 'giant';
      this.#listings.clear();
    }
    return this.after();
  }

  /**
   * The scan after a command. It keeps the earlier rules, so that a file which the command stops ignoring is not taken
   * for one that it created.
   */
  async after(): Promise<Scan> {
    if (this.unscanned)
      return { states: new Map(), ignored: new Set([this.#root]), unseen: new Set(), repositories: [] };
    const limit = this.#known.size + LIMITS.paths;
    return this.#walk(false, ({ states }) => states.size > limit);
  }

  /** Adds the ignored paths that a command names, and resolves with whether there were any. */
  async addNamed(scan: Scan, names: Names, signal?: AbortSignal): Promise<boolean> {
    const limit = scan.states.size + LIMITS.untrackedPaths;
    const isWanted = (path: RawPath): boolean => names.covers(path) || names.leadsTo(path);
    const queue = [...scan.ignored].filter(isWanted);
    const visit = (path: RawPath): void => {
      if (REPOSITORY_FOLDERS.has(basename(path))) return void scan.repositories.push(path);
      if (scan.states.size > limit) return void scan.unseen.add(path);
      if (this.#add(scan, path)?.type !== 'folder') return;
      for (const child of this.#children(scan, path) ?? []) if (isWanted(child)) queue.push(child);
    };
    await paced(queue, visit, signal);
    return queue.length > 0;
  }

  /** Makes the scan the cache for the next one. */
  remember(scan: Scan): void {
    this.#known = scan.states;
  }

  #add(scan: Scan, path: RawPath): PathState | undefined {
    try {
      const state = currentState(path, this.#known.get(path));
      if (state) scan.states.set(path, state);
      return state;
    } catch {
      scan.unseen.add(path);
      return undefined;
    }
  }

  #children(scan: Scan, folder: RawPath): RawPath[] | undefined {
    try {
      const paths = readdirSync(nativePath(folder), 'latin1').map((name) => childPath(folder, name));
      return paths.filter((path) => path !== this.#weftHome);
    } catch {
      scan.unseen.add(folder);
      return undefined;
    }
  }

  async #walk(rereadRules: boolean, isFull: (scan: Scan) => boolean, signal?: AbortSignal): Promise<Scan> {
    const scan: Scan = { states: new Map(), ignored: new Set(), unseen: new Set(), repositories: [] };
    const listings = new Map<RawPath, Listing>();
    const queue: [RawPath, PathState, IgnoreRules | undefined][] = [];
    const enter = (path: RawPath, rules: IgnoreRules | undefined): void => {
      const state = this.#add(scan, path);
      if (state?.type !== 'folder') return;
      // An ignored folder is entered for its tracked files, and its other files stay ignored.
      const keepsRules = path === this.#root || isIgnored(rules, textPath(path), true);
      queue.push([path, state, keepsRules ? rules : rulesInside(rules, textPath(path))]);
    };
    const visit = ([folder, state, outer]: (typeof queue)[number]): void => {
      if (isFull(scan)) return void scan.unseen.add(folder);
      const known = this.#listings.get(folder);
      const rules = rereadRules ? this.#rules(folder, state, outer, known) : known ? known.rules : outer;
      const holds = known?.state === state && known.rules === rules && known.tracked === this.#repository.tracked;
      const listing = holds ? known : this.#list(scan, folder, state, rules);
      if (!listing) return;
      listings.set(folder, listing);
      scan.repositories.push(...listing.repositories);
      let count = 0;
      for (const path of listing.covered) {
        if (++count % CHECK_EVERY === 0 && isFull(scan)) return void scan.unseen.add(folder);
        enter(path, rules);
      }
      for (const path of listing.ignored) scan.ignored.add(path);
    };
    enter(this.#root, this.#excludes);
    await paced(queue, visit, signal);
    this.#listings = listings;
    return scan;
  }

  #rules(
    folder: RawPath,
    state: PathState,
    outer: IgnoreRules | undefined,
    known: Listing | undefined,
  ): IgnoreRules | undefined {
    const file = childPath(folder, '.gitignore');
    if (known?.state === state && !this.#known.has(file) && known.ignored.length === 0) return outer;
    return withIgnoreFiles(outer, textPath(folder), ['.gitignore'], known?.rules);
  }

  #list(scan: Scan, folder: RawPath, state: PathState, rules: IgnoreRules | undefined): Listing | undefined {
    const children = this.#children(scan, folder);
    if (!children) return undefined;
    const { tracked } = this.#repository;
    const listing: Listing = { state, rules, tracked, covered: [], ignored: [], repositories: [] };
    const inModules = folder.slice(this.#root.length).split(sep).includes('node_modules');
    const nameStart = childPath(folder, '').length;
    for (const path of children) {
      const name = path.slice(nameStart);
      const ignored =
        !tracked.has(path) &&
        (inModules || name === 'node_modules' || (rules && isIgnored(rules, textPath(path), this.#isFolder(path))));
      listing[REPOSITORY_FOLDERS.has(name) ? 'repositories' : ignored ? 'ignored' : 'covered'].push(path);
    }
    return listing;
  }

  #isFolder(path: RawPath): boolean {
    return attempt(() => currentState(path, this.#known.get(path))?.type === 'folder') ?? false;
  }
}
