import type { Scope } from '../../core/agent.ts';
import type { Message } from '../../core/messages.ts';
import { tally } from './tally.ts';

/** For a history that has been shortened: a reply's usage was reported for the longer one, and would overstate it. */
export function withoutUsage(message: Message): Message {
  return message.role === 'assistant' ? { ...message, usage: undefined } : message;
}

/** Replaces the history, and reports how much room that has made. */
export function commit({ agent }: Scope, messages: Message[], method: 'clear' | 'summary' | 'trim'): true {
  const tokensBefore = tally(agent.transcript).used;
  agent.transcript.replace(messages.map(withoutUsage));
  agent.emit({ type: 'compaction', method, tokensBefore, tokensAfter: tally(agent.transcript).used });
  return true;
}
