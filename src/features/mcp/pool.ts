/** All of a session's servers. */
import type { JsonObject } from '../../core/messages.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { McpHost } from './connection.ts';
import { Server } from './server.ts';
import { catalogueOf, type McpTool } from './tools.ts';

/** Within these limits the model gets each tool's definition. Beyond them it finds tools through the gateway. */
const MAX_DIRECT_TOOLS = 20;
const MAX_DIRECT_CHARS = 12_000;

export class Pool {
  servers: Server[] = [];
  readonly host: McpHost;
  readonly #onFailure: (name: string, error: unknown) => void;
  #catalogue = new Map<string, McpTool>();
  /** What the catalogue was made from. */
  #sources: unknown[] = [];

  constructor(host: McpHost, onFailure: (name: string, error: unknown) => void) {
    this.host = host;
    this.#onFailure = onFailure;
  }

  get catalogue(): Map<string, McpTool> {
    const sources = this.servers.flatMap(({ tools, hasResources }) => [tools, hasResources]);
    if (sources.length !== this.#sources.length || sources.some((source, index) => source !== this.#sources[index]))
      this.#catalogue = catalogueOf(this.servers);
    this.#sources = sources;
    return this.#catalogue;
  }

  /** All of the tools if they are few, and otherwise none. */
  direct(): McpTool[] {
    const tools = [...this.catalogue.values()].filter(({ plain }) => plain);
    if (tools.length > MAX_DIRECT_TOOLS) return [];
    const size = JSON.stringify(tools, (key, value) => (key === 'server' ? undefined : value)).length;
    return size <= MAX_DIRECT_CHARS ? tools : [];
  }

  /** Starts these servers in the background. One that runs with the same entry keeps its state. */
  async use(entries: JsonObject): Promise<void> {
    const before = this.servers;
    this.servers = Object.entries(entries).map(
      ([name, entry]) =>
        before.find((old) => old.name === name && JSON.stringify(old.entry) === JSON.stringify(entry)) ??
        new Server(name, entry, this.host),
    );
    await Promise.all(before.filter((old) => !this.servers.includes(old)).map((old) => old.close()));
    for (const server of this.servers) {
      if (before.includes(server) && server.state !== 'failed') continue;
      server.connect().catch((error: unknown) => {
        if (server.state === 'failed' && this.servers.includes(server)) this.#onFailure(server.name, error);
      });
    }
  }

  /** Waits for the servers that are starting, and resolves with those that still are. */
  async settle(seconds: (server: Server) => number, signal?: AbortSignal): Promise<Server[]> {
    const starting = (): Server[] => this.servers.filter(({ state }) => state === 'starting');
    await Promise.allSettled(
      starting().map((server) => withTimeLimit(seconds(server), () => server.connect(), signal)),
    );
    return starting();
  }
}
