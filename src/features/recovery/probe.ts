/** Tells an outage from a request that makes the server fail. */
import type { Scope } from '../../core/agent.ts';
import { lastAnswered, type Message } from '../../core/messages.ts';
import type { ModelRequest } from '../../core/model.ts';
import type { Accepted } from './ladder.ts';

const GREETING: Message[] = [{ role: 'user', text: 'Say OK.' }];
const SHORTEST_REPLY = 16;

/** Whether the server still answers the conversation as it last accepted it. It is asked once, and its reply is discarded. */
export function isUp({ agent, turn }: Scope, accepted: Accepted | undefined): Promise<boolean> {
  const { messages, prefix, id } = agent.transcript;
  const lastReply = lastAnswered(messages);
  const request: ModelRequest = {
    system: prefix?.system ?? '',
    tools: accepted?.tools ?? [],
    messages: accepted && lastReply > 0 ? messages.slice(0, lastReply) : GREETING,
    thinking: agent.thinking,
    maxOutput: SHORTEST_REPLY,
    cacheKey: id,
  };
  const failed = new AbortController();
  return agent.model
    .reply(request, AbortSignal.any([turn.signal, failed.signal]), ({ type }) => type === 'retry' && failed.abort())
    .then(
      () => true,
      () => false,
    );
}
