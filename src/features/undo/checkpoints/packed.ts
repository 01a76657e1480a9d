/**
 * A compact form for the files of a large repository that are unchanged since git listed them. Nearly all files are,
 * and an object for each would take much memory. So a folder's files are packed into two strings and one array, and are
 * unpacked when something changes in that folder.
 */

import { attempt } from '../../../core/errors.ts';
import { LIMITS } from './limits.ts';
import type { Repository } from './repository.ts';
import { childPath, currentState, type PathState, type RawPath } from './state.ts';

export interface Pack {
  folder: RawPath;
  /** The files' names, joined by slashes. */
  names: string;
  /** Blob ids, one to a line. */
  ids: string;
  /** Each file's mode, size, inode, mtime and ctime. */
  facts: number[];
}

const FACTS_PER_FILE = 5;
const SIZE_FACT = 1;
/** Git is asked about this many blobs at a time, so that it works while the scan goes on. */
const FILES_PER_CHECK = 15_000;

function stateAt(facts: number[], index: number, content?: string): PathState {
  const at = index * FACTS_PER_FILE;
  return {
    type: 'file',
    mode: facts[at] ?? 0,
    size: facts[at + SIZE_FACT] ?? 0,
    inode: facts[at + 2] ?? 0,
    mtime: facts[at + 3] ?? 0,
    ctime: facts[at + 4] ?? 0,
    content,
  };
}

export function filesOf({ folder, names, ids, facts }: Pack): [RawPath, PathState][] {
  const contents = ids.split('\n');
  return names.split('/').map((name, index) => [childPath(folder, name), stateAt(facts, index, contents[index])]);
}

export class Packs {
  /** How many files they hold. */
  size = 0;
  readonly byFolder = new Map<RawPath, Pack>();
  readonly #repository: Repository;
  readonly #checks: Promise<RawPath[]>[] = [];
  readonly #unchecked: Pack[] = [];
  #uncheckedFiles = 0;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Packs those of the folder's entries that it can, and returns the others. */
  add(folder: RawPath, entries: string[]): string[] {
    const prefix = childPath(folder, '');
    const [others, names, ids, facts]: [string[], string[], string[], number[]] = [[], [], [], []];
    for (const name of entries) {
      const path = prefix + name;
      // Git's own files, such as `.gitignore`, are looked up among the scan's states.
      const state = !name.startsWith('.git') && this.#repository.lists(path) && attempt(() => currentState(path));
      const isPlain = state && state.type === 'file' && !state.links && !state.racy && state.size <= LIMITS.fileBytes;
      const entry = isPlain ? this.#repository.entryOf(path, state) : undefined;
      if (state && entry?.isUntouched) {
        names.push(name);
        ids.push(entry.id);
        facts.push(state.mode, state.size, state.inode, state.mtime, state.ctime);
      } else others.push(name);
    }
    if (names.length === 0) return others;
    // `slice` saves memory, because an array that grew by `push` keeps spare room.
    const pack = { folder, names: names.join('/'), ids: ids.join('\n'), facts: facts.slice() };
    this.byFolder.set(folder, pack);
    this.#unchecked.push(pack);
    this.size += names.length;
    this.#uncheckedFiles += names.length;
    if (this.#uncheckedFiles >= FILES_PER_CHECK) this.#checks.push(this.#check());
    return others;
  }

  /** The folders with a file whose blob git lacks, or may hold with other bytes. `others` are the scan's other paths. */
  async notHeldByGit(others: Iterable<RawPath>): Promise<RawPath[]> {
    const folders = await Promise.all([...this.#checks.splice(0), this.#check()]);
    return this.size === 0 || this.#repository.storesPlainly(others) ? folders.flat() : [...this.byFolder.keys()];
  }

  /** The folders among the unchecked in which a blob is missing, or differs in size from its file. */
  async #check(): Promise<RawPath[]> {
    const packs = this.#unchecked.splice(0);
    this.#uncheckedFiles = 0;
    const sizes = await this.#repository.sizes(packs.map(({ ids }) => ids)).catch((): number[] => []);
    let next = 0;
    return packs.flatMap(({ folder, facts }) => {
      let isHeld = true;
      for (let at = SIZE_FACT; at < facts.length; at += FACTS_PER_FILE) if (sizes[next++] !== facts[at]) isHeld = false;
      return isHeld ? [] : folder;
    });
  }

  /** Whether any packed file of the folder has changed on disk. */
  hasChanged(folder: RawPath): boolean {
    const pack = this.byFolder.get(folder);
    if (!pack) return false;
    const prefix = childPath(folder, '');
    const isUnchanged = (name: string, index: number): boolean => {
      const state = stateAt(pack.facts, index);
      return currentState(prefix + name, state) === state;
    };
    return !attempt(() => pack.names.split('/').every(isUnchanged));
  }

  /** Removes the folder's pack, and returns its files. */
  take(folder: RawPath): [RawPath, PathState][] {
    const pack = this.byFolder.get(folder);
    const files = pack ? filesOf(pack) : [];
    this.byFolder.delete(folder);
    this.size -= files.length;
    return files;
  }
}
