/** Finds any of many values in a text, at a cost that does not grow with their number. */
import type { Span } from './shapes.ts';

const GRAM = 4;
/** The text is sampled at this distance. One sample falls into the last `GRAM + STRIDE - 1` characters of any value. */
const STRIDE = 5;
const MIN_INDEXED = GRAM + STRIDE - 1;
const BUCKETS = 1 << 16;

interface Entry {
  value: string;
  name: string;
  /** Where in the value the sampled characters lie. */
  offset: number;
}

function bucketAt(text: string, at: number): number {
  const mixed =
    text.charCodeAt(at) * 29_791 +
    text.charCodeAt(at + 1) * 961 +
    text.charCodeAt(at + 2) * 31 +
    text.charCodeAt(at + 3);
  return mixed & (BUCKETS - 1);
}

export class KnownValues {
  readonly #used = new Uint8Array(BUCKETS);
  readonly #buckets = new Map<number, Entry[]>();
  /** These are few. Being short, they count only as whole words. */
  readonly #short: Entry[] = [];
  readonly #values = new Set<string>();

  get size(): number {
    return this.#values.size;
  }

  add(name: string, value: string): void {
    if (!value || this.#values.has(value)) return;
    this.#values.add(value);
    if (value.length < MIN_INDEXED) this.#short.push({ value, name, offset: 0 });
    // The end is indexed, because many secrets share their start.
    for (let offset = value.length - MIN_INDEXED; offset >= 0 && offset <= value.length - GRAM; offset++) {
      const bucket = bucketAt(value, offset);
      this.#used[bucket] = 1;
      if (!this.#buckets.get(bucket)?.push({ value, name, offset }))
        this.#buckets.set(bucket, [{ value, name, offset }]);
    }
  }

  find(text: string): Span[] {
    const spans: Span[] = [];
    const used = this.#used;
    const last = this.#buckets.size > 0 ? text.length - GRAM : -1;
    for (let at = 0; at <= last; at += STRIDE) {
      const bucket = bucketAt(text, at);
      if (!used[bucket]) continue;
      for (const { value, name, offset } of this.#buckets.get(bucket) ?? []) {
        const start = at - offset;
        if (start >= 0 && text.startsWith(value, start)) spans.push({ start, end: start + value.length, name });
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
