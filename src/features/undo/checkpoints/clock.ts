/** The file in which all the wefts of a project note the time of the journal's latest line. */

import { closeSync, constants, existsSync, openSync, readSync, writeSync } from 'node:fs';
import { attempt } from '../../../core/errors.ts';
import { PRIVATE_FILE } from '../../../host/private-files.ts';

const { O_CREAT, O_RDONLY, O_RDWR } = constants;
const buffer = Buffer.alloc(64);

export class Clock {
  readonly #path: string;
  #file: number | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** Keeps the file open until `close`, because it is read before and after every call. */
  open(): void {
    this.#file ??= attempt(() => openSync(this.#path, O_RDWR | O_CREAT, PRIVATE_FILE));
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  read(): number | undefined {
    if (this.#file === undefined && !existsSync(this.#path)) return undefined;
    const size = this.#use(O_RDONLY, (file) => readSync(file, buffer, 0, buffer.length, 0)) ?? 0;
    return Number(/\d+/.exec(buffer.toString('latin1', 0, size))?.[0]) || undefined;
  }

  /** The text keeps its length, so it is written in place and another weft never finds the file empty. */
  write(time: number): void {
    this.#use(O_RDWR | O_CREAT, (file) => writeSync(file, `\n{"time":${time}}`, 0));
  }

  /**
   * Runs the task on the file, opening it if need be. Returns nothing if the file cannot be opened, read or written.
   */
  #use(flags: number, task: (file: number) => number): number | undefined {
    return attempt(() => {
      const file = this.#file ?? openSync(this.#path, flags, PRIVATE_FILE);
      try {
        return task(file);
      } finally {
        if (file !== this.#file) closeSync(file);
      }
    });
  }
}
