/** What a provider's prompt cache would make of a run's requests. */
import { partsOf, type Request } from './model.ts';
import { sum } from './table.ts';

/** Against the price of input without a cache. */
const CACHED_PRICE = 0.1;
const NEW_PRICE = 1.25;

interface Reuse {
  bytes: number;
  /** The bytes at the start that the request before had too. */
  cached: number;
  /** Whether it is the request before with more appended. */
  extends: boolean;
}

/** Cache marks move with every request, and to carry one a string becomes a text block. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (key, item) => {
    if (key === 'cache_control') return undefined;
    return key === 'content' && typeof item === 'string' ? [{ type: 'text', text: item }] : item;
  });
}

function reuseOf(requests: Request[]): Reuse[] {
  let previous: string[] = [];
  return requests.map((request) => {
    const { tools, system, history } = partsOf(request);
    const pieces = [tools, system, ...history].map(canonical);
    const changed = previous.findIndex((piece, index) => piece !== pieces[index]);
    const kept = changed < 0 ? previous : previous.slice(0, changed);
    const size = (texts: string[]): number => sum(texts.map((text) => Buffer.byteLength(text)));
    previous = pieces;
    return { bytes: size(pieces), cached: size(kept), extends: changed < 0 };
  });
}

export function prefixBreaks(requests: Request[]): number {
  return reuseOf(requests).filter((reuse) => !reuse.extends).length;
}

/**
 * The input that is paid for, in bytes at the full price, and what it would be had nothing been dropped from the
 * history. A step that rewrote the history is taken to have added as much as the step before it.
 */
export function bill(requests: Request[], side: Request[]): { paid: number; appendOnly: number } {
  let [paid, appendOnly, history, added] = [sum(side.map(({ bytes }) => bytes)) * NEW_PRICE, 0, 0, 0];
  for (const reuse of reuseOf(requests)) {
    const fresh = reuse.bytes - reuse.cached;
    if (reuse.extends) added = fresh;
    paid += reuse.cached * CACHED_PRICE + fresh * NEW_PRICE;
    appendOnly += history * CACHED_PRICE + added * NEW_PRICE;
    history += added;
  }
  return { paid, appendOnly };
}
