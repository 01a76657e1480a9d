/** Ollama's own API: the only one on which a client can set the window. */
import { callsOf, type Image, type JsonObject, textOf } from '../../core/messages.ts';
import type { Thinking } from '../../core/model.ts';
import { type Group, wireItem } from '../body.ts';
import { type Draft, usageFromTotal } from '../draft.ts';
import { UnfinishedReply } from '../failures.ts';
import { bearer, type Protocol } from '../protocol.ts';

interface WireMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content?: string;
  thinking?: string;
  images?: string[];
  tool_calls?: { id?: string; function: { name: string; arguments?: JsonObject } }[];
  tool_name?: string;
  tool_call_id?: string;
}

interface Line {
  message?: WireMessage;
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

/** gpt-oss always thinks. It takes a level, and ignores a boolean. */
const GPT_OSS_LEVELS: Record<Thinking, string> = {
  off: 'low',
  low: 'low',
  medium: 'medium',
  high: 'high',
  xhigh: 'high',
  max: 'high',
};

function pictures(images: Image[] | undefined): string[] | undefined {
  return images?.map(({ data }) => data);
}

function toWire(group: Group): WireMessage[] {
  if (group.role === 'user') return [{ role: 'user', content: group.text, images: pictures(group.images) }];
  if (group.role === 'results') {
    return group.results.map(({ callId, name, output, images }) => ({
      role: 'tool',
      content: output,
      tool_name: name,
      tool_call_id: callId,
      images: pictures(images),
    }));
  }
  const thinking = group.parts.map((part) => (part.type === 'reasoning' ? part.text : '')).join('');
  const calls = callsOf(group).map(({ id, name, args }) => ({ id, function: { name, arguments: args } }));
  return [
    {
      role: 'assistant',
      content: textOf(group),
      thinking: thinking || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
  ];
}

function decoder(draft: Draft): (line: Line) => void {
  return ({ message, done, done_reason, prompt_eval_count, eval_count }) => {
    if (message?.thinking) draft.write(draft.current('reasoning'), message.thinking);
    if (message?.content) draft.write(draft.current('text'), message.content);
    for (const { id, function: called } of message?.tool_calls ?? []) {
      const args: unknown = called.arguments ?? {};
      draft.openCall(id, called.name, typeof args === 'string' ? args : JSON.stringify(args));
    }
    if (!done) return;
    draft.usage = usageFromTotal(prompt_eval_count, 0, eval_count);
    if (done_reason && !['stop', 'length'].includes(done_reason)) throw new UnfinishedReply(done_reason);
    draft.stop = done_reason === 'length' ? 'length' : 'end';
  };
}

export const protocol: Protocol = {
  framing: 'ndjson',
  headers: bearer,
  encode({ info }, { system, tools, messages, thinking, maxOutput }, history) {
    const fields = {
      model: info.id,
      stream: true,
      // Otherwise the oldest messages are dropped in silence.
      truncate: false,
      options: { num_ctx: info.window, num_predict: maxOutput },
      ...(thinking && { think: info.id.includes('gpt-oss') ? GPT_OSS_LEVELS[thinking] : thinking !== 'off' }),
      ...(tools.length > 0 && {
        tools: tools.map(({ name, description, parameters }) => ({
          type: 'function',
          function: { name, description, parameters },
        })),
      }),
    };
    const opening = system ? [wireItem({ role: 'system', content: system })] : [];
    return { path: '/api/chat', fields, history: ['messages', opening.concat(history.encode(messages, toWire))] };
  },
  // A whole reply is one line, and so a stream already.
  eventsOf: () => [],
  decoder,
};
