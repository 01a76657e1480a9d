import * as fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { removeAsked } from '../../../src/features/worktrees/actions.ts';
import { holdCopy, updateRecord } from '../../../src/features/worktrees/copies.ts';
import { enterCopy } from '../../../src/features/worktrees/enter.ts';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';
import { call, model } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import type { Workspace } from '../../support/workspace.ts';
import { copyNames, copyOf, inWorktree, repository } from './support.ts';

const worktrees = (project: Workspace, ...args: string[]) => project.run(['worktrees', ...args]);
const listed = async (project: Workspace) => (await worktrees(project, 'list')).stdout;

test('work stays in the copy until it is applied, and one undo takes it all back', async () => {
  const project = repository({ a: 'a\n', b: 'b\n' });
  project.write({ staged: 's' });
  project.git('add', 'staged');
  const index = project.bytes('.git/index');
  const { run } = await inWorktree(project, 'echo A > a; rm b; mkdir d; echo new > d/c');
  expect([run.stderr, project.read('a')]).toEqual([expect.stringContaining('weft worktrees apply w'), 'a\n']);
  expect(await listed(project)).toMatch(/^w +[\d.]+ kB .*files to apply: 3/);
  expect((await worktrees(project, 'diff', 'w')).stdout).toContain('-a\n+A\n');

  expect((await worktrees(project, 'apply', 'w')).code).toBe(0);
  expect([project.read('a'), project.exists('b'), project.read('d/c')]).toEqual(['A\n', false, 'new\n']);
  expect(project.bytes('.git/index')).toEqual(index);
  expect((await project.run(['undo'])).code).toBe(0);
  expect([project.read('a'), project.read('b'), project.exists('d')]).toEqual(['a\n', 'b\n', false]);
  expect(await listed(project)).toContain('files to apply: 3');
});

test('a copy without work is cleaned up, and -w -c still continues its conversation', async () => {
  const [project, scripted] = [
    repository({ '.gitignore': '__pycache__\n' }),
    await model([call('shell', { command: 'mkdir __pycache__; touch __pycache__/a' })]),
  ];
  await project.run(['-w', '-p', 'first words', ...scripted.flags(), '--mode', 'full']);
  expect(await listed(project)).toContain('no worktrees');
  await project.run(['-w', '-c', '-p', 'more', ...scripted.flags()]);
  expect(scripted.requests.at(-1)?.raw).toContain('first words');
});

test.each([
  ['a changed file', call('shell', { command: 'echo x > a' }), 'files to apply'],
  ['an ignored file', call('shell', { command: 'echo x > notes.local' }), 'notes.local'],
  ['a file written in an ignored build folder', call('write', { path: 'out/notes', content: 'x' }), 'out/notes'],
  [
    'a stash',
    call('shell', { command: 'echo x > a; git -c user.name=t -c user.email=t@example.invalid stash' }),
    'commits or branches',
  ],
])('a copy with %s is kept', async (_, work, said) => {
  const [project, scripted] = [repository({ a: 'a', '.gitignore': '*.local\nout\n' }), await model([work])];
  const { stderr } = await project.run(['--worktree=w', '-p', 'task', ...scripted.flags(), '--mode', 'full']);
  expect([/is kept \((.*)\)/.exec(stderr)?.[1], copyNames(project)]).toEqual([expect.stringContaining(said), ['w']]);
});

test('a copy with work is removed only with --yes', async () => {
  const project = repository();
  (await copyOf(project)).write({ a: 'a' });
  expect(await worktrees(project, 'remove', 'w')).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('files to apply'),
  });
  expect([(await worktrees(project, 'remove', 'w', '--yes')).code, copyNames(project)]).toEqual([0, []]);
});

test('a copy whose record is damaged is not removed without --yes', async () => {
  const project = repository();
  const { copy } = await copyOf(project);
  fs.writeFileSync(`${copy.folder}/copy.json`, '{');
  expect((await worktrees(project, 'remove', 'w')).code).toBe(4);
});

test('a copy in use is not removed', async () => {
  const [project, scripted] = [repository(), await model([{ fault: 'hang' }])];
  project.start(['--worktree=w', '-p', 'task', ...scripted.flags()]);
  await expect.poll(() => scripted.requests.length).toBe(1);
  expect(await worktrees(project, 'remove', 'w', '--yes')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('running weft'),
  });
});

test('a deny rule stops an apply', async () => {
  const project = repository({ a: 'a', b: 'b' });
  (await copyOf(project)).write({ a: 'A', b: 'B' });
  expect((await worktrees(project, 'apply', 'w', '--deny', 'edit(b)')).code).toBe(1);
  expect(project.read('a')).toBe('a');
});

test('a conflict changes nothing, and the model resolves it in the copy', async () => {
  const project = repository({ a: 'base\n', b: 'b\n' });
  (await copyOf(project)).write({ a: 'theirs\n', b: 'B\n' });
  project.write({ a: 'ours\n' });
  expect(await worktrees(project, 'apply', 'w')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('conflict in a.'),
  });

  const idle = await model([call('read', { path: 'a' })]);
  expect((await worktrees(project, 'resolve', 'w', ...idle.flags())).code).toBe(1);
  expect(idle.results()[0]).toMatch(/<<<<<<< project.*ours.*theirs/s);
  expect((await worktrees(project, 'apply', 'w')).code).toBe(1);
  expect([project.read('a'), project.read('b')]).toEqual(['ours\n', 'b\n']);

  const scripted = await model([call('shell', { command: 'echo theirs > a' })]);
  expect((await worktrees(project, 'resolve', 'w', ...scripted.flags(), '--mode', 'full')).code).toBe(0);
  await worktrees(project, 'apply', 'w');
  expect([project.read('a'), project.read('b')]).toEqual(['theirs\n', 'B\n']);
});

