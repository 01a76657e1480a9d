/** Serves the Agent Client Protocol on stdin and stdout, until the editor closes the connection. */
import { Readable, Writable } from 'node:stream';
import type * as Acp from '@agentclientprotocol/sdk';
import manifest from '../../../package.json' with { type: 'json' };
import type { Overrides } from '../../config/settings.ts';
import { NoProviderError, phraseOf, WeftError } from '../../core/errors.ts';
import type { Language } from '../../i18n/index.ts';
import { translate } from '../../i18n/index.ts';
import { createApp } from '../create-app.ts';
import { isFolder } from '../library/options.ts';
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from './acp-sdk.bundle.ts';
import { serverSettings } from './content.ts';
import { phrase } from './phrases.ts';
import { EditorSession } from './session.ts';

const INTERNAL_ERROR = -32603;
const AUTH_REQUIRED = -32000;
const CAPABILITIES: Acp.AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { close: {} },
};

/**
 * An editor that can open a terminal runs weft's command with `login` added. Any other shows the description, and then
 * calls `authenticate`, which checks that a model can be reached.
 */
function loginMethod(editor: Acp.ClientCapabilities | undefined, language: Language): Acp.AuthMethod {
  const method = {
    id: 'login',
    name: translate(phrase('acp.login'), language),
    description: translate(phrase('acp.loginDetail'), language),
  };
  // Editors announced it in `_meta` before the protocol had a field for it.
  const hasTerminal = editor?.auth?.terminal || editor?._meta?.['terminal-auth'];
  return hasTerminal ? { ...method, type: 'terminal', args: ['login'] } : method;
}

export function serveEditor(overrides: Overrides, language: Language): { closed: Promise<void>; close(): void } {
  const sessions = new Map<string, EditorSession>();

  function sessionOf(id: string): EditorSession {
    const session = sessions.get(id);
    if (!session) throw RequestError.resourceNotFound(id);
    return session;
  }

  /** The editor shows an error's message, so it carries the cause and the remedy. */
  function explain(error: unknown, lang = language): never {
    throw new RequestError(
      error instanceof NoProviderError ? AUTH_REQUIRED : INTERNAL_ERROR,
      translate(phraseOf(error), lang),
    );
  }

  async function close(id: string): Promise<void> {
    const session = sessions.get(id);
    sessions.delete(id);
    await session?.close();
  }

  async function open(
    client: Acp.AgentContext,
    { cwd, mcpServers }: Acp.NewSessionRequest,
    storedId?: string,
  ): Promise<EditorSession> {
    if (!isFolder(cwd)) explain(new WeftError(phrase('app.noFolder'), 'usage'));
    if (storedId) await close(storedId);
    const options = {
      cwd,
      env: { ...process.env },
      overrides: { ...overrides, mcpServers: serverSettings(mcpServers) },
    };
    const session = await EditorSession.open(client, options, storedId).catch(explain);
    sessions.set(session.id, session);
    // The editor may have gone while the session opened.
    if (connection.signal.aborted) await close(session.id);
    else if (storedId) await session.replay();
    setImmediate(() => void session.announce());
    return session;
  }

  const connection = agent({ name: 'weft' })
    .onRequest('initialize', ({ params }) => ({
      protocolVersion: PROTOCOL_VERSION,
      agentCapabilities: CAPABILITIES,
      authMethods: [loginMethod(params.clientCapabilities, language)],
      agentInfo: { name: 'weft', version: manifest.version },
    }))
    .onRequest('authenticate', async () => {
      const app = await createApp({ cwd: process.cwd(), env: { ...process.env }, overrides }).catch(explain);
      await app
        .connect()
        .catch(explain)
        .finally(() => app.close());
      return {};
    })
    .onRequest('session/new', async ({ client, params }) => {
      const session = await open(client, params);
      return { sessionId: session.id, ...session.choices() };
    })
    .onRequest('session/load', async ({ client, params }) => (await open(client, params, params.sessionId)).choices())
    .onRequest('session/set_config_option', async ({ params }) => {
      const { pickers } = sessionOf(params.sessionId);
      await pickers.set(params.configId, String(params.value)).catch(explain);
      return { configOptions: pickers.all };
    })
    .onRequest('session/set_mode', async ({ params }) => {
      await sessionOf(params.sessionId).pickers.set('mode', params.modeId).catch(explain);
      return {};
    })
    .onRequest('session/prompt', async ({ params }) => {
      const session = sessionOf(params.sessionId);
      return {
        stopReason: await session
          .prompt(params.prompt)
          .catch((error: unknown) => explain(error, session.app.settings.lang)),
      };
    })
    .onRequest('session/close', async ({ params }) => {
      await close(params.sessionId);
      return {};
    })
    .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.cancel())
    .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>));

  const closed = connection.closed.then(async () => {
    await Promise.all([...sessions.keys()].map(close));
  });
  return { closed, close: () => connection.close() };
}
