import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../../src/core/tokens.ts';
import { summarise } from '../../../src/features/compaction/summary.ts';
import { client, sse, user } from '../../providers/support.ts';
import { call, model, play, workspace } from '../../support/index.ts';
import type { Request, Step } from '../../support/model.ts';
import { asker, compactions, filler, logs, userTexts } from '../../support/sessions.ts';

const read = (path: string) => call('read', { path });
const full = (path: string) => ({ calls: [read(path)], inputTokens: 125_000 });
const overflow = (message: string) => ({ raw: { status: 400, body: { error: { message } } } });
const files = (count: number, text: (name: string) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, text(`f${index}`)]));
const reads = (count: number) => Array.from({ length: count }, (_, index) => read(`f${index}`));

test('old results are cleared in one batch, each with a pointer to its copy', async () => {
  const project = workspace(files(24, (name) => filler(name, 200)));
  const scripted = await model(reads(24));

  const run = await asker(project, scripted)('read them', '--context', '64k');

  expect(compactions(run)).toEqual(['clear']);
  const { results } = scripted.requests.find(({ raw }) => raw.includes('Result cleared'))!;
  expect(results.map((text) => text.includes('line 199')).lastIndexOf(false)).toBe(results.length - 7);
  expect(readFileSync(results[0]!.match(/is in (.*)\]/)![1]!, 'utf8')).toContain('f0 line 199');
  expect(scripted.sideRequests).toEqual([]);
});

test('whatever the summary says, the request, instructions and mode carry over, also after a resume', async () => {
  const project = workspace({
    'AGENTS.md': 'ROOT-RULE',
    'sub/AGENTS.md': 'NESTED-RULE',
    'sub/a': 'a',
    ...files(4, String),
  });
  const scripted = await model([read('sub/a'), 'A is finished', ...reads(3), full('f3')], { side: 'Only about A.' });
  const ask = asker(project, scripted);
  await ask('task A');

  const run = await ask('task B: 標識-42', '-c', '--mode', 'plan');

  expect(compactions(run)).toEqual(['summary']);
  expect(scripted.sideRequests[0]?.raw).toMatch(/task A.*A is finished.*9\. Next step/s);
  const request = scripted.requests.at(-1)!;
  expect(userTexts(request).at(-1)).toBe('task B: 標識-42');
  expect(request.system).toContain('ROOT-RULE');
  for (const text of [/Only about A/, /NESTED-RULE/, /plan/i]) expect(userTexts(request).join()).toMatch(text);
  expect(request.results).toEqual(['1\tf1', '1\tf2', '1\tf3']);
  expect(request.raw).not.toContain('A is finished');
  expect(readFileSync(logs(project)[0]!, 'utf8')).toContain('A is finished');

  expect(compactions(await ask('task C', '-c'))).toEqual([]);
  expect(scripted.requests.at(-1)?.items.slice(0, request.items.length)).toEqual(request.items);
});

test('a failed summary trims to the first message and the last eight, and says so', async () => {
  const project = workspace(files(7, String));
  const scripted = await model(['first answer', ...reads(6), full('f6')], { side: overflow('no') });
  const ask = asker(project, scripted);
  await ask('the opening');

  const run = await ask('the current task', '-c');

  expect(compactions(run)).toEqual(['trim']);
  expect(run.stderr).toContain('trimmed');
  const texts = userTexts(scripted.requests.at(-1));
  expect([texts[0], texts.at(-1)]).toEqual(['the opening', 'the current task']);
  expect(scripted.results()).toHaveLength(4);
});

test('a spent budget is not a failed summary', async () => {
  const scripted = await model([full('f0')]);
  const providers = { openai: { baseUrl: `${scripted.url}/v1`, price: { input: 10, output: 10 } } };
  const project = workspace({ f0: 'x', '~/.weft/config.json': { providers } });
  const run = await asker(project, scripted)('go', '--max-cost', '1');
  expect([run.code, compactions(run), scripted.sideRequests]).toEqual([3, [], []]);
});

test('stops with a reason when two compactions in a row achieve nothing', async () => {
  let step = 0;
  const scripted = await model(() => full(`f${step++}`), { side: 'summary' });
  const run = await asker(workspace(files(9, String)), scripted)('go');
  expect(run).toMatchObject({ code: 3, stderr: expect.stringContaining('two compactions') });
  expect([compactions(run).length, scripted.requests.length]).toEqual([2, 3]);
});

test('an overflow compacts and retries, and one that persists ends the turn', async () => {
  const project = workspace(files(12, (name) => filler(name, 150)));
  const steps = reads(12);
  const limited = ({ raw }: Request) =>
    raw.length > 50_000 ? overflow('prompt is too long') : (steps.shift() ?? 'done');
  const run = await asker(project, await model(limited, { side: 'summary' }))('go');
  expect([run.code, steps]).toEqual([0, []]);
  expect(compactions(run)).not.toEqual([]);

  const hopeless = await model(overflow('prompt is too long'), { side: 'summary' });
  expect((await asker(project, hopeless)('again', '-c')).code).toBe(1);
  expect(hopeless.requests.length).toBeLessThanOrEqual(4);
});

