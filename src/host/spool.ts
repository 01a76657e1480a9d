/** Keeps output of any size within a fixed amount of memory: its head and tail stay, and the whole goes to a file. */
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countLines } from '../core/diff.ts';
import { attempt } from '../core/errors.ts';
import { formatBytes } from '../core/printable.ts';
import { makePrivateFolder, newId, PRIVATE_FILE } from './private-files.ts';

const MAX_SAVED_BYTES = 1_000_000_000;
/** A longer output is only cut, because condensing it would take more than a moment. */
const MAX_CONDENSED = { bytes: 16_000_000, lines: 500_000 };
const CONTEXT_CHARS = 1000;
/** Room for the line that says what was cut. */
const POINTER_ROOM = 400;

export interface OutputPolicy {
  /** Where whole outputs are saved. */
  folder(): string;
  /** The most characters that one result may hold. */
  limit(): number;
  mask(text: string, before?: string): string;
}

/** Gives a shorter form of an output, and says in words what that leaves out. Nothing if the output should stay whole. */
export type Condenser = (output: string) => Promise<{ text: string; leftOut: string } | undefined>;

/** What fits of a text's start and end, cut at a line break where one is near, and never inside a character. */
function endsWithin(limit: number, start: string, end: string): [head: string, tail: string] {
  const budget = Math.max(200, limit - POINTER_ROOM);
  return [
    start.slice(0, Math.floor(budget * 0.4)).replace(/(?<=\n)[^\n]{0,200}$|[\ud800-\udbff]$/, ''),
    end.slice(-Math.floor(budget * 0.6)).replace(/^[^\n]{0,200}\n(?=.)|^[\udc00-\udfff]/s, ''),
  ];
}

export class Spool {
  /** The most bytes that may go to disk, over all its files. */
  capacity = MAX_SAVED_BYTES;
  /** The bytes that have gone there. */
  saved = 0;
  readonly #policy: OutputPolicy;
  /** The last whole line and what follows it, unmasked, since a secret may go on in the next piece. */
  #before = '';
  #head = '';
  #tail = '';
  #bytes = 0;
  #lines = 0;
  #overflowed = false;
  #file: { path: string; handle: number | undefined; saved: number } | undefined;

  constructor(policy: OutputPolicy) {
    this.#policy = policy;
  }

  /** Give it whole lines where possible, so that no secret is split. Returns the masked text. */
  write(raw: string): string {
    const text = this.#policy.mask(raw, this.#before);
    const end = (this.#before + raw.slice(-CONTEXT_CHARS)).slice(-CONTEXT_CHARS);
    this.#before = end.slice(end.lastIndexOf('\n', end.lastIndexOf('\n') - 1) + 1);
    const limit = this.#policy.limit();
    this.#bytes += Buffer.byteLength(text);
    this.#lines += countLines(text);
    if (this.#overflowed) this.#keep(text, limit);
    else if (this.#head.length + text.length <= limit) this.#head += text;
    else {
      const all = this.#head + text;
      this.#overflowed = true;
      this.#head = all.slice(0, limit);
      this.#keep(all, limit);
    }
    return text;
  }

  /** What was written since the last call, cut to the limit. */
  take(): string {
    const text = this.#overflowed ? this.#abridged() : this.#head;
    if (this.#file?.handle !== undefined) closeSync(this.#file.handle);
    [this.#head, this.#tail, this.#bytes, this.#lines, this.#overflowed, this.#file] = ['', '', 0, 0, false, undefined];
    return text;
  }

  /** Like `take`, but condenses the text before it is cut. Nothing is left out unless the whole can be saved. */
  async takeCondensed(condense: Condenser): Promise<string> {
    const whole = this.#whole();
    const short = whole ? await condense(whole) : undefined;
    const limit = this.#policy.limit();
    if (short && !this.#overflowed) this.#keep(this.#head, limit);
    const path = this.#completeFile();
    const usual = this.take();
    if (!short || !path) return usual;
    const fits = short.text.length <= limit - POINTER_ROOM;
    const text = fits ? short.text : endsWithin(limit, short.text, short.text).join('\n[… cut …]\n');
    return `${text}\n[Left out: ${short.leftOut}${fits ? '' : ', and the middle'}. All is in ${path}]`;
  }

  #completeFile(): string | undefined {
    return this.#file?.saved === this.#bytes ? this.#file.path : undefined;
  }

  #whole(): string | undefined {
    if (!this.#overflowed) return this.#head;
    const isModest = this.#bytes <= MAX_CONDENSED.bytes && this.#lines <= MAX_CONDENSED.lines;
    const path = isModest ? this.#completeFile() : undefined;
    return path && attempt(() => readFileSync(path, 'utf8'));
  }

  #keep(text: string, limit: number): void {
    this.#tail = (text.length >= limit ? text : this.#tail + text).slice(-limit);
    const size = this.#bytes - (this.#file?.saved ?? 0);
    // Nothing is saved after a gap.
    if (this.saved + size > this.capacity) this.capacity = 0;
    if (this.capacity === 0) return;
    try {
      if (!this.#file) {
        const path = join(makePrivateFolder(this.#policy.folder()), `${newId()}.txt`);
        this.#file = { path, handle: openSync(path, 'wx', PRIVATE_FILE), saved: 0 };
      }
      writeFileSync(this.#file.handle as number, text);
      this.saved += size;
      this.#file.saved = this.#bytes;
    } catch {
      // A full disk costs the saved copy, not the result.
      this.capacity = 0;
    }
  }

  #abridged(): string {
    const [head, tail] = endsWithin(this.#policy.limit(), this.#head, this.#tail);
    const cut = this.#bytes - Buffer.byteLength(head + tail);
    const lines = `lines ${countLines(head) + 1}-${this.#lines - countLines(tail) + (tail.endsWith('\n') ? 0 : 1)}`;
    const file = this.#file;
    const extent =
      file?.saved === this.#bytes ? 'The whole output is' : `The first ${formatBytes(file?.saved ?? 0)} are`;
    const where = file?.saved ? `${extent} in ${file.path} (use read with offset, or grep)` : 'It could not be saved';
    return `${head.replace(/\n$/, '')}\n[${formatBytes(cut)} cut, ${lines}. ${where}]\n${tail}`.toWellFormed();
  }
}

export function fitOutput(policy: OutputPolicy, text: string): string {
  const spool = new Spool(policy);
  spool.write(text);
  return spool.take();
}

/** The text without the paths of saved outputs, each of which has a name of its own even when the outputs are equal. */
export function withoutSavedPaths(policy: OutputPolicy, text: string): string {
  return text
    .split(policy.folder())
    .map((piece, index) => (index === 0 ? piece : piece.replace(/^[\\/]\w+\.txt/, '')))
    .join('');
}
