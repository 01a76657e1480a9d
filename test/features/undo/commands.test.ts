/** The slash commands and their questions, in this process. */

import { expect, test } from 'vitest';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { runUserCommand } from '../../../src/runtime/user-command.ts';
import { startApp } from '../../support/app.ts';
import { call, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import { edit, homeText, shell } from './helpers.ts';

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
  const { app, project, events } = await startApp([...steps, 'Done.'], files, options);
  await app.send('task');
  return { app, project, events, contents: () => ['a', 'b', 'c'].map(project.read).join(' ') };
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
