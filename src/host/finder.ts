/** Finds the files that weft knows by name, however people have spelt them when they saved them. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../core/errors.ts';

/** A folder whose own size is above this holds thousands of names: too many to list at every start. */
const HUGE_FOLDER_BYTES = 65_536;

/** A file that is not read, although it was probably meant to be the `wanted` one. */
export interface Misnamed {
  path: string;
  wanted: string;
}

/** What is left of a lower-case name without the usual slips: an editor's added ending, a kindred one, or a plural. */
export function gistOf(name: string): string {
  return name
    .trim()
    .replace(/\.txt$/, '')
    .replace(/\.json[c5]$/, '.json')
    .replace(/\.markdown$/, '.md')
    .replace(/(\.\w+)\1$/, '$1')
    .replace(/s(?=\.|$)/, '');
}

interface Listing {
  names: string[];
  /** All of them in lower case, each after a slash, so that one search tells whether a name is worth looking for. */
  lower: string;
}

function listingOf(names: string[]): Listing {
  return { names, lower: `/${names.join('/').toLowerCase()}` };
}

/** Nothing for a folder that is too large to list. */
function list(folder: string): Listing | undefined {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return listingOf([]);
  return stats.size <= HUGE_FOLDER_BYTES ? listingOf(readdirSync(folder).sort()) : undefined;
}

/** A folder that cannot be listed may still let its files be opened. */
function guess(folder: string, name: string): Listing {
  const lower = name.toLowerCase();
  const spellings = new Set([name, name.toUpperCase(), lower.replace(/\w/, (letter) => letter.toUpperCase()), lower]);
  return listingOf([...spellings].filter((spelling) => existsSync(join(folder, spelling))));
}

/** It lists each folder once, so it is made for one look at the disk. */
export class Finder {
  readonly #listings = new Map<string, Listing | undefined>();
  /** The wanted path, by the path that was found. */
  readonly #misnamed = new Map<string, string>();

  /** What the searches so far have passed over. */
  get misnamed(): Misnamed[] {
    return [...this.#misnamed].map(([path, wanted]) => ({ path, wanted }));
  }

  /** The paths for a name such as `.claude/skills` in the folder, in any letter case. The exact spelling comes first. */
  all(folder: string, name: string): string[] {
    let similar = [folder];
    for (const part of name.split('/')) similar = similar.flatMap((inner) => this.#similar(inner, part));
    if (similar.length === 0) return similar;
    const wanted = join(folder, name);
    const same = similar.filter((path) => path.toLowerCase() === wanted.toLowerCase());
    for (const path of similar) if (!same.includes(path)) this.#misnamed.set(path, wanted);
    return same.sort((a, b) => Number(b === wanted) - Number(a === wanted));
  }

  /** For a file of which only one can count. If there is none, the path that it would have. */
  one(folder: string, name: string): string {
    const [first = join(folder, name), ...others] = this.all(folder, name);
    for (const path of others) this.#misnamed.set(path, first);
    return first;
  }

  #similar(folder: string, name: string): string[] {
    if (!this.#listings.has(folder))
      this.#listings.set(
        folder,
        attempt(() => list(folder)),
      );
    const { names, lower } = this.#listings.get(folder) ?? guess(folder, name);
    const wanted = name.toLowerCase();
    // No slip changes a name before the last letter of its stem.
    const dot = wanted.indexOf('.', 1);
    const start = wanted.slice(0, dot < 0 ? -1 : dot - 1);
    if (!lower.includes(`/${start}`)) return [];
    const isSimilar = (other: string): boolean =>
      other === wanted || (other.startsWith(start) && gistOf(other) === gistOf(wanted));
    return names.filter((other) => isSimilar(other.toLowerCase())).map((other) => join(folder, other));
  }
}
