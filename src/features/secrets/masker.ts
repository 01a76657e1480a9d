import { mapStrings } from '../../core/messages.ts';
import { fingerprint } from '../../host/fingerprint.ts';
import { looksRandom, mayBeRandom } from './judge.ts';
import { KnownValues } from './known-values.ts';
import { PRIVATE_KEY } from './private-keys.ts';
import { findByShape, type Span } from './shapes.ts';
import { type Secret, secretsInDiff } from './values.ts';

export const MASK = /\[secret:[\w.-]+:[\da-f]{4}\]/g;
/** Matches a mask, and also one that a model has misquoted by dropping or altering its tag. */
export const LOOSE_MASK = /\[secret:(?:[\w.-]+:[\da-f]{4}|[A-Z][A-Z\d_]+(?::\w*)?)\]/g;
/** 0.1.0 masked a long value in these pieces. */
const PIECES = /.{1,1000}(?:.{1,11}$)?/gs;
/** A text shorter than this cannot hold a secret that is recognised by its shape. */
const MIN_SHAPE_CHARS = 12;
/** Past this many values, one that is found by its shape is masked where it has that shape, but not remembered. */
const MAX_REMEMBERED = 20_000;
/** Ordinary values shorter than this are not kept by `noteOrdinary`. */
const MIN_ORDINARY_CHARS = 12;
const MAX_CLEAN_TEXTS = 64;
const MAX_CLEAN_CHARS = 50_000;

/** The tag tells apart values of one name, and is the same in every run, so a resumed session's masks still hold. */
const tagOf = (value: string): string => fingerprint(value, 32).slice(0, 4);

/** Swaps secrets for masks such as `[secret:API_TOKEN:3f2a]`. A value that was once secret stays so. */
export class Masker {
  readonly #known = new KnownValues();
  /** The mask of each value. */
  readonly #masks = new Map<string, string>();
  /** The value of each mask. */
  readonly #values = new Map<string, string>();
  /** The values that came from a source, as opposed to being found by their shape. */
  readonly #learned = new Set<string>();
  readonly #given = new Map<string, string>();
  readonly #ordinary = new Set<string>();
  /** Recent results, since one text is masked for the model, the log and the screen in turn. */
  readonly #clean = new Set<string>();
  /** How many values were known when those were masked. */
  #cleanFor = 0;

  learn(secrets: Secret[]): void {
    for (const [name, whole] of secrets) {
      for (const value of [whole, JSON.stringify(whole).slice(1, -1)]) {
        this.#known.add(name, value);
        this.#learned.add(value);
      }
    }
  }

  /** Values that are not masked, but that a session of 0.1.0 may hold masks for. */
  noteOrdinary(values: string[]): void {
    for (const value of values) if (value.length >= MIN_ORDINARY_CHARS) this.#ordinary.add(value);
  }

  /** Remembers the secrets that a text shows by their shape, for when they appear without it. */
  study(text: string): void {
    this.#find(text);
  }

