/** OpenAI Chat Completions, with the additions of the services that imitate it. */
import type * as Wire from 'openai/resources/chat/completions';
import {
  type AssistantMessage,
  callsOf,
  type Image,
  type JsonObject,
  type ToolCall,
  textOf,
} from '../../core/messages.ts';
import type { Thinking } from '../../core/model.ts';
import { type Group, wireItem } from '../body.ts';
import { DONE } from '../exchange.ts';
import { portableId } from '../hand-off.ts';
import { bearer, dataUrl, type Protocol } from '../protocol.ts';
import type { Quirks } from '../services.ts';
import { decoder, eventsOf, type ReasoningReplay } from './openai-chat-replies.ts';

function idFor(id: string, quirks: Quirks): string {
  return quirks.nineCharacterIds && !/^[a-z\d]{9}$/i.test(id) ? portableId(id) : id;
}

function userMessage(text: string, images: Image[] = []): Wire.ChatCompletionUserMessageParam {
  const pictures = images.map((image) => ({ type: 'image_url', image_url: { url: dataUrl(image) } }) as const);
  return { role: 'user', content: images.length > 0 ? [{ type: 'text', text }, ...pictures] : text };
}

function assistantMessage(
  message: AssistantMessage,
  quirks: Quirks,
  without: readonly string[],
): Wire.ChatCompletionAssistantMessageParam {
  const toCall = ({ id, name, args, replay }: ToolCall): Wire.ChatCompletionMessageFunctionToolCall => ({
    id: idFor(id, quirks),
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
    ...replay,
  });
  const calls = callsOf(message).map(toCall);
  const text = textOf(message);
  const reasoning = message.parts.find((part) => part.type === 'reasoning');
  const { field, details } = (reasoning?.replay ?? {}) as ReasoningReplay;

  const echo: JsonObject = quirks.requiresReasoning ? { reasoning_content: '' } : {};
  if (details) echo.reasoning_details = details;
  else if (field === 'content')
    echo.content = [
      { type: 'thinking', thinking: [{ type: 'text', text: reasoning?.text }] },
      ...(text ? [{ type: 'text', text }] : []),
    ];
  else if (field) echo[field] = reasoning?.text;
  for (const name of without) delete echo[name];
  const content = text || (without.includes('null content') ? '' : null);
  return { role: 'assistant', content, ...echo, ...(calls.length > 0 && { tool_calls: calls }) };
}

function messagesOf(group: Group, quirks: Quirks, without: readonly string[]): Wire.ChatCompletionMessageParam[] {
  if (group.role === 'user') return [userMessage(group.text, group.images)];
  if (group.role === 'assistant') return [assistantMessage(group, quirks, without)];
  const messages: Wire.ChatCompletionMessageParam[] = group.results.map(({ callId, output }) => ({
    role: 'tool',
    tool_call_id: idFor(callId, quirks),
    content: output,
  }));
  // A tool message holds only text.
  const images = group.results.flatMap((result) => result.images ?? []);
  if (quirks.needsReplyAfterTool && (group.beforeUser || images.length > 0))
    messages.push({ role: 'assistant', content: 'I have the results.' });
  if (images.length > 0) messages.push(userMessage('The images from those calls:', images));
  return messages;
}

function withCacheMark(message: Wire.ChatCompletionMessageParam): unknown {
  const parts =
    typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : (message.content ?? []);
  return {
    ...message,
    content: parts.map((part, index) =>
      index === parts.length - 1 ? { ...part, cache_control: { type: 'ephemeral' } } : part,
    ),
  };
}

function thinkingFields(level: Thinking | undefined, { thinkingField, extraFields }: Quirks): JsonObject {
  if (!level) return {};
  const effort = level === 'off' ? 'none' : level;
  if (thinkingField === 'thinking')
    return level === 'off'
      ? { thinking: { type: 'disabled' } }
      : { thinking: { type: 'enabled', ...(extraFields?.thinking as JsonObject) }, reasoning_effort: level };
  if (thinkingField === 'enable_thinking')
    return level === 'off' ? { enable_thinking: false } : { enable_thinking: true, reasoning_effort: level };
  if (thinkingField === 'reasoning.enabled') return { reasoning: { enabled: level !== 'off' } };
  return thinkingField === 'reasoning.effort' ? { reasoning: { effort } } : { reasoning_effort: effort };
}

export const protocol: Protocol = {
  framing: 'sse',
  headers: bearer,
  encode({ endpoint: { quirks }, info }, request, history) {
    const { without } = request.adaptation;
    const limit = ['max_tokens', 'max_completion_tokens'].find((name) => !without.includes(name));
    const fields: Omit<Wire.ChatCompletionCreateParamsStreaming, 'messages'> = {
      model: info.id,
      stream: true,
      stream_options: { include_usage: true },
      ...(limit && { [limit]: request.maxOutput }),
      ...(quirks.needsCacheKey && { prompt_cache_key: request.cacheKey }),
      ...structuredClone(quirks.extraFields),
      ...thinkingFields(request.thinking, quirks),
      ...(request.tools.length > 0 && {
        tools: request.tools.map(({ name, description, parameters }) => ({
          type: 'function',
          function: { name, description, parameters },
        })),
      }),
    };
    const toWire = (group: Group, marked: boolean): unknown[] =>
      messagesOf(group, quirks, without).map((message, index, all) =>
        marked && index === all.length - 1 ? withCacheMark(message) : message,
      );
    // Claude caches only what is marked, behind whichever gateway.
    const marks =
      !without.includes('cache_control') &&
      ['claude', ...(quirks.cacheMarksFor ?? [])].some((word) => info.id.includes(word));
    const role = without.includes('system role') ? 'user' : 'system';
    const system = request.system ? [wireItem({ role, content: request.system })] : [];
    return {
      path: '/chat/completions',
      headers: quirks.affinityHeader && request.cacheKey ? { [quirks.affinityHeader]: request.cacheKey } : undefined,
      fields,
      history: ['messages', system.concat(history.encode(request.messages, toWire, marks))],
    };
  },
  eventsOf,
  decoder,
  isLast: (event) => event === DONE,
};
