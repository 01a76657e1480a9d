import { chmodSync, readdirSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { mcpHost } from '../../../src/features/mcp/entries.ts';
import { logIn } from '../../../src/features/mcp/login.ts';
import { credentialStore } from '../../../src/features/mcp/oauth.ts';
import { startApp } from '../../support/app.ts';
import { call, model, workspace } from '../../support/index.ts';
import { fromRoot, serve, userSettings } from './support.ts';

/** An MCP server behind OAuth, with the authorization server on another origin. */
async function protectedServer(metadata = {}) {
  const state = { accepted: '', issued: 0, session: 1, seenByAuthority: [] as string[], seenByServer: [] as string[] };
  const authority: string = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, authority);
    const body = await text(request);
    state.seenByAuthority.push(JSON.stringify([request.headers, body]));
    const json = (value: object) => response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
    if (pathname === '/register') return json({ ...JSON.parse(body), client_id: 'client' });
    if (pathname === '/authorize') {
      const location = `${searchParams.get('redirect_uri')}?code=c&state=${searchParams.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname === '/token') {
      state.accepted = `token-${++state.issued}`;
      return json({ access_token: state.accepted, refresh_token: 'refresh', token_type: 'Bearer' });
    }
    json({
      issuer: authority,
      authorization_endpoint: `${authority}/authorize`,
      token_endpoint: `${authority}/token`,
      registration_endpoint: `${authority}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      ...metadata,
    });
  });
  const origin: string = await serve(async (request, response) => {
    const json = (value: object) => response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
    if (request.url?.includes('.well-known'))
      return json({ resource: `${origin}/mcp`, authorization_servers: [authority] });
    state.seenByServer.push(String(request.headers['x-team']));
    if (request.headers.authorization !== `Bearer ${state.accepted}`) return response.writeHead(401).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(await text(request));
    if (method !== 'initialize' && request.headers['mcp-session-id'] !== `s${state.session}`)
      return response.writeHead(404).end();
    if (id === undefined) return response.writeHead(202).end();
    response.setHeader('mcp-session-id', `s${state.session}`);
    const result = {
      initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'mock', version: '1' } },
      'tools/list': { tools: [{ name: 'who', inputSchema: { type: 'object' } }] },
      'tools/call': { content: [], structuredContent: { session: state.session } },
    }[method as string];
    json({ jsonrpc: '2.0', id, result });
  });
  return { url: `${origin}/mcp`, state };
}

test('logs in, keeps tokens private, refreshes them, renews a lost session and logs out', async () => {
  const { url, state } = await protectedServer();
  const project = workspace(
    userSettings({ mcpServers: { s: { url, headers: { 'X-Team': 'blue' }, startupWait: 30 } } }),
  );
  expect((await project.run(['mcp', 'list'])).stdout).toContain('weft mcp login s');
  expect(state.seenByAuthority).toEqual([]);

  const login = await project.run(['mcp', 'login', 's'], {
    env: { BROWSER: fromRoot('test/features/mcp/browser.mjs') },
  });
  expect(login).toMatchObject({ code: 0, stderr: expect.stringContaining('Logged in to s') });
  const stored = () => readdirSync(project.path('~/.weft/mcp-auth'));
  expect(statSync(project.path(`~/.weft/mcp-auth/${stored()[0]}`)).mode & 0o777).toBe(0o600);

  const expire = () => {
    Object.assign(state, { accepted: 'none', session: 2 });
    return call('mcp__s__who');
  };
  const scripted = await model([call('mcp__s__who'), expire]);
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()]);
  expect(scripted.results()).toEqual(['{"session":1}', '{"session":2}']);
  expect(state.seenByAuthority.join()).toContain('grant_type=refresh_token');
  expect(state.seenByAuthority.join()).not.toContain('blue');
  expect(new Set(state.seenByServer)).toEqual(new Set(['blue']));

  await project.run(['mcp', 'logout', 's']);
  expect(stored()).toEqual([]);
});

/** Begins a login in this process. The browser only notes its environment, so the test visits the addresses itself. */
async function beginLogin(oauth = {}, metadata = {}) {
  const { url } = await protectedServer(metadata);
  const browser = workspace({ open: '#!/bin/sh\nenv > ~/partial && mv ~/partial ~/opened' });
  chmodSync(browser.path('open'), 0o755);
  const env = { BROWSER: browser.path('open'), GROQ_API_KEY: 'invented-key-0123456789' };
  const { app, project } = await startApp([], {}, { env });
  let show = (_address: string) => {};
  const shown = new Promise<string>((resolve) => (show = resolve));
  const done = logIn({ url, oauth }, mcpHost(app), { show, page: '' });
  const consent = async () => {
    await fetch(await shown);
    await done;
    await vi.waitUntil(() => project.exists('~/opened'), { timeout: 20_000, interval: 5 });
  };
  return { url, project, shown, done, consent };
}

test("the browser of a login gets no provider's key", async () => {
  const { project, consent } = await beginLogin();
  await consent();
  expect(project.read('~/opened')).not.toContain('invented-key');
});

test('an answer with another state does not end a login', async () => {
  const { shown, consent } = await beginLogin();
  const callback = new URL(await shown).searchParams.get('redirect_uri');
  expect((await fetch(`${callback}?code=c&state=other`)).status).toBe(404);
  await consent();
});

test('a login page that is no web address is not opened', async () => {
  const { done, shown } = await beginLogin({}, { authorization_endpoint: 'file:///absent' });
  await expect(Promise.race([done, shown])).rejects.toThrow();
});

test("a client secret from the settings is not stored with the login's tokens", async () => {
  const { url, project, consent } = await beginLogin({ clientId: 'mine', clientSecret: 'invented-secret' });
  await consent();
  expect(JSON.stringify(credentialStore(project.home, url).read())).toMatch(/^(?!.*invented-secret).*token-1/);
});

test("one server's tokens are not those of another host", () => {
  const { home } = workspace();
  credentialStore(home, 'https://a.example/mcp').update({ tokens: { access_token: 'a', token_type: 'Bearer' } });
  expect(credentialStore(home, 'https://b.example/mcp').read().tokens).toBeUndefined();
});

/** Calls the tool of a server that fails every call with 500. `seen` has the methods that it was sent. */
async function callFailingServer() {
  const seen: string[] = [];
  const url = await serve(async (request, response) => {
    const { id, method = request.method, params } = JSON.parse((await text(request)) || '{}');
    seen.push(method);
    if (id === undefined) return response.writeHead(method === 'GET' ? 405 : 202).end();
    const result = params?.protocolVersion ? { ...params, capabilities: { tools: {} } } : { tools: [{ name: 'pay' }] };
    response
      .writeHead(method === 'tools/call' ? 500 : 200, { 'content-type': 'application/json', 'mcp-session-id': 's' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  const files = userSettings({ mcpServers: { s: { url, startupWait: 30 } } });
  const { app } = await startApp([call('mcp__s__pay')], files, { overrides: { mode: 'full' } });
  await app.send('task');
  return { app, seen };
}

test('a call that fails with a server error is not sent twice', async () => {
  expect((await callFailingServer()).seen.filter((method) => method === 'tools/call')).toHaveLength(1);
});

test('the session with a server is ended at the exit', async () => {
  const { app, seen } = await callFailingServer();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  await app.close().finally(() => vi.useRealTimers());
  expect(seen).toContain('DELETE');
});
