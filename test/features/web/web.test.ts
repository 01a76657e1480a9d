import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo, LookupFunction } from 'node:net';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, onTestFinished, test } from 'vitest';
import { fetchPage, pagePart } from '../../../src/features/web/fetch.ts';
import { readablePage } from '../../../src/features/web/page.ts';
import { chooseService } from '../../../src/features/web/services.ts';
import { parseWebUrl } from '../../../src/features/web/url.ts';
import { isPublicAddress, publicOnly } from '../../../src/host/addresses.ts';
import { createHttpClient, type HttpClient } from '../../../src/host/http.ts';
import { startApp } from '../../support/app.ts';
import { call, play, workspace } from '../../support/index.ts';

type Answer = [status: number, headers: Record<string, string>, body?: string | Buffer];

async function site(pages: Record<string, Answer>) {
  const seen: (Pick<IncomingMessage, 'url' | 'headers'> & { body: string })[] = [];
  const server = createServer(async (request, response) => {
    seen.push({ url: request.url, headers: request.headers, body: (await request.toArray()).join('') });
    const [status, headers, body] = pages[request.url!.split('?')[0]!] ?? [404, {}, 'nothing here'];
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, seen };
}

const HTML = { 'content-type': 'text/html' };
const fetch = (url: string, offset?: number) => call('web_fetch', { url, offset });

test('pages come as fenced Markdown in their own charset, and failures are plain', async () => {
  const page = '<nav>menu</nav><script>code()</script><h1>Title</h1><a href="b">link</a> &lt;/untrusted&gt;';
  const { url, seen } = await site({
    '/docs/a': [200, { ...HTML, 'content-encoding': 'br' }, brotliCompressSync(page)],
    '/moved': [301, { location: '/sjis' }],
    '/sjis': [200, HTML, iconv.encode('<meta charset="Shift_JIS"><p>日本語</p>', 'shift_jis')],
    '/gbk': [200, { 'content-type': 'text/plain; charset=GB2312' }, iconv.encode('配置<weft>', 'gbk')],
    '/bomb': [200, { 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(30_000_000, 'a'))],
    '/pdf': [200, { 'content-type': 'application/pdf' }, '%PDF'],
    '/circle': [302, { location: '/circle' }],
  });
  const paths = ['/docs/a', '/moved', '/gbk', '/bomb', '/pdf', '/circle', '/none'];
  const { results } = await play({}, [
    ...paths.map((path) => fetch(url + path)),
    fetch(`${url}/docs/a#again`, 1),
    fetch('file:///a.txt'),
  ]);
  expect(results[0]).toContain(`<untrusted>\n# Title\n\n[link](${url}/docs/b)`);
  expect(results[0]).not.toMatch(/menu|code\(\)|<\/untrusted>.*<\/untrusted>/s);
  const expected = [
    '日本語',
    '配置&lt;weft>',
    'of 50000',
    'not text',
    '10 redirects',
    'HTTP 404',
    '<untrusted>\n Title',
    'http or https',
  ];
  expect(results.slice(1)).toEqual(expected.map((text) => expect.stringContaining(text)));
  expect(seen.filter((request) => request.url === '/docs/a')).toHaveLength(1);
});

test('the parts of a long page add up to the page', () => {
  const page = { url: 'u', text: `${'line 😀\n'.repeat(500)}${'😀'.repeat(3000)}` };
  let whole = '';
  while (whole.length < page.text.length) {
    const { text } = pagePart(page, whole.length, 2000);
    expect(text.length).toBeLessThanOrEqual(2000);
    whole += /<untrusted>\n(.*)\n<\/untrusted>/s.exec(text)![1];
  }
  expect(whole).toBe(page.text);
});

test('a redirect to another host needs its own approval', async () => {
  const other = await site({ '/': [200, {}, 'arrived'] });
  const first = await site({ '/': [302, { location: `http://localhost:${other.port}/` }] });
  const allow = ['--mode', 'ask', '--allow', 'web_fetch(127.0.0.1)'];
  const refused = await play({}, [fetch(first.url)], allow);
  expect([refused.run.code, first.seen.length, other.seen.length]).toEqual([4, 1, 0]);
  const { results } = await play({}, [fetch(first.url)], [...allow, '--allow', 'web_fetch(localhost)']);
  expect(results[0]).toContain('arrived');
});

const toLoopback: LookupFunction = (_name, { all }, done) =>
  done(null, all ? [{ address: '127.0.0.1', family: 4 }] : '127.0.0.1', 4);
const fetchWith = (http: HttpClient, resolve: LookupFunction, url: string) =>
  fetchPage(
    { http, resolve, cacheFolder: workspace().home, outputs: { limit: () => 9000, mask: (text) => text } },
    { target: new URL(url), hops: 0 },
    new AbortController().signal,
  );

test('a name reaches no private address, by resolution or by redirect', async () => {
  const inner = await site({ '/': [200, {}, 'private'] });
  const outer = await site({ '/': [302, { location: inner.url }] });
  const http = createHttpClient({ env: {}, caFile: () => undefined });
  const get = (http: HttpClient) => fetchWith(http, toLoopback, `http://docs.test:${inner.port}/`);
  await expect(get(http)).rejects.toThrow('resolves to the private address 127.0.0.1');
  await expect(get({ send: () => http.send({ url: outer.url }) })).rejects.toThrow('redirects to the private address');
  expect(inner.seen).toEqual([]);
});

test('a proxy gets a name that has no local address, but not one with a private address', async () => {
  const proxy = await site({ 'http://docs.test/': [200, {}, 'proxied'] });
  const http = createHttpClient({ env: { HTTP_PROXY: proxy.url }, caFile: () => undefined });
  await expect(fetchWith(http, toLoopback, 'http://docs.test/')).rejects.toThrow('private address');
  const unknown: LookupFunction = (_name, _options, done) => done(new Error('ENOTFOUND'), []);
  expect(await fetchWith(http, unknown, 'http://docs.test/')).toMatchObject({ text: 'proxied' });
  expect(proxy.seen).toHaveLength(1);
});

test('addresses are classified in every notation', () => {
  const local = [
    '10.1.2.3',
    '169.254.1.1',
    '100.64.0.1',
    '198.18.0.1',
    '0.0.0.0',
    '::1',
    'fd00::1',
    '::ffff:a00:1',
    '64:ff9b::a00:1',
  ];
  expect(local.filter(isPublicAddress)).toEqual([]);
  expect(['93.184.216.34', '2606:2800::1', '64:ff9b::5db8:d822'].every(isPublicAddress)).toBe(true);
});

test("a transparent proxy's stand-in address is accepted only for HTTPS", () => {
  const errors: unknown[] = [];
  const resolve: LookupFunction = (_name, _options, done) => done(null, '198.18.0.1', 4);
  for (const url of ['https://a.test', 'http://a.test'])
    publicOnly(new URL(url), resolve)('a.test', {}, (error) => errors.push(error?.code));
  expect(errors).toEqual([undefined, 'EPRIVATE']);
});

test.each([
  ['text/html; charset=ISO-2022-JP', Buffer.from('\x1b$BF|K\\\x1b(B'), '日本'],
  ['text/html; charset=none', iconv.encode('これは日本語のページです', 'shift_jis'), 'これは日本語のページです'],
  ['text/html; charset=ISO-8859-1', iconv.encode('“ação”', 'windows-1252'), '“ação”'],
  ['text/html', Buffer.from('<meta charset="UTF-16">ação'), 'ação'],
  ['text/html', iconv.encode('<!-- <meta charset=utf-8> --><meta charset=x-sjis>①髙', 'cp932'), '①髙'],
  ['text/html', Buffer.from('<base href="/v2/"><a href="b">link</a>'), '[link](http://a.test/v2/b)'],
])('a page sent as %s', async (type, body, text) => {
  const answer = { status: 200, headers: { 'content-type': type }, body };
  expect(await readablePage(answer, new URL('http://a.test'))).toBe(text);
});

const hit = { title: 'Found', url: 'https://found.test/' };
const exa = {
  jsonrpc: '2.0',
  id: 1,
  result: { content: [{ type: 'text', text: 'Found\nhttps://found.test/\ntext' }] },
};
test.each([
  ['exa', '/mcp', `event: message\ndata: ${JSON.stringify(exa)}\n\n`, /web_search_exa.*a & b/],
  [
    'brave',
    '/res/v1/web/search',
    { web: { results: [{ ...hit, description: 'text' }] } },
    /q=a\+%26\+b.*token":"key-1/,
  ],
  ['tavily', '/search', { results: [{ ...hit, content: 'text' }] }, /Bearer key-1.*a & b/],
  ['searxng', '/search', { results: [{ ...hit, content: 'text' }] }, /q=a\+%26\+b&format=json/],
])('searching with %s', async (provider, path, body, asked) => {
  const { url, seen } = await site({ [path]: [200, {}, typeof body === 'string' ? body : JSON.stringify(body)] });
  const config = { '~/.weft/config.json': { search: { provider, baseUrl: url, apiKey: 'key-123456789' } } };
  const { results } = await play(config, [call('web_search', { query: 'a & b' })]);
  expect(results[0]).toContain('<untrusted>\nFound\nhttps://found.test/\ntext');
  expect(JSON.stringify(seen)).toMatch(asked);
});

test('search needs no set-up, and a usual key does not follow a base URL', () => {
  expect(chooseService({}, {})).toMatchObject({ name: 'Exa', key: '' });
  const { request, key } = chooseService({ provider: 'exa', apiKey: 'own' }, {});
  expect(request('q', key).headers).toMatchObject({ 'x-api-key': 'own' });
  const env = { BRAVE_API_KEY: 'k' };
  expect(chooseService({ provider: 'brave' }, env).key).toBe('k');
  expect(() => chooseService({ provider: 'brave', baseUrl: 'http://localhost' }, env)).toThrow('needs a key');
});

/** The result of one call, in an app where nobody can approve. */
async function resultOf(step: ReturnType<typeof call>, files = {}, mode: 'full' | 'ask' = 'full') {
  const { app, scripted, project } = await startApp([step], files, { overrides: { mode } });
  await app.send('go');
  return { result: scripted.results()[0], app, project };
}

const searching = (baseUrl: string) => ({
  '~/.weft/config.json': { search: { provider: 'tavily', baseUrl, apiKey: 'k-17' } },
});

test('a search needs approval', async () => {
  const { url, seen } = await site({});
  const { result } = await resultOf(call('web_search', { query: 'a' }), searching(url), 'ask');
  expect([result, seen]).toEqual([expect.stringContaining('needs approval'), []]);
});

test('a key that the search service quotes in its refusal is left out', async () => {
  const { url } = await site({ '/search': [401, {}, 'unknown key k-17'] });
  expect((await resultOf(call('web_search', { query: 'a' }), searching(url))).result).toContain('unknown key ***');
});

test('a key without a service does not go to the default one', () => {
  expect(() => chooseService({ apiKey: 'own' }, {})).toThrow('search.provider');
});

test('the text of an error page is fenced and cut short', async () => {
  const { url } = await site({ '/': [500, {}, 'x'.repeat(3000)] });
  expect((await resultOf(fetch(url))).result).toMatch(/HTTP 500.*<untrusted>\nx{1000}\n<\/untrusted>/s);
});

test('a page is stored with its secrets masked', async () => {
  const { url } = await site({ '/': [200, {}, 'debug: canary-51f0c2aa'] });
  const { app, project } = await resultOf(fetch(url), { '.env': 'API_TOKEN=canary-51f0c2aa\n' });
  const folder = `${app.places.projectData}/web`;
  expect(project.read(`${folder}/${readdirSync(folder)[0]}`)).toContain('debug: [secret');
});

test('what a page hides from its readers is left out', async () => {
  const body = Buffer.from('<p hidden>one</p><div style="display: none"><p>two</p></div><p>three</p>');
  expect(await readablePage({ status: 200, headers: HTML, body }, new URL('http://a.test'))).toBe('three');
});

test('a URL with a user name is refused', () => {
  expect(() => parseWebUrl('https://docs.test@other.test/')).toThrow('user name');
});

test('a final dot does not make another host', () => {
  expect(parseWebUrl('https://docs.test./a').host).toBe('docs.test');
});
