/** One MCP server: its connection, and what it offers. It starts again when it is needed after it has ended. */
import { resolve } from 'node:path';
import type { Client, Prompt, RequestOptions, Tool } from '@modelcontextprotocol/client';
import { untilAborted } from '../../core/abort.ts';
import { WeftError } from '../../core/errors.ts';
import { LONGEST_TIMER_MS, withTimeLimit } from '../../host/time-limit.ts';
import { CallTimers } from './call-timers.ts';
import { resolveConfig, type ServerConfig } from './config.ts';
import type { McpHost } from './connection.ts';
import { phrase } from './phrases.ts';
import { type StdioTransport, startStdio } from './stdio.ts';

const CONNECT_LIMIT_S = 120;
const DEFAULT_WAIT_S = 3;
const DEFAULT_CALL_LIMIT_S = 600;
const GOODBYE_LIMIT_S = 0.5;

type Link = StdioTransport & { terminateSession?(): Promise<void> };

export class Server {
  readonly name: string;
  /** As written, with its variables unfilled. */
  readonly entry: unknown;
  state: 'starting' | 'ready' | 'failed' = 'starting';
  error: unknown;
  /** Replaced, never changed, when the server's list changes. */
  tools: Tool[] = [];
  prompts: Prompt[] = [];
  hasResources = false;
  instructions: string | undefined;
  readonly #host: McpHost;
  readonly #timers = new CallTimers();
  #checkCode: (() => Promise<void>) | undefined;
  #config: ServerConfig = {};
  #client: Promise<Client> | undefined;
  #link: Link | undefined;
  #stop = new AbortController();

  constructor(name: string, entry: unknown, host: McpHost) {
    this.name = name;
    this.entry = entry;
    this.#host = { ...host, elicit: (...question) => this.#timers.pauseFor(host.elicit(...question)) };
  }

  get startupWait(): number {
    return this.#config.startupWait ?? DEFAULT_WAIT_S;
  }

  connect(): Promise<Client> {
    if (this.#client) return this.#client;
    this.state = 'starting';
    this.#stop = new AbortController();
    const opening = withTimeLimit(CONNECT_LIMIT_S, (signal) => this.#open(signal), this.#stop.signal);
    const client = opening.catch(async (error: unknown) => {
      if (this.#client !== client) throw error;
      const cause = await this.#explain(error);
      await this.close();
      this.#fail(cause);
      throw cause;
    });
    this.#client = client;
    return client;
  }

  /** Sends one request, on a new connection if the server has forgotten the old one. */
  async request<T>(
    send: (client: Client, options: RequestOptions) => Promise<T>,
    signal: AbortSignal,
    listen?: RequestOptions['onprogress'],
  ): Promise<T> {
    for (let retried = false; ; retried = true) {
      const client = await untilAborted(this.connect(), signal);
      const link = this.#link;
      const timer = this.#timers.start(this.#config.toolTimeout ?? DEFAULT_CALL_LIMIT_S);
      const onprogress: typeof listen = (step) => {
        timer.restart();
        listen?.(step);
      };
      try {
        return await send(client, {
          signal: AbortSignal.any([signal, timer.signal]),
          timeout: LONGEST_TIMER_MS,
          onprogress,
        });
      } catch (error) {
        timer.signal.throwIfAborted();
        const { statusOf } = await import('./connection.ts');
        const forgotten = link?.sessionId && [400, 404].includes(statusOf(error) ?? 0);
        if (retried || !forgotten) throw await this.#explain(error);
        await this.close();
      } finally {
        timer.stop();
      }
    }
  }

  /** A server that is not connected asks for the roots when it starts. */
  announceRoots(): void {
    this.#client?.then((client) => client.sendRootsListChanged()).catch(() => {});
  }

  async close(): Promise<void> {
    const link = this.#link;
    this.#client = undefined;
    this.#link = undefined;
    this.#stop.abort();
    await withTimeLimit(GOODBYE_LIMIT_S, () => link?.terminateSession?.()).catch(() => {});
    await link?.close();
  }

  #fail(error: unknown): void {
    this.state = 'failed';
    this.error = error;
    this.#client = undefined;
  }

  /**
   * Replaces an error with a more useful one: why the server's process ended, or that a login or another key is needed.
   */
  async #explain(error: unknown): Promise<unknown> {
    if (!this.#config.url) return this.#link?.ending ?? error;
    if (!(await import('./connection.ts')).asksForLogin(error)) return error;
    const sendsKey = Object.keys(this.#config.headers ?? {}).some((name) => /^authorization$|key|token/i.test(name));
    return new WeftError(sendsKey ? phrase('mcp.keyRefused') : phrase('mcp.needsLogin', { name: this.name }));
  }

  async #newLink(config: ServerConfig): Promise<Link> {
    const { url, command = '', args = [], cwd = '.', env, oauth = {} } = config;
    const host = this.#host;
    this.#checkCode ??= await host.pin(config);
    await this.#checkCode();
    if (!url) return startStdio(command, args, resolve(host.project, cwd), { ...host.childEnv(), ...env });
    const { credentialStore, unattendedProvider } = await import('./oauth.ts');
    const provider = unattendedProvider(oauth, credentialStore(host.home, url));
    return (await import('./connection.ts')).httpTransport({ ...config, url }, host, provider);
  }

  /**
   * Tries the usual handshake. If that is refused, tries SSE for an older server, or version negotiation for a newer
   * one.
   */
  async #handshake(config: ServerConfig, signal: AbortSignal, probe = false): Promise<Client> {
    const link = await this.#newLink(config);
    if (signal.aborted) await link.close();
    signal.throwIfAborted();
    this.#link = link;
    const { newClient, statusOf } = await import('./connection.ts');
    const client = newClient(this.name, this.#host, probe);
    try {
      await client.connect(link, { signal, timeout: CONNECT_LIMIT_S * 1000 });
      return client;
    } catch (error) {
      const { ProtocolError } = await import('./mcp-client.bundle.ts');
      const status = statusOf(error);
      const older = !config.type && (status === 404 || status === 405);
      const newer = status === 400 || error instanceof ProtocolError;
      if (probe || config.type === 'sse' || !(older || newer)) throw error;
      await link.close();
      return this.#handshake(older ? { ...config, type: 'sse' } : config, signal, newer).catch(() => {
        this.#link?.close();
        this.#link = undefined;
        throw error;
      });
    }
  }

  async #open(signal: AbortSignal): Promise<Client> {
    this.#config = resolveConfig(this.entry, this.#host);
    const client = await this.#handshake(this.#config, signal);
    const link = this.#link;
    const fresh = { cacheMode: 'refresh' } as const;
    const listTools = async (): Promise<void> => {
      const { enabledTools, disabledTools } = this.#config;
      const { tools } = await client.listTools(undefined, fresh);
      this.tools = tools.filter(({ name }) => enabledTools?.includes(name) !== false && !disabledTools?.includes(name));
    };
    // Many servers declare prompts and then fail to list them, which must not cost their tools.
    const listPrompts = async (): Promise<void> => {
      this.prompts = (await client.listPrompts(undefined, fresh).catch(() => undefined))?.prompts ?? [];
    };
    client.setNotificationHandler('notifications/tools/list_changed', listTools);
    client.setNotificationHandler('notifications/prompts/list_changed', listPrompts);
    await Promise.all([listTools(), listPrompts()]);
    signal.throwIfAborted();
    client.onclose = () => {
      if (this.#link === link) this.#fail(link?.ending);
    };
    this.hasResources = Boolean(client.getServerCapabilities()?.resources);
    this.instructions = client.getInstructions();
    this.state = 'ready';
    return client;
  }
}
