/** The entries of git's index by name. Git keeps them sorted, so they are searched as they come. */

import { attempt } from '../../../core/errors.ts';
import { readStart } from '../../../host/files.ts';
import { forEachIndexEntry, INDEX_FIELD } from '../../../host/git-index.ts';

/** Room for an index to grow in before it needs a new buffer. */
const SPARE_BYTES = 65_536;
const ENTRY_COUNT_AT = 8;

export class Tracked {
  index: Buffer = Buffer.alloc(0);
  /** Rises with each load, so that others can tell when the index has changed. */
  version = 0;
  /** The size of all the files. */
  bytes = 0;
  /** The names whose entry has got another blob or has gone. `Store.stopRelyingOnGit` reads and clears it. */
  readonly outdated = new Set<string>();
  readonly #idBytes: number;
  #names: string[] = [];
  /** Where each entry is in `index`. */
  #offsets = new Uint32Array();
  /** The place of the name that was looked up last. A scan mostly asks for it again, or for the one after it. */
  #lastPlace = 0;
  /** Loads take turns between two buffers, because each new index is compared with the one before. */
  readonly #buffers: Buffer[] = [];

  constructor(idBytes: number) {
    this.#idBytes = idBytes;
  }

  get files(): number {
    return this.#names.length;
  }

  /** How many folders lead to the files. */
  countFolders(): number {
    const folders = new Set<string>();
    for (const name of this.#names)
      for (let end = name.lastIndexOf('/'); end > 0; end = name.lastIndexOf('/', end - 1))
        if (folders.size === folders.add(name.slice(0, end)).size) break;
    return folders.size;
  }

  /** Whether there is an entry with this name, or below it. */
  has(name: string): boolean {
    return this.offsetOf(name) !== undefined || !!this.#names[this.#placeOf(`${name}/`)]?.startsWith(`${name}/`);
  }

  /** Where the file's entry is in `index`. */
  offsetOf(name: string): number | undefined {
    if (this.#names[this.#lastPlace] !== name && this.#names[++this.#lastPlace] !== name)
      this.#lastPlace = this.#placeOf(name);
    return this.#names[this.#lastPlace] === name ? this.#offsets[this.#lastPlace] : undefined;
  }

  idAt(at: number): string {
    return this.index.toString('hex', at + INDEX_FIELD.id, at + INDEX_FIELD.id + this.#idBytes);
  }

  /** Without a file, or with one that cannot be read, nothing is tracked, and so every file is copied. */
  load(file?: { path: string; size: number }): void {
    this.version++;
    if (file && attempt(() => this.#read(file))) return;
    for (const name of this.#names) this.outdated.add(name);
    [this.#names, this.bytes] = [[], 0];
  }

  /** The place of the first name that is not before this one. */
  #placeOf(name: string): number {
    let low = 0;
    for (let high = this.#names.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((this.#names[middle] ?? '') < name) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #read({ path, size }: { path: string; size: number }): true {
    const spare = this.#buffers[this.version & 1];
    const buffer = spare && spare.length > size ? spare : Buffer.allocUnsafeSlow(size + SPARE_BYTES);
    this.#buffers[this.version & 1] = buffer;
    const [index, earlier] = [readStart(path, buffer), this.#names];
    // Six bytes tell two object ids apart, and reading them makes no garbage.
    const idStart = (bytes: Buffer, at = 0): number => bytes.readUIntBE(at + INDEX_FIELD.id, 6);
    const listed = Math.min(index.readUInt32BE(ENTRY_COUNT_AT), size / INDEX_FIELD.id) | 0;
    const [names, offsets] = [new Array<string>(listed), new Uint32Array(listed)];
    let [count, place, bytes] = [0, 0, 0];
    forEachIndexEntry(index, this.#idBytes, (name, at) => {
      // A file in conflict has several entries, and a split index has some without a name.
      if (name <= (names[count - 1] ?? '')) return;
      let known = earlier[place];
      for (; known !== undefined && known < name; known = earlier[++place]) this.outdated.add(known);
      if (known === name && idStart(this.index, this.#offsets[place++]) !== idStart(index, at)) this.outdated.add(name);
      // Keeping the earlier, equal string lets the garbage collector drop the new one cheaply.
      names[count] = known === name ? known : name;
      offsets[count++] = at;
      bytes += index.readUInt32BE(at + INDEX_FIELD.size);
    });
    names.length = count;
    for (const name of earlier.slice(place)) this.outdated.add(name);
    [this.index, this.#names, this.#offsets, this.bytes] = [index, names, offsets, bytes];
    return true;
  }
}
