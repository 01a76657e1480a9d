import { createHash } from 'node:crypto';
import { chmodSync, statSync } from 'node:fs';
import { request as forward } from 'node:http';
import { expect, test, vi } from 'vitest';
import { startApp } from '../../support/app.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import { openTerminal } from '../../support/terminal.ts';
import { serve } from '../mcp/support.ts';

const [CONFIG, TOKENS] = ['~/.weft/config.json', '~/.weft/sign-ins.json'];
const SCOPE = 'openid offline_access chatgpt.tokens.use.direct';

/** OpenAI's and OpenRouter's sign-in as they document it, in front of a scripted model. A refresh token works once. */
async function accounts(script: Step[] | Step = 'Fine') {
  const scripted = await model(script, {
    routes: { '/v1/models': { models: [{ slug: 'gpt-6.2-sol', visibility: 'list' }] } },
  });
  const state = { asked: new URLSearchParams(), issued: 0, revoked: '', scope: SCOPE, denies: false, tokenStatus: 200 };
  const url = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
    const answer = (status: number, body: object) => response.writeHead(status).end(JSON.stringify(body));
    if (/\/(authorize|auth)$/.test(pathname)) {
      state.asked = searchParams;
      const outcome = state.denies ? 'error=access_denied' : 'code=c1&client_id=oaiapp_1';
      const back = searchParams.get('redirect_uri') ?? searchParams.get('callback_url');
      return response.writeHead(302, { location: `${back}?${outcome}&state=${searchParams.get('state')}` }).end();
    }
    if (!/oauth|auth\/keys/.test(pathname)) {
      if (request.headers.authorization !== `Bearer invented-access-${state.issued}`)
        return answer(401, { detail: 'Bad token' });
      const { method, headers } = request;
      return request.pipe(
        forward(scripted.url + pathname, { method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode!)),
        ),
      );
    }
    const text = Buffer.concat(await request.toArray()).toString();
    const form = pathname.endsWith('keys') ? JSON.parse(text) : Object.fromEntries(new URLSearchParams(text));
    if (pathname.endsWith('revoke')) {
      state.revoked = form.token;
      return answer(200, {});
    }
    if (state.tokenStatus !== 200) return answer(state.tokenStatus, { error: 'no' });
    const proves =
      form.code === 'c1' &&
      createHash('sha256').update(form.code_verifier).digest('base64url') === state.asked.get('code_challenge');
    const isClient = pathname.endsWith('keys') || form.client_id === 'oaiapp_1';
    if (!isClient || !(proves || form.refresh_token === `invented-refresh-${state.issued}`))
      return answer(400, { error: 'invalid_grant' });
    const key = `invented-access-${++state.issued}`;
    answer(200, {
      key,
      access_token: key,
      refresh_token: `invented-refresh-${state.issued}`,
      expires_in: 3600,
      scope: state.scope,
    });
  });
  const providers = { chatgpt: { baseUrl: `${url}/v1` }, openrouter: { baseUrl: `${url}/v1` } };
  const project = workspace({ [CONFIG]: { providers }, '../browser': `#!${process.execPath}\nfetch(process.argv[2])` });
  chmodSync(project.path('../browser'), 0o755);
  const env = { BROWSER: project.path('../browser') };
  const login = (provider = 'chatgpt') => project.run(['login', provider], { env });
  const expire = () => project.write({ [TOKENS]: project.read(TOKENS).replace(/"expiresAt": \d+/, '"expiresAt": 1') });
  return { project, scripted, state, login, expire, env };
}

test('Sign in with ChatGPT registers weft under its own name, and leads to an answer', async () => {
  const { project, scripted, state, login } = await accounts();
  const { code, stdout, stderr } = await login();
  expect([code, (stdout + stderr).includes('invented-')]).toEqual([0, false]);
  expect(Object.fromEntries(state.asked)).toMatchObject({
    client_id: 'dynamic_agent_client',
    agent_name_hint: 'weft',
    ext_agent_host_id: expect.stringMatching(/^urn:uuid:/),
  });
  expect(statSync(project.path(TOKENS)).mode & 0o777).toBe(0o600);
  expect((await project.run(['-p', 'x'])).stdout).toBe('Fine\n');
  expect(scripted.requests[0]?.body).not.toHaveProperty('max_output_tokens');
  expect(scripted.requests[0]?.body.tools).toMatchObject([{ type: 'namespace' }]);
});

test('several instances refresh an expired token once', async () => {
  const { project, state, login, expire } = await accounts();
  await login();
  expire();
  const runs = await Promise.all([1, 2, 3].map(() => project.run(['-p', 'x'])));
  expect([runs.map(({ code }) => code), state.issued]).toEqual([[0, 0, 0], 2]);
});

