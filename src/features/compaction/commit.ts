import type { Scope } from '../../core/agent.ts';
import type { Message } from '../../core/messages.ts';
import { tally } from './tally.ts';

/**
 * Replaces the history. The replies lose their usage, which was reported for the longer history and would overstate
 * this one.
 */
export function commit({ agent }: Scope, messages: Message[], method: 'clear' | 'summary' | 'trim'): true {
  const tokensBefore = tally(agent.transcript).used;
  agent.transcript.replace(
    messages.map((message) => (message.role === 'assistant' ? { ...message, usage: undefined } : message)),
  );
  agent.emit({ type: 'compaction', method, tokensBefore, tokensAfter: tally(agent.transcript).used });
  return true;
}
