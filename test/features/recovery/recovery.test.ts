import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Message } from '../../../src/core/messages.ts';
import { severeRemedies } from '../../../src/features/recovery/remedies.ts';
import { sse, user } from '../../providers/support.ts';
import { startApp } from '../../support/app.ts';
import { png } from '../../support/images.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Request } from '../../support/model.ts';
import { mockServer, userSettings } from '../mcp/support.ts';

const refusal = (message: string, status = 400) => ({ raw: { status, body: { error: { message } } } });
const read = (path: string) => call('read', { path });
const lines = (word: string, count: number) =>
  Array.from({ length: count }, (_, n) => `${word} is line ${n} of a long file`).join('\n');

test('an image that a server refuses becomes a note, and no other is sent to it', async () => {
  const steps = [read('a.png'), read('b.png')];
  const { app, scripted, events, project } = await startApp(
    ({ raw, results }) =>
      raw.includes('image_url') ? refusal('unknown variant `image_url`') : (steps[results.length] ?? 'Fine'),
    { 'a.png': png(), 'b.png': png(2) },
  );
  expect(await app.send('look')).toMatchObject({ status: 'done', text: 'Fine' });
  expect(scripted.requests.length).toBe(4);
  expect(scripted.results()[0]).toContain('An image was left out');
  expect(events).toContainEqual(
    expect.objectContaining({ phrase: expect.objectContaining({ code: 'recovery.done' }) }),
  );
  const log = readdirSync(project.home, { recursive: true, encoding: 'utf8' }).find((path) =>
    /sessions.*jsonl$/.test(path),
  );
  expect(project.read(`${project.home}/${log}`)).toContain(png().toString('base64'));
});

test.each([400, 403])('one stray %i costs neither the turn nor any content', async (status) => {
  const stray = refusal('Upstream hiccup', status);
  const { app, scripted } = await startApp([call('list'), stray, read('a.png'), stray, 'Fine'], { 'a.png': png() });
  expect((await app.send('look')).text).toBe('Fine');
  expect(scripted.requests[4]?.raw).toBe(scripted.requests[3]?.raw);
});

const ending = (finish_reason: string) => ({ raw: { body: sse({ choices: [{ finish_reason }] }, '[DONE]') } });

test.each([
  ['content_filter', 'read a.txt'],
  ['content_filter', 'FORBIDDEN'],
  ['blocked', 'read a.txt'],
])('what makes every reply end with %s after %j is left out at the next message', async (reason, prompt) => {
  const steps = ['Hello', read('a.txt')];
  const { app, scripted } = await startApp(
    ({ raw }) => (raw.includes('FORBIDDEN') ? ending(reason) : (steps.shift() ?? 'Fine')),
    { ...userSettings({ retryFor: 0 }), 'a.txt': 'FORBIDDEN' },
  );
  await app.send('remember this');
  expect((await app.send(prompt)).status).toBe('error');
  steps.length = 0;
  expect((await app.send('go on')).text).toBe('Fine');
  expect([scripted.requests.at(-1)?.raw, scripted.rejections]).toEqual([expect.stringContaining('remember this'), []]);
});

test('a message that a filter stops whatever is left out is declined, and nothing is lost', async () => {
  const { app } = await startApp(ending('content_filter'));
  await app.send('first');
  expect(await app.send('second')).toMatchObject({ status: 'error', refused: true });
  expect(app.session.messages).toContainEqual(expect.objectContaining({ text: 'first' }));
});

const failing = (status: number) => ({ raw: { status, headers: { 'retry-after-ms': '1' }, body: 'Oops' } });

test('a server that fails on an image is not waited for', async () => {
  const { app } = await startApp(
    ({ raw, results }) => (raw.includes('image_url') ? failing(500) : results.length > 0 ? 'Fine' : read('a.png')),
    { 'a.png': png() },
  );
  expect((await app.send('look')).text).toBe('Fine');
});

test.each([500, 502, 503])('an outage with %i is waited out, and nothing is left out', async (status) => {
  const { app, scripted } = await startApp([read('a.png'), ...Array(12).fill(failing(status)), 'Fine'], {
    'a.png': png(),
  });
  expect((await app.send('look')).text).toBe('Fine');
  expect(scripted.requests.at(-1)?.raw).toContain('image_url');
});

test('an outage in which the server answers once is still waited out', async () => {
  const down = (count: number) => Array(count).fill(failing(504));
  const { app } = await startApp([call('list'), ...down(6), 'OK', ...down(6), 'Fine']);
  expect((await app.send('look')).text).toBe('Fine');
});

test('a server that fails on some text is not waited for, and the next message goes through', async () => {
  const { app } = await startApp(
    ({ raw, results }) => (raw.includes('FORBIDDEN') ? failing(500) : results.length > 0 ? 'Fine' : read('a.txt')),
    { 'a.txt': 'FORBIDDEN' },
  );
  expect((await app.send('look')).status).toBe('error');
  expect((await app.send('go on')).text).toBe('Fine');
});

