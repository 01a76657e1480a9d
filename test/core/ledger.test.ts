import { expect, test, vi } from 'vitest';
import { LimitError } from '../../src/core/errors.ts';
import { Ledger } from '../../src/core/ledger.ts';

const price = { input: 1, output: 10, tiers: [{ inputTokensAbove: 100_000, input: 2, output: 20 }] };

test.each([
  [100_000, 0.11],
  [200_000, 0.42],
])('a prompt of %i tokens is billed at the rates of its tier', async (input, cost) => {
  const usage = { input, cacheRead: 0, cacheWrite: 0, output: 1000 };
  const model: any = { info: { id: 'm', price }, reply: async () => ({ role: 'assistant', parts: [], usage }) };
  const ledger = new Ledger(undefined, () => {});
  await ledger
    .meter(model, 'agent', 'main')
    .reply({ system: '', tools: [], messages: [] }, new AbortController().signal);
  expect(ledger.total.cost).toBeCloseTo(cost);
});

const NO_TOKENS = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
const REQUEST = { system: '', tools: [], messages: [] };
const { signal } = new AbortController();
const using = (usage: object, price?: object): any => ({
  info: { id: 'm', price, window: 1e6, maxOutput: 0 },
  reply: async () => ({ parts: [], usage: { ...NO_TOKENS, ...usage } }),
});

async function spend(models: any[], maxCost?: number) {
  const ledger = new Ledger(maxCost, () => {});
  for (const model of models) await ledger.meter(model, 'agent', 'main').reply(REQUEST, signal);
  return ledger.total.cost;
}

test('tokens written to the cache are billed at their own rate', async () => {
  expect(await spend([using({ cacheWrite: 1e6 }, { input: 4, output: 0, cacheWrite: 5 })])).toBe(5);
});

test('cached tokens without a rate of their own cost as much as input', async () => {
  expect(await spend([using({ cacheRead: 1e6 }, { input: 4, output: 0 })])).toBe(4);
});

test('one request without a price leaves the total unknown', async () => {
  expect(await spend([using({ input: 1 }), using({ input: 1 }, price)])).toBeUndefined();
});

test('a budget that is spent to the cent allows no further request', async () => {
  const dollar = using({ input: 1e6 }, { input: 1, output: 0 });
  await expect(spend([dollar, dollar], 1)).rejects.toBeInstanceOf(LimitError);
});

test('under a budget, a model without a price is not asked', async () => {
  await expect(spend([using({ input: 1 })], 1)).rejects.toThrow('needs a price');
});

test('a model that is metered twice is billed once', async () => {
  const ledger = new Ledger(undefined, () => {});
  const once = ledger.meter(using({ input: 1e6 }, { input: 1, output: 0 }), 'agent', 'main');
  await ledger.meter(once, 'compaction', 'main').reply(REQUEST, signal);
  expect(ledger.total.cost).toBe(1);
});

/** Under a budget of one dollar, a model with a window of a million tokens that never answers. */
function stalled(price: object, ledger = new Ledger(1, () => {})) {
  const reply = vi.fn(() => new Promise(() => {}));
  const metered = ledger.meter({ ...using({}, price), reply }, 'agent', 'main');
  return { reply, ask: (stop = signal) => metered.reply(REQUEST, stop) };
}

test('an interrupt ends the wait for room in the budget', async () => {
  const [{ ask }, stop] = [stalled({ input: 1, output: 0 }), new AbortController()];
  void ask();
  const waiting = ask(stop.signal);
  stop.abort('stop');
  await expect(waiting).rejects.toBe('stop');
});

test('a request under way reserves what it would cost to cache all of it', () => {
  const { ask, reply } = stalled({ input: 0.8, output: 0, cacheWrite: 1 });
  void [ask(), ask()];
  expect(reply).toHaveBeenCalledOnce();
});

test('a service that charges for a model listed as free is expected to do so again', async () => {
  const [ledger, free] = [new Ledger(1, () => {}), { input: 0, output: 0 }];
  const charging = { ...using({}, free), reply: async () => ({ usage: { ...NO_TOKENS, input: 1 }, cost: 0.6 }) };
  await ledger.meter(charging, 'agent', 'main').reply(REQUEST, signal);
  const { ask, reply } = stalled(free, ledger);
  void [ask(), ask()];
  expect(reply).toHaveBeenCalledOnce();
});
