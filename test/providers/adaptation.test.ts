import { expect, test } from 'vitest';
import { callsOf, textOf } from '../../src/core/messages.ts';
import { call, model, workspace } from '../support/index.ts';
import { client, user } from './support.ts';

const refusal = (message: string, status = 400) => ({ raw: { status, body: { error: { message } } } });

test.each([
  [
    'groq',
    'max_tokens',
    "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
    'max_completion_tokens',
  ],
  ['groq', 'max_tokens', 'This model requires max_completion_tokens', 'max_completion_tokens'],
  ['groq', 'stream_options', 'Extra inputs are not permitted: stream_options', 'max_tokens'],
  ['groq', 'stream_options', 'streamOptions is not allowed', 'max_tokens'],
  ['groq', 'stream', 'Streaming is not available on this plan', 'max_tokens'],
  ['anthropic', 'block_binding', 'thinking.adaptive.block_binding: Extra inputs are not permitted', 'display'],
  ['anthropic', 'cache_control', 'messages.0.content.0.cache_control: unknown field', 'block_binding'],
  ['xai', 'include', 'Encrypted content is not supported with this model.', 'store'],
  ['google', 'thinkingConfig', 'Unknown name "thinking_config"', 'maxOutputTokens'],
])('%s does without %s once a server has named it', async (provider, field, words, kept) => {
  const scripted = await model(({ raw }) => (raw.includes(`"${field}":`) ? refusal(words) : 'Fine'));
  const { ask } = client(provider, scripted.url);
  await ask();
  await ask();
  expect(scripted.requests.length).toBe(3);
  expect(scripted.requests[2]?.raw).toContain(`"${kept}":`);
});

test.each([
  [500, { error: { message: 'Unsupported param: stream_options' } }],
  [422, { message: 'Validation failed', errors: [{ field: 'stream_options' }] }],
])('a parameter is also adapted after %i with %j', async (status, body) => {
  const scripted = await model([{ raw: { status, body } }]);
  await client('groq', scripted.url).ask();
  expect(scripted.requests.map(({ body }) => 'stream_options' in body)).toEqual([true, false]);
});

test.each([
  ['"content":null', 'messages[2].content must be a string'],
  ['"role":"system"', "'messages[0].role' does not support 'system' with this model."],
])('a server that refuses %s gets messages without it', async (part, words) => {
  const scripted = await model(({ raw, results }) =>
    raw.includes(part) ? refusal(words) : results.length > 0 ? 'Fine' : call('read'),
  );
  const { ask } = client('groq', scripted.url);
  const reply = await ask();
  const result = { role: 'tool', callId: callsOf(reply)[0]!.id, name: 'read', ok: true, output: 'text' } as const;
  expect(textOf(await ask([user('hi'), reply, result]))).toBe('Fine');
  expect(scripted.requests.map(({ raw }) => raw.includes('Be brief.'))).toEqual([true, true, true]);
});

test.each(['At most 4096 output tokens are allowed', '`max_new_tokens` must be <= 4096'])(
  'the output limit is lowered after %j',
  async (words) => {
    const scripted = await model([refusal(words)]);
    await client('groq', scripted.url).ask();
    expect(scripted.requests[1]?.body.max_tokens).toBe(4096);
  },
);

test('a gateway may answer 201', async () => {
  const body = { choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] };
  expect(textOf(await client('groq', (await model([{ raw: { status: 201, body } }])).url).ask())).toBe('Hi');
});

const redirect = (status: number, location: string) => ({ raw: { status, headers: { location }, body: '' } });

test.each([307, 308])('a redirect with %i within the origin is followed, with the key and the body', async (status) => {
  const scripted = await model([redirect(status, '/v2/chat/completions'), 'Hi']);
  expect(textOf(await client('groq', scripted.url, { apiKey: 'invented' }).ask())).toBe('Hi');
  expect(scripted.requests[1]).toMatchObject({
    path: '/v2/chat/completions',
    headers: { authorization: 'Bearer invented' },
    raw: scripted.requests[0]?.raw,
  });
});

