/** OAuth's authorization-code flow: a person consents in a browser, which brings the code back over loopback. */
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WeftError } from '../../core/errors.ts';
import type { Platform } from '../../host/platform.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import { isWebAddress, type ServerConfig } from './config.ts';
import { httpTransport, type McpHost, newClient } from './connection.ts';
import { fetchThrough } from './fetch.ts';
import { auth } from './mcp-client.bundle.ts';
import { browserProvider, credentialStore } from './oauth.ts';
import { phrase } from './phrases.ts';

const LOGIN_LIMIT_S = 300;

export interface LoginPrompt {
  /** Tells the person where to go, in case no browser opens. */
  show(address: string): void;
  /** What the browser shows at the end. */
  page: string;
}

function openBrowser({ os, env, find }: Platform, address: string): void {
  const opener = os === 'darwin' ? 'open' : os === 'win32' ? 'rundll32' : 'xdg-open';
  const program = env.BROWSER || find('termux-open-url') || find('wslview') || find(opener);
  const args = os === 'win32' && !env.BROWSER ? ['url.dll,FileProtocolHandler', address] : [address];
  if (!program) return;
  spawn(program, args, { stdio: 'ignore', detached: true, env })
    .on('error', () => {})
    .unref();
}

/** Resolves with false if the server asks for no login. An earlier login stays until this one succeeds. */
export async function logIn(
  config: ServerConfig & { url: string },
  host: McpHost,
  prompt: LoginPrompt,
  outer?: AbortSignal,
): Promise<boolean> {
  const { url, oauth = {} } = config;
  const state = randomUUID();
  const listener = createServer();
  const callback = new Promise<URLSearchParams>((resolve) => {
    listener.on('request', (request, response) => {
      const params = new URLSearchParams(request.url?.split('?')[1]);
      if (params.get('state') !== state) response.writeHead(404).end();
      else response.setHeader('content-type', 'text/plain; charset=utf-8').end(prompt.page, () => resolve(params));
    });
  });
  await once(listener.listen(oauth.callbackPort ?? 0, '127.0.0.1'), 'listening');

  const store = credentialStore(host.home, url);
  const pending: ReturnType<typeof store.read> = {
    redirectUrl: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`,
  };
  let address: URL | undefined;
  const provider = browserProvider(
    oauth,
    { read: () => pending, update: (change) => Object.assign(pending, change) },
    (to) => {
      address = to;
    },
  );
  const authProvider = { ...provider, state: () => state };
  const transport = httpTransport(config, host, authProvider);
  const client = newClient();

  async function authorize(signal: AbortSignal): Promise<boolean> {
    try {
      await client.connect(transport, { signal });
      await client.listTools(undefined, { signal });
    } catch (error) {
      if (!address) throw error;
    }
    // Some servers ask only once a tool is called; one that has no login at all fails this discovery.
    if (!address) await auth(authProvider, { serverUrl: url, fetchFn: fetchThrough(host.http, url) }).catch(() => {});
    if (!address) return false;
    if (!isWebAddress(address.href)) throw new WeftError(phrase('mcp.noTarget'));
    const scopes = [address.searchParams.get('scope'), oauth.scope, store.read().wantedScope].join(' ').match(/\S+/g);
    if (scopes) address.searchParams.set('scope', [...new Set(scopes)].join(' '));
    prompt.show(address.href);
    openBrowser(host.platform, address.href);
    await transport.finishAuth(await callback);
    signal.throwIfAborted();
    store.update({ ...pending, wantedScope: undefined });
    return true;
  }

  try {
    return await withTimeLimit(LOGIN_LIMIT_S, authorize, outer);
  } finally {
    listener.close();
    listener.closeAllConnections();
    await client.close();
  }
}
