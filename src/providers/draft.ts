import {
  type AssistantMessage,
  isJsonObject,
  type JsonObject,
  type Origin,
  type Part,
  parseJson,
  type ReasoningPart,
  type StopReason,
  type TextPart,
  type ToolCall,
  type Usage,
} from '../core/messages.ts';
import type { StreamEvent } from '../core/model.ts';
import { portableId } from './hand-off.ts';
import { type Split, thinkSplitter } from './think-tags.ts';

export interface OpenCall {
  type: 'open-call';
  id: string;
  name: string;
  /** The arguments as JSON text, so far. */
  json: string;
  replay?: JsonObject;
}

/**
 * Reads a text field that may be absent. Any other type throws, so that a damaged event never becomes part of a call.
 */
export function stringOf(value: unknown): string {
  const given = value ?? '';
  if (typeof given !== 'string') throw new Error(`malformed event: ${JSON.stringify(given).slice(0, 80)} is not text`);
  return given;
}

export function parseArguments(json: string): JsonObject | undefined {
  const value = parseJson(json.trim() || '{}');
  if (value === null) return {};
  return isJsonObject(value) ? value : undefined;
}

/** A reply while it streams in. Protocols fill it; the rules that hold for all of them live here. */
export class Draft {
  parts: (TextPart | ReasoningPart | OpenCall)[] = [];
  /** Set by the terminal event. A stream that ends without one was cut. */
  stop: StopReason | undefined;
  /** The reply has ended badly, but the stream is read to its end, where the usage is. */
  failure: Error | undefined;
  usage: Usage | undefined;
  /** US dollars, if the service says what it has charged. */
  cost: number | undefined;
  /** Body fields with which the same request must be sent again to get the rest of this reply. */
  continuation: JsonObject | undefined;
  /** The service says that the reply holds a call. If none has arrived, it was lost on the way. */
  promisesCall = false;
  readonly #split = thinkSplitter();
  /** The reply's first text, and the reasoning that is taken out of it. */
  #opening: { text: TextPart; reasoning: ReasoningPart } | undefined;
  /** What has been written since the listener was last told. */
  #untold: { type: 'text' | 'reasoning'; delta: string } | undefined;
  readonly #listen: (event: StreamEvent) => void;

  constructor(listen: (event: StreamEvent) => void) {
    this.#listen = listen;
  }

  /** Grows with every piece of the reply. */
  get size(): number {
    return this.parts.reduce((sum, part) => sum + 1 + (part.type === 'open-call' ? part.json : part.text).length, 0);
  }

  open(type: 'text' | 'reasoning', replay?: JsonObject): TextPart | ReasoningPart {
    const part = { type, text: '', ...(replay && { replay }) };
    this.parts.push(part);
    return part;
  }

  /** The latest part if it is of this type and not yet sealed by a signature, else a new one. */
  current(type: 'text' | 'reasoning'): TextPart | ReasoningPart {
    const last = this.parts.at(-1);
    return last?.type === type && !last.replay ? last : this.open(type);
  }

  write(part: TextPart | ReasoningPart, delta: unknown): void {
    if (typeof delta !== 'string' || !delta) return;
    if (part.type === 'text' && !this.#opening) {
      this.#opening = { text: part, reasoning: { type: 'reasoning', text: '' } };
      this.parts.splice(this.parts.indexOf(part), 0, this.#opening.reasoning);
    }
    if (part === this.#opening?.text) this.#appendOpening(this.#split(delta));
    else {
      if (part.type === 'text') this.#appendOpening(this.#split('', true));
      this.#append(part, delta);
    }
  }

  #appendOpening({ reasoning, text }: Split): void {
    if (!this.#opening) return;
    this.#append(this.#opening.reasoning, reasoning);
    this.#append(this.#opening.text, text);
  }

  #append(part: TextPart | ReasoningPart, delta: string): void {
    if (!delta) return;
    part.text += delta;
    if (this.#untold?.type !== part.type) this.tell();
    this.#untold ??= { type: part.type, delta: '' };
    this.#untold.delta += delta;
  }

  /** Sends the listener all new text as one event, because handling and drawing many small events is slow. */
  tell(): void {
    const event = this.#untold;
    this.#untold = undefined;
    if (event) this.#listen(event);
  }

  openCall(id: unknown, name: unknown, json = ''): OpenCall {
    const call: OpenCall = { type: 'open-call', id: stringOf(id), name: stringOf(name), json };
    this.parts.push(call);
    return call;
  }

  /** The service says that the calls are not what the model meant. */
  discardCalls(): void {
    this.promisesCall = true;
    this.parts = this.parts.filter((part) => part.type !== 'open-call');
  }

  /** `taken` tells whether the history already holds a call id. */
  finish(origin: Origin, taken: (id: string) => boolean): AssistantMessage {
    this.#appendOpening(this.#split('', true));
    this.tell();
    const stop = this.stop ?? 'end';
    const parts: Part[] = [];
    const lastCall = this.parts.findLast((part) => part.type === 'open-call');
    let cutCall = this.promisesCall && !lastCall;
    for (const part of this.parts) {
      if (part.type !== 'open-call') {
        if (part.text || part.replay) parts.push(part);
        continue;
      }
      // A filter that stops a reply also withdraws its calls.
      if (stop === 'refusal') continue;
      const args = parseArguments(part.json);
      // In a reply that was cut off, the last call is dropped unless its arguments arrived whole.
      if (stop !== 'end' && part === lastCall && !(args && part.json.trim())) {
        cutCall = true;
        continue;
      }
      const usable =
        part.id && !taken(part.id) && !parts.some((other) => other.type === 'call' && other.id === part.id);
      const call: ToolCall = {
        type: 'call',
        id: usable ? part.id : portableId(`${Math.random()}`),
        name: part.name || 'unnamed',
        args: args ?? {},
      };
      parts.push({ ...call, ...(!args && { malformed: part.json }), ...(part.replay && { replay: part.replay }) });
    }
    return {
      role: 'assistant',
      parts,
      origin,
      stop,
      ...(this.usage && { usage: this.usage }),
      ...(this.cost !== undefined && { cost: this.cost }),
      ...(cutCall && { cutCall }),
    };
  }
}

/** Replaces a count that is missing, negative or not a whole number, which would spoil the session's totals. */
export function tokenCount(value: unknown, otherwise = 0): number {
  return Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : otherwise;
}

/** What a usage report says was charged. With the user's own upstream key, OpenRouter's `cost` is only its fee. */
export function reportedCost(usage: unknown): number | undefined {
  const {
    cost: stated,
    cost_in_usd_ticks: ticks,
    is_byok: ownKey,
    cost_details: details,
  } = isJsonObject(usage) ? usage : ({} as JsonObject);
  // Perplexity itemises the cost, and some gateways give it as text.
  const total = isJsonObject(stated) ? stated.total_cost : stated;
  const cost = typeof total === 'string' ? Number.parseFloat(total) : total;
  const upstream = ownKey && isJsonObject(details) ? Number(details.upstream_inference_cost) || 0 : 0;
  const dollars = typeof cost === 'number' ? cost + upstream : typeof ticks === 'number' ? ticks / 1e10 : -1;
  return dollars >= 0 ? dollars : undefined;
}

/** For services whose prompt count includes the cached tokens. */
export function usageFromTotal(prompt: unknown, cached: unknown, output: unknown, written?: unknown): Usage {
  const [cacheRead, cacheWrite] = [tokenCount(cached), tokenCount(written)];
  const input = Math.max(0, tokenCount(prompt) - cacheRead - cacheWrite);
  return { input, cacheRead, cacheWrite, output: tokenCount(output) };
}
