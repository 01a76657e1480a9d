import { readdirSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { call, model, workspace } from '../../support/index.ts';
import { fromRoot, serve, userSettings } from './support.ts';

/** An MCP server behind OAuth, with the authorization server on another origin. */
async function protectedServer() {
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
