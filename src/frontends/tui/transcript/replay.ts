import type { AgentEvent } from '../../../core/events.ts';
import type { Message } from '../../../core/messages.ts';
import { isSummary } from '../../../features/compaction/index.ts';
import type { Session } from '../../../session/session.ts';
import { callOf } from './calls.ts';
import { phrase } from './phrases.ts';
import { placeAfter, readShown, type Shown } from './shown.ts';

const REPLAYED_MESSAGES = 30;

const isSpoken = (message: Message): boolean => message.role !== 'user' || !message.note || isSummary(message);

function eventsOf(message: Message): AgentEvent[] {
  if (message.role === 'tool' || !isSpoken(message)) return [];
  if (message.role === 'user') {
    const summarised = { type: 'notice', level: 'info', phrase: phrase('transcript.summarised') } as const;
    return [message.note ? summarised : { type: 'user', text: message.text }];
  }
  const parts = message.parts.flatMap((part) => (part.type === 'call' ? [] : { type: part.type, delta: part.text }));
  return [...parts, { type: 'step' }];
}

/** The end of a stored conversation, as the events and results that drew it. */
export function replay(session: Session): { skipped: number; steps: (AgentEvent | Shown)[] } {
  const { messages } = session;
  const spoken = messages.filter(isSpoken);
  let skipped = Math.max(0, spoken.length - REPLAYED_MESSAGES);
  while (skipped > 0 && spoken[skipped]?.role === 'tool') skipped--;
  const first = skipped > 0 ? messages.indexOf(spoken[skipped] as Message) : 0;

  const records = readShown(session);
  const shownAfter = (count: number): Shown[] => records.filter(({ after }) => after === placeAfter(messages, count));
  const steps: (AgentEvent | Shown)[] = first === 0 ? shownAfter(0) : [];
  let reply: Message | undefined;
  for (const [offset, message] of messages.slice(first).entries()) {
    const shown = shownAfter(first + offset + 1);
    steps.push(...eventsOf(message));
    if (message.role === 'assistant') reply = message;
    if (message.role === 'tool') {
      const { callId, name, ok, output } = message;
      const call =
        reply?.role === 'assistant' && reply.parts.find((part) => part.type === 'call' && part.id === callId);
      const kept = shown.find((record) => record.callId === callId)?.result;
      // A headless run keeps no such record.
      const guessed = callOf(name, call && call.type === 'call' ? call.args : {});
      steps.push({ result: { ...guessed, ...kept, ok, output } });
    }
    steps.push(...shown.filter(({ callId }) => callId === undefined));
  }
  return { skipped, steps };
}
