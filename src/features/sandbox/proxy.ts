/** The HTTP proxy that is a sandboxed command's only way out. Not even a name is looked up before its host is allowed. */

import { once } from 'node:events';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, request, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { codeOf, messageOf } from '../../core/errors.ts';
import { dial, type Route, type Uplink } from './dial.ts';

const HOST_NAME = /^([\w.-]{1,253}|\[[\da-f:.]+\])$/;
const THIS_MACHINE = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/;
const HOP_HEADERS = /^(proxy-.*|connection|keep-alive|expect)$/;

export interface ProxyHost extends Uplink {
  /** Why the connection may not be made. Nothing if it may. */
  refusal(hostname: string, port: number): Promise<string | undefined>;
  /** The port of this machine that leads to a listener inside the sandbox, if there is one. */
  outerPortOf(port: number): Promise<number | undefined>;
  tell(text: string): void;
}

class Refusal extends Error {}

function withoutHopHeaders({ headers }: IncomingMessage): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}

/** Package managers try again for minutes after a 5xx or a reset, but give up at once after a 403. */
function failureReply(error: unknown): string {
  const status = error instanceof Refusal ? '403 Forbidden' : '502 Bad Gateway';
  const body = `${messageOf(error)}\n`;
  return `HTTP/1.1 ${status}\r\ncontent-type: text/plain\r\ncontent-length: ${Buffer.byteLength(body)}\r\nconnection: close\r\n\r\n${body}`;
}

export class OutgoingProxy {
  readonly #host: ProxyHost;
  readonly #sockets = new Set<Socket>();
  /** A request may wait for the user's answer, or upload for long. */
  readonly #server = createServer({ requestTimeout: 0, requireHostHeader: false });

  constructor(host: ProxyHost) {
    this.#host = host;
    this.#server.on('request', (incoming, response) => {
      this.#forward(incoming, response).catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else incoming.resume().socket.end(failureReply(error));
      });
    });
    this.#server.on('connect', ({ url }: IncomingMessage, socket: Socket, head: Buffer) => {
      socket.unshift(head);
      this.#tunnel(socket, `https://${url}`, 'HTTP/1.1 200 Connection established\r\n\r\n');
    });
  }

  serve(socket: Socket): void {
    this.#server.emit('connection', this.#keep(socket));
  }

  /** A connection in any protocol, to that port of this machine. */
  serveDoor(socket: Socket, port: number): void {
    this.#tunnel(this.#keep(socket), `https://127.0.0.1:${port}`, '');
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  #keep(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket
      .setNoDelay()
      .unref()
      .on('error', () => {})
      .on('close', () => this.#sockets.delete(socket));
  }

  async #open(address: string): Promise<Route & { url: URL }> {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || !HOST_NAME.test(url.hostname))
      throw new Refusal('The sandbox proxy takes only http URLs and CONNECT requests with a valid host.');
    // A final dot names the same host, and must not slip past a rule.
    const hostname = THIS_MACHINE.test(url.hostname) ? '127.0.0.1' : url.hostname.replace(/\.+$/, '');
    const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
    const ownServer = hostname === '127.0.0.1' ? await this.#host.outerPortOf(port) : undefined;
    const refusal = ownServer ? undefined : await this.#host.refusal(hostname, port);
    if (refusal) throw new Refusal(refusal);
    try {
      const route = await dial(this.#host, new URL(`${url.protocol}//${hostname}`), ownServer ?? port);
      this.#keep(route.socket);
      return { ...route, url };
    } catch (error) {
      const text = `The sandbox could not connect to ${hostname}:${port}: ${messageOf(error)}.`;
      this.#host.tell(text);
      throw codeOf(error) === 'EPRIVATE' ? new Refusal(text) : new Error(text);
    }
  }

  #tunnel(client: Socket, address: string, greeting: string): void {
    this.#open(address).then(
      ({ socket }) => {
        if (client.destroyed) return void socket.destroy();
        client.write(greeting);
        client.on('error', () => socket.destroy()).pipe(socket);
        socket.on('error', () => client.destroy()).pipe(client);
      },
      (error: unknown) => client.resume().end(failureReply(error)),
    );
  }

  async #forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { socket, url, proxyHeaders } = await this.#open((incoming.url ?? '').replace(/^https:/i, ''));
    response.on('close', () => socket.destroy());
    const outgoing = request({
      createConnection: () => socket,
      method: incoming.method,
      path: (proxyHeaders ? url.origin : '') + url.pathname + url.search,
      // The host that was allowed is the one that is asked for, whatever the client's own header says.
      headers: { ...withoutHopHeaders(incoming), ...proxyHeaders, host: url.host },
    });
    incoming.pipe(outgoing);
    const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
    outgoing.on('error', () => {});
    response.writeHead(answer.statusCode ?? 502, withoutHopHeaders(answer));
    pipeline(answer, response, () => {});
  }
}
