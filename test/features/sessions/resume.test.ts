import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSession } from '../../../src/features/sessions/index.ts';
import { startApp } from '../../support/app.ts';
import { dialects, type ProtocolName } from '../../support/dialects.ts';
import { call, extendsRequest, model, workspace } from '../../support/index.ts';
import { asker, entries, filler, logs, projectData, userTexts } from '../../support/sessions.ts';
import { WEFT } from '../../support/workspace.ts';

test.each(Object.keys(dialects) as ProtocolName[])(
  'a resumed request extends the last one over %s',
  async (protocol) => {
    const project = workspace({ 'a.txt': '日本語' });
    const scripted = await model([{ reasoning: 'Look.', calls: [call('read', { path: 'a.txt' })] }, 'one', 'two']);
    await project.run(['-p', 'first', ...scripted.flags(protocol)]);
    project.write({ 'new.txt': 'would change the listing in a fresh prompt' });

    const run = await project.run(['-c', '-p', 'second', ...scripted.flags(protocol)]);

    expect(run.stdout).toBe('two\n');
    expect(extendsRequest(scripted.requests[1]!, scripted.requests[2]!)).toBe(true);
    expect(logs(project)).toHaveLength(1);
  },
);

test('after a kill and a torn last line, each call has one result and none runs again', async () => {
  const project = workspace();
  const commands = [
    'echo 1 >> ran; echo first',
    'echo 2 >> ran; while [ -e ran ]; do sleep 0.1; done',
    'echo 3 >> ran',
  ];
  const scripted = await model([{ calls: commands.map((command) => call('shell', { command })) }]);
  const { child, done } = project.start(['-p', 'go', '--mode', 'full', ...scripted.flags()]);
  await expect.poll(() => project.exists('ran') && project.read('ran')).toBe('1\n2\n');
  child.kill('SIGKILL');
  await done;
  const [log = ''] = logs(project);
  writeFileSync(log, '{"id":99,"parent":98,"type":"message","mess', { flag: 'a' });

  expect((await asker(project, scripted)('go on', '-c')).code).toBe(0);

  const unfinished = expect.stringContaining('did not finish');
  expect(scripted.results()).toEqual(['first', unfinished, unfinished]);
  expect(entries(log).filter(({ message }) => message?.role === 'tool')).toHaveLength(3);
  expect(project.read('ran')).toBe('1\n2\n');
  expect(logs(project)).toEqual([log]);
});

test.skipIf(process.platform === 'win32')('a write that fails half-way leaves a log that resumes', async () => {
  const project = workspace({ 'small.txt': 'kept', 'big.txt': filler('big', 700) });
  const scripted = await model([call('read', { path: 'small.txt' }), call('read', { path: 'big.txt' })]);
  const command = [process.execPath, WEFT, '-p', 'go', '--no-stdin', ...scripted.flags()];
  const limited = spawn('bash', ['-c', 'ulimit -f 24; exec "$@"', 'bash', ...command], project);
  const [stderr] = await Promise.all([limited.stderr.toArray(), once(limited, 'close')]);
  expect(stderr.join('')).toContain('The session cannot be saved');

  expect((await asker(project, scripted)('again', '-c')).code).toBe(0);
  expect(scripted.results()).toEqual(['1\tkept', expect.stringContaining('did not finish')]);
  expect(entries(logs(project)[0]!).length).toBeGreaterThan(5);
});

test('a second instance continues a live session in a fork', async () => {
  const project = workspace();
  let release = (_: string) => {};
  const held = new Promise<string>((resolve) => {
    release = resolve;
  });
  const scripted = await model([() => held, 'from the second']);
  const ask = asker(project, scripted);
  const first = ask('shared start');
  await expect.poll(() => scripted.requests.length).toBe(1);

  const second = await ask('only in the fork', '-c');
  const refused = await project.run(['sessions', 'delete', entries(logs(project)[0]!)[0].id]);
  release('from the first');

  expect((await first).code).toBe(0);
  expect(second.stderr).toContain('continues in a fork');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('running weft') });
  expect(userTexts(scripted.requests[1]).join()).toMatch(/shared start.*only in the fork/s);
  const [original, fork] = logs(project).map((path) => readFileSync(path, 'utf8'));
  expect(original).not.toMatch(/only in the fork|from the second/);
  expect(fork).not.toContain('from the first');
});

