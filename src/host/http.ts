/** The one HTTP client, for providers, the web tools and MCP. It never follows a redirect, so a key stays on its host. */

import type { Agent, IncomingMessage, RequestOptions } from 'node:http';
import type { SecureContext } from 'node:tls';
import { untilAborted } from '../core/abort.ts';
import { codeOf } from '../core/errors.ts';
import type { ProxyServer } from './network-errors.ts';
import { NetworkError, networkError, proxyRefusal } from './network-errors.ts';
import { phrase } from './phrases.ts';
import type { Env } from './platform.ts';

export interface HttpRequest {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: Buffer[];
  signal?: AbortSignal;
  /** Whether it does no harm if the server gets it twice. True for GET unless set. */
  repeatable?: boolean;
  /** Replaces name resolution, for a caller that must vet the addresses. It refuses one with the code `EPRIVATE`. */
  lookup?: RequestOptions['lookup'];
}

export interface HttpClient {
  /** Resolves at the headers, with no time limit of its own. Rejects with a `NetworkError` or the signal's reason. */
  send(request: HttpRequest): Promise<IncomingMessage>;
}

export interface NetworkSettings {
  env: Env;
  caFile(): string | undefined;
}

/** How a request travels, where that is not Node's default way. */
interface Passage {
  options: RequestOptions;
  proxy?: ProxyServer;
}

export async function chooseProxy(url: URL, env: Env): Promise<ProxyServer | undefined> {
  const named = (await import('./proxy.ts')).proxyFor(url, env);
  if (!named) return undefined;
  const { variable, address } = named;
  // A bare % in a password stands for itself.
  if (/^https?:/i.test(address) && URL.canParse(address))
    return { url: new URL(address.replace(/%(?![\da-f]{2})/gi, '%25')), variable };
  // The value may hold a password, so the error leaves it out.
  throw new NetworkError(phrase('network.badProxy', { variable }), 'setup', `${variable} is not an HTTP proxy`);
}

/** A proxy resolves names itself, so they are vetted here first. Behind one, it is usual that a name has no address. */
function vetName(url: URL, lookup: NonNullable<HttpRequest['lookup']>): Promise<void> {
  return new Promise((resolve, reject) => {
    lookup(url.hostname.replace(/[[\]]/g, ''), { all: true }, (error) =>
      codeOf(error) === 'EPRIVATE' ? reject(networkError(url, error)) : resolve(),
    );
  });
}

const requestFunctions = new Map<string, typeof import('node:http').request>();

/** Loads `node:http` or `node:https` on first use. An import copies the module's exports each time, so it is done once. */
async function requestFunction({ protocol }: URL): Promise<typeof import('node:http').request> {
  const request =
    requestFunctions.get(protocol) ??
    (await (protocol === 'https:' ? import('node:https') : import('node:http'))).default.request;
  requestFunctions.set(protocol, request);
  return request;
}

export function createHttpClient({ env, caFile }: NetworkSettings): HttpClient {
  const hasProxy = Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name));
  const contexts = new Map<string | undefined, SecureContext>();
  const agents = new Map<string, Agent>();

  async function trust(): Promise<SecureContext | undefined> {
    const file = caFile();
    // Node has read its own variable already.
    if (!file && !env.SSL_CERT_FILE && env.NODE_EXTRA_CA_CERTS === process.env.NODE_EXTRA_CA_CERTS) return undefined;
    const context = contexts.get(file) ?? (await (await import('./authorities.ts')).trustContext(file, env));
    contexts.set(file, context);
    return context;
  }

  async function passage(url: URL, lookup: HttpRequest['lookup']): Promise<Passage> {
    const secure = url.protocol === 'https:';
    const proxy = hasProxy ? await chooseProxy(url, env) : undefined;
    const secureContext = secure || proxy?.url.protocol === 'https:' ? await trust() : undefined;
    const tls = secureContext && { secureContext };
    // A caller that vets addresses gets a new connection, because a pooled one was opened without its check.
    if (!proxy) return { options: { ...tls, ...(lookup && { lookup, agent: false }) } };

    if (lookup) await vetName(url, lookup);
    const { HttpProxyAgent, TunnelAgent } = await import('./proxy-agents.bundle.ts');
    const key = `${url.protocol} ${proxy.url} ${caFile()}`;
    const agent =
      agents.get(key) ?? new (secure ? TunnelAgent : HttpProxyAgent)(proxy.url, { keepAlive: secure, ...tls });
    agents.set(key, agent);
    return { options: { ...tls, agent }, proxy };
  }

  async function send(asked: HttpRequest): Promise<IncomingMessage> {
    const { url: address, method = 'GET', headers, body = [], signal, lookup, repeatable = method === 'GET' } = asked;
    const url = new URL(address);
    const request = await requestFunction(url);
    const { options, proxy } = await passage(url, lookup);
    const length = body.reduce((total, part) => total + part.length, 0);
    const allHeaders = { 'user-agent': 'weft', ...(body.length > 0 && { 'content-length': length }), ...headers };
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const outgoing = request(url, { method, headers: allHeaders, ...options }, (response) =>
        proxy && response.statusCode === 407 ? refuse(proxy, 407) : resolve(response),
      );
      // The `signal` option would do the same, but takes a fifth of a request's time to watch the whole stream.
      const abort = (): void => void outgoing.destroy(new Error('aborted'));
      signal?.addEventListener('abort', abort);
      outgoing.on('close', () => signal?.removeEventListener('abort', abort));
      const refuse = (by: ProxyServer, status: number): void => {
        reject(proxyRefusal(url, by, status));
        outgoing.destroy();
      };
      let answered = false;
      outgoing.once('response', () => {
        answered = true;
      });
      outgoing.on('error', (error) => {
        if (signal?.aborted) return reject(signal.reason);
        // A server may close an idle connection just as it is used again. llama.cpp does so after every stream.
        const stale = outgoing.reusedSocket && !answered && ['ECONNRESET', 'EPIPE'].includes(codeOf(error) ?? '');
        if (stale && repeatable) resolve(send(asked));
        else reject(networkError(url, error, proxy));
      });
      if (proxy && url.protocol === 'https:')
        outgoing.on('proxyConnect', ({ statusCode }) => statusCode === 200 || refuse(proxy, statusCode));
      // Corking the socket sends all the parts in one system call.
      outgoing.once('socket', () => {
        outgoing.cork();
        for (const part of body) outgoing.write(part);
        outgoing.end();
      });
    });
  }

  // A request that waits for its tunnel has no socket yet, and does not notice the signal.
  return {
    send: (request) => (hasProxy && request.signal ? untilAborted(send(request), request.signal) : send(request)),
  };
}

/** The first `limit` bytes of a body; the rest is never downloaded. */
export async function readBody(body: AsyncIterable<Buffer>, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= limit) break;
  }
  return Buffer.concat(chunks, Math.min(size, limit));
}