test.each([
  [503, true],
  [400, false],
])('after a refresh that ends in %i, the sign-in is kept: %s', async (status, kept) => {
  const { project, state, login, expire } = await accounts();
  await login();
  expire();
  state.tokenStatus = status;
  await project.run(['config', 'set', 'retryFor', '0']);
  expect((await project.run(['-p', 'x'])).stderr.includes('weft login chatgpt')).toBe(!kept);
  expect(project.read(TOKENS).includes('invented-refresh')).toBe(kept);
});

test('tokens are masked, and go to no other host', async () => {
  const { project, scripted, login } = await accounts([call('shell', { command: 'cat ~/.weft/sign-ins.json' })]);
  await login();
  await project.run(['-p', 'x', '--mode', 'full']);
  expect(scripted.results()[0]).toMatch(/^(?!.*invented-).*oaiapp_1/s);
  const other = await model();
  expect([(await project.run(['-p', 'x', '--base-url', `${other.url}/v1`])).code, other.paths]).toEqual([2, []]);
});

test.each([
  [{ denies: true }, 'access_denied'],
  [{ scope: 'openid' }, 'did not grant'],
])('a sign-in with %j stores no token', async (change, reason) => {
  const { project, state, login } = await accounts();
  Object.assign(state, change);
  expect(await login()).toMatchObject({ code: 1, stdout: expect.stringContaining(reason) });
  expect(project.read(TOKENS)).not.toContain('invented-');
});

test('over SSH, the address that the browser ends at is pasted', async () => {
  const { project } = await accounts();
  const { child, output, done } = project.start(['login', 'chatgpt'], {
    stdin: null,
    env: { SSH_CONNECTION: 'remote' },
  });
  const address = await vi.waitUntil(() => /^http\S+\n/m.exec(output.stdout)?.[0], { timeout: 20_000 });
  const ended = (await fetch(address, { redirect: 'manual' })).headers.get('location')!;
  child.stdin?.end(`${ended.replace('state=', 'state=x')}\n${ended}\n`);
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining('not the address of this sign-in') });
});

test('weft logout revokes the tokens, and the next sign-in uses the same registration', async () => {
  const { project, state, login } = await accounts();
  await login();
  await project.run(['logout']);
  expect([state.revoked, project.read(TOKENS).includes('invented-')]).toEqual(['invented-refresh-1', false]);
  await login();
  expect(state.asked.get('client_id')).toBe('oaiapp_1');
});

test("OpenRouter's sign-in, in a terminal, stores the key that it makes", async () => {
  const { project, env } = await accounts();
  const terminal = openTerminal(project, ['login', 'openrouter'], { env });
  await terminal.waitFor('Choose a model');
  terminal.send('gpt');
  await vi.waitUntil(() => project.read(CONFIG).includes('invented-access-1'), { timeout: 20_000 });
  expect(terminal.raw()).not.toContain('invented-');
});

test('weft login openrouter still takes a key from a pipe, and weft logout removes it', async () => {
  const { project } = await accounts();
  expect((await project.run(['login', 'openrouter'], { stdin: 'invented-access-0\n' })).code).toBe(0);
  expect(project.read(CONFIG)).toContain('invented-access-0');
  await project.run(['logout', 'openrouter']);
  expect(project.read(CONFIG)).not.toContain('invented-');
});

/** Asks for a token in place of one that was refused before its time. The answer holds no new refresh token. */
async function renewRefused() {
  const baseUrl = await serve((_request, response) => response.end('{"access_token":"invented-new"}'));
  const stored = { hostId: 'h', accessToken: 'invented-old', refreshToken: 'invented-refresh', expiresAt: 9e15 };
  const { app, project } = await startApp([], {
    [CONFIG]: { providers: { chatgpt: { baseUrl } } },
    [TOKENS]: { version: 1, signIns: { [baseUrl]: stored, elsewhere: { hostId: 'other' } } },
  });
  const token = await app.models.endpoint('chatgpt').supply!.get(new AbortController().signal, 'invented-old');
  return { token, baseUrl, signIns: JSON.parse(project.read(TOKENS)).signIns };
}

test('a token that is refused before it expires is renewed', async () => {
  expect((await renewRefused()).token).toBe('invented-new');
});

test('a renewal that brings no refresh token keeps the old one', async () => {
  const { signIns, baseUrl } = await renewRefused();
  expect(signIns[baseUrl]).toMatchObject({ accessToken: 'invented-new', refreshToken: 'invented-refresh' });
});

test('a renewal keeps the sign-ins of other hosts', async () => {
  expect((await renewRefused()).signIns.elsewhere).toEqual({ hostId: 'other' });
});
