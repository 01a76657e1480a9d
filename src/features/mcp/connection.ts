/** The official client, set up for weft. Importing this file loads it. */
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ElicitResult, OAuthClientProvider } from '@modelcontextprotocol/client';
import manifest from '../../../package.json' with { type: 'json' };
import type { HttpClient } from '../../host/http.ts';
import type { Env, Platform } from '../../host/platform.ts';
import type { ServerConfig } from './config.ts';
import type { Form } from './elicitation.ts';
import { fetchThrough } from './fetch.ts';
import {
  CfWorkerJsonSchemaValidator,
  Client,
  InsufficientScopeError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from './mcp-client.bundle.ts';

const MAX_LIST_PAGES = 1000;

export interface McpHost {
  /** Where servers run, unless they name a folder. */
  project: string;
  /** `$WEFT_HOME`. */
  home: string;
  platform: Platform;
  http: HttpClient;
  childEnv(): Env;
  /** The project and the folders added to it. */
  roots(): string[];
  elicit(server: string, form: Form, signal: AbortSignal): Promise<ElicitResult>;
  /** Notes the project's scripts that an entry runs. The result throws once one of them has changed. */
  pin(entry: unknown): Promise<() => Promise<void>>;
}

/** `probe` first asks whether the server speaks only the protocol's later, handshake-free revisions. */
export function newClient(server: string, host: McpHost, probe = false): Client {
  const client = new Client(
    { name: 'weft', version: manifest.version },
    {
      capabilities: { roots: { listChanged: true }, elicitation: { form: {} } },
      logger: {},
      jsonSchemaValidator: new CfWorkerJsonSchemaValidator(),
      listMaxPages: MAX_LIST_PAGES,
      versionNegotiation: { mode: probe ? 'auto' : 'legacy' },
    },
  );
  client.setRequestHandler('roots/list', () => ({
    roots: host.roots().map((path) => ({ uri: pathToFileURL(path).href, name: basename(path) })),
  }));
  // The client itself refuses any other kind of question, since only forms are declared.
  client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
    host.elicit(server, params as Form, mcpReq.signal),
  );
  return client;
}

export function httpTransport(
  { type, url, headers }: ServerConfig & { url: string },
  { http }: McpHost,
  authProvider: OAuthClientProvider | undefined,
): SSEClientTransport | StreamableHTTPClientTransport {
  const options = { authProvider, fetch: fetchThrough(http, url, headers) };
  return new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}

export function statusOf(error: unknown): number | undefined {
  const { status, code } = (error ?? {}) as { status?: number; code?: unknown };
  return status ?? (typeof code === 'number' && code > 0 ? code : undefined);
}

export function asksForLogin(error: unknown): boolean {
  return error instanceof UnauthorizedError || error instanceof InsufficientScopeError || statusOf(error) === 401;
}
