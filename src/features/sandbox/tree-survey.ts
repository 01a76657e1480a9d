/**
 * Finds the entries of a tree that need a mount. A folder is listed again only when it has changed. Linux reports that
 * for a local disk, so there a search does not touch the other folders. Elsewhere each folder's time stamp is compared.
 */

import { type FSWatcher, readdirSync, readFileSync, statfsSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { attempt } from '../../core/errors.ts';

/** File systems stamp changes coarsely, so a folder that changed this recently may change again under the same stamp. */
const STAMP_GRAIN_MS = 2000;
/** ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. A network disk does not report what another machine changes. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];
/** The kernel drops reports once some 16,000 wait, and Node does not say so. After this many, the stamps are compared. */
const MAX_TRUSTED_REPORTS = 4000;
/** The rest of the user's watches is left to editors and dev servers. */
const SHARE_OF_WATCHES = 1 / 4;

export interface Found<Kind> {
  path: string;
  kind: Kind;
}

interface Listing<Kind> {
  inode: number;
  stamp: number;
  /** Only while no change has been reported. */
  isCurrent: boolean;
  watcher: FSWatcher | undefined;
  found: Found<Kind>[];
  folders: string[];
}

export interface Sorter<Kind> {
  /** Nothing for an ordinary entry. */
  kindOf(path: string, name: string, isFolder: boolean): Kind | undefined;
  enters(name: string, kind: Kind | undefined): boolean;
  maxFolders: number;
}

export class TreeSurvey<Kind> {
  readonly #sorter: Sorter<Kind>;
  #listings = new Map<string, Listing<Kind>>();
  #reports = 0;
  #watchesLeft =
    SHARE_OF_WATCHES * Number(attempt(() => readFileSync('/proc/sys/fs/inotify/max_user_watches', 'latin1')) ?? 0);

  constructor(sorter: Sorter<Kind>) {
    this.#sorter = sorter;
  }

  /** Shallowest first, and whether ignored or not. */
  async find(roots: string[]): Promise<Found<Kind>[]> {
    // Between two immediates the event loop reads all the reports that wait.
    await setImmediate();
    await setImmediate();
    const trustsReports = this.#reports < MAX_TRUSTED_REPORTS;
    this.#reports = 0;
    const listings = new Map<string, Listing<Kind>>();
    /** For each folder, whether its watch can be relied on. Below a folder that was replaced, it watches the old one. */
    const folders = new Map(roots.map((root) => [root, false]));
    for (const [folder, isReliable] of folders) {
      const known = this.#listings.get(folder);
      // What weft cannot list, its commands cannot list either.
      const listing =
        trustsReports && isReliable && known?.isCurrent ? known : attempt(() => this.#list(folder, known));
      if (!listing) continue;
      listings.set(folder, listing);
      for (const inner of listing.folders)
        if (folders.size < this.#sorter.maxFolders) folders.set(inner, listing.inode === known?.inode);
    }
    for (const [folder, listing] of this.#listings) if (listings.get(folder) !== listing) this.#unwatch(listing);
    this.#listings = listings;
    return [...listings.values()].flatMap(({ found }) => found);
  }

  close(): void {
    for (const listing of this.#listings.values()) this.#unwatch(listing);
    this.#listings.clear();
  }

  #list(folder: string, known: Listing<Kind> | undefined): Listing<Kind> {
    const { ino: inode, ctimeMs } = statSync(folder);
    if (known?.stamp === ctimeMs && known.inode === inode && (known.isCurrent || !known.watcher)) return known;
    const stamp = Math.abs(Date.now() - ctimeMs) > STAMP_GRAIN_MS ? ctimeMs : Number.NaN;
    const listing: Listing<Kind> = { inode, stamp, isCurrent: false, watcher: undefined, found: [], folders: [] };
    // The watch comes first, so that no change falls between the two.
    this.#watch(folder, listing);
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      const kind = this.#sorter.kindOf(path, entry.name, entry.isDirectory());
      if (kind) listing.found.push({ path, kind });
      if (entry.isDirectory() && this.#sorter.enters(entry.name, kind)) listing.folders.push(path);
    }
    return listing;
  }

  #watch(folder: string, listing: Listing<Kind>): void {
    if (this.#watchesLeft < 1 || !LOCAL_DISKS.includes(statfsSync(folder).type)) return;
    // Node calls it a rename when an entry comes or goes, or when the folder itself changes.
    const onReport = (event: unknown): void => {
      this.#reports++;
      if (event !== 'change') listing.isCurrent = false;
    };
    listing.watcher = attempt(() => watch(folder, { persistent: false }, onReport).on('error', onReport));
    listing.isCurrent = listing.watcher !== undefined;
    if (listing.watcher) this.#watchesLeft--;
  }

  #unwatch({ watcher }: Listing<Kind>): void {
    watcher?.close();
    if (watcher) this.#watchesLeft++;
  }
}
