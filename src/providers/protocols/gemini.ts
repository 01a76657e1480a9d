/** Gemini's own API. */
import type * as Wire from '@google/genai';
import { addUsage, NOTHING_SPENT } from '../../core/ledger.ts';
import { type AssistantMessage, callsOf, type Image, isJsonObject } from '../../core/messages.ts';
import type { Thinking } from '../../core/model.ts';
import type { Group } from '../body.ts';
import { type Draft, usageFromTotal } from '../draft.ts';
import { StreamFailure, UnfinishedReply } from '../failures.ts';
import { type Protocol, type Route, THINKING_BUDGETS } from '../protocol.ts';

/** Stands in for the signature that Gemini 3 and later demand on a call that another model made. */
const NO_SIGNATURE = 'skip_thought_signature_validator';
const BAD_CALL = ['MALFORMED_FUNCTION_CALL', 'UNEXPECTED_TOOL_CALL', 'TOO_MANY_TOOL_CALLS'];
/** Google itself says `STOP` after calls too, but some imitations of its API do not. */
const DONE = ['STOP', 'FUNCTION_CALL'];
const CUT_OFF = ['MAX_TOKENS', 'CONTINUATION'];
const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE|MODEL_ARMOR|ESCALATION|PUP_LIMITED/;
/** 2.5 Pro cannot stop thinking. */
const SMALLEST_PRO_BUDGET = 128;

/** `id` is set only when the service itself gave the call one. */
type Replay = { signature?: string; id?: string };

interface Fields {
  systemInstruction?: Wire.Content;
  tools?: Wire.Tool[];
  generationConfig: Pick<Wire.GenerationConfig, 'maxOutputTokens' | 'thinkingConfig'>;
}

/** Aliases such as `gemini-flash-latest` carry no number, and point at 3 or later. */
function predatesGemini3(model: string): boolean {
  return /^(models\/)?gemini-[12]\b/.test(model);
}

function inline({ mediaType, data }: Image): Wire.Part {
  return { inlineData: { mimeType: mediaType, data } };
}

function replyParts(message: AssistantMessage, needsSignature: boolean): Wire.Part[] {
  const [firstCall] = callsOf(message);
  return message.parts.flatMap((part): Wire.Part[] => {
    const { signature, id } = (part.replay ?? {}) as Replay;
    const thoughtSignature = signature ?? (needsSignature && part === firstCall ? NO_SIGNATURE : undefined);
    if (part.type === 'call')
      return [{ functionCall: { id: id && part.id, name: part.name, args: part.args }, thoughtSignature }];
    if (part.type === 'text') return [{ text: part.text, thoughtSignature }];
    return signature ? [{ text: part.text, thought: true, thoughtSignature }] : [];
  });
}

/** Gemini ignores `const`. An object under that key is left alone, as it may describe a property of that name. */
function withoutConst(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withoutConst);
  if (!isJsonObject(schema)) return schema;
  return Object.fromEntries(
    Object.entries(schema).map(([key, value]) =>
      key === 'const' && !isJsonObject(value) ? ['enum', [value]] : [key, withoutConst(value)],
    ),
  );
}

function toWire(group: Group, model: string, serviceIds: Set<string>): Wire.Content[] {
  if (group.role === 'user')
    return [{ role: 'user', parts: [...(group.images ?? []).map(inline), { text: group.text }] }];
  if (group.role === 'assistant') return [{ role: 'model', parts: replyParts(group, !predatesGemini3(model)) }];
  const parts = group.results.map(({ callId, name, ok, output }) => ({
    functionResponse: {
      id: serviceIds.has(callId) ? callId : undefined,
      name,
      response: ok ? { output } : { error: output },
    },
  }));
  const images = group.results.flatMap((result) => result.images ?? []).map(inline);
  return [{ role: 'user', parts }, ...(images.length > 0 ? [{ role: 'user', parts: images }] : [])];
}

