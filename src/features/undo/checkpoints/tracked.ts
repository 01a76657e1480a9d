/** The entries of git's index by name. Git rewrites the index often, so a new one updates this in place. */

import { readStart } from '../../../host/files.ts';
import { forEachIndexEntry, INDEX_FIELD } from '../../../host/git-index.ts';

/** Stands for the offset of a folder that leads to an entry. */
const FOLDER = 0;
/** Room for an index to grow in before it needs a new buffer. */
const SPARE_BYTES = 65_536;

export class Tracked {
  index: Buffer = Buffer.alloc(0);
  /** Counts the loads. */
  version = 0;
  /** How many files the index lists, and their size. */
  files = 0;
  bytes = 0;
  /** The names whose entry has got another blob or has gone, since the owner last cleared this. */
  readonly outdated = new Set<string>();
  readonly #idBytes: number;
  /** Twice each offset, plus 1 if it is from an odd version. What a load does not renew has gone. */
  readonly #entries = new Map<string, number>();
  /** The index alternates between two, because a load compares it with the one before. */
  readonly #buffers: Buffer[] = [];

  constructor(idBytes: number) {
    this.#idBytes = idBytes;
  }

  /** How many files and folders there are. */
  get size(): number {
    return this.#entries.size;
  }

  has(name: string): boolean {
    return this.#entries.has(name);
  }

  /** Where the file's entry is in `index`. */
  offsetOf(name: string): number | undefined {
    return (this.#entries.get(name) ?? FOLDER) >> 1 || undefined;
  }

  idAt(at: number): string {
    return this.index.toString('hex', at + INDEX_FIELD.id, at + INDEX_FIELD.id + this.#idBytes);
  }

  /** Without a file, or with one that cannot be read, nothing is tracked, and so every file is copied. */
  load(file?: { path: string; size: number }): void {
    const parity = ++this.version & 1;
    this.files = this.bytes = 0;
    try {
      if (file) this.#read(file, parity);
    } catch {
      this.version++;
      for (const name of this.#entries.keys()) this.outdated.add(name);
      this.#entries.clear();
    }
    this.#entries.forEach((entry, name) => {
      if ((entry & 1) === parity) return;
      this.#entries.delete(name);
      this.outdated.add(name);
    });
  }

  #read({ path, size }: { path: string; size: number }, parity: number): void {
    const spare = this.#buffers[parity];
    const buffer = spare && spare.length > size ? spare : Buffer.allocUnsafeSlow(size + SPARE_BYTES);
    this.#buffers[parity] = buffer;
    const [earlier, index, entries] = [this.index, readStart(path, buffer), this.#entries];
    // Six bytes tell two object ids apart, and reading them makes no garbage.
    const idStart = (bytes: Buffer, at: number): number => bytes.readUIntBE(at + INDEX_FIELD.id, 6);
    let folder = '';
    this.index = index;
    forEachIndexEntry(index, this.#idBytes, (name, at) => {
      const known = entries.get(name) ?? FOLDER;
      // A file in conflict has several entries, so its known one may be from this very load.
      const isSame = (): boolean => (known & 1) !== parity && idStart(earlier, known >> 1) === idStart(index, at);
      if (known >> 1 !== FOLDER && !isSame()) this.outdated.add(name);
      entries.set(name, at * 2 + parity);
      this.files++;
      this.bytes += index.readUInt32BE(at + INDEX_FIELD.size);
      const end = name.lastIndexOf('/');
      if (end === folder.length && name.startsWith(folder)) return;
      folder = name.slice(0, Math.max(end, 0));
      for (let slash = end; slash > 0; slash = name.lastIndexOf('/', slash - 1))
        entries.set(name.slice(0, slash), FOLDER + parity);
    });
  }
}