test('the copies follow a project that is moved', async () => {
  const project = repository({ a: 'a\n' });
  (await copyOf(project)).write({ a: 'A\n' });
  fs.renameSync(project.cwd, project.path('../moved'));
  await project.run(['worktrees', 'apply', 'w'], { cwd: '../moved' });
  expect(project.read('../moved/a')).toBe('A\n');
});

test('/worktree apply shows the review panel, from inside the copy', async () => {
  const [project, scripted] = [repository({ a: 'old\n' }), await model()];
  (await copyOf(project)).write({ a: 'fresh\n', b: 'b\n' });
  const terminal = openTerminal(project, ['--worktree=w', ...scripted.flags()]);
  await terminal.ready();
  terminal.send('/worktree apply');
  await terminal.waitFor('fresh');
  expect(project.read('a')).toBe('old\n');
  await terminal.answer('\r');
  await terminal.waitFor('Applied w');
  expect([project.read('a'), project.read('b')]).toEqual(['fresh\n', 'b\n']);
});

test('a new copy does not inherit the undo records of a removed one of its name', async () => {
  const project = repository({ a: 'a\n' });
  await inWorktree(project, 'echo A > a');
  await worktrees(project, 'remove', 'w', '--yes');
  project.write({ a: 'A\n' });
  const { at } = await copyOf(project);
  await project.run(['--worktree=w', 'undo', '--yes']);
  // Had anything been undone, the copy would hold a change and be kept.
  expect(fs.existsSync(at('a'))).toBe(false);
});

test('attempts inside a worktree are applied to that worktree', async () => {
  const project = repository({ a: 'a' });
  const scripted = await model(({ results }) =>
    results.length > 0 ? 'done' : call('write', { path: 'b', content: 'b' }),
  );
  const run = await project.run([
    'loop',
    '--worktree=w',
    '--until',
    'test -f b',
    '--attempts',
    '1',
    ...scripted.flags(),
    '--mode',
    'edit',
  ]);
  expect([run.code, project.exists('b')]).toEqual([0, false]);
  expect(await listed(project)).toMatch(/^w .*files to apply: 1\n$/);
});

test('a conflict in a file that is not text keeps both versions until one is chosen', async () => {
  const project = repository({ image: '\0base' });
  const { at, write } = await copyOf(project);
  write({ image: '\0theirs' });
  project.write({ image: '\0ours' });
  const scripted = await model(['I leave it', call('shell', { command: 'mv image~copy image' })]);
  const resolve = () => worktrees(project, 'resolve', 'w', ...scripted.flags(), '--mode', 'full');
  expect([(await resolve()).code, project.read(at('image'))]).toEqual([1, '\0ours']);
  await resolve();
  await worktrees(project, 'apply', 'w');
  expect([project.read('image'), project.exists('image~copy')]).toEqual(['\0theirs', false]);
});

test('a copy that comes into use while the person is asked is not removed', async () => {
  const { app, project } = await startApp();
  project.commit();
  const { copy, write } = await copyOf(project);
  write({ a: 'a' });
  const removal = removeAsked(app, copy, async () => {
    onTestFinished(holdCopy(app.places, 'w'));
    return true;
  });
  await expect(removal).rejects.toThrow('running weft');
  expect(copyNames(project)).toEqual(['w']);
});

test('an empty copy is kept while another weft works in it', async () => {
  const project = repository();
  const { host } = await copyOf(project);
  onTestFinished(holdCopy(host.places, 'w'));
  await (await enterCopy(host, 'w', () => {}, 'en')).leave();
  expect(copyNames(project)).toEqual(['w']);
});

test('a copy that was never finished is not entered', async () => {
  const { host, copy } = await copyOf(repository());
  updateRecord(copy, { base: undefined });
  await expect(enterCopy(host, 'w', () => {}, 'en')).rejects.toMatchObject({ phrase: { code: 'worktree.incomplete' } });
});

test('/worktree remove keeps a copy with work when its question gets no answer', async () => {
  const { app, project } = await startApp();
  project.commit();
  (await copyOf(project)).write({ a: 'a' });
  await runSlashCommand(app, '/worktree remove w');
  expect(copyNames(project)).toEqual(['w']);
});

test('in a terminal, an apply that is answered with no changes nothing', async () => {
  const project = repository({ a: 'old\n' });
  (await copyOf(project)).write({ a: 'fresh\n' });
  const terminal = openTerminal(project, ['worktrees', 'apply', 'w']);
  await terminal.waitFor(/\+fresh[\s\S]*\?/);
  await terminal.answer('\r');
  expect([await terminal.exited, project.read('a')]).toEqual([4, 'old\n']);
});

test('-w takes a schema that is given as JSON text', async () => {
  const [project, scripted] = [repository({ a: 'a\n' }), await model([{ text: '7' }])];
  const run = await project.run(['-w', '-p', 'count', '--output-schema', '{"type":"integer"}', ...scripted.flags()]);
  expect([run.code, run.stdout]).toEqual([0, '7\n']);
});
