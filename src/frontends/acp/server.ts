/** Serves the Agent Client Protocol on stdin and stdout, until the editor closes the connection. */
import { Readable, Writable } from 'node:stream';
import type * as Acp from '@agentclientprotocol/sdk';
import manifest from '../../../package.json' with { type: 'json' };
import type { Overrides } from '../../config/settings.ts';
import { parseChoice } from '../../config/values.ts';
import { NoProviderError, phraseOf, WeftError } from '../../core/errors.ts';
import { MODES } from '../../core/gate.ts';
import type { Language } from '../../i18n/index.ts';
import { translate } from '../../i18n/index.ts';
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
    .onRequest('initialize', () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentCapabilities: CAPABILITIES,
      authMethods: [],
      agentInfo: { name: 'weft', version: manifest.version },
    }))
    .onRequest('session/new', async ({ client, params }) => {
      const session = await open(client, params);
      return { sessionId: session.id, modes: session.modes() };
    })
    .onRequest('session/load', async ({ client, params }) => ({
      modes: (await open(client, params, params.sessionId)).modes(),
    }))
    .onRequest('session/set_mode', async ({ params }) => {
      const { app } = sessionOf(params.sessionId);
      await Promise.resolve(params.modeId)
        .then((id) => app.setMode(parseChoice('mode', id, MODES)))
        .catch(explain);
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
