/** A scripted model on 127.0.0.1. A request that offers no tools, or asks for JSON, is a side request and skips the script. */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { type Call, type Dialect, dialects, PACE, type Parts, type Reply, type Wire } from './dialects.ts';

/** Small and constant, so that no agent starts compacting its history. */
const USUAL_TOKENS = 1000;
const BYTES_PER_TOKEN = 4;
const KEEP_ALIVE_MS = 5000;
const DECODERS: Record<string, (bytes: Buffer) => Buffer> = {
  gzip: zlib.gunzipSync,
  br: zlib.brotliDecompressSync,
  zstd: (zlib as Wire).zstdDecompressSync,
};

export interface Step {
  text?: string;
  calls?: Call[];
  /** The text is streamed in this many pieces, spread over `overMs`. */
  deltas?: number;
  overMs?: number;
}

export interface Request {
  dialect: Dialect | undefined;
  bytes: number;
  readonly body: Wire;
  /** By `performance.now()`: when the last byte came in, and when the reply ended. That is 0 until it has. */
  arrived: number;
  replied: number;
}

export interface Model {
  url: string;
  requests: Request[];
  side: Request[];
  close(): void;
}

export const partsOf = ({ dialect, body }: Request): Parts => (dialect as Dialect).parts(body);

function split(text: string, count: number): string[] {
  const edge = (i: number): number => Math.round((i * text.length) / count);
  return Array.from({ length: count }, (_, i) => text.slice(edge(i), edge(i + 1))).filter(Boolean);
}

function sideReply(schema: Wire): Step {
  const blank: Record<string, unknown> = { string: 'Benchmark', number: 0, integer: 0, boolean: false, array: [] };
  const fields = Object.entries<Wire>(schema?.properties ?? {}).map(([key, field]) => [
    key,
    field.enum?.[0] ?? blank[field.type] ?? null,
  ]);
  return { text: schema ? JSON.stringify(Object.fromEntries(fields)) : 'Benchmark' };
}

function sendJson(response: ServerResponse, status: number, value: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

async function sendStream(response: ServerResponse, dialect: Dialect, reply: Reply, overMs: number): Promise<void> {
  const began = performance.now();
  let sent = 0;
  for (const event of dialect.events(reply)) {
    if (response.destroyed) break;
    if (event === PACE) {
      const wait = began + (overMs * sent++) / reply.deltas.length - performance.now();
      if (wait > 0) await sleep(wait);
    } else {
      const name = dialect.named ? `event: ${event.type}\n` : '';
      response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
    }
  }
  response.end();
}

/** `script` gives the reply to each request, counted from 0. With `countsTokens` the usage has the request's true size. */
export async function startModel(
  script: (index: number, request: Request) => Step | Promise<Step>,
  { countsTokens = false } = {},
): Promise<Model> {
  const [requests, side]: Request[][] = [[], []];

  async function reply(response: ServerResponse, request: Request, dialect: Dialect, path: string): Promise<void> {
    const { body } = request;
    const isMain = dialect.parts(body).tools.length > 0 && !dialect.schema(body);
    (isMain ? requests : side).push(request);
    const id = `${isMain ? 'main' : 'side'}${requests.length + side.length}`;
    const streams = body.stream || path.includes(':stream');
    if (streams) response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    // Whoever plays the model may take minutes, which an agent would take for a dead connection.
    const ping = path.endsWith('/messages') ? 'event: ping\ndata: {"type":"ping"}\n\n' : ': waiting\n\n';
    const keepAlive = setInterval(() => streams && response.write(ping), KEEP_ALIVE_MS);
    const step = isMain ? script(requests.length - 1, request) : sideReply(dialect.schema(body));
    const {
      text = '',
      calls = [],
      deltas = 1,
      overMs = 0,
    } = await Promise.resolve(step).finally(() => clearInterval(keepAlive));
    const answer: Reply = {
      id,
      model: body.model ?? 'scripted',
      text,
      deltas: split(text, deltas),
      calls: calls.map((call, i) => ({ id: `${id}_${i}`, ...call })),
      inputTokens: countsTokens ? Math.ceil(request.bytes / BYTES_PER_TOKEN) : USUAL_TOKENS,
    };
    if (streams) await sendStream(response, dialect, answer, overMs);
    else sendJson(response, 200, dialect.whole(answer));
  }

  async function serve(
    { url = '', method, headers }: IncomingMessage,
    response: ServerResponse,
    raw: Buffer,
  ): Promise<void> {
    const arrived = performance.now();
    const [path] = url.split('?');
    const bytes = DECODERS[headers['content-encoding'] ?? '']?.(raw) ?? raw;
    const dialect = dialects.find(({ matches }) => method === 'POST' && matches(path));
    // Bodies stay bytes until they are asked for, so that a long run does not slow the server with a large heap.
    const request: Request = {
      dialect,
      bytes: bytes.length,
      arrived,
      replied: 0,
      get body() {
        return JSON.parse(bytes.toString());
      },
    };
    if (!dialect) side.push(request);
    if (dialect) await reply(response, request, dialect, path);
    else if (/count_?tokens$/i.test(path))
      sendJson(response, 200, { input_tokens: USUAL_TOKENS, totalTokens: USUAL_TOKENS });
    else if (path.endsWith('/models')) sendJson(response, 200, { object: 'list', data: [], models: [] });
    else sendJson(response, 404, { error: { message: 'not found' } });
    request.replied = performance.now();
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    const chunks: Buffer[] = [];
    incoming.on('data', (chunk) => chunks.push(chunk));
    incoming.on('end', () =>
      serve(incoming, response, Buffer.concat(chunks)).catch((error: Error) => {
        if (response.headersSent) response.destroy();
        else sendJson(response, 400, { error: { message: error.message } });
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    side,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
