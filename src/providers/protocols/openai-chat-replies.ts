/** Reads the replies of OpenAI Chat Completions, and of the services that imitate it. */
import type * as Wire from 'openai/resources/chat/completions';
import { isJsonObject, type JsonObject, type ReasoningPart, type StopReason } from '../../core/messages.ts';
import { type Draft, type OpenCall, parseArguments, reportedCost, stringOf, usageFromTotal } from '../draft.ts';
import { DONE } from '../exchange.ts';
import { StreamFailure, UnfinishedReply } from '../failures.ts';

interface ReasoningDetail extends JsonObject {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
}

/** Reasoning goes back in the field that it came in. */
export type ReasoningReplay = { field?: 'reasoning_content' | 'reasoning' | 'content'; details?: ReasoningDetail[] };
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
const CALL_ENDINGS = ['tool_calls', 'function_call', 'tool_call', 'tool_use'];
const GOOD_ENDINGS = [...CALL_ENDINGS, 'stop', 'eos', 'eos_token', 'end_turn', 'stop_sequence'];
const STOPS = new Map<string, StopReason>([
  ...GOOD_ENDINGS.map((reason) => [reason, 'end'] as const),
  ['length', 'length'],
  ['max_tokens', 'length'],
  ['model_length', 'length'],
  ['content_filter', 'refusal'],
  ['sensitive', 'refusal'],
]);
/** Another service's reasons for a failed reply, which OpenRouter passes on beside a plain `stop`. */
const NATIVE_FAILURE = /^(MALFORMED_|MISSING_|UNEXPECTED_|TOO_MANY_|OTHER$|SAFETY$|RECITATION$)|error$/i;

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

/** Whether the arguments so far are complete and `piece` begins another object, and so another call. */
function startsAnew(json: string, piece: string): boolean {
  return piece.startsWith('{') && json.endsWith('}') && parseArguments(json) !== undefined;
}

/** Turns a whole message into one delta, whose calls need an index each to be told apart. */
function wholeDelta(message: Delta): Delta {
  return { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) };
}

export function decoder(draft: Draft): (chunk: Chunk) => void {
  const byIndex = new Map<number | undefined, OpenCall>();
  const byId = new Map<string, OpenCall>();
  const replay: ReasoningReplay = {};
  let reasoning: ReasoningPart | undefined;
  let latest: OpenCall | undefined;
  /**
   * The latest chunk of an unknown form since the last delta. It is reported as the error if the reply has no ending.
   */
  let stray: Chunk | undefined;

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
    if (delta.function_call?.name || delta.function_call?.arguments) extendCall({ function: delta.function_call });
  }

  function end(reason: string): void {
    const stop = STOPS.get(reason.toLowerCase());
    if (!stop) draft.failure ??= new UnfinishedReply(reason);
    // Some gateways add a `stop` of their own after the real reason.
    else if (stop !== 'end' || !draft.stop) draft.stop = stop;
    draft.promisesCall ||= CALL_ENDINGS.includes(reason.toLowerCase());
  }

  return (chunk) => {
    const {
      message,
      // A gateway that cannot stream may send the whole reply as one event.
      delta = message && draft.size === 0 ? wholeDelta(message) : undefined,
      finish_reason: reason,
      native_finish_reason: native,
      error = chunk.x_groq?.error,
    } = chunk.choices?.[0] ?? {};
    if (error) throw new StreamFailure({ error });
    if (reason === 'insufficient_system_resource') throw new StreamFailure({ error: { code: 503, message: reason } });
    if (native && NATIVE_FAILURE.test(native)) draft.failure ??= new UnfinishedReply(native);
    if (delta) apply(delta);
    if (reason) end(reason);
    const usage = chunk.usage ?? chunk.x_groq?.usage;
    if (chunk === DONE) {
      // Some hosts give no reason at all. Others report a failure in a form of their own, and then close as usual.
      if (stray && !draft.stop && !draft.failure) throw new StreamFailure(stray);
      draft.stop ??= 'end';
    } else if (delta) stray = undefined;
    else if (!chunk.choices && !usage) stray = chunk;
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

export function eventsOf(document: Chunk): unknown[] {
  const [choice] = document.choices ?? [];
  return choice?.message ? [{ ...document, choices: [{ ...choice, delta: undefined }] }, DONE] : [];
}
