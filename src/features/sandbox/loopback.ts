/**
 * Joins the sandbox's loopback to this machine's. A port that a command listens on is forwarded outwards. A port of this
 * machine gets a door inside, and each connection through a door needs the user's consent.
 */

import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { createQueue } from '../../core/abort.ts';
import { uptimeMs } from '../../core/clock.ts';
import { codeOf } from '../../core/errors.ts';
import { listenersOf, socketCount } from './listeners.ts';
import { phrase } from './phrases.ts';
import type { OutgoingProxy } from './proxy.ts';
import { type Address, Relay } from './relay.ts';
import type { Reporter } from './reporter.ts';
import type { SharedSpace } from './shared-space.ts';

/** One listener may take another's place between two counts, so the list is read at least this often. */
const RECHECK_MS = 2000;

/** The ports of this machine that lead into any sandbox of this process. No door may lead to one of them. */
const forwardedPorts = new Set<number>();

interface Forward {
  outerPort: number;
  servers: Server[];
}

export class Loopback {
  readonly #space: SharedSpace;
  readonly #relay: Relay;
  readonly #proxy: OutgoingProxy;
  readonly #reporter: Reporter;
  readonly #inOrder = createQueue();
  /** By the port inside: the doors, and the proxy's entrance. */
  readonly #own = new Map<number, Server>();
  readonly #forwards = new Map<number, Forward>();
  #listeners = new Map<number, string>();
  #proxyPort: number | undefined;
  #lastLook = { count: 0, at: 0 };

  constructor(space: SharedSpace, proxy: OutgoingProxy, reporter: Reporter) {
    this.#space = space;
    this.#relay = new Relay(space);
    this.#proxy = proxy;
    this.#reporter = reporter;
  }

  /** Where commands find the proxy, once `setDoors` has run. */
  get proxyPort(): number | undefined {
    return this.#proxyPort;
  }

  /** The port of this machine that leads to a command's listener. */
  async outerPortOf(port: number): Promise<number | undefined> {
    await this.forward(true);
    return this.#forwards.get(port)?.outerPort;
  }

  /** Those of the ports that a program outside every sandbox listens on. */
  async usedOutside(ports: number[]): Promise<number[]> {
    const unknown = ports.filter((port) => !forwardedPorts.has(port) && !this.#forwards.has(port));
    const listeners = unknown.length > 0 ? await listenersOf(process.pid) : undefined;
    return unknown.filter((port) => listeners?.has(port) && !forwardedPorts.has(port));
  }

  setDoors(ports: number[]): Promise<void> {
    return this.#inOrder(async () => {
      for (const [port, server] of this.#own) {
        if (port === this.#proxyPort || ports.includes(port)) continue;
        server.close();
        this.#own.delete(port);
      }
      this.#proxyPort ??= await this.#listenInside(0, (socket) => this.#proxy.serve(socket));
      for (const port of ports)
        if (!this.#own.has(port) && !this.#forwards.has(port))
          await this.#listenInside(port, (socket) => this.#proxy.serveDoor(socket, port));
      if (this.#forwards.size === 0) this.#relay.rest();
    });
  }

  /** Makes the forwarded ports match what commands listen on. Unless `exactly`, it may lag behind for a moment. */
  forward(exactly = false): Promise<void> {
    return this.#inOrder(async () => {
      const { pid, isOpen } = this.#space;
      const count = isOpen ? socketCount(pid) : 0;
      const mayListen = count > this.#own.size;
      const isKnown = count === this.#lastLook.count && uptimeMs() - this.#lastLook.at < RECHECK_MS;
      if (mayListen && isKnown && !exactly) return;
      this.#lastLook = { count, at: uptimeMs() };
      this.#listeners = mayListen ? await listenersOf(pid) : new Map();
      for (const port of this.#forwards.keys()) if (!this.#listeners.has(port)) this.#stopForwarding(port);
      for (const port of this.#listeners.keys())
        if (!this.#forwards.has(port) && !this.#own.has(port)) await this.#startForwarding(port);
      // An answer may still be on its way from a server that has stopped listening.
      if (!mayListen) this.#relay.rest();
    });
  }

  close(): Promise<void> {
    return this.#inOrder(async () => {
      for (const port of this.#forwards.keys()) this.#stopForwarding(port);
      for (const server of this.#own.values()) server.close();
      this.#relay.rest();
    });
  }

  async #listenInside(wanted: number, serve: (socket: Socket) => void): Promise<number | undefined> {
    const server = this.#space.isOpen ? await this.#relay.listen(wanted) : undefined;
    if (!server) return undefined;
    const { port } = server
      .on('connection', serve)
      .on('error', () => {})
      .address() as AddressInfo;
    this.#own.set(port, server);
    return port;
  }

  async #startForwarding(port: number): Promise<void> {
    const forward = (await this.#listenOutside(port, port)) ?? (await this.#listenOutside(0, port));
    if (!forward) return;
    const { outerPort } = forward;
    this.#forwards.set(port, forward);
    forwardedPorts.add(outerPort);
    if (outerPort === port) return;
    this.#reporter.tell(
      `Port ${port} is not free outside the sandbox, so the user and web_fetch reach this server at localhost:${outerPort}. Commands still use ${port}.`,
      phrase('sandbox.portMoved', { port: String(port), outerPort: String(outerPort) }),
    );
  }

  /** A browser may try either loopback address for `localhost`, so the port counts as free only if it is on both. */
  async #listenOutside(wanted: number, innerPort: number): Promise<Forward | undefined> {
    const listen = async (address: Address): Promise<Server> => {
      const server = createServer({ pauseOnConnect: true }, (socket) =>
        this.#relay.passIn(
          socket.on('error', () => {}),
          { host: this.#listeners.get(innerPort) ?? '127.0.0.1', port: innerPort },
        ),
      );
      await once(server.listen(address).unref(), 'listening');
      return server.on('error', () => {});
    };
    const first = await listen({ host: '127.0.0.1', port: wanted }).catch(() => undefined);
    if (!first) return undefined;
    const outerPort = (first.address() as AddressInfo).port;
    try {
      return { outerPort, servers: [first, await listen({ host: '::1', port: outerPort })] };
    } catch (error) {
      if (codeOf(error) !== 'EADDRINUSE') return { outerPort, servers: [first] };
      first.close();
      return undefined;
    }
  }

  #stopForwarding(port: number): void {
    const { outerPort = 0, servers = [] } = this.#forwards.get(port) ?? {};
    for (const server of servers) server.close();
    forwardedPorts.delete(outerPort);
    this.#forwards.delete(port);
  }
}
