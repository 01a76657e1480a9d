import type { Image, JsonObject } from '../core/messages.ts';
import type { ModelInfo, ModelRequest, Thinking } from '../core/model.ts';
import type { Adaptation } from './adaptation.ts';
import type { HistoryEncoder } from './body.ts';
import type { CatalogueEntry } from './catalogue.ts';
import type { Draft } from './draft.ts';
import type { Endpoint } from './endpoint.ts';

/** One model at one endpoint. */
export interface Route {
  endpoint: Endpoint;
  info: ModelInfo;
  /** Absent for a model that the catalogue lacks. */
  known?: CatalogueEntry;
}

/** A request after the hand-off, with its limit settled and its thinking level one that the model accepts. */
export interface Outgoing extends ModelRequest {
  maxOutput: number;
  thinking: Thinking | undefined;
  adaptation: Adaptation;
}

export interface WireRequest {
  /** Appended to the base URL. */
  path: string;
  headers?: Record<string, string>;
  /** Every field of the body except the history. */
  fields: object;
  /** The history's field name and its serialised items. */
  history: [field: string, items: Buffer[]];
}

export interface Protocol {
  framing: 'sse' | 'ndjson';
  /** For every request to the endpoint, model lists included. */
  headers(key: string | undefined): Record<string, string>;
  encode(route: Route, request: Outgoing, history: HistoryEncoder): WireRequest;
  /** Returns the handler for one reply's events. It names their wire type itself, and never gets an error event. */
  decoder(draft: Draft): (event: never) => void;
  /** The events that stand for a reply which a server sent as one JSON document. Any other document gives none. */
  eventsOf(document: never): unknown[];
  /** Whether nothing can follow this event, even if the server keeps the stream open. */
  isLast?(event: JsonObject): boolean;
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

export function dataUrl({ mediaType, data }: Image): string {
  return `data:${mediaType};base64,${data}`;
}

/** Thinking tokens for models that take a budget rather than a level. */
export const THINKING_BUDGETS: Record<Thinking, number> = {
  off: 0,
  low: 2048,
  medium: 8192,
  high: 24_576,
  xhigh: 32_768,
  max: 32_768,
};
