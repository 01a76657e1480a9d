/** The slash commands and their questions, in this process. */

import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runUnlogged } from '../../../src/core/calls.ts';
import { toolFromPlugin } from '../../../src/features/plugins/index.ts';
import { changedFiles } from '../../../src/features/undo/index.ts';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { runUserCommand } from '../../../src/runtime/user-command.ts';
import { startApp } from '../../support/app.ts';
import { call, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import { edit, homeText, shell, storeOf } from './helpers.ts';

const TOKEN = 'x7Kq2Lm9Vb4Nc8Rt1Zp5';
/** It changes `b` and `c` without naming them, so undo asks about both. */
const DOUBTFUL = shell('sh ../change.sh');

/** An app after one turn. Its user gives the `answers` in order, and then dismisses every question. */
async function after(steps: Step[], answers: string[] = []) {
  const files = {
    a: 'old',
    b: 'old',
    c: 'old',
    '../change.sh': 'printf new > b; printf new > c',
    '../leak.sh': 'printenv DEPLOY_TOKEN > b',
  };
  const dialogs = { choose: async () => answers.shift() } as any;
  const options = { dialogs, overrides: { mode: 'full' }, env: { DEPLOY_TOKEN: TOKEN } } as const;
  const { app, project, scripted } = await startApp([...steps, 'Done.'], files, options);
  await app.send('task');
  return { app, project, scripted, contents: () => ['a', 'b', 'c'].map(project.read).join(' ') };
}

test.each([
  ['cancelling', ['cancel'], 'new new new'],
  ['dismissing the question', [], 'new new new'],
  ['dismissing the question about a file', ['pick'], 'new new new'],
  ['keeping the rest', ['pick', 'keepRest'], 'old new new'],
])('after %s, /undo leaves the doubtful files alone', async (_case, answers, expected) => {
  const { app, contents } = await after([edit('a', 'old', 'new'), DOUBTFUL], answers);
  await runSlashCommand(app, '/undo');
  expect(contents()).toBe(expected);
});

test("/undo asks before it takes back another conversation's turn", async () => {
  const { app, contents } = await after([edit('a', 'old', 'new')], ['no']);
  app.useSession();
  await runSlashCommand(app, '/undo');
  expect(contents()).toBe('new old old');
});

test("/undo leaves what the user's own command has done", async () => {
  const { app, contents } = await after([edit('a', 'old', 'new')]);
  await runUserCommand(app, 'printf mine > b');
  await runSlashCommand(app, '/undo --yes');
  expect(contents()).toBe('old mine old');
});

test.each([
  ['files', 'old', true],
  ['conversation', 'new', false],
])('/rewind of the %s leaves the other as it is', async (part, content, remembers) => {
  const { app, project } = await after([edit('a', 'old', 'new')]);
  await runSlashCommand(app, `/rewind 1 ${part}`);
  expect([project.read('a'), app.session.messages.length > 0]).toEqual([content, remembers]);
});

test('a /rewind that is cancelled at the files keeps the conversation too', async () => {
  const { app } = await after([DOUBTFUL], ['cancel']);
  const { messages } = app.session;
  await runSlashCommand(app, '/rewind 1 both');
  expect(app.session.messages).toEqual(messages);
});

test('the question about a file shows it with its secrets masked', async () => {
  const shown: unknown[] = [];
  const { app } = await after([shell('sh ../leak.sh')]);
  app.dialogs!.choose = async ({ body }): Promise<any> => (shown.push(body) === 1 ? 'pick' : undefined);
  await runSlashCommand(app, '/undo');
  expect(shown[1]).toMatchObject({ path: 'b', after: expect.stringMatching(/^\[secret:/) });
});

test('the record of a command holds none of its secrets', async () => {
  const { project } = await after([shell(`sh ../change.sh ${TOKEN}`)]);
  expect(homeText(project)).toContain('"during":"sh ../change.sh [secret:');
  expect(homeText(project)).not.toContain(TOKEN);
});

test('a change is not made if no checkpoint can be saved for it', async () => {
  const { app, project } = await startApp(
    [edit('a', 'old', 'new'), 'Done.'],
    { a: 'old' },
    { overrides: { mode: 'full' } },
  );
  project.write({ [`${app.places.projectData}/undo/v1/pending`]: 'in the way' });
  await app.send('task');
  expect(project.read('a')).toBe('old');
});

test("/undo leaves git's own files alone", async () => {
  const { app, project } = await after([call('write', { path: '.git/info/exclude', content: 'x' })]);
  await runSlashCommand(app, '/undo --yes');
  expect(project.exists('.git/info/exclude')).toBe(true);
});

test('`weft undo` with a path is a usage error, so that it never undoes more than was meant', async () => {
  expect((await workspace().run(['undo', 'a.txt'])).code).toBe(2);
});

test.each([
  [['/undo', '/redo'], 'put back your changes to: a'],
  [['/rewind 1 conversation'], 'Changed since you last saw them: a'],
])('after %j the model is told of the files', async (lines, told) => {
  const { app, scripted } = await after([edit('a', 'old', 'new')]);
  for (const line of lines) await runSlashCommand(app, line);
  await app.send('more');
  expect(scripted.requests.at(-1)?.raw).toContain(told);
});

test('a fork has the changes of the conversation that it came from', async () => {
  const { app } = await after([edit('a', 'old', 'new')]);
  app.useSession(app.session.fork());
  expect(changedFiles(app)).toEqual(['a']);
});

test("/undo leaves Mercurial's own files alone", async () => {
  const { app, project } = await after([shell('mkdir .hg; cp a .hg/store')]);
  await runSlashCommand(app, '/undo --yes');
  expect(project.exists('.hg/store')).toBe(true);
});

test('the approval of a command names what it would delete outside the project', async () => {
  const asked: unknown[] = [];
  const approve = async (request: unknown) => {
    asked.push(request);
    return { choice: 'no' as const };
  };
  const { app } = await startApp([shell('rm ../notes'), 'Done.'], { '../notes': '' }, { approve });
  await app.send('task');
  expect(JSON.stringify(asked)).toMatch(/undo\.outside.*notes/);
});

test("an ignored file that a plugin's tool names is restored", async () => {
  const { app, project } = await startApp(
    [],
    { '.gitignore': 'out/', 'out/a': 'old' },
    { overrides: { mode: 'full' } },
  );
  const parameters = { properties: { file: { type: 'string' } } };
  const execute = ({ file }: any) => project.write({ [file]: 'new' });
  const tool = toolFromPlugin(app, { name: 't', description: '', parameters, execute });
  const made = { type: 'call', id: '1', name: 't', args: { file: 'out/a' } } as const;
  await app.agent.work((turn) => runUnlogged({ agent: app.agent, turn }, made, tool));
  expect(project.read('out/a')).toBe('new');
  await runSlashCommand(app, '/undo --yes');
  expect(project.read('out/a')).toBe('old');
});

test('/recover says so when the saved copy is gone', async () => {
  const { app, project } = await after([edit('a', 'old', 'new')]);
  await runSlashCommand(app, '/undo');
  rmSync(`${storeOf(project)}/objects`, { recursive: true });
  await expect(runSlashCommand(app, '/recover a')).rejects.toMatchObject({ phrase: { code: 'undo.notRecovered' } });
});
