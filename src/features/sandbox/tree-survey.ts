/** Finds the entries of a tree that need a mount. A folder is listed again only when it has changed. */

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/errors.ts';

/** File systems stamp changes coarsely, so a folder that changed this recently may change again under the same stamp. */
const STAMP_GRAIN_MS = 2000;

export interface Found<Kind> {
  path: string;
  kind: Kind;
}

interface Listing<Kind> {
  stamp: number;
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

  constructor(sorter: Sorter<Kind>) {
    this.#sorter = sorter;
  }

  /** Shallowest first, and whether ignored or not. */
  find(roots: string[]): Found<Kind>[] {
    const listings = new Map<string, Listing<Kind>>();
    const folders = new Set(roots);
    for (const folder of folders) {
      // What weft cannot list, its commands cannot list either.
      const listing = attempt(() => this.#list(folder));
      if (!listing) continue;
      listings.set(folder, listing);
      for (const inner of listing.folders) if (folders.size < this.#sorter.maxFolders) folders.add(inner);
    }
    this.#listings = listings;
    return [...listings.values()].flatMap(({ found }) => found);
  }

  #list(folder: string): Listing<Kind> {
    const { ctimeMs } = statSync(folder);
    const known = this.#listings.get(folder);
    if (known?.stamp === ctimeMs) return known;
    const isSettled = Math.abs(Date.now() - ctimeMs) > STAMP_GRAIN_MS;
    const listing: Listing<Kind> = { stamp: isSettled ? ctimeMs : Number.NaN, found: [], folders: [] };
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const kind = this.#sorter.kindOf(path, entry.name, entry.isDirectory());
      if (kind) listing.found.push({ path, kind });
      if (entry.isDirectory() && this.#sorter.enters(entry.name, kind)) listing.folders.push(path);
    }
    return listing;
  }
}
