import type { Message } from '../core/messages.ts';

const LEAST_MESSAGES = 16;

/** Converts `messages[start]` to `messages[end - 1]`. `settled` is false for the newest stretch, which still grows. */
type Convert<T> = (start: number, end: number, settled: boolean) => T;

/**
 * Cuts a history into stretches, and converts each old one only once, so that a step's cost hardly grows with the
 * history. Every stretch but the first begins with a reply, and the newest holds at least the last two replies.
 */
export class Stretches<T> {
  readonly #known = new WeakMap<Message, { key: string; members: Message[]; result: T }>();

  /** `variant` names all that the results depend on, besides the messages and their position. */
  map(messages: readonly Message[], convert: Convert<T>, variant = ''): T[] {
    const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
    const results: T[] = [];
    for (let start = 0; ; ) {
      let end = start + LEAST_MESSAGES;
      while (end < lastReply && messages[end]?.role !== 'assistant') end++;
      if (end >= lastReply) return [...results, convert(start, messages.length, false)];
      const [members, key] = [messages.slice(start, end), `${start} ${end} ${variant}`];
      let known = this.#known.get(members[0] as Message);
      if (known?.key !== key || known.members.some((member, at) => member !== members[at])) {
        known = { key, members, result: convert(start, end, true) };
        this.#known.set(members[0] as Message, known);
      }
      results.push(known.result);
      start = end;
    }
  }
}
