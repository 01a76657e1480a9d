import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';
import { WEFT, type Workspace } from '../../support/workspace.ts';

const STACK = /^\s+at /m;

/** Runs a shell line in which `weft` is the built command. */
function inShell(project: Workspace, line: string) {
  return project.start([], { command: ['sh', '-c', `weft() { "${process.execPath}" "${WEFT}" "$@"; }; ${line}`] }).done;
}

test('a home that cannot be written gives a remedy, before any request', async () => {
  const [project, scripted] = [workspace({ '../file': '' }), await model()];
  const run = await project.run(['-p', 'x', ...scripted.flags()], { env: { WEFT_HOME: project.path('../file/home') } });
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('WEFT_HOME') });
  expect(run.stderr).not.toMatch(STACK);
  expect(scripted.requests).toEqual([]);
});

test('a write that runs out of room leaves the file as it was', async () => {
  const original = `${'a'.repeat(1_000_000)}\nend\n`;
  const project = workspace({ a: original });
  const scripted = await model([call('edit', { path: 'a', old_string: 'end', new_string: 'b'.repeat(100_000) })]);
  // A limit on file size stands in for a full disk: 2,000 blocks are 1,024,000 bytes.
  await inShell(project, `ulimit -f 2000; weft -p x --mode edit ${scripted.flags().join(' ')}`);
  expect(scripted.results()[0]).toContain('EFBIG');
  expect(project.read('a')).toBe(original);
});

test('a working folder that is deleted is named, at the start or later', async () => {
  const atStart = await inShell(workspace(), 'mkdir gone; cd gone; rmdir ../gone; weft -p x');
  expect(atStart).toMatchObject({ code: 2, stderr: expect.stringContaining('no longer exists') });
  const { run, results } = await play({}, [
    call('shell', { command: 'rm -r "$PWD"' }),
    call('shell', { command: 'ls' }),
  ]);
  expect([run.code, results[1]]).toEqual([0, expect.stringContaining('no longer exists')]);
});

test('a closed stdout ends the run quietly', async () => {
  const scripted = await model([{ text: Array(5000).fill('word '), paceMs: 5 }]);
  const { child, output, done } = workspace().start(['-p', 'x', '--json', ...scripted.flags()]);
  await expect.poll(() => output.stdout).toContain('word');
  child.stdout?.destroy();
  expect((await done).code).toBe(130);
  expect(output.stderr).not.toMatch(STACK);
});

test('input past a limit is refused within a small heap', async () => {
  const project = workspace();
  spawnSync('truncate', ['-s', '5G', project.path('huge')]);
  const scripted = await model([
    { calls: [call('read', { path: 'huge' }), call('edit', { path: 'huge', old_string: 'a', new_string: 'b' })] },
  ]);
  const weft = `NODE_OPTIONS=--max-old-space-size=64 weft -p x --mode edit ${scripted.flags().join(' ')}`;
  await inShell(project, weft);
  expect(scripted.results()).toEqual([
    expect.stringContaining('binary file of 5.4 GB'),
    expect.stringContaining('over the limit of 128 MB'),
  ]);
  expect(await inShell(project, `yes | ${weft}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('larger than 10 MB'),
  });
});

test('output that cannot be written is a failure', async () => {
  const run = await inShell(workspace(), 'weft --help > /dev/full');
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('could not be written') });
});

test('a server that reports no usage still spends the budget', async () => {
  const files = { '~/.weft/config.json': { providers: { openai: { price: { input: 1000, output: 1000 } } } } };
  const { run, model } = await play(files, [{ calls: [call('list')], inputTokens: 0 }], ['--max-cost', '0.5']);
  expect([run.code, model.requests.length]).toEqual([3, 1]);
});

test('a signal during start-up still ends the events with a result', async () => {
  const { child, output, done } = workspace().start(['-p', 'x', '--json', ...(await model()).flags()], { stdin: null });
  await expect.poll(() => output.stderr).toContain('--no-stdin');
  child.kill('SIGTERM');
  expect(await done).toMatchObject({ code: 130, events: [{ type: 'result', status: 'interrupted' }] });
});

test('an empty reply is named', async () => {
  expect((await play({}, [{ text: '' }])).run.stderr).toContain('empty reply');
});

test("a session's command is not sent to the model as a task, but a path is", async () => {
  const [project, scripted] = [workspace(), await model()];
  const run = await project.run(['-p', '/cost', ...scripted.flags()]);
  expect([run.code, run.stderr, scripted.requests]).toEqual([2, expect.stringContaining('/cost'), []]);
  expect((await project.run(['-p', '/tmp is full', ...scripted.flags()])).code).toBe(0);
});