test('a redirect to another origin, or one without end, is named', async () => {
  const other = await model();
  for (const location of [`${other.url}/v1/chat/completions`, '/v1/chat/completions']) {
    const scripted = await model(redirect(307, location));
    await expect(client('groq', scripted.url).ask()).rejects.toThrow(`redirected to ${location}`);
  }
  expect(other.paths).toEqual([]);
});

test('a whole reply may start with a byte order mark', async () => {
  const body = `\ufeff${JSON.stringify({ choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] })}`;
  expect(textOf(await client('groq', (await model([{ raw: { body } }])).url).ask())).toBe('Hi');
});

test('an error code is not kept as the output limit', async () => {
  const scripted = await model(({ body }) => (body.max_tokens ? refusal('1210: max_tokens is not allowed') : 'Fine'));
  await client('groq', scripted.url).ask();
  expect(scripted.requests.at(-1)?.body.max_completion_tokens).toBe(32_000);
});

test("a base URL may be the API's whole address", async () => {
  const scripted = await model();
  await client('groq', '', { baseUrl: `${scripted.url}/v1/chat/completions?api-version=1` }).ask();
  expect(scripted.paths).toEqual(['/v1/chat/completions?api-version=1']);
});

test.each([
  [403, 'Your team has run out of credits.', 'quota'],
  [400, 'Invalid API key provided', 'auth'],
  [429, 'Request too large for this model on tokens per min', 'overflow'],
])('%i with %j counts as %s', async (status, words, failure) => {
  const scripted = await model([refusal(words, status)]);
  await expect(client('xai', scripted.url).ask()).rejects.toMatchObject({ fault: { failure } });
});

test('the beta header goes with the field that needs it', async () => {
  const scripted = await model([refusal('Unexpected value(s) for the `anthropic-beta` header')]);
  await client('anthropic', scripted.url).ask();
  expect(scripted.requests.map(({ headers }) => 'anthropic-beta' in headers)).toEqual([true, false]);
});

test('an output limit is lowered to the one that the server states', async () => {
  const scripted = await model([refusal('max_tokens: 128000 > 64,000, the maximum for claude-x-20251001')]);
  await client('anthropic', scripted.url).ask();
  expect(scripted.requests.map(({ body }) => body.max_tokens)).toEqual([128_000, 64_000]);
});

test("Groq gets an output limit, and a lower one when the minute's quota is too small for it", async () => {
  const scripted = await model([refusal('Request too large on tokens per minute', 413)]);
  await client('groq', scripted.url).ask();
  expect(scripted.requests.map(({ body }) => body.max_tokens)).toEqual([32_000, 4096]);
});

test('a refusal of one message does not switch thinking off', async () => {
  const scripted = await model([refusal('messages.1.content.0: Invalid `signature` in `thinking` block')]);
  await expect(client('anthropic', scripted.url).ask()).rejects.toThrow('signature');
});

test('an adaptation that did not help is forgotten', async () => {
  const scripted = await model([refusal('Please include a reason'), refusal('Please include a reason')]);
  const { ask } = client('xai', scripted.url);
  await expect(ask()).rejects.toThrow('a reason');
  await ask();
  expect(scripted.requests.map(({ body }) => 'include' in body)).toEqual([true, false, true]);
});

test("one of OpenAI's models behind a proxy gets Responses, or Chat Completions if that is all there is", async () => {
  const scripted = await model(({ protocol }) => (protocol === 'openai-chat' ? 'Fine' : refusal('No such route', 404)));
  const run = await workspace().run(['-p', 'x', '--base-url', `${scripted.url}/v1`, '--model', 'gpt-6.2-sol']);
  expect(run.stdout).toBe('Fine\n');
  expect(scripted.paths).toEqual(['/v1/responses', '/v1/chat/completions']);
});
