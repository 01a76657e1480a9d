/** How full a conversation's window is: what the provider last reported, plus an estimate of what came after. */

import { type Message, promptTokens } from '../../core/messages.ts';
import type { Prefix } from '../../core/model.ts';
import { prefixTokens, sumTokens } from '../../core/tokens.ts';
import type { Transcript } from '../../core/transcript.ts';

export interface Tally {
  used: number;
  /** The prompt size that the first reply since the last compaction reported. */
  firstReport?: number;
}

const tallies = new WeakMap<readonly Message[], Tally & { counted: number; prefix: Prefix | undefined }>();

/** Looks only at the messages that are new since the last call: a compaction or a rewind makes a new array. */
export function tally({ messages, prefix }: Transcript): Tally {
  const state = tallies.get(messages) ?? { used: 0, counted: 0, prefix: undefined };
  tallies.set(messages, state);
  if (state.prefix !== prefix) state.used += prefixTokens(prefix) - prefixTokens(state.prefix);
  state.prefix = prefix;

  for (let index = state.counted; index < messages.length; index++) {
    const message = messages[index];
    const usage = message?.role === 'assistant' ? message.usage : undefined;
    if (!usage || !promptTokens(usage)) continue;
    state.firstReport ??= promptTokens(usage);
    state.used = promptTokens(usage) + usage.output;
    state.counted = index + 1;
  }
  state.used += sumTokens(messages.slice(state.counted));
  state.counted = messages.length;
  return state;
}
