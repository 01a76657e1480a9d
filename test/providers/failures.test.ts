import { afterEach, expect, test, vi } from 'vitest';
import { resolveEndpoint } from '../../src/providers/endpoint.ts';
import { providerError } from '../../src/providers/failures.ts';
import { serve } from '../features/mcp/support.ts';
import { call, model, workspace } from '../support/index.ts';
import { client, sse, user } from './support.ts';

afterEach(() => vi.useRealTimers());

test.each([
  [403, { message: 'Slow down' }, { 'retry-after': '2' }, { failure: 'busy', retryAfterMs: 2000 }],
  [429, { error: { code: 'insufficient_quota', message: 'Pay' } }, {}, { failure: 'quota', retryable: false }],
  [
    429,
    [{ error: { message: 'Slow', details: [{ retryDelay: '1.5s' }] } }],
    {},
    { retryable: true, retryAfterMs: 1500, detail: 'Slow' },
  ],
  [503, 'Down', { 'retry-after': '2', 'retry-after-ms': '70' }, { retryable: true, retryAfterMs: 70 }],
  [529, '', { 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, { retryAfterMs: 0, detail: 'HTTP 529' }],
  [500, { detail: [{ msg: 'No' }] }, { 'x-should-retry': 'false' }, { retryable: false, detail: '[{"msg":"No"}]' }],
  [400, { error: 'Incorrect API key provided' }, {}, { failure: 'auth' }],
  [500, { error: { message: 'Context size has been exceeded.' } }, {}, { failure: 'overflow', retryable: false }],
  [undefined, { error: { code: 'image_too_large', message: 'Big' } }, {}, { retryable: false }],
  [undefined, { error: { type: 'billing_error', message: 'Pay' } }, {}, { failure: 'quota' }],
  [500, { error: { message: 'tools param requires --jinja flag' } }, {}, { retryable: false }],
  [undefined, { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }, {}, { retryable: true }],
  [
    undefined,
    { error: { message: 'Upstream', code: 400, metadata: { raw: 'Why' } } },
    {},
    { retryable: false, detail: 'Upstream: Why' },
  ],
])('status %s with %j is understood', (status, body, headers, expected) => {
  expect(providerError(resolveEndpoint('openai', {}, { env: {} }), body, status, headers).fault).toMatchObject(
    expected,
  );
});

test('a refusal to serve, a dropped connection and a stream without an end are retried', async () => {
  const busy = { raw: { status: 429, headers: { 'retry-after-ms': '5' }, body: { error: { message: 'Slow down' } } } };
  const endings = [
    { text: 'Lost', fault: 'reset' as const },
    { raw: { body: sse({ choices: [{ delta: { content: 'Lost' } }] }) } },
    { raw: { body: sse('{"choices": [') } },
    { raw: { body: sse({ choices: [{ finish_reason: 'insufficient_system_resource' }] }) } },
  ];
  await Promise.all(
    endings.map(async (ending) => {
      const { ask, events } = client('groq', (await model([ending, busy, 'Whole'])).url);
      expect((await ask()).parts).toEqual([{ type: 'text', text: 'Whole' }]);
      expect(events.filter(({ type }) => type === 'retry')).toMatchObject([{}, { error: 'Slow down', delayMs: 5 }]);
    }),
  );
});

test('a long silence is reported and waited out, and an interrupt ends it', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  let answer = (_text: string) => {};
  const scripted = await model([
    () => new Promise<string>((resolve) => (answer = resolve)),
    { text: 'Half', fault: 'hang' },
  ]);
  const { ask, events } = client('groq', scripted.url);
  const until = async (done: () => boolean) => {
    while (!done()) await new Promise((resolve) => setTimeout(resolve, 5));
  };

  const reply = ask();
  await until(() => scripted.requests.length === 1);
  vi.advanceTimersByTime(315_000);
  expect(events.at(-1)).toEqual({ type: 'waiting', seconds: 315 });
  answer('Late');
  expect((await reply).parts).toMatchObject([{ text: 'Late' }]);

  const stop = new AbortController();
  const stalled = ask(undefined, {}, stop.signal);
  await until(() => events.some((event) => event.type === 'text' && event.delta === 'Half'));
  vi.advanceTimersByTime(315_000);
  expect(events.at(-1)).toEqual({ type: 'waiting', seconds: 315 });
  stop.abort(new Error('stopped'));
  await expect(stalled).rejects.toThrow('stopped');
});

