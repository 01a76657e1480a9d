import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { shareWorktreeState } from '../../../src/features/moves/index.ts';
import { mergeIntoShared } from '../../../src/features/moves/merge.ts';
import { fingerprint } from '../../../src/host/fingerprint.ts';
import { startApp } from '../../support/app.ts';
import { openEditor } from '../../support/editor.ts';
import { hasSandbox } from '../../support/gate.ts';
import { call, model, workspace } from '../../support/index.ts';
import { projectData } from '../../support/sessions.ts';
import type { Workspace } from '../../support/workspace.ts';
import { edit, shell, turn } from '../undo/helpers.ts';

const remember = (text: string) => call('memory', { action: 'save', text });
const memories = async (project: Workspace, cwd: string) => (await project.run(['memory', 'list'], { cwd })).stdout;
const sessions = async (project: Workspace, cwd: string) => (await project.run(['sessions', 'list'], { cwd })).stdout;

async function used() {
  const project = workspace({ a: 'old' });
  await turn(project, [edit('a', 'old', 'new'), remember('Staging is called heron')]);
  return project;
}

test.each([
  ['this version', () => {}],
  ['0.1.0', (state: string) => rmSync(join(state, 'place.json'))],
])('sessions, memories and undo that %s stored follow a moved project', async (_version, age) => {
  const project = await used();
  age(projectData(project));
  renameSync(project.cwd, project.path('~/moved'));

  expect(await memories(project, '~/moved')).toContain('heron');
  const next = await turn(project, [], ['-c'], '~/moved');
  expect(next.model.requests[0]?.raw).toContain('old_string');
  expect((await project.run(['undo'], { cwd: '~/moved' })).code).toBe(0);
  expect([project.read('~/moved/a'), project.exists('.')]).toEqual(['old', false]);
});

/** A project as 0.1.0 left it, without the named parts of its state. */
async function released(files: Record<string, string>, ...missing: string[]) {
  const project = workspace({ ...files, '../unrelated/other': '' });
  await turn(project, [remember('Staging is called heron')]);
  for (const part of ['place.json', ...missing]) rmSync(join(projectData(project), part), { recursive: true });
  return project;
}

const manyFiles = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`file${index}`, '']));

test.each([
  ['has gained and lost files', { a: '', b: '', c: '' }, '../renamed', []],
  ['has more files than its prompt lists', { c: '', ...manyFiles }, '../renamed', []],
  ['has only memories and was renamed', { c: '' }, '../renamed', ['sessions']],
  ['has only memories and was moved', { c: '' }, '~/project', ['sessions']],
])('a project that 0.1.0 last saw is found if it %s', async (_case, files, to, missing) => {
  const project = await released(files, ...missing);
  project.write({ later: '' });
  rmSync(project.path('c'));
  // The rename must show in the folder's times, which advance in ticks.
  await vi.waitUntil(() => Date.now() > statSync(project.cwd).mtimeMs + 20);
  renameSync(project.cwd, project.path(to));
  expect(await memories(project, to)).toContain('heron');
});

test.each([[[]], [['sessions']]])('no other project takes the state of a deleted one, without %j', async (missing) => {
  const project = await released({ a: '' }, ...missing);
  rmSync(project.cwd, { recursive: true });
  expect(await memories(project, '../unrelated')).not.toContain('heron');
});

test('a move to another drive is followed too', async () => {
  const project = workspace({ a: 'old' });
  await turn(project, [remember('Staging is called heron')]);
  const place = join(projectData(project), 'place.json');
  writeFileSync(place, JSON.stringify({ ...JSON.parse(readFileSync(place, 'utf8')), device: -1 }));
  await project.run(['-a', project.cwd, '../carried'], { command: ['cp'] });
  rmSync(project.cwd, { recursive: true });
  expect(await memories(project, '../carried')).toContain('heron');
});

test('neither a copy nor a new project at the old path takes the state of one that was moved', async () => {
  const project = await used();
  cpSync(project.cwd, project.path('../copy'), { recursive: true, preserveTimestamps: true });
  renameSync(project.cwd, project.path('../renamed'));
  mkdirSync(project.cwd);

  for (const cwd of ['../copy', '.']) expect(await sessions(project, cwd)).not.toContain('task');
  expect(await sessions(project, '../renamed')).toContain('task');
});

test('a project that is deleted and made again at its path keeps its state', async () => {
  const project = await used();
  rmSync(project.cwd, { recursive: true });
  mkdirSync(project.cwd);
  expect(await memories(project, '.')).toContain('heron');
});

test('trust is asked again after a move', async () => {
  const project = workspace({ '.weft/config.json': { permissions: { allow: ['shell(touch *)'] } } });
  await project.run(['trust']);
  expect((await turn(project, [])).stderr).not.toContain('trust');
  renameSync(project.cwd, project.path('../renamed'));
  expect((await turn(project, [], [], '../renamed')).stderr).toContain('trust');
});

