/** What was typed in this project before: one JSON object per line, appended so that instances can share the file. */
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { replacePrivateFile } from '../../../host/records.ts';

const VERSION = 1;
const MAX_ENTRY_CHARS = 20_000;
const MAX_FILE_BYTES = 1_000_000;

function readEntries(path: string): string[] {
  return (attempt(() => readFileSync(path, 'utf8')) ?? '').split('\n').flatMap((line) => {
    const { version, text } = attempt(() => JSON.parse(line)) ?? {};
    return version === VERSION && typeof text === 'string' ? [text] : [];
  });
}

function dropOlderHalf(path: string): void {
  const stored = readFileSync(path, 'utf8');
  replacePrivateFile(path, stored.slice(stored.indexOf('\n', stored.length / 2) + 1));
}

export class History {
  readonly #path: string;
  readonly #mask: (text: string) => string;
  readonly #saves: boolean;
  /** Newest first. */
  #entries: string[] | undefined;
  #position = -1;
  #unsent = '';

  constructor(path: string, mask: (text: string) => string, saves = true) {
    this.#path = path;
    this.#saves = saves;
    this.#mask = mask;
  }

  get entries(): string[] {
    this.#entries ??= [...new Set(readEntries(this.#path).reverse())];
    return this.#entries;
  }

  add(line: string): void {
    this.#position = -1;
    this.#entries = [line, ...this.entries.filter((entry) => entry !== line)];
    if (!this.#saves || line.length > MAX_ENTRY_CHARS) return;
    try {
      makePrivateFolder(dirname(this.#path));
      const entry = JSON.stringify({ version: VERSION, text: this.#mask(line) });
      appendFileSync(this.#path, `${entry}\n`, { mode: PRIVATE_FILE });
      if (statSync(this.#path).size > MAX_FILE_BYTES) dropOlderHalf(this.#path);
    } catch {
      // History is a convenience: a full or read-only home must not stop the message.
    }
  }

  /** The entry `steps` further back. Coming forward past the newest gives back what was being typed. */
  browse(steps: number, current: string): string | undefined {
    const position = this.#position + steps;
    if (position < -1 || position >= this.entries.length) return undefined;
    if (this.#position === -1) this.#unsent = current;
    this.#position = position;
    return this.entries[position] ?? this.#unsent;
  }
}
