/** One HTTP exchange with a service: send, watch for silence, split the stream into events, type the failures. */
import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { messageOf, ProviderError, WeftError } from '../core/errors.ts';
import { isJsonObject, type JsonObject, parseJson } from '../core/messages.ts';
import type { StreamEvent } from '../core/model.ts';
import type { HttpClient } from '../host/http.ts';
import { readBody } from '../host/http.ts';
import { NetworkError } from '../host/network-errors.ts';
import { sendAuthorized } from './authorize.ts';
import { type Endpoint, urlOf } from './endpoint.ts';
import { droppedError, providerError, StreamFailure, UnfinishedReply, unfinishedError } from './failures.ts';
import { phrase } from './phrases.ts';
import type { Protocol } from './protocol.ts';

const REPORT_SILENCE_EVERY_S = 15;
const MAX_ERROR_BYTES = 64 * 1024;
const MAX_DOCUMENT_CHARS = 32 * 1024 * 1024;
/** After the last event, the time for the server to end the stream, which saves the connection for the next step. */
const LINGER_MS = 250;

export interface Exchange {
  http: HttpClient;
  endpoint: Endpoint;
  path: string;
  headers?: Record<string, string>;
  body: Buffer[];
  protocol: Protocol;
  idleSeconds: number;
  signal: AbortSignal;
  listen(event: StreamEvent): void;
  onEvent(event: JsonObject): void;
  /** Is called after each batch of events that arrived together, even if one of them was a failure. */
  afterEvents(): void;
  /** How much of the reply has arrived. An event that adds nothing only keeps the connection open. */
  received(): number;
}

/** The event that stands for Chat Completions' closing `[DONE]`. */
export const DONE: JsonObject = {};

export function isSuccess({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

/** Returns the text itself if it is not JSON. */
export function parseLeniently(text: string): unknown {
  const value = parseJson(text);
  return value === undefined ? text : value;
}

export async function exchange(request: Exchange): Promise<void> {
  const { http, endpoint, protocol, path, headers, body, signal, idleSeconds } = request;
  signal.throwIfAborted();
  const cancel = new AbortController();
  const relay = (): void => cancel.abort();
  signal.addEventListener('abort', relay);

  // The limit is divided into equal ticks, so that the last one falls on the limit itself.
  const ticks = Math.ceil(idleSeconds / REPORT_SILENCE_EVERY_S);
  const tickSeconds = idleSeconds / ticks;
  let silentTicks = 0;
  const watch = setInterval(() => {
    if (++silentTicks >= ticks) cancel.abort();
    else request.listen({ type: 'waiting', seconds: Math.round(silentTicks * tickSeconds) });
  }, tickSeconds * 1000);
  let received = request.received();
  const noteProgress = (): void => {
    if (received === request.received()) return;
    received = request.received();
    silentTicks = 0;
    watch.refresh();
  };

  let response: IncomingMessage | undefined;
  try {
    const url = urlOf(endpoint, path);
    response = await sendAuthorized(http, endpoint, protocol, {
      url,
      method: 'POST',
      headers,
      body,
      signal: cancel.signal,
    });
    if (!isSuccess(response)) {
      const text = (await readBody(response, MAX_ERROR_BYTES)).toString();
      throw providerError(endpoint, parseLeniently(text), response.statusCode, response.headers);
    }
    await readEvents(response, request, noteProgress);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ProviderError) throw error;
    if (error instanceof StreamFailure) throw providerError(endpoint, error.body, undefined, response?.headers);
    if (error instanceof UnfinishedReply) throw unfinishedError(endpoint, error.message);
    if (cancel.signal.aborted) {
      const fault = { failure: 'dropped', detail: `no data for ${idleSeconds} s`, retryable: true } as const;
      throw new ProviderError(phrase('provider.silent', { provider: endpoint.provider, seconds: idleSeconds }), fault);
    }
    if (error instanceof NetworkError && error.stage !== 'transfer') {
      throw new ProviderError(error.phrase, {
        failure: 'unreachable',
        detail: error.message,
        retryable: error.stage === 'connect',
      });
    }
    // A failure to fetch credentials already has a message for the user.
    if (error instanceof WeftError && !(error instanceof NetworkError)) throw error;
    throw droppedError(endpoint, error instanceof NetworkError ? error.detail : messageOf(error), !response);
  } finally {
    clearInterval(watch);
    signal.removeEventListener('abort', relay);
  }
}

async function readEvents(response: IncomingMessage, request: Exchange, noteProgress: () => void): Promise<void> {
  const { protocol, onEvent } = request;
  // The text before the first event is kept, because the body may turn out to be one document and not a stream.
  let opening: string | undefined = '';
  let linger: NodeJS.Timeout | undefined;
  // Text that is not an event may be a server's error message. A decoder reports it if the reply then ends unfinished.
  const handleStray = (message?: string): void => onEvent({ message });
  const handle = (data: string, name?: string): void => {
    if (linger || !data.trim()) return;
    opening = undefined;
    const event = data.trim() === '[DONE]' ? DONE : parseLeniently(data);
    if (name === 'error' || isError(event)) throw new StreamFailure(event);
    if (isJsonObject(event)) {
      onEvent(event);
      if (protocol.isLast?.(event)) linger = setTimeout(() => response.destroy(), LINGER_MS);
    }
    // Skipping a damaged event could drop part of a call's arguments unnoticed.
    else if (/[{}]/.test(data)) throw new Error(`malformed event: ${data.slice(0, 80)}`);
    else handleStray(data);
  };
  const feed =
    protocol.framing === 'sse'
      ? createParser({ onEvent: ({ data, event }) => handle(data, event), onError: ({ line }) => handleStray(line) })
          .feed
      : lineSplitter(handle);

  await new Promise<void>((resolve, reject) => {
    const accept = (chunk: string): void => {
      try {
        try {
          feed(chunk);
        } finally {
          request.afterEvents();
        }
        noteProgress();
      } catch (error) {
        reject(error);
        response.destroy();
      }
    };
    response.setEncoding('utf8');
    // Unlike `data`, this hands over all that has gathered in one piece.
    response.on('readable', () => {
      for (let chunk = response.read(); chunk !== null && !response.destroyed; chunk = response.read()) {
        if (opening !== undefined && opening.length < MAX_DOCUMENT_CHARS) opening += chunk;
        accept(chunk);
      }
    });
    response.on('error', (error) => (linger ? resolve() : reject(error)));
    response.on('close', () => linger && resolve());
    response.on('end', () => {
      accept('\n\n');
      resolve();
    });
  }).finally(() => clearTimeout(linger));
  if (opening && /^\s*[<{[]/.test(opening)) readDocument(opening, request);
}

/** Gemini may wrap an error in an array. */
function isError(body: unknown): boolean {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  return isJsonObject(first) && Boolean(first.error || first.type === 'error' || first.object === 'error');
}

/** Some gateways do not stream, and answer with the whole reply. */
function readDocument(text: string, { endpoint, protocol, onEvent }: Exchange): void {
  const body = parseLeniently(text.trim());
  if (isError(body)) throw new StreamFailure(body);
  const events = [body]
    .flat()
    .filter(isJsonObject)
    .flatMap((document) => protocol.eventsOf(document as never));
  if (events.length === 0)
    throw providerError(endpoint, `the answer is not an event stream: ${text.trim().slice(0, 200)}`, 200);
  for (const event of events) onEvent(event as JsonObject);
}

function lineSplitter(onLine: (line: string) => void): (chunk: string) => void {
  let partial = '';
  return (chunk) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) onLine(line);
  };
}