test('a project that is moved in the middle of a command goes on at its new place, and the whole turn is undone', async () => {
  const project = workspace({ a: 'old', b: 'old', c: 'old' });
  const { stderr, model } = await turn(project, [
    edit('a', 'old', 'new'),
    shell('printf new > b; D=$PWD; mv "$D" "$D/../../$(basename "$(dirname "$D")")/home/moved"'),
    edit('c', 'old', 'new'),
    shell('pwd'),
  ]);
  expect(stderr).toContain('has moved');
  expect(model.results().at(-1)).toBe(project.path('~/moved'));

  expect((await project.run(['undo'], { cwd: '~/moved' })).code).toBe(0);
  expect(['a', 'b', 'c'].map((name) => project.read(`~/moved/${name}`))).toEqual(['old', 'old', 'old']);
});

test('/undo and then a command and a hook work at the new place of a project that was renamed while weft was idle', async () => {
  const hooks = { turnEnd: [{ command: 'pwd > ~/hook-ran-in' }] };
  const project = workspace({ a: 'old', '~/.weft/config.json': { hooks } });
  const scripted = await model([shell('printf new > a'), 'One.', shell('printf made > b'), 'Two.']);
  const editor = await openEditor(project, [...scripted.flags(), '--mode', hasSandbox ? 'auto' : 'full']);
  const { sessionId } = await editor.newSession();
  await editor.prompt(sessionId, 'one');
  renameSync(project.cwd, project.path('../renamed'));

  await editor.prompt(sessionId, '/undo');
  expect(project.read('../renamed/a')).toBe('old');
  await editor.prompt(sessionId, 'two');
  expect([project.read('../renamed/b'), project.read('~/hook-ran-in')]).toEqual(['made', `${project.root}/renamed\n`]);
  expect([project.exists('.'), editor.questions]).toEqual([false, []]);
});

async function isCurlDenied(project: Workspace, cwd: string) {
  const scripted = await model([shell('curl --version')]);
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()], { cwd });
  return scripted.results()[0]?.includes('shell(curl *)');
}

test("a worktree's list of memories starts on a line of its own in the shared list", async () => {
  const project = workspace({ 'own/memory/MEMORY.md': '- wren\n', 'shared/memory/MEMORY.md': '- heron' });
  await mergeIntoShared({ projectData: project.path('own'), sharedData: project.path('shared') });
  expect(project.read('shared/memory/MEMORY.md')).toBe('- heron\n- wren\n');
});

test('worktrees share memories and kept rules, also those that 0.1.0 kept apart, but not sessions', async () => {
  const project = await used();
  project.commit();
  project.git('worktree', 'add', '../side');
  const side = project.path('../side');
  const state = `${project.home}/projects/${basename(side)}-${fingerprint(side)}`;
  project.write({
    [`${state}/memory/queue.md`]: 'The queue is called wren\n',
    [`${state}/permissions.json`]: { version: 1, allow: [], deny: ['shell(curl *)'] },
  });

  expect(await memories(project, side)).toContain('heron');
  expect(await memories(project, '.')).toContain('queue');
  expect(await isCurlDenied(project, '.')).toBe(true);
  expect(await sessions(project, side)).not.toContain('task');
});

test('a folder that only claims to be a worktree shares nothing', async () => {
  const project = await used();
  project.commit();
  project.git('worktree', 'add', '../side');
  project.write({ '../other/.git': project.read('../side/.git') });
  expect(await memories(project, '../other')).not.toContain('heron');
});

test.each([
  ['MEMORY.md', { 'MEMORY.md': 'shared\nown\n' }],
  ['queue.md', { 'queue.md': 'shared\n', 'queue-2.md': 'own\n' }],
])('a worktree and its repository both keep their %s', async (name, expected) => {
  const data = workspace({ [`own/memory/${name}`]: 'own\n', [`shared/memory/${name}`]: 'shared\n' });
  await shareWorktreeState({ projectData: data.path('own'), sharedData: data.path('shared') } as any);
  for (const [file, text] of Object.entries(expected)) expect(data.read(`shared/memory/${file}`)).toBe(text);
});

test('a project that is moved while weft runs is asked about, and is not trusted meanwhile', async () => {
  const project = workspace({ '.weft/config.json': { permissions: { allow: ['write'] } } });
  await project.run(['trust']);
  const choose = vi.fn(async () => undefined);
  const { app } = await startApp(['One.'], {}, { cwd: project.cwd, env: project.env, dialogs: { choose } as any });
  expect(app.settings.trusted).toBe(true);
  renameSync(project.cwd, project.path('../renamed'));
  await app.send('one');
  expect([choose.mock.calls.length, app.settings.trusted]).toEqual([1, false]);
});
