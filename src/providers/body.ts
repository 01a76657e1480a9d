/** Builds request bodies. Each message is serialised once, so a step's cost does not grow with the history. */
import type { AssistantMessage, Message, ToolMessage, UserMessage } from '../core/messages.ts';
import { Stretches } from './stretches.ts';

/** The unit that protocols encode: one message, or all the results of one reply. */
export type Group = UserMessage | AssistantMessage | { role: 'results'; results: ToolMessage[]; beforeUser: boolean };

/** Lone surrogates come from slicing strings, and services answer them with 400. */
function serialise(value: unknown): string {
  const json = JSON.stringify(value);
  // A replacer is slow, so it is used only if the text holds the escape with which a lone surrogate is written.
  if (!json.includes('\\ud')) return json;
  return JSON.stringify(value, (_key, item) => (typeof item === 'string' ? item.toWellFormed() : item));
}

function group(messages: readonly Message[]): Group[] {
  const groups: Group[] = [];
  for (const message of messages) {
    const last = groups.at(-1);
    if (last?.role === 'results') last.beforeUser = message.role === 'user';
    if (message.role !== 'tool') groups.push(message);
    else if (last?.role === 'results') last.results.push(message);
    else groups.push({ role: 'results', results: [message], beforeUser: false });
  }
  return groups;
}

type ToWire = (group: Group, marked: boolean) => unknown[];

export class HistoryEncoder {
  readonly #stretches = new Stretches<Buffer[]>();
  /** The encoded groups of the newest stretch, each under its first message. */
  readonly #cache = new WeakMap<Message, { members: Message[]; beforeUser: boolean; bytes: Buffer }>();

  /**
   * `toWire` must depend on nothing but its arguments. `marked` is true where a cache mark belongs: at the end of
   * this request, and at the end of the previous one. A provider looks back only a few blocks from each mark for a
   * cached prefix, so after a long step it would not find the previous request's without the second mark.
   */
  encode(messages: readonly Message[], toWire: ToWire, marks = false): Buffer[] {
    const parts = this.#stretches.map(messages, (start, end, settled) => {
      const stretch = messages.slice(start, end);
      const encoded = this.#encodeGroups(group(stretch), toWire, marks && !settled);
      if (!settled) return encoded;
      for (const message of stretch) this.#cache.delete(message);
      // A few large parts are much quicker to send than many small ones.
      return [Buffer.concat(encoded)];
    });
    return parts.flat();
  }

  #encodeGroups(groups: Group[], toWire: ToWire, marks: boolean): Buffer[] {
    const previousEnd = groups.findLastIndex(({ role }) => role === 'assistant') - 1;
    const toBytes = (item: Group, marked: boolean): Buffer =>
      Buffer.from(
        toWire(item, marked)
          .map((wire) => `,${serialise(wire)}`)
          .join(''),
      );

    return groups.map((item, index) => {
      if (marks && (index === previousEnd || index === groups.length - 1)) return toBytes(item, true);
      const members: Message[] = item.role === 'results' ? item.results : [item];
      const beforeUser = item.role === 'results' && item.beforeUser;
      const key = members[0] as Message;
      const cached = this.#cache.get(key);
      const same = cached?.beforeUser === beforeUser && cached.members.length === members.length;
      if (same && members.every((member, at) => member === cached.members[at])) return cached.bytes;
      const bytes = toBytes(item, false);
      this.#cache.set(key, { members, beforeUser, bytes });
      return bytes;
    });
  }
}

/** An item to place among encoded ones, each of which starts with a comma. */
export function wireItem(value: unknown): Buffer {
  return Buffer.from(`,${serialise(value)}`);
}

export function assembleBody(fields: object, [name, items]: [string, Buffer[]]): Buffer[] {
  const [first = Buffer.from(','), ...rest] = items;
  return [Buffer.from(`${serialise(fields).slice(0, -1)},"${name}":[`), first.subarray(1), ...rest, Buffer.from(']}')];
}