function thinkingConfig({ info, known }: Route, level: Thinking | undefined): Wire.ThinkingConfig | undefined {
  if (known?.levels.length === 0) return undefined;
  const includeThoughts = level !== 'off';
  if (!level) return { includeThoughts };
  const least = info.id.includes('-pro') ? SMALLEST_PRO_BUDGET : 0;
  if (predatesGemini3(info.id)) return { includeThoughts, thinkingBudget: Math.max(least, THINKING_BUDGETS[level]) };
  // Every model from 3 on takes low and high.
  const safe = level === 'off' || level === 'low' ? 'low' : level === 'medium' && known ? level : 'high';
  return { includeThoughts, thinkingLevel: safe as Wire.ThinkingLevel };
}

function decoder(draft: Draft): (chunk: Wire.GenerateContentResponse) => void {
  /** The usage of the requests that this reply continues. */
  let earlier = NOTHING_SPENT.usage;

  function add({ functionCall, text, thought, thoughtSignature: signature }: Wire.Part): void {
    if (functionCall) {
      const call = draft.openCall(functionCall.id, functionCall.name, JSON.stringify(functionCall.args ?? {}));
      call.replay = { signature, id: functionCall.id };
    } else if (signature || text) {
      const type = thought ? 'reasoning' : 'text';
      draft.write(signature ? draft.open(type, { signature }) : draft.current(type), text);
    }
  }

  return ({ candidates, promptFeedback, usageMetadata: usage }) => {
    const { content, finishReason, continuationToken } = candidates?.[0] ?? {};
    if (promptFeedback?.blockReason) {
      throw new StreamFailure({
        error: {
          code: 400,
          message: `The prompt was blocked: ${promptFeedback.blockReasonMessage ?? promptFeedback.blockReason}`,
        },
      });
    }
    for (const part of content?.parts ?? []) add(part);
    if (usage?.promptTokenCount !== undefined) {
      const output = (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0);
      const own = usageFromTotal(usage.promptTokenCount, usage.cachedContentTokenCount, output);
      draft.usage = addUsage(earlier, own);
    }
    if (!finishReason || finishReason === 'FINISH_REASON_UNSPECIFIED') return;
    if (BAD_CALL.includes(finishReason)) draft.discardCalls();
    else if (![...DONE, ...CUT_OFF].includes(finishReason) && !FILTERED.test(finishReason))
      throw new UnfinishedReply(finishReason);
    earlier = draft.usage ?? earlier;
    draft.stop = CUT_OFF.includes(finishReason) ? 'length' : FILTERED.test(finishReason) ? 'refusal' : 'end';
    if (finishReason === 'CONTINUATION' && continuationToken) draft.continuation = { continuationToken };
  };
}

export const protocol: Protocol = {
  framing: 'sse',
  headers: (key) => ({ ...(key && { 'x-goog-api-key': key }) }),
  encode(route, { system, tools, messages, thinking, maxOutput }, history) {
    const model = route.info.id.replace(/^models\//, '');
    const functionDeclarations = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parametersJsonSchema: withoutConst(parameters),
    }));
    const fields: Fields = {
      ...(system && { systemInstruction: { parts: [{ text: system }] } }),
      ...(tools.length > 0 && { tools: [{ functionDeclarations }] }),
      generationConfig: { maxOutputTokens: maxOutput, thinkingConfig: thinkingConfig(route, thinking) },
    };
    const calls = messages.flatMap((message) => (message.role === 'assistant' ? callsOf(message) : []));
    const serviceIds = new Set(calls.filter(({ replay }) => replay?.id).map(({ id }) => id));
    const path = `/models/${encodeURIComponent(model)}:streamGenerateContent?alt=sse`;
    return {
      path,
      fields,
      history: ['contents', history.encode(messages, (group) => toWire(group, model, serviceIds))],
    };
  },
  eventsOf: (chunk: Wire.GenerateContentResponse) => (chunk.candidates || chunk.promptFeedback ? [chunk] : []),
  decoder,
};
