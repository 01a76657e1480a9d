/** The provider-neutral conversation. Messages never change once made, so identity is a safe cache key. */

import { attempt } from './errors.ts';

export type JsonObject = Record<string, unknown>;
export type Awaitable<T> = T | Promise<T>;

export interface Image {
  mediaType: string;
  /** Base64. */
  data: string;
}

interface Replayable {
  /** Signatures and the like. Opaque outside the protocol, and sent only to the model that made them. */
  replay?: JsonObject;
}

export interface TextPart extends Replayable {
  type: 'text';
  text: string;
}

export interface ReasoningPart extends Replayable {
  type: 'reasoning';
  text: string;
}

export interface ToolCall extends Replayable {
  type: 'call';
  id: string;
  name: string;
  args: JsonObject;
  /** The raw arguments, when they were not a JSON object. Such a call never runs. */
  malformed?: string;
}

export type Part = TextPart | ReasoningPart | ToolCall;

export interface Origin {
  provider: string;
  protocol: string;
  model: string;
}

/** Tokens. `input` excludes the cached ones, so the prompt size is the sum of the first three. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export type StopReason = 'end' | 'length' | 'refusal' | 'pause' | 'interrupted';

export interface UserMessage {
  role: 'user';
  text: string;
  images?: Image[];
  /** Set when weft wrote the message rather than the user; names its topic. */
  note?: string;
  /** A person typed it in a session, as opposed to a script, a pipe or a command's template. */
  typed?: true;
  /** A note with material that the user attached to the next prompt. A compaction keeps the two together. */
  attached?: true;
}

export interface AssistantMessage {
  role: 'assistant';
  parts: Part[];
  origin: Origin;
  stop: StopReason;
  usage?: Usage;
  /** US dollars, if the service said what it charged. */
  cost?: number;
  /** The reply ended inside a call, which was dropped. */
  cutCall?: boolean;
  /** The model wrote this answer with its last calls, so no request has carried their results. */
  givenAhead?: true;
}

export interface ToolMessage {
  role: 'tool';
  callId: string;
  name: string;
  ok: boolean;
  output: string;
  images?: Image[];
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

export function note(topic: string, text: string): UserMessage {
  return { role: 'user', note: topic, text: `<weft>${text}</weft>` };
}

/** A note with material that the user attached to their prompt. */
export function attachment(text: string, images?: Image[]): UserMessage {
  return { ...note('attachment', text), attached: true, ...(images && { images }) };
}

/** The index of the reply to the latest request that was answered, or -1. The model has seen nothing after it. */
export function lastAnswered(messages: readonly Message[]): number {
  return messages.findLastIndex((message) => message.role === 'assistant' && !message.givenAhead);
}

export function textOf(message: AssistantMessage): string {
  return message.parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

export function callsOf(message: AssistantMessage): ToolCall[] {
  return message.parts.filter((part) => part.type === 'call');
}

export function imagesOf(message: Message): Image[] {
  return (message.role !== 'assistant' && message.images) || [];
}

/** The message with `remark` in place of its images. One that has none keeps its identity. */
export function withoutImages(message: Message, remark: string): Message {
  if (message.role === 'assistant' || !message.images?.length) return message;
  if (message.role === 'user') return { ...message, images: undefined, text: `${message.text}\n${remark}` };
  return { ...message, images: undefined, output: `${message.output}\n${remark}` };
}

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Nothing if the text is not JSON. */
export function parseJson(text: string): unknown {
  return attempt(() => JSON.parse(text));
}

/** A deep copy with every string passed through `change`. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (!isJsonObject(value)) return value;
  const copy: JsonObject = { ...value };
  for (const key of Object.keys(copy)) copy[key] = mapStrings(copy[key], change);
  return copy as T;
}
