/** OpenAI Responses, which xAI speaks too. Nothing is stored with the service; reasoning travels encrypted. */
import type * as Wire from 'openai/resources/responses/responses';
import type { AssistantMessage, Image, ReasoningPart, StopReason, TextPart } from '../../core/messages.ts';
import type { Group } from '../body.ts';
import { type Draft, type OpenCall, reportedCost, stringOf, usageFromTotal } from '../draft.ts';
import { StreamFailure, UnfinishedReply } from '../failures.ts';
import { bearer, dataUrl, type Protocol } from '../protocol.ts';

const SMALLEST_OUTPUT = 16;
/** By the reason for which a reply is incomplete. */
const STOPS = new Map<string | undefined, StopReason>([
  [undefined, 'length'],
  ['max_output_tokens', 'length'],
  ['max_tokens', 'length'],
  ['length', 'length'],
  ['content_filter', 'refusal'],
]);

type Replay = {
  item?: Wire.ResponseReasoningItem;
  id?: string;
  namespace?: string;
  phase?: Wire.ResponseOutputMessage['phase'];
};

function content(text: string, images: Image[] = []): string | (Wire.ResponseInputText | Wire.ResponseInputImage)[] {
  const pictures = images.map((image) => ({ type: 'input_image', detail: 'auto', image_url: dataUrl(image) }) as const);
  return images.length > 0 ? [{ type: 'input_text', text }, ...pictures] : text;
}

function replyItems({ parts }: AssistantMessage): Wire.ResponseInputItem[] {
  const lastOutput = parts.findLastIndex((part) => part.type !== 'reasoning');
  // An item's id ties it to the reasoning before it, so ids go back only when all that reasoning does.
  const linked =
    parts.some((part) => part.type === 'reasoning') && parts.every((part) => part.type !== 'reasoning' || part.replay);
  return parts.slice(0, lastOutput + 1).flatMap((part): Wire.ResponseInputItem[] => {
    const { item, id, namespace, phase } = (part.replay ?? {}) as Replay;
    if (part.type === 'reasoning') return item && linked ? [item] : [];
    if (part.type === 'call')
      return [
        {
          type: 'function_call',
          ...(linked && id && { id }),
          call_id: part.id,
          name: part.name,
          namespace,
          arguments: JSON.stringify(part.args),
        },
      ];
    if (!linked || !id) return [{ type: 'message', role: 'assistant', content: part.text, ...(phase && { phase }) }];
    return [
      {
        type: 'message',
        id,
        role: 'assistant',
        status: 'completed',
        content: [{ type: 'output_text', text: part.text, annotations: [] }],
        ...(phase && { phase }),
      },
    ];
  });
}

function toWire(group: Group): Wire.ResponseInputItem[] {
  if (group.role === 'user') return [{ role: 'user', content: content(group.text, group.images) }];
  if (group.role === 'assistant') return replyItems(group);
  return group.results.map(({ callId, output, images }) => ({
    type: 'function_call_output',
    call_id: callId,
    output: content(output, images),
  }));
}

