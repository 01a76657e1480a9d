import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { applyMerge } from '../../../src/features/worktrees/apply.ts';
import { planMerge } from '../../../src/features/worktrees/merge.ts';
import { writeMerge } from '../../../src/features/worktrees/write.ts';
import { startApp } from '../../support/app.ts';
import { call } from '../../support/index.ts';
import { WEFT } from '../../support/workspace.ts';
import { beforeEachGit, copyOf, repository } from './support.ts';

/** As on a full disk, git cannot finish a large file, and goes on to the next. */
const failsIn = (commands: string) => `case "$*" in ${commands}) trap '' XFSZ; ulimit -f 20;; esac`;
const LARGE = 'x'.repeat(50_000);

test('a merge that cannot be written whole is taken back', async () => {
  const project = repository({ a: 'a', large: 'small', 'old/b': 'b', z: 'z' });
  fs.chmodSync(project.path('a'), 0o600);
  const { at, write } = await copyOf(project);
  write({ a: 'A', large: LARGE, 'new/c': 'c', z: 'Z' });
  fs.rmSync(at('old'), { recursive: true });
  const run = await project.run(['worktrees', 'apply', 'w'], { env: beforeEachGit(project, failsIn('*read-tree*')) });
  expect([run.code, run.stderr]).toEqual([1, expect.stringContaining('Nothing was applied')]);
  expect([project.git('status', '--short'), project.exists('new')]).toEqual(['', false]);
  expect(fs.statSync(project.path('a')).mode & 0o777).toBe(0o600);
});

test('undo mends a merge that could be neither written nor taken back', async () => {
  const project = repository({ a: 'a', large: LARGE });
  (await copyOf(project)).write({ a: 'A', large: LARGE.toUpperCase() });
  const env = beforeEachGit(project, failsIn('*read-tree*|*checkout-index*'));
  expect((await project.run(['worktrees', 'apply', 'w'], { env })).stderr).toContain('then run weft undo');
  expect([(await project.run(['undo'])).code, project.git('status', '--short')]).toEqual([0, '']);
});

test('a file that is saved just as git starts to write is not taken back', async () => {
  const project = repository({ a: 'a', b: 'b' });
  (await copyOf(project)).write({ a: 'A', b: 'B' });
  const env = beforeEachGit(project, `case "$*" in *read-tree*) printf mine > ${project.path('b')};; esac`);
  expect((await project.run(['worktrees', 'apply', 'w'], { env })).code).toBe(1);
  expect([project.read('a'), project.read('b')]).toEqual(['a', 'mine']);
});

test('undo brings back a link that became a folder, and a private folder that was emptied', async () => {
  const project = repository({ 'real/f': 'f', 'private/g': 'g' });
  fs.symlinkSync('real', project.path('link'));
  fs.chmodSync(project.path('private'), 0o700);
  const { at, write } = await copyOf(project);
  for (const path of ['link', 'private']) fs.rmSync(at(path), { recursive: true });
  write({ 'link/f': 'other' });
  await project.run(['worktrees', 'apply', 'w']);
  expect([project.read('link/f'), (await project.run(['undo'])).code]).toEqual(['other', 0]);
  expect([fs.readlinkSync(project.path('link')), project.read('real/f')]).toEqual(['real', 'f']);
  expect(fs.statSync(project.path('private')).mode & 0o777).toBe(0o700);
});

test('links arrive with the targets that they have in the project', async () => {
  const project = repository({ a: 'a' });
  for (const name of ['kept', 'deleted']) fs.symlinkSync('../outside', project.path(name));
  const { host, copy, at } = await copyOf(project);
  fs.unlinkSync(at('deleted'));
  fs.symlinkSync(at('a'), at('new'));
  await writeMerge(await planMerge(host, copy), 'project');
  expect(fs.readdirSync(project.cwd).sort()).toEqual(['.git', 'a', 'kept', 'new']);
  expect(['kept', 'new'].map((name) => fs.readlinkSync(project.path(name)))).toEqual(['../outside', project.path('a')]);
});

test("a link that a merge brings into the copy, or that is one of git's hooks, leads into the copy", async () => {
  const project = repository({ a: 'a' });
  fs.mkdirSync(project.path('.git/hooks'), { recursive: true });
  fs.symlinkSync('../../a', project.path('.git/hooks/pre-push'));
  const { host, copy, at, write } = await copyOf(project);
  write({ b: 'b' });
  fs.symlinkSync(project.path('a'), project.path('later'));
  await writeMerge(await planMerge(host, copy), 'copy');
  expect(['later', '.git/hooks/pre-push'].map((path) => fs.realpathSync(at(path)))).toEqual([at('a'), at('a')]);
  expect((await planMerge(host, copy)).changes.map(({ path }) => path)).toEqual(['b']);
});

test('a piped diff applies, also to files that are not UTF-8 text', async () => {
  const project = repository({ binary: Buffer.of(0, 1), latin: Buffer.of(0xe9, 10) });
  const changed = { binary: Buffer.of(0, 2), latin: Buffer.of(0xe8, 10) };
  (await copyOf(project)).write(changed);
  await project.run(['worktrees', 'diff'], { command: ['sh', '-c', '"$@" | git apply', 'sh', process.execPath, WEFT] });
  expect({ binary: project.bytes('binary'), latin: project.bytes('latin') }).toEqual(changed);
});

test('changes that the person declines are not applied', async () => {
  const { app, project } = await startApp([], { a: 'a' }, { approve: async () => ({ choice: 'no' }) });
  project.commit();
  const { copy, write } = await copyOf(project);
  write({ a: 'A' });
  const applied = await applyMerge(app, await planMerge(app, copy), new AbortController().signal);
  expect([applied, project.read('a')]).toEqual([false, 'a']);
});

test('a switch to plan mode during the review stops an apply', async () => {
  async function approve() {
    app.setMode('plan');
    return { choice: 'once' } as const;
  }
  const { app, project } = await startApp([], { a: 'a' }, { approve });
  project.commit();
  const { copy, write } = await copyOf(project);
  write({ a: 'A' });
  await expect(applyMerge(app, await planMerge(app, copy), new AbortController().signal)).rejects.toThrow(/plan/i);
  expect(project.read('a')).toBe('a');
});

test('the model cannot apply a copy that conflicts', async () => {
  const { app, project, scripted } = await startApp(
    [call('agent', { apply: 'w' })],
    { a: 'base\n' },
    { overrides: { mode: 'full' } },
  );
  project.commit();
  (await copyOf(project)).write({ a: 'theirs\n' });
  project.write({ a: 'ours\n' });
  await app.send('go');
  expect([scripted.results()[0], project.read('a')]).toEqual([
    expect.stringContaining('Nothing was applied'),
    'ours\n',
  ]);
});

test('the model cannot apply a copy of which one file is denied', async () => {
  const { app, project, scripted } = await startApp(
    [call('agent', { apply: 'w' })],
    {},
    { overrides: { mode: 'full', deny: ['edit(b)'] } },
  );
  project.commit();
  (await copyOf(project)).write({ a: 'a', b: 'b' });
  await app.send('go');
  expect([scripted.results()[0], project.git('status', '--short')]).toEqual([expect.stringContaining('deny rule'), '']);
});