test.each([200, 302, 404])(
  "a proxy's page with %i in mid-task is waited out, and changes no request",
  async (status) => {
    const page = { raw: { ...failing(status).raw, body: '<html>Back soon</html>' } };
    const { app, scripted } = await startApp([read('a.png'), page, 'Fine'], { 'a.png': png() });
    expect((await app.send('look')).text).toBe('Fine');
    expect(scripted.requests[2]?.raw).toBe(scripted.requests[1]?.raw);
  },
);

test('a summary that the same text makes fail is not waited for either', async () => {
  const answer = ({ raw }: Request) => (raw.includes('FORBIDDEN') ? failing(500) : steps.shift() || 'Fine');
  const steps = [
    { text: lines('long', 900), calls: [call('list')] },
    { text: 'FORBIDDEN', calls: [call('list')] },
  ];
  const scripted = await model(answer, { side: failing(500) });
  const { code } = await workspace().run(['-p', 'x', ...scripted.flags()]);
  expect([code, scripted.sideRequests.length > 0]).toEqual([1, true]);
});

test('a new image that is refused does not cost the earlier ones', async () => {
  const steps = [read('a.png'), read('b.png')];
  const { app, scripted } = await startApp(
    ({ raw, results }) =>
      raw.includes(png(2).toString('base64')) ? refusal('Nope') : (steps[results.length] ?? 'Fine'),
    { 'a.png': png(), 'b.png': png(2) },
  );
  await app.send('look');
  expect(scripted.requests.at(-1)?.raw).toContain(png().toString('base64'));
});

test.each([400, 403, 502, 504])(
  'a limit on size that is told with %i and other words leads to a compaction',
  async (status) => {
    const files = Object.fromEntries([...Array(12).keys()].map((n) => [`${n}.txt`, lines(`word${n}`, 600)]));
    let steps = 0;
    const { app, events } = await startApp(
      ({ raw }) =>
        raw.length > 80_000
          ? failing(status)
          : raw.includes('"max_tokens":16,') || steps === 12
            ? 'Fine'
            : read(`${steps++}.txt`),
      files,
    );
    expect([(await app.send('read all')).text, steps]).toEqual(['Fine', 12]);
    expect(events.filter((event) => event.type === 'notice' && event.phrase.code === 'recovery.done').length).toBe(2);
  },
);

test('a loop goes on after a result that the provider refuses', async () => {
  const scripted = await model(({ raw, results }) => {
    if (raw.includes('FORBIDDEN')) return refusal('Nope');
    return [read('a.txt'), call('write', { path: 'ok', content: '' })][results.length] ?? 'Fine';
  });
  const project = workspace({ 'a.txt': 'FORBIDDEN' });
  const run = await project.run(['loop', 'x', '--until', 'test -f ok', '--mode', 'full', ...scripted.flags()]);
  expect(run.code).toBe(0);
});

test('a server that takes only so many images loses the older ones', async () => {
  const steps = [read('a.png'), read('b.png')];
  const { app, scripted } = await startApp(
    ({ raw, results }) => (raw.split('base64').length > 2 ? refusal('Nope') : (steps[results.length] ?? 'Fine')),
    { 'a.png': png(), 'b.png': png(2) },
  );
  await app.send('look');
  expect(scripted.requests.at(-1)?.raw).toContain(png(2).toString('base64'));
});

test("a proxy's 413 leads to a compaction, and later requests stay below its limit", async () => {
  const files = Object.fromEntries([...Array(9).keys()].map((n) => [`${n}.txt`, lines(`word${n}`, 600)]));
  let [steps, refusals] = [0, 0];
  const { app } = await startApp(({ raw }) => {
    if (raw.length <= 80_000) return steps < 9 ? read(`${steps++}.txt`) : 'Fine';
    refusals++;
    return { raw: { status: 413, body: '<html><h1>413 Request Entity Too Large</h1></html>' } };
  }, files);
  expect(await app.send('read all')).toMatchObject({ status: 'done', text: 'Fine' });
  expect(refusals).toBe(1);
});

test('a tool that a provider refuses moves behind mcp, for the rest of the session', async () => {
  const project = workspace(userSettings({ mcpServers: { s: mockServer({ names: ['good', 'bad'] }) } }));
  const scripted = await model(({ tools, results }) => {
    if (tools.includes('mcp__s__bad')) return refusal(`tools.${tools.indexOf('mcp__s__bad')}.input_schema: no`);
    return results.length > 0 ? 'Fine' : call('mcp', { tool: 'bad', arguments: { text: 'it' } });
  });
  for (const resume of [[], ['-c']]) await project.run(['-p', 'x', '--mode', 'full', ...resume, ...scripted.flags()]);
  expect(scripted.requests.length).toBe(4);
  expect(scripted.requests[3]).toMatchObject({
    tools: expect.arrayContaining(['mcp__s__good']),
    results: ['bad got it'],
  });
});

