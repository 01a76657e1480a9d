import type { AssistantMessage, JsonObject, Message } from './messages.ts';

export const THINKING_LEVELS = ['off', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Thinking = (typeof THINKING_LEVELS)[number];

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface Price extends Rates {
  /** Rates that replace the base ones for long prompts, in rising order. */
  tiers?: (Rates & { inputTokensAbove: number })[];
  /** The hours of a weekday, in UTC, at which the rates hold. At other times they are halved. */
  peakHours?: number[];
}

export interface ModelInfo {
  provider: string;
  protocol: string;
  id: string;
  window: number;
  /** The output limit that a request carries unless it sets its own. */
  maxOutput: number;
  images: boolean;
  price?: Price;
}

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonObject;
}

/** What precedes the history in every request. Fixed for a session, so the provider's cache stays warm. */
export interface Prefix {
  system: string;
  tools: ToolSpec[];
}

export interface ModelRequest extends Prefix {
  messages: readonly Message[];
  /** Unset leaves the choice to the model. */
  thinking?: Thinking;
  maxOutput?: number;
  /** Requests with the same key share a prefix. */
  cacheKey?: string;
  /** An outage is not waited out, because the caller has somewhere else to turn. */
  impatient?: boolean;
  /** A server error that persists is reported early, as `suspect`, because the request itself may cause it. */
  wary?: boolean;
}

export type StreamEvent =
  | { type: 'text' | 'reasoning'; delta: string }
  /** The attempt failed: what it streamed is void. */
  | { type: 'retry'; error: string; delayMs: number }
  | { type: 'waiting'; seconds: number };

/** What a service has reported for one attempt. */
export type Bill = Pick<AssistantMessage, 'usage' | 'cost'>;

export interface Model {
  info: ModelInfo;
  /** Rejects with a `ProviderError`, or with the signal's reason. `wasted` gets the bill of each attempt that failed. */
  reply(
    request: ModelRequest,
    signal: AbortSignal,
    listen?: (event: StreamEvent) => void,
    wasted?: (bill: Bill) => void,
  ): Promise<AssistantMessage>;
}
