import { expect, test } from 'vitest';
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
