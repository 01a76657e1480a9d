/** OAuth's authorization-code flow: a person consents in a browser, which brings the code back over loopback. */
import { randomUUID } from 'node:crypto';
import { isWebAddress } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { listenForCallback, openBrowser } from '../../host/browser.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { ServerConfig } from './config.ts';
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

/** Resolves with false if the server asks for no login. An earlier login stays until this one succeeds. */
export async function logIn(
  config: ServerConfig & { url: string },
  host: McpHost,
  prompt: LoginPrompt,
  outer?: AbortSignal,
): Promise<boolean> {
  const { url, oauth = {} } = config;
  const state = randomUUID();
  const callback = await listenForCallback(
    ({ searchParams }) => searchParams.get('state') === state,
    prompt.page,
    oauth.callbackPort,
  );

  const store = credentialStore(host.home, url);
  const pending: ReturnType<typeof store.read> = {
    redirectUrl: `${callback.origin}/callback`,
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
  const client = newClient(config.url, host);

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
    openBrowser(host.platform, address.href, host.childEnv());
    await transport.finishAuth(await callback.answer);
    signal.throwIfAborted();
    store.update({ ...pending, wantedScope: undefined });
    return true;
  }

  try {
    return await withTimeLimit(LOGIN_LIMIT_S, authorize, outer);
  } finally {
    callback.close();
    await client.close();
  }
}
