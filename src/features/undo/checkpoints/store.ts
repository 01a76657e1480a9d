/**
 * File contents by git blob id. They come from weft's own copies, or else from the repository where that has the same
 * bytes.
 */

import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { namesIn } from '../../../host/files.ts';
import { paced } from '../../../host/pace.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { LIMITS } from './limits.ts';
import type { Repository } from './repository.ts';
import {
  type Change,
  childPath,
  isUnsaved,
  nativePath,
  type PathState,
  type RawPath,
  rawPath,
  sameContent,
} from './state.ts';

export type FileEntry = [path: RawPath, state: PathState];

/**
 * Where the copies of secret files are kept. They are deleted when the turn ends, unless a call has changed the file.
 */
export interface Holding {
  folder: string;
  isSecret(path: RawPath): boolean;
}

/** In a repository up to this size, copying is quicker than starting git. */
const SMALL = { files: 200, bytes: 1_000_000 };
const FETCH_BYTES = 64_000_000;
const BLOCK_BYTES = 4096;
const SHA1_CHARS = 40;

export function diskBytes(size: number): number {
  return Math.ceil((size || 1) / BLOCK_BYTES) * BLOCK_BYTES;
}

/** Nothing if it cannot be read, or has become a link meanwhile. */
function readFile(path: RawPath): Buffer | undefined {
  let file: number | undefined;
  try {
    file = openSync(nativePath(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return readFileSync(file);
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The size is checked too, because a power cut can leave a copy incomplete. */
function hasCopy(path: string, size: number): boolean {
  return statSync(path, { throwIfNoEntry: false })?.size === size;
}

export class Store {
  /** Bytes written since the last clean-up. */
  grown = 0;
  readonly #folder: string;
  readonly #repository: Repository;
  readonly #holding: Holding;
  readonly #held: FileEntry[] = [];
  readonly #heldIds: Set<string>;
  /** The contents that this run has copied. Any other that a scan knows was left to git. */
  readonly #copied = new Set<string>();

  constructor(folder: string, repository: Repository, holding: Holding) {
    this.#folder = folder;
    this.#repository = repository;
    this.#holding = holding;
    this.#heldIds = new Set(namesIn(holding.folder));
  }

  /** Copies the files, in the order given and as far as the budget goes, and sets the `content` of each. */
  async save(files: FileEntry[], signal?: AbortSignal): Promise<void> {
    const room = this.#room(files.map(([, { size }]) => size));
    const copy = ([path, state]: FileEntry): void => {
      if (!isUnsaved(state) || state.size > LIMITS.fileBytes || !room.take(state.size)) return;
      const bytes = readFile(path);
      const isSecret = this.#holding.isSecret(path);
      state.content = bytes && this.#put(bytes, isSecret ? this.#holding.folder : this.#folder);
      if (state.content) this.#copied.add(state.content);
      if (!isSecret || !state.content) return;
      this.#held.push([path, state]);
      this.#heldIds.add(state.content);
    };
    await paced(files, copy, signal);
  }

  /** Copies the files that the changes ended in, the smallest first. */
  saveResults(changes: Change[]): Promise<void> {
    const files = changes.flatMap(({ path, after }): FileEntry[] => (after && isUnsaved(after) ? [[path, after]] : []));
    return this.save(files.sort(([, a], [, b]) => a.size - b.size));
  }

  /** Sets the `content` of those of the files that git holds byte for byte, without copying them. */
  async leaveToGit(files: FileEntry[], allPaths: Iterable<RawPath>): Promise<void> {
    const repository = this.#repository;
    if (files.length === 0 || (repository.tracked.files <= SMALL.files && repository.tracked.bytes <= SMALL.bytes))
      return;
    const plain = files.length > SMALL.files && repository.storesPlainly(allPaths);
    let room = LIMITS.comparedBytes;
    const ids: string[] = [];
    const candidates: PathState[] = [];
    const identify = ([path, state]: FileEntry): void => {
      const entry = state.size <= LIMITS.fileBytes && repository.entryOf(path, state);
      if (!entry) return;
      const { id, isUntouched } = entry;
      if (!plain || !isUntouched) {
        if (state.size > room) return;
        room -= state.size;
        const bytes = readFile(path);
        if (!bytes || this.#idOf(bytes) !== id) return;
      }
      ids.push(id);
      candidates.push(state);
    };
    await paced(files, identify);
    // A blob whose line endings git has converted differs in size from its file.
    const sizes = await repository.sizes(ids);
    candidates.forEach((state, index) => {
      if (sizes[index] === state.size) state.content = ids[index];
    });
  }

  /**
   * Marks as unsaved the files that were left to git and that its index no longer lists, and returns them. With `all`,
   * as when the repository is about to be deleted, it marks every such file.
   */
  stopRelyingOnGit(states: ReadonlyMap<RawPath, PathState>, all: boolean): RawPath[] {
    const { outdated, tracked } = this.#repository;
    tracked.outdated.clear();
    return (all ? [...states.keys()] : outdated).filter((path) => {
      const state = states.get(path);
      if (state?.type !== 'file' || !state.content || this.#copied.has(state.content)) return false;
      if (!all && this.#repository.entryOf(path, state)?.id === state.content) return false;
      state.content = undefined;
      return true;
    });
  }

  /**
   * Makes permanent copies of the contents that the changes involve, because git may prune its objects and the copies
   * of secret files are temporary.
   */
  async keep(changes: Change[]): Promise<void> {
    const replaced = changes.filter(({ before, after }) => !before || !after || !sameContent(before, after));
    for (const { before, after } of replaced)
      for (const id of [before?.content, after?.content])
        if (id && this.#heldIds.delete(id))
          renameSync(childPath(this.#holding.folder, id), childPath(makePrivateFolder(this.#folder), id));
    await this.#copyOutOfGit(replaced.map(({ before }) => before));
  }

  /** Deletes the temporary copies of secret files, and returns the paths, which the next checkpoint must copy again. */
  dropSecretCopies(): RawPath[] {
    for (const [, state] of this.#held) state.content = undefined;
    this.#heldIds.clear();
    rmSync(this.#holding.folder, { recursive: true, force: true });
    return this.#held.splice(0).map(([path]) => path);
  }

  /** Copies contents that only git holds into the store. */
  async #copyOutOfGit(states: (PathState | undefined)[]): Promise<void> {
    const wanted = new Map<string, number>();
    for (const state of states)
      if (state?.type === 'file' && state.content && !hasCopy(childPath(this.#folder, state.content), state.size))
        wanted.set(state.content, state.size);
    if (wanted.size === 0) return;
    const room = this.#room([...wanted.values()]);
    let [batch, batchBytes]: [string[], number] = [[], 0];
    const flush = async (): Promise<void> => {
      await paced(await this.#repository.blobs(batch), (bytes) => this.#put(bytes, this.#folder));
      [batch, batchBytes] = [[], 0];
    };
    for (const [id, size] of wanted) {
      if (!room.take(size)) break;
      batch.push(id);
      batchBytes += size;
      if (batchBytes > FETCH_BYTES) await flush();
    }
    if (batch.length > 0) await flush();
  }

  /** Nothing if the content is gone or damaged. */
  async read(id: string): Promise<Buffer | undefined> {
    const bytes = readFile(rawPath(childPath(this.#folder, id))) ?? (await this.#repository.blobs([id]))[0];
    return bytes && this.#idOf(bytes, id.length === SHA1_CHARS ? 'sha1' : 'sha256') === id ? bytes : undefined;
  }

  /**
   * The budget for copies of these sizes. A checkpoint's limit counts their contents, and the store's and the disk's
   * count whole blocks. At least half of the free space is left to the project.
   */
  #room(sizes: number[]): { take(size: number): boolean } {
    if (sizes.reduce((sum, size) => sum + diskBytes(size), 0) <= SMALL.bytes) return { take: () => true };
    const { bavail, bsize } = statfsSync(makePrivateFolder(this.#folder));
    let [content, disk] = [LIMITS.checkpointBytes, Math.min(LIMITS.storeBytes - this.grown, (bavail * bsize) / 2)];
    return {
      take(size) {
        if (size > content || diskBytes(size) > disk) return false;
        content -= size;
        disk -= diskBytes(size);
        return true;
      },
    };
  }

  #idOf(bytes: Buffer, algorithm = this.#repository.algorithm): string {
    return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  }

  /** Stores the bytes and returns their id, or nothing if they cannot be written. */
  #put(bytes: Buffer, folder: string): string | undefined {
    const id = this.#idOf(bytes);
    const path = childPath(folder, id);
    if (hasCopy(path, bytes.length)) return id;
    const partial = `${path}.${process.pid}`;
    try {
      if (!existsSync(folder)) makePrivateFolder(folder);
      writeFileSync(partial, bytes, { mode: PRIVATE_FILE });
      renameSync(partial, path);
    } catch {
      rmSync(partial, { force: true });
      return undefined;
    }
    this.grown += diskBytes(bytes.length);
    return id;
  }
}