  /**
   * Notes the secrets that the user has typed in a message. The model sees masks, and `withGiven` puts the values back
   * into its calls.
   */
  noteGiven(text: string): void {
    for (const { start, end, name } of this.#find(text)) {
      const value = text.slice(start, end);
      // Any other character could change the meaning of the command that the value is put into.
      if (!this.#learned.has(value) && /^[\w+/=.:@%-]+$/.test(value))
        this.#given.set(this.#maskFor(name, value), value);
    }
  }

  /** Puts back the secrets that the user has given. */
  withGiven<T>(args: T): T {
    if (this.#given.size === 0) return args;
    return mapStrings(args, (text) => text.replace(MASK, (mask) => this.#given.get(mask) ?? mask));
  }

  /** `before` is what came just before the text in the same stream, where a secret may have begun. */
  mask(text: string, before = ''): string {
    if (before) return this.#replace(text, before);
    if (this.#cleanFor === this.#known.size && this.#clean.has(text)) return text;
    const masked = this.#replace(text, '');
    if (this.#cleanFor !== this.#known.size || this.#clean.size >= MAX_CLEAN_TEXTS) this.#clean.clear();
    this.#cleanFor = this.#known.size;
    if (masked.length <= MAX_CLEAN_CHARS) this.#clean.add(masked);
    return masked;
  }

  #replace(text: string, before: string): string {
    const whole = before + text;
    let masked = '';
    let at = before.length;
    for (const { start, end, name } of this.#find(whole)) {
      if (end <= at) continue;
      masked += whole.slice(at, Math.max(at, start)) + this.#maskFor(name, whole.slice(start, end));
      at = end;
    }
    return masked ? masked + whole.slice(at) : text;
  }

  /** Gives the value behind a mask, if `text` holds that value. The name may differ in another run, but not the tag. */
  valuesIn(text: string): (mask: string) => string | undefined {
    const held = [
      ...new Set(this.#find(text).map(({ start, end, name }) => this.#maskFor(name, text.slice(start, end)))),
    ];
    return (mask) => {
      const value = this.#values.get(mask);
      if (value !== undefined && text.includes(value)) return value;
      const others = [...held.flatMap((one) => this.#values.get(one) ?? []), ...this.#learned, ...this.#ordinary];
      return others
        .flatMap((other) => [other, ...(other.match(PIECES) ?? [])])
        .find((other) => mask.endsWith(`:${tagOf(other)}]`) && text.includes(other));
    };
  }

  /** The value behind a mask that came from no file or setting, such as a key that was written into code. */
  looseValue(mask: string): string | undefined {
    const value = this.#values.get(mask);
    return value !== undefined && !this.#learned.has(value) ? value : undefined;
  }

  #maskFor(name: string, value: string): string {
    const known = this.#masks.get(value);
    if (known) return known;
    // What was taken for a name may be another secret that ran into it.
    const label =
      (name.length >= 16 && looksRandom(name)) || !/\w/.test(name) ? 'SECRET' : name.replace(/[^\w.-]/g, '_');
    const tag = tagOf(value);
    let mask = `[secret:${label}:${tag}]`;
    // Two values under one mask could swap places when a file is edited.
    for (let count = 2; this.#values.has(mask); count++) mask = `[secret:${label}_${count}:${tag}]`;
    if (this.#masks.size < MAX_REMEMBERED) {
      // A copy, because a slice would keep the whole text that it came from in memory.
      const copy = structuredClone(value);
      this.#masks.set(copy, mask);
      this.#values.set(mask, copy);
    }
    return mask;
  }

  /** In order. Overlapping secrets are joined, and masks are left alone, so that masking twice changes nothing. */
  #find(text: string): Span[] {
    if (text.includes('\n@@ ')) this.learn(secretsInDiff(text));
    let spans = this.#known.find(text);
    if (text.length >= MIN_SHAPE_CHARS) {
      const keyLineEnds = spans.flatMap(({ name, end }) => (name === PRIVATE_KEY ? end : [])).sort((a, b) => a - b);
      const shaped = findByShape(text, keyLineEnds);
      // A value that is new may stand elsewhere in the text too, without what gave it away.
      spans = [...(this.#remember(text, shaped) ? this.#known.find(text) : spans), ...shaped];
    }
    if (spans.length === 0) return spans;
    const masks = [...text.matchAll(MASK)].map(({ 0: mask, index }) => ({
      start: index,
      end: index + mask.length,
      name: '',
    }));
    const joined: Span[] = [];
    for (const span of [...masks, ...spans].sort((a, b) => a.start - b.start || b.end - a.end)) {
      const last = joined.at(-1);
      if (!last || span.start >= last.end) joined.push({ ...span });
      else if (last.name && span.name) last.end = Math.max(last.end, span.end);
    }
    return joined.filter(({ name }) => name);
  }

  #remember(text: string, spans: Span[]): boolean {
    const before = this.#known.size;
    for (const { start, end, name } of spans) {
      const value = text.slice(start, end);
      if (this.#known.size < MAX_REMEMBERED && value.length >= 8 && mayBeRandom(value))
        this.#known.add(structuredClone(name), structuredClone(value));
    }
    return this.#known.size > before;
  }
}