test.each([4096, 8192, 16_384])('every request fits a window of %i, in Japanese too', async (window) => {
  const project = workspace(files(12, () => 'これは日本語の長い文章です。\n'.repeat(400)));
  const steps = reads(12).map((step, index) => ({
    text: '考えています。'.repeat(60),
    calls: [step, read(`f${(index + 5) % 12}`)],
  }));
  const size = ({ raw }: Request) => estimateTokens(raw.replaceAll(/\\[nt]/g, ' '));
  const scripted = await model((request) => ({ ...(steps.shift() ?? { text: 'done' }), inputTokens: size(request) }), {
    side: '要約。'.repeat(3000),
  });

  const run = await asker(project, scripted)('go', '--context', String(window), ...scripted.flags('anthropic'));

  expect([run.code, steps], run.stderr).toEqual([0, []]);
  for (const request of [...scripted.requests, ...scripted.sideRequests])
    expect(size(request) + request.body.max_tokens).toBeLessThanOrEqual(window);
});

test('a message too large for the window is refused, and the session goes on', async () => {
  const [project, scripted] = [workspace(), await model()];
  const ask = asker(project, scripted);
  await ask('first');

  const run = await ask(filler('huge', 2000), '-c', '--context', '8k');

  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('too large') });
  expect((await ask('small', '-c', '--context', '8k')).code).toBe(0);
  expect(scripted.requests).toHaveLength(2);
  expect(scripted.requests[1]?.raw).toMatch(/^(?!.*huge).*first.*small/s);
});

test('todos and changed files carry over a summary that leaves them out', async () => {
  const todo = call('todo', { items: [{ text: 'OPEN-ITEM', status: 'pending' }] });
  const script = [todo, call('write', { path: 'made.txt', content: 'x' }), ...reads(3), full('f3')];
  const scripted = await model(script, { side: 'Nothing happened.' });
  const run = await asker(workspace(files(4, String)), scripted)('go');
  expect(compactions(run)).toEqual(['summary']);
  const texts = userTexts(scripted.requests[6]);
  for (const text of ['OPEN-ITEM', 'made.txt']) expect(texts.join()).toContain(text);
  expect(texts.at(-1)).toBe('go');
});

test('a sub-agent compacts its own conversation', async () => {
  const script = [call('agent', { task: 'the errand' }), ...reads(4), full('f4'), 'found it'];
  const scripted = await model(script, { side: 'THE SUMMARY' });
  await asker(workspace({ ...files(5, String), 'AGENTS.md': 'ROOT-RULE' }), scripted)('go');
  expect(scripted.requests[6]?.raw).toMatch(/ROOT-RULE.*THE SUMMARY.*the errand/s);
  expect(scripted.requests[7]?.raw).not.toContain('THE SUMMARY');
  expect(scripted.results()).toEqual([expect.stringContaining('found it')]);
});

test('once a server has named its window, the output limit leaves room for an error in the estimate', async () => {
  const { run } = await play({}, ({ body }) =>
    body.max_tokens > 4000 ? overflow("This model's maximum context length is 8192 tokens.") : 'Fine',
  );
  expect(run.stdout).toBe('Fine\n');
});

test('one stray refusal of a summary does not cost the older messages', async () => {
  const steps = Array.from({ length: 10 }, (_, n) => ({
    text: 'Thinking. '.repeat(300),
    calls: [call('list', { depth: n + 1 })],
  }));
  const answers = [{ raw: { status: 400, body: 'Hiccup' } }];
  const scripted = await model([...steps, overflow('prompt is too long')], {
    side: () => answers.shift() ?? 'The gist.',
  });
  await workspace().run(['-p', 'x', ...scripted.flags()]);
  expect(scripted.requests.at(-1)?.raw).toContain('The gist.');
});

async function summaryBy(side: Step) {
  const job = { window: 20_000, length: 500, signal: new AbortController().signal };
  const messages = Array.from({ length: 20 }, () => user(filler('said', 50)));
  return summarise(messages, { ...job, model: client('groq', (await model([], { side })).url).model });
}

test('a summary that a filter stops is no summary', async () => {
  const body = sse({ choices: [{ delta: { content: 'I cannot' }, finish_reason: 'content_filter' }] });
  expect(await summaryBy({ raw: { body } })).toBe('');
});

test('a request for a summary that overflows is sent again with less', async () => {
  expect(await summaryBy(({ raw }) => (raw.length > 30_000 ? overflow('prompt is too long') : 'Gist'))).toBe('Gist');
});
