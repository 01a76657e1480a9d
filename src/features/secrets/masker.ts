import { fingerprint } from '../../host/fingerprint.ts';
import { escapeRegExp } from '../../host/globs.ts';
import type { Secret } from './values.ts';

export const MASK = /\[secret:[\w.-]+:[\da-f]{4}\]/g;
/** Also as a model may misquote one, with its tag dropped or altered. */
export const LOOSE_MASK = /\[secret:(?:[\w.-]+:[\da-f]{4}|[A-Z][A-Z\d_]+(?::\w*)?)\]/g;
/** A longer value is masked piece by piece, which keeps the search pattern within the engine's limits. */
const PIECES = /.{1,1000}(?:.{1,11}$)?/gs;

/** Swaps secret values for masks such as `[secret:API_TOKEN:3f2a]`. A value that was once secret stays so. */
export class Masker {
  readonly #masks = new Map<string, string>();
  #pattern: RegExp | undefined;

  learn(secrets: Secret[]): void {
    for (const [name, whole] of secrets) {
      for (const value of [whole, JSON.stringify(whole).slice(1, -1)].flatMap((form) => form.match(PIECES) ?? [])) {
        if (this.#masks.has(value)) continue;
        // The tag tells apart values of one name, and is the same in every run, so a resumed session's masks still hold.
        const tag = fingerprint(value, 32).slice(0, 4);
        this.#masks.set(value, `[secret:${name.replace(/[^\w.-]/g, '_')}:${tag}]`);
        this.#pattern = undefined;
      }
    }
  }

  mask(text: string): string {
    if (this.#masks.size === 0) return text;
    // Masks match too, so that masking twice changes nothing.
    this.#pattern ??= new RegExp(
      [MASK.source, ...[...this.#masks.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp)].join('|'),
      'g',
    );
    return text.replace(this.#pattern, (found) => this.#masks.get(found) ?? found);
  }

  /** The value behind a mask, if `text` holds that value. The name may differ in another run, so only the tag counts. */
  valueIn(text: string, mask: string): string | undefined {
    const held = [...this.#masks].filter(([value, known]) => known.endsWith(mask.slice(-6)) && text.includes(value));
    return (held.find(([, known]) => known === mask) ?? held[0])?.[0];
  }
}
