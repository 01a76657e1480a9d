import { readdirSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { note } from '../../src/core/messages.ts';
import type { FeatureModule } from '../../src/runtime/feature.ts';
import { startApp } from '../support/app.ts';
import { call, model, play, workspace } from '../support/index.ts';
import type { Workspace } from '../support/workspace.ts';

function sessionLog(project: Workspace) {
  const name = readdirSync(project.home, { recursive: true, encoding: 'utf8' }).find((path) =>
    /sessions\/[^/]+\.jsonl$/.test(path),
  );
  return project.read(`${project.home}/${name}`);
}

test('calls of one reply see the writes before them', async () => {
  const calls = [
    call('write', { path: 'a', content: '1\n' }),
    call('read', { path: 'a' }),
    call('edit', { path: 'a', old_string: '1', new_string: '2' }),
    call('shell', { command: 'cat a' }),
  ];
  expect((await play({}, [{ calls }])).results).toEqual(['Created a.', '1\t1', 'Edited a at line 1.', '2']);
});

test('wrong calls get errors that the model can act on', async () => {
  const calls = [
    call('teleport'),
    call('read', {}),
    call('read', { path: ['a'] }),
    call('write', '{"path": "a", "content": "cut'),
    call('read', { path: 'b', limit: null }),
  ];
  const { results, run, project } = await play({ b: 'b' }, [{ calls }], ['--json']);
  const expected = [/"teleport".*read, /, /required property "path"/, /path: .*"string"/, /not a valid JSON/, /^1\tb$/];
  expect(results).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(run.events.find((event) => event.type === 'tool_call')).toMatchObject({ name: 'teleport', args: {} });
  expect(project.exists('a')).toBe(false);
});

test('a call cut off by the output limit never runs', async () => {
  const cut = { calls: [call('write', '{"path": "a", "content": "half')], cutOff: true };
  const { run, project, model } = await play({}, [cut, cut, cut]);
  expect(run.code).toBe(3);
  expect(project.exists('a')).toBe(false);
  expect(model.requests[1]?.raw).toContain('cut off');
});

test('the step limit, the output limit and repetition each end with code 3', async () => {
  const same = Array.from({ length: 9 }, () => call('list'));
  const [steps, output, repeated] = await Promise.all([
    play({}, same, ['--max-steps', '2']),
    play({}, [{ text: 'Part', cutOff: true }]),
    play({}, same),
  ]);
  expect([steps, output, repeated].map(({ run, model }) => [run.code, model.requests.length])).toEqual([
    [3, 2],
    [3, 1],
    [3, 6],
  ]);
  expect(output.run.stdout).toBe('Part\n');
  expect(repeated.model.requests.map(({ raw }) => raw.includes('repeated the same'))).toEqual([
    false,
    false,
    false,
    true,
    true,
    true,
  ]);
});

test('polling whose output changes is left alone', async () => {
  const { run, model } = await play(
    {},
    Array.from({ length: 8 }, () => call('shell', { command: 'echo >> n; wc -l < n' })),
  );
  expect([run.code, model.requests.length]).toEqual([0, 9]);
});

test('an interrupt keeps the streamed text', async () => {
  const project = workspace();
  const scripted = await model([{ text: 'Half a thought', fault: 'hang' }]);
  const { child, output, done } = project.start(['-p', 'x', '--json', ...scripted.flags()]);
  await expect.poll(() => output.stdout).toContain('Half a thought');
  child.kill('SIGINT');
  expect((await done).code).toBe(130);
  expect(output.events.at(-1)).toMatchObject({ type: 'result', status: 'interrupted', text: 'Half a thought' });
  expect(sessionLog(project)).toContain('Half a thought');
});

test('an interrupt gives every open call a result and starts no more', async () => {
  const project = workspace();
  const scripted = await model([
    {
      calls: [
        call('shell', { command: 'echo so far; touch began; sleep 600' }),
        call('write', { path: 'late', content: '' }),
      ],
    },
  ]);
  const { child, done } = project.start(['-p', 'x', '--json', '--mode', 'full', ...scripted.flags()]);
  await expect.poll(() => project.exists('began')).toBe(true);
  child.kill('SIGINT');
  const results = (await done).events.filter((event) => event.type === 'tool_result');
  expect(results.map(({ output }) => output)).toEqual([
    expect.stringContaining('Interrupted'),
    expect.stringContaining('before this call ran'),
  ]);
  expect(sessionLog(project).match(/"role":"tool"/g)).toHaveLength(2);
  expect(project.exists('late')).toBe(false);
});

test('unattended, whatever needs approval is refused and named', async () => {
  const project = workspace({ '../outside': 'private words' });
  symlinkSync('../outside', project.path('link'));
  symlinkSync('../planted', project.path('dangling'));
  const calls = [
    call('write', { path: 'ok', content: '' }),
    call('read', { path: 'link' }),
    call('edit', { path: 'link', old_string: 'private word!', new_string: '' }),
    call('write', { path: 'dangling', content: '' }),
    call('shell', { command: 'touch ran' }),
  ];
  const scripted = await model([{ calls }]);
  const run = await project.run(['-p', 'x', '--json', '--mode', 'edit', ...scripted.flags()]);
  expect(run.code).toBe(4);
  expect(run.events.at(-1).denied.map(({ tool }: any) => tool)).toEqual(['read', 'edit', 'write', 'shell']);
  expect(run.stderr).toMatch(/--(mode|allow|add-dir)/);
  expect(['ok', '../planted', 'ran'].map(project.exists)).toEqual([true, false, false]);
  expect(scripted.requests[1]?.raw).not.toContain('private words');
});

test('repeating a call is noticed even if its output is too long to show', async () => {
  const scripted = await model(() => call('shell', { command: 'seq 20000' }));
  const run = await workspace().run(['-p', 'go', ...scripted.flags(), '--mode', 'full', '--max-steps', '7']);
  expect([run.code, scripted.requests.length]).toEqual([3, 6]);
});

test('text from an attempt that failed is not kept by an interrupt', async () => {
  const { app } = await startApp([{ text: 'Void words', fault: 'reset' }]);
  app.subscribe(({ type }) => type === 'retry' && app.agent.interrupt());
  expect(await app.send('go')).toMatchObject({ status: 'interrupted', text: '' });
  expect(JSON.stringify(app.session.messages)).not.toContain('Void words');
});

test('a write waits for the reads before it', async () => {
  const order: string[] = [];
  const slowReads: FeatureModule = {
    create: () => ({
      async aroundRun(_scope, { call }, run) {
        // The pause only gives a write that does not wait the time to show it.
        if (call.name === 'read') await sleep(300);
        order.push(call.name);
        return run();
      },
    }),
  };
  const calls = [call('read', { path: 'a' }), call('edit', { path: 'a', old_string: '1', new_string: '2' })];
  const { app } = await startApp([{ calls }], { a: '1' }, { features: [slowReads], overrides: { mode: 'full' } });
  await app.send('go');
  expect(order).toEqual(['read', 'edit']);
});

test('a turn that has failed does not start again for a note that came meanwhile', async () => {
  const { app } = await startApp(() => {
    app.agent.inbox.wake(note('test', 'A job failed.'));
    return { raw: { status: 401, body: 'no' } };
  });
  expect((await app.send('go')).status).toBe('error');
  expect([app.agent.inbox.wakes, app.agent.inbox.notes.length]).toEqual([false, 1]);
});

test('a message that is taken back while the hooks look at it is not sent', async () => {
  const waiting = { role: 'user', text: 'second thoughts' } as const;
  const takeBack: FeatureModule = {
    create: () => ({ beforePrompts: ({ agent }) => void agent.inbox.remove(waiting) }),
  };
  const { app, scripted } = await startApp([], {}, { features: [takeBack] });
  app.agent.inbox.add(waiting);
  await app.send('go');
  expect(scripted.requests[0]?.raw).not.toContain(waiting.text);
});

test('a repeated call is noticed whatever the order of its arguments', async () => {
  const forms = [call('list', { path: '.', depth: 1 }), call('list', { depth: 1, path: '.' })];
  const { model } = await play({}, [...forms, ...forms]);
  expect(model.requests[3]?.raw).toContain('repeated the same');
});