function decoder(draft: Draft): (event: Wire.ResponseStreamEvent) => void {
  const parts = new Map<string, TextPart | ReasoningPart>();
  const calls = new Map<string, OpenCall>();
  // llama.cpp sends no output index, and some relays change an item's id from event to event.
  const keyOf = (index: number | undefined, id: string | undefined): string => String(index ?? id);

  function partAt(key: string, type: 'text' | 'reasoning'): TextPart | ReasoningPart {
    const part = parts.get(type + key) ?? draft.open(type);
    parts.set(type + key, part);
    return part;
  }

  function callAt(key: string, { call_id, name }: Wire.ResponseFunctionToolCall): OpenCall {
    const call = calls.get(call_id || key) ?? draft.openCall(call_id, name);
    calls.set(call_id || key, call).set(key, call);
    return call;
  }

  function complete(key: string, item: Wire.ResponseOutputItem): void {
    if (item.type === 'function_call') {
      const call = callAt(key, item);
      call.name = stringOf(item.name) || call.name;
      call.json = stringOf(item.arguments) || call.json;
      call.replay = { id: item.id, ...(item.namespace && { namespace: item.namespace }) };
    } else if (item.type === 'message') {
      const whole = item.content?.map((piece) => (piece.type === 'refusal' ? piece.refusal : piece.text)).join('');
      const streamed = parts.has(`text${key}`);
      const part = partAt(key, 'text');
      if (!streamed) draft.write(part, whole);
      if (part.text) part.replay = { id: item.id, phase: item.phase };
    } else if (item.type === 'reasoning') {
      const part = partAt(key, 'reasoning');
      if (!part.text)
        draft.write(part, [...(item.summary ?? []), ...(item.content ?? [])].map(({ text }) => text).join(''));
      if (item.encrypted_content) part.replay = { item };
    }
  }

  function finish(
    { incomplete_details, error, output, status = 'completed' }: Wire.Response,
    incomplete: boolean,
  ): void {
    if (error?.message) throw new StreamFailure({ error });
    if (!incomplete && status !== 'completed') throw new UnfinishedReply(status);
    const streamed = new Set(draft.parts.map(({ type }) => type));
    // Some servers give an item whole only here.
    for (const [index, item] of (output ?? []).entries()) {
      const call = item.type === 'function_call' ? calls.get(item.call_id) : undefined;
      const isAbsent =
        item.type === 'reasoning' ? streamed.size === 0 : !streamed.has(item.type === 'message' ? 'text' : 'open-call');
      if (isAbsent || (call && !call.replay)) complete(String(index), item);
    }
    draft.stop = incomplete ? STOPS.get(incomplete_details?.reason ?? undefined) : 'end';
    if (!draft.stop) throw new UnfinishedReply(incomplete_details?.reason);
  }

  function count({ usage }: Wire.Response): void {
    draft.cost = reportedCost(usage);
    const details = usage?.input_tokens_details;
    if (usage)
      draft.usage = usageFromTotal(
        usage.input_tokens,
        details?.cached_tokens,
        usage.output_tokens,
        details?.cache_write_tokens,
      );
  }

  return (event) => {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        if (!event.delta) return;
        return draft.write(partAt(keyOf(event.output_index, event.item_id), 'text'), event.delta);
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        return draft.write(partAt(keyOf(event.output_index, event.item_id), 'reasoning'), event.delta);
      case 'response.output_item.added':
        if (event.item.type === 'function_call') callAt(keyOf(event.output_index, event.item.id), event.item);
        return;
      case 'response.function_call_arguments.delta': {
        const call = calls.get(keyOf(event.output_index, event.item_id));
        if (call) call.json += stringOf(event.delta);
        return;
      }
      case 'response.output_item.done':
        return complete(keyOf(event.output_index, event.item.id), event.item);
      case 'response.completed':
      case 'response.incomplete':
        count(event.response);
        return finish(event.response, event.type === 'response.incomplete' || event.response.status === 'incomplete');
      case 'response.failed':
        count(event.response);
        throw new StreamFailure({ error: event.response.error ?? 'the response failed' });
    }
  };
}

export const protocol: Protocol = {
  framing: 'sse',
  headers: bearer,
  encode({ endpoint, info, known }, { system, tools, messages, thinking, maxOutput, cacheKey, adaptation }, history) {
    const thinks = !known || known.levels.length > 0;
    // OpenAI shows reasoning only if a summary is asked for.
    const summarises = thinking !== undefined || (known !== undefined && thinks && info.provider !== 'xai');
    // Left out, `strict` would make every optional parameter required.
    const functions = tools.map(
      ({ name, description, parameters }) =>
        ({ type: 'function', name, description, parameters, strict: false }) as const,
    );
    const namespace = { type: 'namespace', name: 'weft', description: 'The tools of weft.', tools: functions } as const;
    const fields: Omit<Wire.ResponseCreateParamsStreaming, 'input'> = {
      model: info.id,
      stream: true,
      store: false,
      instructions: system || undefined,
      max_output_tokens: adaptation.without.includes('max_output_tokens')
        ? undefined
        : Math.max(SMALLEST_OUTPUT, maxOutput),
      prompt_cache_key: cacheKey,
      ...(thinks && { include: ['reasoning.encrypted_content'] }),
      ...(summarises && { reasoning: thinking === 'off' ? { effort: 'none' } : { effort: thinking, summary: 'auto' } }),
      ...(tools.length > 0 && { tools: endpoint.quirks.toolNamespace ? [namespace] : functions }),
    };
    return { path: '/responses', fields, history: ['input', history.encode(messages, toWire)] };
  },
  eventsOf: (response: Wire.Response) =>
    Array.isArray(response.output) ? [{ type: 'response.completed', response }] : [],
  decoder,
  isLast: ({ type }) => type === 'response.completed' || type === 'response.incomplete',
};
