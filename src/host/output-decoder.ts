import { isUtf8 } from 'node:buffer';
import { stripVTControlCharacters } from 'node:util';
import { type Codec, codecNamed, detectCodec, UTF8 } from './text.ts';

const LONGEST_HELD_BYTES = 64 * 1024;
/** Some progress bars start each frame with this instead of a carriage return. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: It matches an escape sequence.
const TO_FIRST_COLUMN = /(?<=[^\n])\x1b\[[01]?G/g;

/** Where to cut so that no line, word or character is split, as far as the bytes allow. */
function safeEnd(bytes: Buffer): number {
  const lineEnd = bytes.lastIndexOf(0x0a) + 1 || bytes.lastIndexOf(0x0d) + 1;
  if (lineEnd > 0 && bytes[lineEnd] === 0) return lineEnd + 1;
  if (lineEnd > 0 || bytes.length < LONGEST_HELD_BYTES) return lineEnd;
  const wordEnd = Math.max(bytes.lastIndexOf(0x20), bytes.lastIndexOf(0x22)) + 1;
  if (wordEnd > 0) return wordEnd;
  let end = bytes.length - 1;
  while (end > bytes.length - 4 && ((bytes[end] ?? 0) & 0xc0) === 0x80) end--;
  return end;
}

/** How many bytes at the end are the start of a UTF-8 character. */
function unfinishedBytes(bytes: Buffer): number {
  return [0, 1, 2, 3].find((count) => isUtf8(bytes.subarray(0, Math.max(0, bytes.length - count)))) ?? 0;
}

/** Printed UTF-16 has a NUL beside each ASCII character, which would carry a secret past the mask. */
function narrowed(text: string): string {
  if (!text.includes('\0')) return text;
  return text.replace(/\ufffd{0,2}\0?(?:[\t-~]\0){4,4096}/g, (run) => run.replace(/[\0\ufffd]/g, ''));
}

/** Turns a program's output into plain text, in whole lines. Programs in one pipeline may differ in encoding. */
export class OutputDecoder {
  readonly #legacyEncoding: (() => string | undefined) | undefined;
  #legacy: Codec | undefined;
  #held: Buffer = Buffer.alloc(0);

  constructor(legacyEncoding: (() => string | undefined) | undefined) {
    this.#legacyEncoding = legacyEncoding;
  }

  write(chunk: Buffer): Promise<string> {
    this.#held = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    return this.#take(safeEnd(this.#held));
  }

  /** The unfinished line, too. While `more` may come, half a character waits for its other half. */
  flush(more: boolean): Promise<string> {
    return this.#take(Math.max(0, this.#held.length - (more ? unfinishedBytes(this.#held) : 0)));
  }

  async #take(end: number): Promise<string> {
    const bytes = this.#held.subarray(0, end);
    this.#held = this.#held.subarray(end);
    // The detector is WebAssembly, which some systems lack. Garbled characters are better than lost lines.
    const text = narrowed(
      isUtf8(bytes) ? bytes.toString() : await this.#decodeMixed(bytes).catch(() => bytes.toString()),
    );
    return text.includes('\x1b') ? stripVTControlCharacters(text.replace(TO_FIRST_COLUMN, '\r')) : text;
  }

  async #decodeMixed(bytes: Buffer): Promise<string> {
    if (bytes.includes(0)) return bytes.toString();
    const lines = bytes
      .toString('latin1')
      .split(/(?<=\n)/)
      .map((line) => Buffer.from(line, 'latin1'));
    const named = !this.#legacy && this.#legacyEncoding?.();
    this.#legacy ??= await (named
      ? codecNamed(named)
      : detectCodec(Buffer.concat(lines.filter((line) => !isUtf8(line)))));
    return lines.map((line) => ((!isUtf8(line) && this.#legacy) || UTF8).decode(line)).join('');
  }
}
