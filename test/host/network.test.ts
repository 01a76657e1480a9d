import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { type AddressInfo, connect, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { trustContext } from '../../src/host/authorities.ts';
import { createHttpClient } from '../../src/host/http.ts';
import { proxyFor } from '../../src/host/proxy.ts';
import { model, workspace } from '../support/index.ts';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

function relay(socket: Socket, port: number) {
  const far = connect(port, '127.0.0.1');
  for (const end of [socket, far]) end.on('error', () => {});
  socket.pipe(far).pipe(socket);
}

/** The scripted model, also behind TLS, and a proxy that takes every name to it. */
async function network(proxyStatus = 200) {
  const [project, scripted] = [workspace(), await model('hello')];
  const names = 'subjectAltName=DNS:model.test,IP:127.0.0.1';
  const make = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem -subj /CN=test -addext ${names}`;
  execFileSync('openssl', make.split(' '), { cwd: project.cwd, stdio: 'ignore' });
  const port = Number(new URL(scripted.url).port);
  const identity = { key: project.read('key.pem'), cert: project.read('ca.pem') };
  const tlsPort = await listen(createTlsServer(identity, (socket) => relay(socket, port)));

  const proxied: string[] = [];
  const proxy = createServer((incoming, response) => {
    const { url = '', method, headers } = incoming;
    proxied.push(`${url} ${headers['proxy-authorization']}`);
    const options = { host: '127.0.0.1', port, path: new URL(url).pathname, method, headers };
    incoming.pipe(request(options, (answer) => answer.pipe(response)));
  }).on('connect', ({ url }, socket: Socket) => {
    proxied.push(`CONNECT ${url}`);
    socket.write(`HTTP/1.1 ${proxyStatus} X\r\n\r\n`);
    if (proxyStatus === 200) relay(socket, tlsPort);
    else socket.end();
  });
  const proxyHost = `127.0.0.1:${await listen(proxy)}`;
  const ask = (base: string, env = {}) =>
    project.run(['-p', 'hi', '--base-url', `${base}/v1`, '--model', 'm'], { env });
  return { project, scripted, ask, proxied, proxyHost, secure: `https://127.0.0.1:${tlsPort}` };
}

test('a private authority is trusted only when it is named', async () => {
  const { project, ask, secure } = await network();
  const refused = await ask(secure);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^The certificate .*self-signed.*caFile.*\n$/),
  });
  expect((await ask(secure, { SSL_CERT_FILE: project.path('ca.pem') })).stdout).toBe('hello\n');

  project.write({ '~/.weft/config.json': { caFile: project.path('ca.cer') } });
  expect((await ask(secure)).stderr).toMatch(/No certificate can be read from .*ca\.cer/);
  project.write({ 'ca.cer': new X509Certificate(project.read('ca.pem')).raw });
  expect((await ask(secure)).stdout).toBe('hello\n');
});

test('requests go through the proxy, except to loopback', async () => {
  const { project, scripted, ask, proxied, proxyHost } = await network();
  const env = {
    HTTP_PROXY: `http://me:p%40ss@${proxyHost}`,
    https_proxy: proxyHost,
    SSL_CERT_FILE: project.path('ca.pem'),
  };
  for (const base of ['http://model.test', 'https://model.test', scripted.url]) {
    const { stdout, stderr } = await ask(base, env);
    expect([stdout, stderr]).toEqual(['hello\n', '']);
  }
  expect(proxied).toEqual([`http://model.test/v1/chat/completions Basic ${btoa('me:p@ss')}`, 'CONNECT model.test:443']);
});

test('a refusal by the proxy is named as such, without its password', async () => {
  const { ask, proxyHost } = await network(407);
  const { stderr } = await ask('https://model.test', { HTTPS_PROXY: `http://me:hunter2@${proxyHost}` });
  expect(stderr).toMatch(/^The proxy .* wants a valid login.*HTTPS_PROXY/);
  expect(stderr).not.toContain('hunter2');
});