test('when nothing helps, the history is as it was and the advice fits', async () => {
  let refusing = true;
  const { app, scripted } = await startApp(
    ({ results }) =>
      results.length === 0
        ? { calls: [read('a.png'), read('a.txt')] }
        : refusing
          ? refusal('Computer says no')
          : 'Fine',
    { 'a.png': png(), 'a.txt': lines('first', 900) },
  );
  const { status, error } = await app.send('look');
  expect([status, app.t(error!)]).toEqual([
    'error',
    expect.stringMatching(/Computer says no.*accepted the ones before/s),
  ]);
  const refused = scripted.requests[1]!;
  refusing = false;
  await app.send('go on');
  expect(scripted.results()).toEqual(refused.results);
  expect(scripted.requests.at(-1)?.raw).toContain('image_url');
});

test('a server that refuses any content in any words never leaves the session unusable', async () => {
  const places = ['prompt', 'attachment', 'result', 'arguments', 'reply', 'image', 'size'] as const;
  const servers = fc.record({
    words: fc.string(),
    status: fc.constantFrom(400, 403, 404, 413, 415, 422, 500),
    long: fc.boolean(),
  });
  const seed = fc.readConfigureGlobal().seed;
  const cases = fc
    .sample(servers, { seed, numRuns: places.length * 4 })
    .map((server, n) => ({ ...server, place: places[n % places.length]! }));
  for (const { place, words, status, long } of cases) {
    const at = (wanted: typeof place) => (place === wanted ? 'FORBIDDEN' : 'harmless');
    const refuses = ({ raw }: Request) =>
      raw.includes('FORBIDDEN') ||
      (place === 'image' && raw.includes('base64')) ||
      (place === 'size' && raw.length > 25_000);
    const steps = [
      read('long.txt'),
      { text: at('reply'), calls: [read('a.png'), read('result.txt'), read(at('arguments'))] },
    ];
    const files = {
      ...userSettings({ retryFor: 0 }),
      'a.png': png(),
      'long.txt': lines('some', long ? 900 : 9),
      'result.txt': at('result'),
      'attached.txt': at('attachment'),
    };
    let greeted = false;
    const { app, scripted } = await startApp(
      (request) => (refuses(request) ? refusal(words, status) : (greeted && steps.shift()) || 'Fine'),
      files,
    );
    await app.send('hello');
    greeted = true;
    await app.send(`${at('prompt')} @attached.txt`);
    steps.length = 0;
    const context = JSON.stringify({ place, words, status, long });
    expect(await app.send('go on'), context).toMatchObject({ status: 'done', text: 'Fine' });
    expect(scripted.rejections, context).toEqual([]);
    expect(scripted.requests.length, context).toBeLessThan(25);
  }
});

test.each([
  ['for its size', 'The image is too large', [read('bad.png'), read('a.png')]],
  ['by a model that has taken others', 'Nope', [read('a.png'), 'forget', read('bad.png'), read('a.png')]],
])('after an image is refused %s, later ones are still sent', async (_, words, steps) => {
  const bad = png(2).toString('base64');
  const script = [...steps];
  const { app, scripted } = await startApp(
    ({ raw }) => (raw.includes(bad) ? refusal(words) : (script.shift() ?? 'Fine')),
    {
      'a.png': png(),
      'bad.png': png(2),
    },
  );
  await app.send('look');
  if (script.length > 0) {
    app.useSession();
    await app.send('look again');
  }
  expect(scripted.requests.at(-1)?.raw).toContain(png().toString('base64'));
});

test('replies that end badly by chance never cost the whole conversation', () => {
  const origin = { provider: 'p', protocol: 'openai-chat', model: 'm' };
  const reply: Message = { role: 'assistant', parts: [{ type: 'text', text: 'Noted' }], origin, stop: 'end' };
  const content = { messages: [user('remember this'), reply, user('one'), user('two')], tools: [] };
  const remedies = severeRemedies(content, true, { failure: 'unfinished', detail: '', retryable: true });
  expect(remedies.map((remedy) => remedy.apply(content).messages[0])).toEqual([user('remember this')]);
});

test('a 404 from a model that has never answered leads to no summary', async () => {
  const { app, scripted } = await startApp(['Noted. '.repeat(3000), ...Array(9).fill(refusal('No such model', 404))]);
  await app.send('one');
  await app.connect({ model: 'mistyped' });
  expect([(await app.send('two')).status, scripted.sideRequests]).toEqual(['error', []]);
});
