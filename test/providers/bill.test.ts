import { afterEach, expect, test, vi } from 'vitest';
import { Ledger } from '../../src/core/ledger.ts';
import { describeModel } from '../../src/providers/describe.ts';
import { reportedCost } from '../../src/providers/draft.ts';
import { resolveEndpoint } from '../../src/providers/endpoint.ts';
import { call, model, play } from '../support/index.ts';
import { client, sse, TOOL, user } from './support.ts';

afterEach(() => vi.useRealTimers());

const withUsage = (usage: object) => ({
  raw: {
    body: sse(
      {
        choices: [{ delta: { content: 'Hi' }, finish_reason: 'stop' }],
        usage: { prompt_tokens: 1000, completion_tokens: 1, ...usage },
      },
      '[DONE]',
    ),
  },
});
const priced = (input: number) => ({
  '~/.weft/config.json': { providers: { openai: { price: { input, output: 0 } } } },
});
const request = { system: '', tools: [], messages: [] };
const { signal } = new AbortController();

test('the cost that a service reports wins over the price', async () => {
  const { run } = await play(priced(2), [withUsage({ cost: 0.75 })], ['--json']);
  expect(run.events.at(-1).cost).toBe(0.75);
});

test.each([{ cost: '0.75' }, { cost: { total_cost: 0.75 } }])('%j is a cost', async (usage) => {
  expect((await client('groq', (await model([withUsage(usage)])).url).ask()).cost).toBe(0.75);
});

const failing = (usage: object) =>
  sse({ choices: [{ delta: {}, finish_reason: 'network_error' }] }, { choices: [], usage }, '[DONE]');
const overloaded = { type: 'error', error: { type: 'overloaded_error' } };

test.each([
  ['openai-chat', failing({ prompt_tokens: 700 })],
  ['anthropic', sse({ type: 'message_start', message: { usage: { input_tokens: 700 } } }, overloaded)],
  ['gemini', sse({ candidates: [{ finishReason: 'OTHER' }], usageMetadata: { promptTokenCount: 700 } })],
  ['openai-responses', sse({ type: 'response.failed', response: { usage: { input_tokens: 700 } } })],
  ['ollama', '{"done":true,"done_reason":"unload","prompt_eval_count":700}\n'],
] as const)('the tokens of a failed attempt count, in %s', async (protocol, body) => {
  const scripted = await model([{ raw: { body } }, { text: 'Hi', inputTokens: 20 }]);
  const ledger = new Ledger(undefined, () => {});
  const metered = ledger.meter(client('openai', scripted.url, { protocol }).model, 'agent', 'main');
  await metered.reply({ system: '', tools: [TOOL], messages: [user('hi')] }, signal);
  expect(ledger.total.usage.input).toBe(720);
});

test('failed attempts that use up --max-cost are not repeated', async () => {
  const { run, model } = await play(priced(2), [{ raw: { body: failing({ cost: 1.5 }) } }], ['--max-cost', '1']);
  expect([run.code, model.requests.length]).toEqual([3, 1]);
});

test("Moonshot's flat count of cached tokens is read", async () => {
  const { usage } = await client('moonshot', (await model([withUsage({ cached_tokens: 900 })])).url).ask();
  expect(usage).toMatchObject({ input: 100, cacheRead: 900 });
});

test("Gemini's usage is summed over continuations", async () => {
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5 };
  const part = (ending: object) => ({
    raw: { body: sse({ candidates: [{ content: { parts: [{ text: 'a' }] }, ...ending }], usageMetadata }) },
  });
  const scripted = await model([
    part({ finishReason: 'CONTINUATION', continuationToken: 't' }),
    part({ finishReason: 'STOP' }),
  ]);
  expect((await client('google', scripted.url).ask()).usage).toMatchObject({ input: 20, output: 10 });
});

test.each([
  ['2027-01-04T02:00Z', 1],
  ['2027-01-04T05:00Z', 0.5],
  ['2027-01-09T02:00Z', 0.5],
])('DeepSeek at %s costs %d of its listed price', async (time, share) => {
  vi.setSystemTime(time);
  const { info } = describeModel(resolveEndpoint('deepseek', {}, { env: {} }), 'deepseek-v4-pro');
  const reply: any = async () => ({ parts: [], usage: { input: 1e6, cacheRead: 0, cacheWrite: 0, output: 0 } });
  const ledger = new Ledger(undefined, () => {});
  await ledger.meter({ info, reply }, 'agent', 'main').reply(request, signal);
  expect(ledger.total.cost).toBeCloseTo(info.price!.input * share);
});

test('parallel sub-agents go over --max-cost by at most one request', async () => {
  const agents = {
    calls: [1, 2, 3, 4].map((n) => call('agent', { task: `Task ${n}`, read_only: true })),
    inputTokens: 1,
  };
  const costly = { text: 'Found', inputTokens: 35_000, paceMs: 20 };
  const { run } = await play(priced(10), [agents, costly, costly, costly, costly], ['--json', '--max-cost', '1']);
  expect(run.code).toBe(3);
  expect(run.events.at(-1).cost).toBeCloseTo(1.05);
});

test('a service that has charged more than its price is expected to do so again', async () => {
  let started = 0;
  const info: any = { window: 1000, maxOutput: 0, price: { input: 10, output: 0 } };
  const first = { parts: [], usage: { input: 10, cacheRead: 0, cacheWrite: 0, output: 0 }, cost: 0.01 };
  const reply: any = () => new Promise((resolve) => started++ === 0 && resolve(first));
  const metered = new Ledger(1, () => {}).meter({ info, reply }, 'agent', 'main');
  await metered.reply(request, signal);
  for (let count = 0; count < 5; count++) void metered.reply(request, signal);
  await vi.waitFor(() => expect(started).toBe(2));
});

test('requests run side by side while the budget covers them all', async () => {
  let started = 0;
  const info: any = { window: 1000, maxOutput: 0, price: { input: 400, output: 0 } };
  const metered = new Ledger(1, () => {}).meter({ info, reply: () => new Promise(() => started++) }, 'agent', 'main');
  for (let count = 0; count < 5; count++) void metered.reply(request, signal);
  expect(started).toBe(3);
});

test.each([
  [
    "OpenRouter's fee and the upstream charge",
    { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 0.5 } },
  ],
  ["xAI's ticks", { cost_in_usd_ticks: 7.5e9 }],
])('%s make the cost', (_, usage) => {
  expect(reportedCost(usage)).toBe(0.75);
});

test("Gemini's thoughts count as output", async () => {
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, thoughtsTokenCount: 70 };
  const scripted = await model([{ raw: { body: sse({ candidates: [{ finishReason: 'STOP' }], usageMetadata }) } }]);
  expect((await client('google', scripted.url).ask()).usage?.output).toBe(75);
});

test("Anthropic's counts of cached tokens outlast a later report without them", async () => {
  const usage = { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300 };
  const body = sse(
    { type: 'message_start', message: { usage } },
    { type: 'message_delta', delta: {}, usage: { output_tokens: 4 } },
    { type: 'message_stop' },
  );
  const reply = await client('anthropic', (await model([{ raw: { body } }])).url).ask();
  expect(reply.usage).toEqual({ input: 1, cacheRead: 20, cacheWrite: 300, output: 4 });
});

test('a subscription is not billed by the token', () => {
  const { info } = describeModel(resolveEndpoint('chatgpt', {}, { env: {} }), 'gpt-6.2-sol');
  expect(info.price).toEqual({ input: 0, output: 0 });
});
