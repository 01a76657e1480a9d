import { expect, test } from 'vitest';
import { startApp } from '../../support/app.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';

const failure = (status: number, code?: string) => ({
  raw: { status, headers: { 'retry-after-ms': '1' }, body: { error: { code, message: `Failure ${status}` } } },
});
const [DOWN, BROKE] = [failure(503), failure(429, 'insufficient_quota')];

async function withSpare(first: Step[] | Step, second: Step[] | Step, fallback = ['spare/org/big']) {
  const spare = await model(second, { side: 'A summary.' });
  const settings = {
    fallback,
    providers: { spare: { baseUrl: `${spare.url}/v1`, protocol: 'anthropic', model: 'small' } },
  };
  const started = await startApp(first, { '~/.weft/config.json': settings });
  const notices = () => started.events.flatMap((event) => (event.type === 'notice' ? started.app.t(event.phrase) : []));
  return { ...started, spare, notices };
}

test('the next model takes over in mid-task, and the first is tried again at the next turn', async () => {
  const { app, spare, notices } = await withSpare([call('list'), DOWN, DOWN, DOWN, 'First again'], ['Spare']);
  expect(await app.send('one')).toMatchObject({ status: 'done', text: 'Spare' });
  expect(spare.requests[0]).toMatchObject({ body: { model: 'org/big' }, results: [expect.any(String)] });
  expect(notices()).toEqual([expect.stringMatching(/openai\/scripted.*Failure 503.*spare\/org\/big/)]);
  expect((await app.send('two')).text).toBe('First again');
});

test('the next model takes over from one that cannot finish a reply', async () => {
  const { app } = await withSpare(failure(400, 'tool_use_failed'), ['Spare']);
  expect(await app.send('one')).toMatchObject({ status: 'done', text: 'Spare' });
});

test('a sub-agent falls back on its own', async () => {
  const { app, scripted } = await withSpare([call('agent', { task: 'Look' }), BROKE, 'Passed on'], ['From the spare']);
  expect((await app.send('go')).text).toBe('Passed on');
  expect(scripted.results()[0]).toContain('From the spare');
});

test('a compaction during a fallback is made by the model that took over', async () => {
  const overflow = { raw: { status: 400, body: { error: { message: 'prompt is too long' } } } };
  const steps = Array.from({ length: 10 }, (_, n) => ({
    text: 'Thinking. '.repeat(300),
    calls: [call('list', { depth: n + 1 })],
  }));
  const { app, scripted, spare } = await withSpare(BROKE, [...steps, overflow]);
  await app.send('go');
  expect([scripted.sideRequests.length, spare.sideRequests.length]).toEqual([0, 1]);
});

test('a summary that finds the first model out of quota is made by the next, and nothing is trimmed', async () => {
  const steps = Array.from({ length: 10 }, (_, n) => ({
    text: 'Thinking. '.repeat(300),
    calls: [call('list', { depth: n + 1 })],
  }));
  const first = await model([...steps, { calls: [call('list')], inputTokens: 127_000 }], { side: BROKE });
  const spare = await model('Spare', { side: 'A summary.' });
  const project = workspace({
    '~/.weft/config.json': { fallback: ['spare'], providers: { spare: { baseUrl: spare.url, model: 'm' } } },
  });
  const { events } = await project.run(['-p', 'x', '--json', ...first.flags()]);
  expect(events.filter(({ type }) => type === 'compaction')).toMatchObject([{ method: 'summary' }]);
});

test('when every model fails, the first is waited for', async () => {
  const { app } = await withSpare([...Array(5).fill(DOWN), 'Back'], failure(401));
  expect((await app.send('go')).text).toBe('Back');
});

test('a wrong key sends the conversation nowhere else', async () => {
  const { app, spare } = await withSpare(failure(401), 'Spare');
  expect((await app.send('go')).status).toBe('error');
  expect(spare.paths).toEqual([]);
});

test('a fallback that cannot be used is named before it is needed', async () => {
  const { app, notices } = await withSpare('Fine', 'Spare', ['groq']);
  await app.send('go');
  expect(notices()).toEqual([expect.stringMatching(/groq cannot be used.*GROQ_API_KEY/)]);
});

test("--fallback replaces the setting, and does not get the first provider's key", async () => {
  const [first, listed, flagged] = [await model(BROKE), await model(), await model('Flagged')];
  const providers = { listed: { baseUrl: listed.url, model: 'm' }, flagged: { baseUrl: flagged.url, model: 'm' } };
  const project = workspace({ '~/.weft/config.json': { fallback: ['listed'], providers } });
  const run = await project.run(['-p', 'x', ...first.flags(), '--api-key', 'first-key-123', '--fallback', 'flagged']);
  expect([run.stdout, listed.paths, flagged.requests[0]?.headers.authorization]).toEqual(['Flagged\n', [], undefined]);
});

test('the next model takes over from one that refuses, in any words, even what it has accepted', async () => {
  const steps = [call('list')];
  const { app } = await withSpare(() => steps.shift() ?? failure(403), ['Spare']);
  expect((await app.send('one')).text).toBe('Spare');
});

test('content that one model refuses is not sent to the next', async () => {
  const { app, spare } = await withSpare(({ results }) => (results.length > 0 ? failure(403) : call('list')), []);
  expect([(await app.send('one')).status, spare.requests]).toEqual(['error', []]);
});

test('what the next model uses is counted', async () => {
  const { app } = await withSpare(BROKE, [{ text: 'Spare', inputTokens: 700 }]);
  await app.send('go');
  expect(app.ledger.total.usage.input).toBe(700);
});

test('a model that the user chooses during a fallback stays after the turn', async () => {
  const { app } = await withSpare(BROKE, async (): Promise<string> => {
    await app.connect({ model: 'chosen' });
    return 'Spare';
  });
  await app.send('go');
  expect(app.agent.model.info.id).toBe('chosen');
});

test('after a reload, the conversation goes to the new address of the next model', async () => {
  const [{ app, project }, moved] = [await withSpare(BROKE, 'Old'), await model('New')];
  await app.send('one');
  project.write({
    '~/.weft/config.json': { fallback: ['spare/org/big'], providers: { spare: { baseUrl: moved.url } } },
  });
  await app.reload();
  expect((await app.send('two')).text).toBe('New');
});
