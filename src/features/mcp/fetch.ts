import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import type { FetchLike } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { parseJson } from '../../core/messages.ts';
import type { HttpClient } from '../../host/http.ts';
import { regularMessage } from './lenience.ts';

const WITHOUT_BODY = [204, 205, 304];

function regularText(text: string): string {
  const message = parseJson(text);
  return message === undefined ? text : JSON.stringify(regularMessage(message));
}

function regularEvents(): TransformStream<string, string> {
  let feed: (chunk: string) => void;
  return new TransformStream({
    start(output) {
      feed = createParser({
        onRetry: (delay) => output.enqueue(`retry: ${delay}\n`),
        onEvent: ({ id, event = 'message', data }) =>
          output.enqueue(`${id ? `id: ${id}\n` : ''}event: ${event}\ndata: ${regularText(data)}\n\n`),
      }).feed;
    },
    transform: (chunk) => feed(chunk),
  });
}

function regularDocument(): TransformStream<string, string> {
  let text = '';
  return new TransformStream({
    transform(chunk) {
      text += chunk;
    },
    flush: (output) => output.enqueue(regularText(text)),
  });
}

function regularBody(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  const isStream = /event-stream/i.test(incoming.headers['content-type'] ?? '');
  return Readable.toWeb(incoming)
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(isStream ? regularEvents() : regularDocument())
    .pipeThrough(new TextEncoderStream());
}

/** `fetch` over weft's HTTP client, with its proxies and certificates. `own` headers go to the server's origin alone. */
export function fetchThrough(http: HttpClient, server: string, own: Record<string, string> = {}): FetchLike {
  return async (url, { method, headers, body, signal } = {}) => {
    const toServer = new URL(url).origin === new URL(server).origin;
    const incoming = await http.send({
      url: String(url),
      method,
      headers: { ...Object.fromEntries(new Headers(toServer ? own : {})), ...Object.fromEntries(new Headers(headers)) },
      body: body ? [Buffer.from(String(body))] : [],
      signal: signal ?? undefined,
    });
    const { statusCode: status = 0, headersDistinct } = incoming;
    const fields = Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')]);
    const empty = WITHOUT_BODY.includes(status);
    if (empty) incoming.resume();
    return new Response(empty ? null : regularBody(incoming), { status, headers: Object.fromEntries(fields) });
  };
}
