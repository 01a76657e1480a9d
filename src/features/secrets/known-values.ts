/**
 * Finds any of many values in a text, at a cost that does not grow with their number. The start or the end of a random
 * value counts too, because a command or a limit may have cut it.
 */
import { looksRandom } from './judge.ts';
import type { Span } from './shapes.ts';

/** Values are looked up by a hash of this many consecutive characters. */
const GRAM = 4;
/** The text is sampled at this distance. One sample falls into the last `GRAM + STRIDE - 1` characters of any value. */
const STRIDE = 5;
const MIN_INDEXED = GRAM + STRIDE - 1;
const BUCKETS = 1 << 16;
const MIN_PIECE_CHARS = 12;
/** Many secrets share their start, so only this many are indexed by it. */
const MAX_SHARING = 8;

interface Entry {
  value: string;
  name: string;
  /** Where in the value the sampled characters lie. */
  offset: number;
  random?: boolean;
}

function bucketAt(text: string, at: number): number {
  const mixed =
    text.charCodeAt(at) * 29_791 +
    text.charCodeAt(at + 1) * 961 +
    text.charCodeAt(at + 2) * 31 +
    text.charCodeAt(at + 3);
  return mixed & (BUCKETS - 1);
}

/** What the text and the value have in common around the sampled place, if that is enough. */
function commonSpan(text: string, at: number, { value, name, offset, random }: Entry): Span | undefined {
  const origin = at - offset;
  if (origin >= 0 && text.startsWith(value, origin)) return { start: origin, end: origin + value.length, name };
  if (!random) return undefined;
  let [from, to] = [offset, offset];
  while (from > 0 && value[from - 1] === text[origin + from - 1]) from--;
  while (to < value.length && value[to] === text[origin + to]) to++;
  const isPiece =
    to - from >= MIN_PIECE_CHARS && (from === 0 || to === value.length) && looksRandom(value.slice(from, to));
  return isPiece ? { start: origin + from, end: origin + to, name } : undefined;
}

export class KnownValues {
  readonly #used = new Uint8Array(BUCKETS);
  readonly #buckets = new Map<number, Entry[]>();
  /** Values too short for the index. They are few, are searched one by one, and count only as whole words. */
  readonly #short: Entry[] = [];
  readonly #values = new Set<string>();

  get size(): number {
    return this.#values.size;
  }

  add(name: string, value: string): void {
    if (!value || this.#values.has(value)) return;
    this.#values.add(value);
    if (value.length < MIN_INDEXED) {
      this.#short.push({ value, name, offset: 0 });
      return;
    }
    const random = value.length > MIN_PIECE_CHARS && looksRandom(value);
    for (let step = 0; step < STRIDE; step++) {
      this.#index({ value, name, offset: value.length - MIN_INDEXED + step, random }, Infinity);
      if (random) this.#index({ value, name, offset: MIN_PIECE_CHARS - MIN_INDEXED + step, random }, MAX_SHARING);
    }
  }

  #index(entry: Entry, limit: number): void {
    const bucket = bucketAt(entry.value, entry.offset);
    const entries = this.#buckets.get(bucket) ?? [];
    if (entries.length < limit) entries.push(entry);
    this.#buckets.set(bucket, entries);
    this.#used[bucket] = 1;
  }

  find(text: string): Span[] {
    const spans: Span[] = [];
    const used = this.#used;
    const last = this.#buckets.size > 0 ? text.length - GRAM : -1;
    for (let at = 0; at <= last; at += STRIDE) {
      const bucket = bucketAt(text, at);
      if (!used[bucket]) continue;
      for (const entry of this.#buckets.get(bucket) ?? []) {
        const span = commonSpan(text, at, entry);
        if (span) spans.push(span);
      }
    }
    for (const { value, name } of this.#short) {
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
        const end = start + value.length;
        if (!/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end))) spans.push({ start, end, name });
      }
    }
    return spans;
  }
}
