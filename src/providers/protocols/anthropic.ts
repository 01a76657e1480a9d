/** Anthropic Messages. */
import type * as Wire from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Image, Part, ReasoningPart, StopReason, TextPart, ToolMessage } from '../../core/messages.ts';
import type { ToolSpec } from '../../core/model.ts';
import type { Group } from '../body.ts';
import { type Draft, type OpenCall, reportedCost, stringOf, tokenCount } from '../draft.ts';
import { UnfinishedReply } from '../failures.ts';
import { type Outgoing, type Protocol, type Route, THINKING_BUDGETS } from '../protocol.ts';

type Fields = Omit<Wire.MessageCreateParamsStreaming, 'messages'>;

const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;
const BINDING_BETA = 'thinking-binding-controls-2026-08-01';
const VERTEX_VERSION = 'vertex-2023-10-16';
const SMALLEST_BUDGET = 1024;
const STOPS = new Map<Wire.BetaStopReason | null, StopReason>([
  [null, 'end'],
  ['end_turn', 'end'],
  ['tool_use', 'end'],
  ['stop_sequence', 'end'],
  ['schema_enforcement_failed', 'end'],
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['server_timeout', 'length'],
  ['refusal', 'refusal'],
  ['pause_turn', 'pause'],
]);

function imageBlock({ mediaType, data }: Image): Wire.BetaImageBlockParam {
  return {
    type: 'image',
    source: { type: 'base64', media_type: mediaType as Wire.BetaBase64ImageSource['media_type'], data },
  };
}

function resultBlock({ callId, ok, output, images }: ToolMessage): Wire.BetaToolResultBlockParam {
  const content = ok && images?.length ? [{ type: 'text', text: output } as const, ...images.map(imageBlock)] : output;
  return { type: 'tool_result', tool_use_id: callId, content, ...(!ok && { is_error: true }) };
}

function replyBlocks(part: Part): Wire.BetaContentBlockParam[] {
  if (part.type === 'text') return [{ type: 'text', text: part.text }];
  if (part.type === 'call') return [{ type: 'tool_use', id: part.id, name: part.name, input: part.args }];
  const { signature, redacted } = (part.replay ?? {}) as { signature?: string; redacted?: string };
  if (redacted) return [{ type: 'redacted_thinking', data: redacted }];
  return signature ? [{ type: 'thinking', thinking: part.text, signature }] : [];
}

function toWire(group: Group, marked: boolean): Wire.BetaMessageParam[] {
  if (group.role === 'assistant') {
    // A message may not end in thinking, as one does whose last call was cut off.
    const end = group.parts.findLastIndex((part) => part.type !== 'reasoning') + 1;
    return [{ role: 'assistant', content: group.parts.slice(0, end).flatMap(replyBlocks) }];
  }
  const content =
    group.role === 'results'
      ? group.results.map(resultBlock)
      : [...(group.images ?? []).map(imageBlock), { type: 'text', text: group.text } as const];
  return [
    {
      role: 'user',
      content: content.map((block, index) =>
        marked && index === content.length - 1 ? { ...block, ...CACHE_MARK } : block,
      ),
    },
  ];
}

function toolOf({ name, description, parameters }: ToolSpec, eager: boolean): Wire.BetaTool {
  const { anyOf: _any, oneOf: _one, allOf: _all, ...schema } = parameters;
  return {
    name,
    description,
    input_schema: { ...schema, type: 'object' },
    ...(eager && { eager_input_streaming: true }),
  };
}

function thinkingFields(
  { known, endpoint, info }: Route,
  { thinking, maxOutput }: Outgoing,
): Pick<Fields, 'thinking' | 'output_config'> {
  // A Claude newer than the catalogue is adaptive. Any other unknown model is not asked to think unless the user says
  // so.
  const adaptive = known ? known.adaptive : (!endpoint.custom && info.id.includes('claude')) || thinking !== undefined;
  if (thinking === 'off') return known ? { thinking: { type: 'disabled' } } : {};
  if (adaptive) {
    // Thinking is bound to the history before it. This has the API drop it after a compaction, not refuse the request.
    const binding = { prefix_mismatch_behavior: 'drop_block' } as const;
    const binds = !known || info.id.includes('claude');
    return {
      thinking: { type: 'adaptive', display: 'summarized', ...(binds && { block_binding: binding }) },
      ...(thinking && { output_config: { effort: thinking } }),
    };
  }
  const budget = Math.min(THINKING_BUDGETS[thinking ?? 'off'], maxOutput - SMALLEST_BUDGET);
  return budget >= SMALLEST_BUDGET ? { thinking: { type: 'enabled', budget_tokens: budget } } : {};
}

