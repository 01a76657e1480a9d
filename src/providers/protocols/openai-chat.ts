/** OpenAI Chat Completions, with the additions of the services that imitate it. */
import type * as Wire from 'openai/resources/chat/completions';
import {
  type AssistantMessage,
  callsOf,
  type Image,
  isJsonObject,
  type JsonObject,
  type ReasoningPart,
  type StopReason,
  type ToolCall,
  textOf,
} from '../../core/messages.ts';
import type { Thinking } from '../../core/model.ts';
import { type Group, wireItem } from '../body.ts';
import { type Draft, type OpenCall, parseArguments, reportedCost, stringOf, usageFromTotal } from '../draft.ts';
import { DONE } from '../exchange.ts';
import { StreamFailure, UnfinishedReply } from '../failures.ts';
import { portableId } from '../hand-off.ts';
import { bearer, dataUrl, type Protocol } from '../protocol.ts';
import type { Quirks } from '../services.ts';

interface ReasoningDetail extends JsonObject {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
}

/** Reasoning goes back in the field that it came in. */
type ReasoningReplay = { field?: 'reasoning_content' | 'reasoning' | 'content'; details?: ReasoningDetail[] };
type MistralPart = { type: string; text?: string; thinking?: { text?: string }[] };
type CallDelta = Partial<Wire.ChatCompletionChunk.Choice.Delta.ToolCall> & { extra_content?: JsonObject };
type ChunkUsage = NonNullable<Wire.ChatCompletionChunk['usage']> & {
  prompt_cache_hit_tokens?: number;
  cached_tokens?: number;
  prompt_tokens_details?: { cache_write_tokens?: number };
};

interface Delta extends Omit<Wire.ChatCompletionChunk.Choice.Delta, 'content' | 'tool_calls'> {
  content?: string | MistralPart[] | null;
  tool_calls?: CallDelta[] | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
}

interface Chunk {
  choices?: {
    delta?: Delta;
    message?: Delta;
    finish_reason?: string | null;
    native_finish_reason?: string | null;
    error?: unknown;
  }[];
  usage?: ChunkUsage | null;
  x_groq?: { usage?: ChunkUsage; error?: unknown };
}

/** The ways in which servers say that a reply is complete. */
const GOOD_ENDINGS = [
  'stop',
  'tool_calls',
  'function_call',
  'tool_call',
  'tool_use',
  'eos',
  'eos_token',
  'end_turn',
  'stop_sequence',
];
const STOPS = new Map<string, StopReason>([
  ...GOOD_ENDINGS.map((reason) => [reason, 'end'] as const),
  ['length', 'length'],
  ['max_tokens', 'length'],
  ['model_length', 'length'],
  ['content_filter', 'refusal'],
  ['sensitive', 'refusal'],
]);
/** Gemini's reasons for a failed reply, which OpenRouter passes on beside a plain `stop`. */
const NATIVE_FAILURE = /^(MALFORMED_|MISSING_|UNEXPECTED_|TOO_MANY_)/;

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
  return { role: 'assistant', content: text || null, ...echo, ...(calls.length > 0 && { tool_calls: calls }) };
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

/** OpenRouter streams each detail in pieces, with the signature last. */
function mergeDetail(details: ReasoningDetail[], piece: ReasoningDetail): void {
  const last = details.at(-1);
  if (!last || last.type !== piece.type || last.index !== piece.index || piece.type === 'reasoning.encrypted') {
    details.push({ ...piece });
    return;
  }
  for (const [key, value] of Object.entries(piece)) {
    if (value) last[key] = key === 'text' || key === 'summary' ? `${last[key] ?? ''}${value}` : value;
  }
}

function startsAnew(json: string, piece: string): boolean {
  return piece.startsWith('{') && json.endsWith('}') && parseArguments(json) !== undefined;
}