test("a caller's check of addresses holds behind a proxy, and failures name their remedy", async () => {
  const { proxyHost, proxied } = await network();
  const client = (env = {}) => createHttpClient({ env, caFile: () => undefined });
  const failing = (code: string) => ({
    url: 'http://model.test/',
    lookup: (_name: string, _options: unknown, done: any) =>
      process.nextTick(done, Object.assign(new Error(code), { code })),
  });
  await expect(client({ HTTP_PROXY: proxyHost }).send(failing('EPRIVATE'))).rejects.toMatchObject({
    detail: 'EPRIVATE',
  });
  expect(proxied).toEqual([]);
  (await client({ HTTP_PROXY: proxyHost }).send(failing('ENOTFOUND'))).resume();
  expect(proxied).toHaveLength(1);

  await expect(client().send(failing('ENOTFOUND'))).rejects.toThrow(/DNS cannot resolve model\.test.*HTTPS_PROXY/);
  await expect(client().send(failing('ECONNREFUSED'))).rejects.toThrow(/refused by model\.test.*Start the server/);
  await expect(client({ HTTP_PROXY: proxyHost.replace(/^/, 'socks5://') }).send(failing(''))).rejects.toThrow('SOCKS');
});

test('a request that meets a closed connection is sent again only if that is harmless', async () => {
  const used = new WeakSet<Socket>();
  const server = createServer(({ socket }, response) =>
    used.has(socket) ? socket.destroy() : used.add(socket) && response.end(),
  );
  const url = `http://127.0.0.1:${await listen(server)}`;
  const client = createHttpClient({ env: {}, caFile: () => undefined });
  const post = async (repeatable?: boolean) => (await client.send({ url, method: 'POST', repeatable })).toArray();
  await post();
  await expect(post(true)).resolves.toEqual([]);
  await expect(post()).rejects.toThrow('socket hang up');
});

test.each([
  ['https://api.corp.test', 'other.test, corp.test', false],
  ['https://corp.test', '.CORP.test', false],
  ['https://notcorp.test', 'corp.test', true],
  ['https://corp.test:8443', 'corp.test:443', true],
  ['https://10.1.2.3', '10.0.0.0/8', false],
  ['https://11.1.2.3', '10.0.0.0/8,bad/x', true],
  ['https://[fd00::1]', 'fd00::1', false],
  ['https://corp.test', '*', false],
  ['https://localhost:1', '', false],
  ['https://[::1]', '', false],
  ['https://127.evil.test', '', true],
])('%s with NO_PROXY=%s is proxied: %s', (url, NO_PROXY, proxied) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: 'proxy.test:1', NO_PROXY }) !== undefined).toBe(proxied);
});

const clientWith = (env = {}) => createHttpClient({ env, caFile: () => undefined });

test("a connection that is open already does not spare a request its caller's check", async () => {
  const url = `http://localhost:${await listen(createServer((_, response) => response.end()))}`;
  await (await clientWith().send({ url })).toArray();
  const lookup = (_name: string, _options: unknown, done: any) => process.nextTick(done, new Error('Not allowed'));
  await expect(clientWith().send({ url, lookup })).rejects.toThrow('Not allowed');
});

test('a request that was interrupted before it began is not sent', async () => {
  const scripted = await model();
  await expect(clientWith().send({ url: scripted.url, signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
  expect(scripted.paths).toEqual([]);
});

test("a proxy's demand for a login over plain HTTP is not taken for the server's answer", async () => {
  const port = await listen(createServer((_, response) => response.writeHead(407).end()));
  const sent = clientWith({ HTTP_PROXY: `127.0.0.1:${port}` }).send({ url: 'http://model.test' });
  await expect(sent).rejects.toThrow('wants a valid login');
});

test("a bare % in a proxy's password stands for itself", async () => {
  const port = await listen(createServer(({ headers }, response) => response.end(headers['proxy-authorization'])));
  const answer = await clientWith({ HTTP_PROXY: `me:100%@127.0.0.1:${port}` }).send({ url: 'http://model.test' });
  expect((await answer.toArray()).join('')).toBe(`Basic ${btoa('me:100%')}`);
});

test('an interrupt ends the wait for a tunnel that the proxy never opens', async () => {
  const stop = new AbortController();
  const proxy = createServer().on('connect', (_, socket: Socket) => {
    onTestFinished(() => void socket.destroy());
    stop.abort('stop');
  });
  const client = clientWith({ HTTPS_PROXY: `127.0.0.1:${await listen(proxy)}` });
  await expect(client.send({ url: 'https://model.test', signal: stop.signal })).rejects.toBe('stop');
});

test('a certificate variable that names no file is passed over', async () => {
  await expect(trustContext(undefined, { SSL_CERT_FILE: workspace().path('absent.pem') })).resolves.toBeDefined();
});