test('a newer format is refused untouched, and a damaged line is passed over', async () => {
  const project = workspace();
  const scripted = await model(['lost reply']);
  const ask = asker(project, scripted);
  await ask('first');
  await ask('second', '-c');
  const [log = ''] = logs(project);
  const text = readFileSync(log, 'utf8');
  const newer = `${text.replace('"version":1', '"version":2')}torn`;

  writeFileSync(log, newer);
  expect(await ask('third', '-c')).toMatchObject({ code: 2, stderr: expect.stringContaining('newer format') });
  expect(readFileSync(log, 'utf8')).toBe(newer);

  writeFileSync(log, `\ufeff${text.replace(/.*lost reply.*/, '\0\0garbage').replaceAll('\n', '\r\n')}`);
  expect(await ask('third', '-c')).toMatchObject({ code: 0, stderr: expect.stringContaining('passed over: 1') });
  expect(userTexts(scripted.requests.at(-1)).join()).toMatch(/first.*second.*third/s);
});

test('a resume keeps the model and a stricter mode, unless a flag says otherwise', async () => {
  const [a, b] = [await model(), await model()];
  const provider = (url: string) => ({ protocol: 'openai-chat', baseUrl: `${url}/v1`, model: 'usual' });
  const project = workspace({
    '~/.weft/config.json': { provider: 'a', mode: 'edit', providers: { a: provider(a.url), b: provider(b.url) } },
  });
  const start = async (...flags: string[]) => (await project.run(['-p', 'hi', '--json', ...flags])).events[0];

  await start('--provider', 'b', '--model', 'special', '--mode', 'plan');
  expect(await start('-c')).toMatchObject({ provider: 'b', model: 'special', mode: 'plan' });
  expect(a.requests).toEqual([]);
  expect(await start('-c', '--provider', 'a', '--mode', 'full')).toMatchObject({ model: 'usual', mode: 'full' });
  expect(await start('-c')).toMatchObject({ provider: 'a', mode: 'edit' });
});

test('sessions are listed, named by a prefix, exported and deleted', async () => {
  const project = workspace({ 'big.txt': filler('big', 3000) });
  const scripted = await model([call('shell', { command: 'cat big.txt' }), 'the answer']);
  const ask = asker(project, scripted);
  expect(await ask('hi', '-c')).toMatchObject({ code: 2, stderr: expect.stringContaining('no stored session') });
  const { id } = (await ask('第一の\n\x1b[2J依頼')).events[0];
  await ask('another');

  const { stdout } = await project.run(['sessions', 'list']);
  expect(stdout).toMatch(new RegExp(`another\\n${id} .* 第一の ␛\\[2J依頼\\n$`));
  expect((await ask('x', '-r', id[0])).stderr).toContain('2 sessions start with');
  expect((await ask('x', '-r', '../nothing')).code).toBe(2);
  expect((await ask('more', '-r', id.slice(0, -1))).events[0].id).toBe(id);
  await project.run([...scripted.flags(), '-p', '-r', 'this is a task']);
  expect(userTexts(scripted.requests.at(-1)).join()).toMatch(/more,.*this is a task$/s);

  expect((await project.run(['sessions', 'export', id])).stdout).toMatch(/第一の.*cat big\.txt.*the answer/s);
  expect((await project.run(['sessions', 'export', id, 'big.txt'])).stderr).toContain('already exists');
  expect((await project.run(['sessions', 'delete', ''])).code).toBe(2);
  const outputs = join(projectData(project), 'outputs', id);
  expect(existsSync(outputs)).toBe(true);
  expect((await project.run(['sessions', 'delete', id])).code).toBe(0);
  expect([logs(project).length, existsSync(outputs)]).toEqual([1, false]);
});

test('saved outputs are removed when they are old or too many', async () => {
  const project = workspace({ 'big.txt': filler('big', 3000) });
  const saved = (name: string, days: number, bytes: number) => {
    const folder = join(project.home, 'projects', 'other', 'outputs', name);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'a.txt'), '');
    truncateSync(join(folder, 'a.txt'), bytes);
    const when = new Date(Date.now() - days * 86_400_000);
    utimesSync(folder, when, when);
    return folder;
  };
  const folders = [saved('recent', 1, 600e6), saved('surplus', 2, 600e6), saved('old', 31, 1)];
  await asker(project, await model([call('shell', { command: 'cat big.txt' })]))('go');
  expect(folders.map((folder) => existsSync(folder))).toEqual([true, false, false]);
});

test("a session's model is not asked of another server that now has its provider's name", async () => {
  const { app, project } = await startApp();
  await app.send('one');
  await app.close();
  const providers = { openai: { protocol: 'openai-chat', baseUrl: `${(await model()).url}/v1`, model: 'usual' } };
  project.write({ '~/.weft/config.json': { provider: 'openai', providers } });
  const overrides = { provider: undefined, protocol: undefined, baseUrl: undefined, model: undefined };
  const later = await startApp([], {}, { cwd: project.cwd, env: project.env, overrides });
  await openSession(later.app);
  expect(later.app.agent.model.info.id).toBe('usual');
});
