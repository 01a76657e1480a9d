import { expect, test, vi } from 'vitest';
import { startApp } from '../../support/app.ts';
import { call, isAlive, model, play, workspace } from '../../support/index.ts';
import type { Request } from '../../support/model.ts';

const isChild = (request: Request) => !request.tools.includes('agent');
const write = call('write', { path: 'f', content: 'x' });

test('read-only sub-agents run side by side, and only their answers come back', async () => {
  const waiting: (() => void)[] = [];
  const scripted = await model(async (request) => {
    if (!isChild(request))
      return request.results.length > 0
        ? 'parent'
        : { calls: ['A', 'B'].map((task) => call('agent', { task, read_only: true })) };
    if (request.results.length > 0) return `answer ${request.items[0]?.kind}`;
    await new Promise<void>((resolve) => {
      if (waiting.push(resolve) === 2) for (const release of waiting) release();
    });
    return { text: 'musing', calls: [write, call('shell', { command: 'touch g' }), call('agent', { task: 'deeper' })] };
  });
  const project = workspace();
  const run = await project.run(['-p', 'secret task', ...scripted.flags(), '--mode', 'full', '--json']);
  const children = scripted.requests.filter(isChild);
  expect([project.exists('f'), project.exists('g'), children.length]).toEqual([false, false, 4]);
  expect(children[0]?.raw).not.toContain('secret task');
  expect(children[3]?.results[2]).toContain('A sub-agent cannot');
  expect(scripted.results()).toEqual(['answer user', 'answer user']);
  expect(run.events.filter(({ type }) => type === 'text').map(({ delta }) => delta)).toEqual(['parent']);
});

test("a sub-agent has its parent's rights and undo", async () => {
  const script = [call('agent', { task: 'edit' }), write];
  const refused = await play({}, script, ['--mode', 'ask']);
  expect([refused.run.code, refused.project.exists('f')]).toEqual([4, false]);
  expect(refused.run.stderr).toContain("--allow 'edit(f)'");
  const { project } = await play({}, script);
  expect(project.exists('f')).toBe(true);
  await project.run(['undo']);
  expect(project.exists('f')).toBe(false);
});

test('one budget covers the whole tree', async () => {
  const calls = ['a', 'b', 'c'].map((task) => call('agent', { task }));
  const scripted = await model(() => ({ calls, inputTokens: 1000, outputTokens: 0 }));
  const provider = { baseUrl: `${scripted.url}/v1`, protocol: 'openai-chat', model: 'm' };
  const project = workspace({
    '~/.weft/config.json': { provider: 'p', providers: { p: { ...provider, price: { input: 1000, output: 0 } } } },
  });
  const run = await project.run(['-p', 'go', '--max-cost', '3', '--json']);
  expect([run.code, scripted.requests.length, run.events.at(-1).cost]).toEqual([3, 3, 3]);
});

test("an interrupt ends a sub-agent's command, and no further request starts", async () => {
  const command = 'echo $$ > pid.tmp; mv pid.tmp pid; sleep 60';
  const [project, scripted] = [workspace(), await model([call('agent', { task: 't' }), call('shell', { command })])];
  const { child, done } = project.start(['-p', 'go', ...scripted.flags(), '--mode', 'full']);
  await expect.poll(() => project.exists('pid')).toBe(true);
  child.kill('SIGINT');
  expect([(await done).code, scripted.requests.length]).toEqual([130, 2]);
  await expect.poll(() => isAlive(Number(project.read('pid')))).toBe(false);
});

test('a wide fan-out answers every call, and warns of nothing', async () => {
  const calls = Array.from({ length: 20 }, (_, index) => call('agent', { task: `${index}`, read_only: true }));
  const { results, run } = await play({}, [{ calls }]);
  expect(results).toEqual(calls.map(() => 'done'));
  expect(run.stderr).not.toContain('Warning');
});

test('at most eight sub-agents run at once', async () => {
  const calls = Array.from({ length: 12 }, (_, index) => call('agent', { task: `task ${index}`, read_only: true }));
  let asked = 0;
  const { app, events } = await startApp(async (request) => {
    if (!isChild(request)) return request.results.length > 0 ? 'ok' : { calls };
    // None ends before eight have begun.
    asked++;
    await vi.waitUntil(() => asked >= 8, { timeout: 20_000, interval: 20 });
    return 'ok';
  });
  await app.send('go');
  let [running, most] = [0, 0];
  for (const { type } of events.filter(({ agent }) => agent !== 'main')) {
    running += Number(type === 'turn_start') - Number(type === 'turn_end');
    most = Math.max(most, running);
  }
  expect(most).toBe(8);
});

test('a read-only sub-agent is refused a command outside the sandbox, even in full mode', async () => {
  const script = [
    call('agent', { task: 't', read_only: true }),
    call('shell', { command: 'touch f', unsandboxed: true }),
  ];
  const { app, project, events } = await startApp(script, {}, { overrides: { mode: 'full' } });
  await app.send('go');
  expect(events.find(({ type }) => type === 'tool_result')).toMatchObject({
    ok: false,
    brief: { code: 'agent.readOnly' },
  });
  expect(project.exists('f')).toBe(false);
});

test('sub-agents that may write take turns', async () => {
  const calls = ['a', 'b'].map((task) => call('agent', { task }));
  const { app, events } = await startApp([{ calls }]);
  await app.send('go');
  const turns = events.filter(({ agent, type }) => agent !== 'main' && /^turn_(start|end)$/.test(type));
  expect(turns.map(({ type }) => type)).toEqual(['turn_start', 'turn_end', 'turn_start', 'turn_end']);
});
