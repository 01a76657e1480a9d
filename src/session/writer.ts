import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { WeftError } from '../core/errors.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../host/private-files.ts';
import { phrase } from './phrases.ts';

/** Appends to a log, all or nothing. */
export class LogWriter {
  /** The bytes that are known to be good. */
  size: number;
  readonly #path: string;
  readonly #file: number;
  #torn = false;

  /** Continues after the first `size` bytes, and drops the torn write that may follow them. */
  constructor(path: string, size: number) {
    makePrivateFolder(dirname(path));
    this.#path = path;
    this.#file = openSync(path, 'a+', PRIVATE_FILE);
    this.size = size;
    if (size === 0) return;
    if (fstatSync(this.#file).size > size) this.#cutBack();
    const last = Buffer.alloc(1);
    readSync(this.#file, last, 0, 1, size - 1);
    if (last.toString() !== '\n') this.append('\n');
  }

  append(text: string | Buffer): void {
    if (this.#torn) this.#cutBack();
    // A claim cannot be seen from another machine or container that shares the folder, but its writes can.
    if (fstatSync(this.#file).size !== this.size) throw new WeftError(phrase('session.changed', { path: this.#path }));
    try {
      writeFileSync(this.#file, text);
    } catch (error) {
      this.#torn = true;
      this.#cutBack();
      throw error;
    }
    this.size += Buffer.byteLength(text);
  }

  close(): void {
    closeSync(this.#file);
  }

  /** Through a handle of its own, because Windows cannot shorten a file that was opened to append. */
  #cutBack(): void {
    const file = openSync(this.#path, 'r+');
    try {
      ftruncateSync(file, this.size);
      this.#torn = false;
    } finally {
      closeSync(file);
    }
  }
}