function decoder(draft: Draft): (chunk: Chunk) => void {
  const byIndex = new Map<number | undefined, OpenCall>();
  const byId = new Map<string, OpenCall>();
  const replay: ReasoningReplay = {};
  let reasoning: ReasoningPart | undefined;
  let latest: OpenCall | undefined;

  function think(field: ReasoningReplay['field'], text: string | undefined): void {
    reasoning ??= draft.open('reasoning', replay) as ReasoningPart;
    replay.field ??= field;
    draft.write(reasoning, text);
  }

  function say(text: string | null | undefined): void {
    if (text) draft.write(draft.current('text'), text);
  }

  function extendCall({ id, index, function: named, extra_content }: CallDelta): void {
    const given: unknown = named?.arguments;
    const piece = isJsonObject(given) ? JSON.stringify(given) : stringOf(given);
    let call = id ? byId.get(id) : typeof index === 'number' ? byIndex.get(index) : latest;
    // Some servers give parallel calls one id, or none, and tell them apart only by index or by starting anew.
    const moved = id && typeof index === 'number' && byIndex.get(index) !== call;
    const restarted = !id && named?.name && call?.name && (named.name !== call.name || startsAnew(call.json, piece));
    if (!call || moved || restarted) call = draft.openCall(id, named?.name);
    latest = call;
    byIndex.set(index, call);
    if (id) byId.set(id, call);
    call.name ||= stringOf(named?.name);
    call.json += piece;
    if (extra_content) call.replay = { extra_content };
  }

  function apply(delta: Delta): void {
    if (delta.reasoning_content) think('reasoning_content', delta.reasoning_content);
    else if (delta.reasoning) think('reasoning', delta.reasoning);
    for (const piece of delta.reasoning_details ?? []) {
      think(undefined, delta.reasoning || delta.reasoning_content ? undefined : (piece.text ?? piece.summary));
      replay.details ??= [];
      mergeDetail(replay.details, piece);
    }
    for (const part of Array.isArray(delta.content) ? delta.content : [{ type: 'text', text: delta.content ?? '' }]) {
      if (part.type === 'thinking') think('content', part.thinking?.map(({ text }) => text ?? '').join(''));
      else say(part.text);
    }
    say(delta.refusal);
    for (const call of delta.tool_calls ?? []) extendCall(call);
  }

  return (chunk) => {
    const {
      delta,
      finish_reason: reason,
      native_finish_reason: native,
      error = chunk.x_groq?.error,
    } = chunk.choices?.[0] ?? {};
    if (error) throw new StreamFailure({ error });
    if (reason === 'insufficient_system_resource') throw new StreamFailure({ error: { code: 503, message: reason } });
    if (native && NATIVE_FAILURE.test(native)) throw new UnfinishedReply(native);
    if (delta) apply(delta);
    if (reason || chunk === DONE) {
      // Some hosts give no reason at all.
      draft.stop = reason ? STOPS.get(reason.toLowerCase()) : (draft.stop ?? 'end');
      if (!draft.stop) throw new UnfinishedReply(reason);
    }
    const usage = chunk.usage ?? chunk.x_groq?.usage;
    if (!usage) return;
    draft.cost = reportedCost(usage) ?? draft.cost;
    const details = usage.prompt_tokens_details;
    draft.usage = usageFromTotal(
      usage.prompt_tokens,
      details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens,
      usage.completion_tokens,
      details?.cache_write_tokens,
    );
  };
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
    const system = request.system ? [wireItem({ role: 'system', content: request.system })] : [];
    return {
      path: '/chat/completions',
      headers: quirks.affinityHeader && request.cacheKey ? { [quirks.affinityHeader]: request.cacheKey } : undefined,
      fields,
      history: ['messages', system.concat(history.encode(request.messages, toWire, marks))],
    };
  },
  eventsOf(document: Chunk) {
    const [choice] = document.choices ?? [];
    if (!choice?.message) return [];
    const tool_calls = choice.message.tool_calls?.map((call, index) => ({ ...call, index }));
    return [{ ...document, choices: [{ ...choice, delta: { ...choice.message, tool_calls } }] }, DONE];
  },
  decoder,
  isLast: (event) => event === DONE,
};