test('silence past the configured limit is retried', async () => {
  const { ask, events } = client('groq', (await model([{ fault: 'hang' }])).url, {}, 0.3);
  await ask();
  expect(events[0]).toMatchObject({ type: 'retry', error: expect.stringContaining('no data') });
});

test('a key goes only to its own host, and a 401 elsewhere says so', async () => {
  const other = await model();
  const refusal = { raw: { status: 401, body: { error: { message: 'Who are you?' } } } };
  const scripted = await model([
    refusal,
    { raw: { status: 307, headers: { location: `${other.url}/v1/messages` }, body: '' } },
  ]);
  const project = workspace({
    '~/.weft/config.json': { providers: { anthropic: { apiKey: 'stored-key-123' }, other: { baseUrl: other.url } } },
  });
  const args = ['-p', 'x', '--json', '--provider', 'anthropic', '--base-url', `${scripted.url}/v1`];

  const withheld = await project.run(args, { env: { ANTHROPIC_API_KEY: 'usual-key-123' } });
  expect(withheld.code).toBe(1);
  expect(withheld.events.at(-1).error).toMatch(/Who are you\?.*--api-key/s);
  await project.run(args, { env: { WEFT_API_KEY: 'own-key-123' } });
  expect(scripted.requests.map(({ headers }) => headers['x-api-key'])).toEqual([undefined, 'own-key-123']);
  expect(other.paths).toEqual([]);
});

test('a provider that is configured but not chosen gets nothing, through a compaction and the exit', async () => {
  const overflow = { raw: { status: 400, body: { error: { message: 'prompt is too long' } } } };
  const steps = Array.from({ length: 10 }, (_, index) => ({
    text: 'Thinking. '.repeat(300),
    calls: [call('list', { depth: index + 1 })],
  }));
  const [chosen, other] = [await model([...steps, overflow], { side: 'A summary.' }), await model()];
  const providers = { other: { baseUrl: other.url, model: 'm' }, chosen: { baseUrl: chosen.url, model: 'm' } };
  const run = await workspace({ '~/.weft/config.json': { provider: 'chosen', providers } }).run(['-p', 'x', '--json']);
  expect(run.code).toBe(0);
  expect(run.events).toContainEqual(expect.objectContaining({ type: 'compaction', method: 'summary' }));
  expect(other.paths).toEqual([]);
});

const detailOf = (...answer: [body: unknown, status: number, headers?: Record<string, string>]) =>
  providerError(resolveEndpoint('groq', { apiKey: 'invented-key' }, { env: {} }), ...answer).fault.detail;

test('a key that a server quotes is left out of the error', () => {
  expect(detailOf({ error: 'Unknown: invented-key' }, 401)).toBe('Unknown: ***');
});

test('the query of a redirect is left out of the error', () => {
  expect(detailOf('', 302, { location: '/login?ticket=secret' })).toBe('redirected to /login');
});

test('a very long error is cut', () => {
  expect(detailOf('x'.repeat(50_000), 500)).toHaveLength(2000);
});

test('a key with a space in it is not sent', async () => {
  const scripted = await model();
  await expect(client('groq', scripted.url, { apiKey: 'pasted twice' }).ask()).rejects.toThrow('Copy it again');
  expect(scripted.paths).toEqual([]);
});

test('a reply that keeps coming may take longer than the limit on silence', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const pieces = [...'abc'].map((content) => sse({ choices: [{ delta: { content } }] }));
  let sendNext = () => {};
  const url = await serve((_request, response) => {
    sendNext = () => void (pieces.length > 0 ? response.write(pieces.shift()) : response.end(sse('[DONE]')));
    sendNext();
  });
  const request = { system: '', tools: [], messages: [user('hi')] };
  const reply = await client('groq', url, {}, 60).model.reply(request, new AbortController().signal, ({ type }) => {
    if (type !== 'text') return;
    setImmediate(() => {
      vi.advanceTimersByTime(45_000);
      sendNext();
    });
  });
  expect(reply.parts).toMatchObject([{ text: 'abc' }]);
});
