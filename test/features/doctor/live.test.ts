import { expect, test } from 'vitest';
import { sse } from '../../providers/support.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';

const KEY = 'invented-key-0123456789';
const WORKING: Step[] = [
  { reasoning: 'Hm', calls: [call('get_word', { number: 391 })] },
  ({ results }) => `It is ${results[0]}`,
];

async function examine(script: Step[] | Step, settings = {}) {
  const scripted = await model(script);
  const work = { baseUrl: scripted.url, model: 'm', apiKey: KEY, ...settings };
  const project = workspace({ '~/.weft/config.json': { provider: 'ollama', providers: { work } } });
  const run = await project.run(['doctor', '--live', 'work', '--json']);
  return { run, scripted, levels: Object.fromEntries(run.events.map(({ topic, level }) => [topic, level])) };
}

test('a call, its follow-up and thinking are proved with two small requests', async () => {
  const { run, scripted, levels } = await examine(WORKING);
  expect([run.code, levels]).toMatchObject([0, { call: 'ok', reply: 'ok', think: 'ok' }]);
  expect(scripted.requests.map(({ raw }) => raw.length < 1200)).toEqual([true, true]);
});

test.each([
  [4000, 'ok'],
  [0, 'warning'],
])('a model with a price for cached tokens that reads %i of them is %s', async (cached_tokens, level) => {
  const usage = { prompt_tokens: 5000, prompt_tokens_details: { cached_tokens } };
  const repeated = {
    raw: { body: sse({ choices: [{ delta: { content: 'OK' }, finish_reason: 'stop' }], usage }, '[DONE]') },
  };
  const { levels } = await examine([...WORKING, 'OK', repeated], { price: { input: 1, output: 1, cacheRead: 0.1 } });
  expect(levels.cache).toBe(level);
});

test('a model that calls no tool is a problem', async () => {
  const { run, levels } = await examine('I cannot');
  expect([run.code, levels.call]).toEqual([1, 'problem']);
});

test('a refusal is reported without the key that it quotes', async () => {
  const { run } = await examine({ raw: { status: 401, body: { error: `Unknown key ${KEY}` } } });
  expect([run.code, run.stdout.includes('Unknown key'), run.stdout.includes(KEY)]).toEqual([1, true, false]);
});
