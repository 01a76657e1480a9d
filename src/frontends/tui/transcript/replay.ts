import type { AgentEvent } from '../../../core/events.ts';
import type { Message } from '../../../core/messages.ts';
import { isSummary } from '../../../features/compaction/index.ts';
import { phrase } from '../phrases.ts';

const REPLAYED_MESSAGES = 30;

function eventsOf(message: Message): AgentEvent[] {
  if (message.role === 'user') {
    const summarised = { type: 'notice', level: 'info', phrase: phrase('transcript.summarised') } as const;
    return [message.note ? summarised : { type: 'user', text: message.text }];
  }
  if (message.role === 'tool')
    return [{ type: 'tool_result', id: message.callId, ok: message.ok, output: message.output }];
  const parts = message.parts.flatMap((part): AgentEvent[] => {
    if (part.type === 'call') return [{ type: 'tool_call', id: part.id, name: part.name, args: part.args }];
    return part.type === 'text' ? [{ type: 'text', delta: part.text }] : [];
  });
  return [...parts, { type: 'step' }];
}

/** The end of a stored conversation, as the events that would have drawn it. */
export function replay(messages: readonly Message[]): { skipped: number; events: AgentEvent[] } {
  const spoken = messages.filter((message) => message.role !== 'user' || !message.note || isSummary(message));
  let skipped = Math.max(0, spoken.length - REPLAYED_MESSAGES);
  while (skipped > 0 && spoken[skipped]?.role === 'tool') skipped--;
  return { skipped, events: spoken.slice(skipped).flatMap(eventsOf) };
}
