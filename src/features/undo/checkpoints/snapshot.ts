/** Keeps a saved copy of every file that a scan covers, as far as the budget goes. */

import { dirname, resolve } from 'node:path';
import type { NamedPaths } from '../../../shell/footprint.ts';
import { emptyScan, type NamedScan, scanNamed } from './named-scan.ts';
import { type Names, namesOf } from './names.ts';
import type { Pending } from './pending.ts';
import type { Scanner } from './scan.ts';
import { childPath, isUnsaved, type PathState, type RawPath } from './state.ts';
import type { FileEntry, Store } from './store.ts';

export class Snapshot {
  /** The targets of links that are named like a secret file. They are secret too. */
  readonly secretTargets = new Set<RawPath>();
  readonly scanner: Scanner;
  readonly #store: Store;
  readonly #isSecret: (path: string) => boolean;
  /** Files that did not fit the budget. They are tried again only when a command names them. */
  readonly #overBudget = new WeakSet<PathState>();
  /** The files that had no copy when the scanner's `touched` was last cleared. */
  #unsaved: RawPath[] = [];
  /** The ignored paths that a command named last, so that the next need not copy them again. */
  #lastNamed = emptyScan();
  #hasLoggedPacks = false;
  #warming: Promise<void> | undefined;
  /** Whether something has waited for the first scan. */
  #isAwaited = false;
  #resume: (() => void) | undefined;

  constructor(scanner: Scanner, store: Store, isSecret: (path: string) => boolean) {
    this.scanner = scanner;
    this.#store = store;
    this.#isSecret = isSecret;
  }

  /**
   * Starts the first scan, or joins the one that is running. It never rejects. In a large project the result is also
   * written to the pending file that `open` gives. `isAwaited` says that a call waits for it, which ends any pause.
   */
  warmUp(open: () => Pending, isAwaited: boolean): Promise<void> {
    const { scanner } = this;
    this.#isAwaited ||= isAwaited;
    if (isAwaited) this.#endPause();
    const warm = async (): Promise<void> => {
      await scanner.update();
      if (!scanner.isLarge || scanner.isClosed) return;
      await this.leaveToGit();
      await scanner.paused;
      if (!scanner.isClosed) this.log(open());
    };
    this.#warming ??= warm().catch(() => {});
    return this.#warming;
  }

  /**
   * Pauses the first scan while the task runs, so that the task is not slowed. A scan that a call waits for goes on.
   */
  async withScanPaused<T>(task: () => Promise<T>): Promise<T> {
    if (!this.#warming || this.#isAwaited || this.scanner.paused) return task();
    this.scanner.paused = new Promise((resolve) => {
      this.#resume = resolve;
    });
    return task().finally(() => this.#endPause());
  }

  #endPause(): void {
    this.scanner.paused = undefined;
    this.#resume?.();
  }

  /** Saves what the scan covers, and the `ignored` paths that the command names. The `lost` files did not fit. */
  async saveFor(
    named: NamedPaths,
    foldsCase: boolean,
    signal?: AbortSignal,
  ): Promise<{ ignored: NamedScan; lost: RawPath[] }> {
    const { scanner } = this;
    const removed = namesOf(named.removed, foldsCase);
    const removesGit = removed.covers(childPath(scanner.root, '.git'));
    // Packed files are unpacked where the command deletes, so that its approval can say how many files it removes.
    if (named.removed.length > 0)
      scanner.unpack((folder) => removesGit || removed.covers(folder) || removed.leadsTo(folder));
    await scanner.applyRules();
    this.#stopRelyingOnGit(false);
    await this.leaveToGit();
    const names = namesOf(named.all, foldsCase);
    const ignored = await scanNamed(scanner, names, this.#lastNamed, signal);
    if (ignored.states.size > 0) this.#lastNamed = ignored;
    if (removesGit) this.#stopRelyingOnGit(true);
    return { ignored, lost: await this.#save(names, ignored.states, signal) };
  }

  /** Marks the files that git already holds as saved. */
  async leaveToGit(): Promise<void> {
    const { states, touched } = this.scanner;
    this.#touch(this.#unsaved.splice(0));
    const files: FileEntry[] = [];
    touched.forEach((state, path) => {
      if (state && isUnsaved(state) && !this.#overBudget.has(state)) files.push([path, state]);
      else if (state?.type === 'link' && this.#isSecret(path))
        this.secretTargets.add(resolve(dirname(path), state.content ?? ''));
    });
    await this.#store.leaveToGit(files, states.keys());
  }

  #touch(paths: RawPath[]): void {
    for (const path of paths) this.scanner.touched.set(path, this.scanner.states.get(path));
  }

  /** Stops counting on git for the files that its index no longer lists or, with `all`, for any. */
  #stopRelyingOnGit(all: boolean): void {
    this.#touch(this.#store.stopRelyingOnGit(this.scanner.states, all));
  }

  dropSecretCopies(): void {
    this.#unsaved.push(...this.#store.dropSecretCopies());
  }

  /**
   * Copies the named files first and then the smallest, so that the budget covers as many as it can. `ignored` are
   * further files to copy. Resolves with the paths that did not fit.
   */
  async #save(names: Names, ignored: Iterable<FileEntry>, signal?: AbortSignal): Promise<RawPath[]> {
    const files = [...this.#withoutCopy(), ...[...ignored].filter(([, state]) => isUnsaved(state))];
    files.sort(([, a], [, b]) => a.size - b.size);
    const named = files.filter(([path]) => names.covers(path));
    const fresh = files.filter(([path, state]) => !this.#overBudget.has(state) && !names.covers(path));
    await this.#store.save([...named, ...fresh], signal);
    const lost = files.filter(([, state]) => isUnsaved(state));
    for (const [, state] of lost) this.#overBudget.add(state);
    return lost.map(([path]) => path);
  }

  /** Writes the states that have changed to the pending file. */
  log(pending: Pending): void {
    for (const [path] of this.#withoutCopy()) this.#unsaved.push(path);
    if (!this.#hasLoggedPacks) pending.logPacks([...this.scanner.packs.byFolder.values()]);
    this.#hasLoggedPacks = true;
    pending.log(this.scanner.touched);
  }

  #withoutCopy(): FileEntry[] {
    const files: FileEntry[] = [];
    this.scanner.touched.forEach((state, path) => {
      if (state && isUnsaved(state)) files.push([path, state]);
    });
    return files;
  }
}
