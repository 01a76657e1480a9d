/** Keeps the ignore rules in a scan's listings up to date. */

import { dirname } from 'node:path';
import { type IgnoreRules, repositoryRules, rulesInside, withIgnoreFiles } from '../../../host/ignore-rules.ts';
import { isIgnoredFolder, type Listing } from './listing.ts';
import type { Repository } from './repository.ts';
import { childPath, type RawPath, textPath } from './state.ts';

export class FolderRules {
  /** Whether a `.gitignore` may have changed since the rules were last read. */
  areStale = true;
  readonly #root: RawPath;
  readonly #repository: Repository;
  readonly #listings: ReadonlyMap<RawPath, Listing>;
  #excludes: IgnoreRules | undefined;
  /** The version of the index that the listings go by. */
  #listedIndex = 0;

  constructor(root: RawPath, repository: Repository, listings: ReadonlyMap<RawPath, Listing>) {
    this.#root = root;
    this.#repository = repository;
    this.#listings = listings;
  }

  /** Returns the folders in which a path that was ignored may be covered now. `known` are the scan's paths. */
  reread(known: { has(path: RawPath): boolean }): RawPath[] {
    const { version } = this.#repository.tracked;
    const excludes = repositoryRules(textPath(this.#root), this.#excludes);
    if (!this.areStale && excludes === this.#excludes && version === this.#listedIndex) return [];
    this.#excludes = excludes;
    this.areStale = false;
    const affected: RawPath[] = [];
    // A folder is listed before those inside it, so its rules are new by the time that they need them.
    for (const [folder, listing] of this.#listings) {
      const { rules, excluded } = this.of(folder, known.has(childPath(folder, '.gitignore')));
      if (listing.ignored.length > 0 && (rules !== listing.rules || version !== this.#listedIndex))
        affected.push(folder);
      // A folder without ignored entries was covered whole when it was first seen, and stays so even if it is ignored
      // now.
      Object.assign(listing, { rules, excluded: excluded && listing.ignored.length > 0 });
    }
    this.#listedIndex = version;
    return affected;
  }

  /** The ignore rules for a folder's entries: its parent's and, with `readsOwnFile`, those of its own `.gitignore`. */
  of(folder: RawPath, readsOwnFile: boolean): Pick<Listing, 'rules' | 'excluded'> {
    const parent = folder === this.#root ? undefined : this.#listings.get(dirname(folder));
    const isIgnored = parent !== undefined && (parent.excluded || isIgnoredFolder(parent.rules, folder));
    const outer = parent ? (isIgnored ? parent.rules : rulesInside(parent.rules, textPath(folder))) : this.#excludes;
    const known = this.#listings.get(folder)?.rules;
    return {
      rules: readsOwnFile ? withIgnoreFiles(outer, textPath(folder), ['.gitignore'], known) : outer,
      excluded: isIgnored && this.#repository.tracks(folder),
    };
  }
}