function decoder(draft: Draft): (event: Wire.BetaRawMessageStreamEvent) => void {
  const blocks = new Map<number, TextPart | ReasoningPart | OpenCall>();
  let stopReason: Wire.BetaStopReason | null = null;

  function count(usage: Partial<Wire.BetaMessageDeltaUsage> | undefined): void {
    draft.cost = reportedCost(usage) ?? draft.cost;
    draft.usage = {
      input: tokenCount(usage?.input_tokens, draft.usage?.input),
      cacheRead: tokenCount(usage?.cache_read_input_tokens, draft.usage?.cacheRead),
      cacheWrite: tokenCount(usage?.cache_creation_input_tokens, draft.usage?.cacheWrite),
      output: tokenCount(usage?.output_tokens, draft.usage?.output),
    };
  }

  function open({ index, content_block: block }: Wire.BetaRawContentBlockStartEvent): void {
    if (block.type === 'redacted_thinking') draft.open('reasoning', { redacted: block.data });
    if (block.type === 'tool_use') {
      const given = JSON.stringify(block.input ?? {});
      blocks.set(index, draft.openCall(block.id, block.name, given === '{}' ? '' : given));
    }
    if (block.type !== 'text' && block.type !== 'thinking') return;
    const part =
      block.type === 'text'
        ? draft.open('text')
        : draft.open('reasoning', block.signature ? { signature: block.signature } : undefined);
    blocks.set(index, part);
    draft.write(part, block.type === 'text' ? block.text : block.thinking);
  }

  function extend({ index, delta }: Wire.BetaRawContentBlockDeltaEvent): void {
    const part = blocks.get(index);
    if (!part) return;
    if (part.type === 'open-call') part.json += delta.type === 'input_json_delta' ? stringOf(delta.partial_json) : '';
    else if (delta.type === 'text_delta') draft.write(part, delta.text);
    else if (delta.type === 'thinking_delta') draft.write(part, delta.thinking);
    else if (delta.type === 'signature_delta')
      part.replay = { signature: `${part.replay?.signature ?? ''}${stringOf(delta.signature)}` };
  }

  return (event) => {
    if (event.type === 'message_start') count(event.message.usage);
    else if (event.type === 'content_block_start') open(event);
    else if (event.type === 'content_block_delta') extend(event);
    else if (event.type === 'message_delta') {
      stopReason = event.delta.stop_reason ?? stopReason;
      count(event.usage);
    } else if (event.type === 'message_stop') {
      draft.promisesCall = stopReason === 'tool_use';
      if (stopReason === 'schema_enforcement_failed') draft.discardCalls();
      draft.stop = STOPS.get(stopReason);
      if (!draft.stop) throw new UnfinishedReply(stopReason);
    }
  };
}

export const protocol: Protocol = {
  framing: 'sse',
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),
  encode(route, request, history) {
    const thinking = thinkingFields(route, request);
    const { without } = request.adaptation;
    const marks = !without.includes('cache_control');
    const { provider, custom, quirks } = route.endpoint;
    const fields: Fields = {
      model: route.info.id,
      max_tokens: request.maxOutput,
      stream: true,
      ...thinking,
      ...(request.system && { system: [{ type: 'text', text: request.system, ...(marks && CACHE_MARK) }] }),
      ...(request.tools.length > 0 && {
        tools: request.tools.map((tool) => toolOf(tool, provider === 'anthropic' && !custom)),
      }),
    };
    const binds =
      thinking.thinking &&
      'block_binding' in thinking.thinking &&
      !without.some((name) => /^thinking($|.block_binding)/.test(name));
    const { model, ...unnamed } = fields;
    return {
      path: quirks.rawPredict ? `/models/${model}:streamRawPredict` : '/messages',
      headers: binds ? { 'anthropic-beta': BINDING_BETA } : undefined,
      fields: quirks.rawPredict ? { anthropic_version: VERTEX_VERSION, ...unnamed } : fields,
      history: ['messages', history.encode(request.messages, toWire, marks)],
    };
  },
  eventsOf: ({ content, stop_reason, usage }: Wire.BetaMessage) =>
    Array.isArray(content)
      ? [
          ...content.map((content_block, index) => ({ type: 'content_block_start', index, content_block })),
          { type: 'message_delta', delta: { stop_reason }, usage },
          { type: 'message_stop' },
        ]
      : [],
  decoder,
  isLast: ({ type }) => type === 'message_stop',
};
