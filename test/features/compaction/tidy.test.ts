import { readFileSync, statSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Scope } from '../../../src/core/agent.ts';
import { summariserOf } from '../../../src/features/compaction/index.ts';
import { spentResults } from '../../../src/features/compaction/spent-results.ts';
import { tidying } from '../../../src/features/compaction/tidy.ts';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';
import { call, extendsRequest } from '../../support/index.ts';
import type { Request } from '../../support/model.ts';

const content = (n: number) => `file ${n} ${'of some words '.repeat(8)}\n`.repeat(100);

/** Reads files of 12 KB, one to a step, in a window of a million tokens. */
async function readFiles(count: number, settings = {}) {
  const files = Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.txt`, content(n)]));
  const script = Object.keys(files).map((path) => call('read', { path }));
  const started = await startApp(
    script,
    { ...files, '~/.weft/config.json': settings },
    { overrides: { context: 1_000_000 } },
  );
  await started.app.send('Read them all');
  return started;
}

const breaks = (requests: Request[]) =>
  requests.filter((request, index) => index > 0 && !extendsRequest(requests[index - 1]!, request)).length;

/** In characters, with cached ones at 0.1 and new ones at 1.25. A changed result spoils the cache from there on. */
function bill(requests: string[][]) {
  return requests.reduce((sum, results, index) => {
    const changed = results.findIndex((text, at) => text !== requests[index - 1]?.[at]);
    return sum + results.reduce((cost, text, at) => cost + text.length * (at < changed ? 0.1 : 1.25), 0);
  }, 0);
}

test('200 reads cost at most half of an append-only history, in few batches', async () => {
  const { scripted } = await readFiles(200);
  const sent = scripted.requests.map(({ results }) => results);
  const newest = sent.slice(1).map((results) => results.at(-1)!);
  expect(newest.filter((text, n) => !text.includes(`file ${n} of`))).toEqual([]);
  expect(bill(sent) / bill(sent.map((_, count) => newest.slice(0, count)))).toBeLessThan(0.5);
  expect(breaks(scripted.requests)).toBeLessThanOrEqual(12);
});

test('a task under 50,000 tokens never breaks the cache', async () => {
  const { scripted } = await readFiles(15);
  expect(scripted.requests.at(-1)!.raw.length).toBeGreaterThan(180_000);
  expect(breaks(scripted.requests)).toBe(0);
});

test('a cleared result leaves a pointer to its text', async () => {
  const { scripted } = await readFiles(30);
  const path = /It is in (.*)\]$/.exec(scripted.results()[0]!)![1]!;
  expect(readFileSync(path, 'utf8')).toBe(scripted.requests[1]!.results[0]);
});

test('/cost shows what was saved', async () => {
  const { app, events } = await readFiles(30);
  await runSlashCommand(app, '/cost');
  expect(events.at(-1)).toMatchObject({
    view: { text: expect.stringMatching(/Clearing old results saved \d{3},\d{3} input tokens/) },
  });
});

test('with tidy off, every result stays', async () => {
  expect(breaks((await readFiles(30, { tidy: false })).scripted.requests)).toBe(0);
});

test('once the cache has expired, a batch goes that was not yet worth the cache', async () => {
  const { app, scripted } = await readFiles(19);
  await app.send('Soon after');
  expect(breaks(scripted.requests)).toBe(0);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 3600_000 });
  onTestFinished(() => void vi.useRealTimers());
  await app.send('Much later');
  expect(scripted.results()[0]).toContain('Result cleared');
});

/** The spent results of these steps, by their position, with `true` for a stale one. */
function spentOf(steps: [name: string, args: object, output?: string][]) {
  const messages: any[] = steps.flatMap(([name, args, output = content(0)], id) => [
    { role: 'assistant', parts: [{ type: 'call', id, name, args }] },
    { role: 'tool', callId: id, name, ok: true, output },
  ]);
  return spentResults(messages, (path) => path.replace('./', '')).map(({ result, stale }) => [result.callId, stale]);
}
const IDLE = Array<[string, object, string]>(8).fill(['list', {}, 'short']);

test('an older run of a command is stale, and the result that the model has not seen is not', () => {
  expect(
    spentOf([
      ['shell', { command: 'make' }],
      ['shell', { command: 'make', timeout: 9 }],
    ]),
  ).toEqual([[0, true]]);
});

test('a file that was changed since it was read is stale', () => {
  expect(
    spentOf([['read', { path: 'a' }], ['read', { path: 'b' }], ['edit', { path: './a' }, 'Edited'], ...IDLE]),
  ).toEqual([
    [0, true],
    [1, false],
  ]);
});

test('an old read stays while its file is being worked on', () => {
  expect(spentOf([['read', { path: 'a' }], ...IDLE, ['edit', { path: 'a' }, 'Edited']])).toEqual([]);
});

test("a sub-agent's report is never spent", () => {
  expect(spentOf([['agent', { task: 'Look' }], ...IDLE])).toEqual([]);
});

test("a job's later output does not replace its earlier output", () => {
  expect(spentOf(Array(2).fill(['job', { id: 1 }]))).toEqual([]);
});

test('a read that points to an earlier one does not replace it', () => {
  const partial = `${content(0)}[Lines 1-50: unchanged, shown above.]`;
  expect(
    spentOf([
      ['read', { path: 'a' }],
      ['read', { path: 'a' }, partial],
    ]),
  ).toEqual([]);
});

test('only the user can read the copy of a cleared result', async () => {
  const path = summariserOf((await startApp()).app).save('text');
  expect(statSync(path!).mode & 0o777).toBe(0o600);
});

test('a result whose copy cannot be written stays', async () => {
  const { app } = await readFiles(0);
  for (let n = 0; n < 40; n++) {
    const [id, origin] = [String(n), { provider: 'p', protocol: 'openai-chat', model: 'm' }];
    app.session.append({
      role: 'assistant',
      parts: [{ type: 'call', id, name: 'shell', args: {} }],
      origin,
      stop: 'end',
    });
    app.session.append({ role: 'tool', callId: id, name: 'shell', ok: true, output: content(n) });
  }
  const save = vi.fn(() => undefined);
  await tidying(app, save).beforeRequest({ agent: app.agent } as Scope);
  expect(save).toHaveBeenCalled();
  expect(JSON.stringify(app.session.messages)).not.toContain('Result cleared');
});
