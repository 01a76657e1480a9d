import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openEditor } from '../../support/editor.ts';
import { call, model, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { edit, homeText, shell, treeOf, turn } from './helpers.ts';

test('the approval prompt counts the files, and /undo brings back untracked and ignored ones', async () => {
  const project = workspace({ '.gitignore': '*.db\n' });
  project.commit();
  project.write({ 'data/new.csv': '1,2\r\n', 'data/local.db': Buffer.from([0, 255, 1]) });
  const before = treeOf(project.cwd);
  const terminal = openTerminal(project, (await model([shell('rm -rf data'), 'Gone now.'])).flags());
  await terminal.ready();
  terminal.send('clean up');
  await terminal.waitFor('Deletes or moves 2 file(s), 8 B');
  await terminal.answer('y\r');
  await terminal.waitFor('Gone now.');
  expect(project.exists('data')).toBe(false);

  terminal.send('/undo');
  await terminal.waitFor(/recreated +data\/local\.db/);
  expect(treeOf(project.cwd)).toEqual(before);
});

test('/diff shows the changes, /rewind returns files and conversation, and one /redo brings the files back', async () => {
  const project = workspace({ a: 'zero\n' });
  const scripted = await model([
    ...[edit('a', 'zero', 'one'), 'Reply 1.', edit('a', 'one', 'two'), 'Reply 2.'],
    ...[shell('echo made-$((6*7)) > b'), 'Reply 3.', 'Reply 4.'],
  ]);
  const terminal = openTerminal(project, [...scripted.flags(), '--mode', 'full']);
  await terminal.ready();
  for (const n of [1, 2, 3]) {
    terminal.send(`request-${n}`);
    await terminal.waitFor(`Reply ${n}.`);
  }
  terminal.send('/diff');
  await terminal.waitFor('made-42');

  terminal.send('/rewind');
  await terminal.waitFor('2. request-2');
  terminal.press('down', 'enter');
  await terminal.waitFor('Files only');
  terminal.press('enter');
  await terminal.waitFor('back to before: request-2');
  expect([project.read('a'), project.exists('b')]).toEqual(['one\n', false]);

  await terminal.waitFor(/› request-2$/);
  terminal.press('ctrl+u');
  terminal.send('request-4');
  await terminal.waitFor('Reply 4.');
  expect(scripted.requests.at(-1)?.raw.match(/request-\d|undid/g)).toEqual(['request-1', 'request-4']);
  terminal.send('/redo');
  await terminal.waitFor('Redid 2');
  expect([project.read('a'), project.read('b')]).toEqual(['two\n', 'made-42\n']);
});

test('/undo takes back a sub-agent with its turn, and leaves the work of another instance alone', async () => {
  const project = workspace({ a: 'old', b: 'old', c: 'old' });
  const scripted = await model([
    edit('a', 'old', 'new'),
    call('agent', { task: 'change b' }),
    shell('printf new > b'),
    'Child done.',
    'All done.',
    'Again.',
  ]);
  const terminal = openTerminal(project, [...scripted.flags(), '--mode', 'full']);
  await terminal.ready();
  terminal.send('go');
  await terminal.waitFor('All done.');
  await turn(project, [shell('printf new > c')]);

  terminal.send('/undo');
  await terminal.waitFor('Undid 2');
  expect(['a', 'b', 'c'].map(project.read)).toEqual(['old', 'old', 'new']);
  terminal.send('next');
  await terminal.waitFor('Again.');
  expect(scripted.requests.at(-1)?.raw).toContain('The user undid your changes to: a, b.');
});

test('in an editor, a secret file is kept past its turn only once a call changes it, and /undo restores it', async () => {
  const project = workspace({ '.env': 'API_TOKEN=canary-51f0c2aa\n', values: 'API_TOKEN=canary-77e1d3bb\n' });
  symlinkSync('values', project.path('.env.local'));
  const scripted = await model([
    ...[shell('cat .env .env.local; chmod 600 .env; echo > a'), edit('.env', 'absent', 'x'), 'One.'],
    ...[shell('rm .env'), 'Two.'],
  ]);
  const editor = await openEditor(project, [...scripted.flags(), '--mode', 'full']);
  const { sessionId } = await editor.newSession();
  await editor.prompt(sessionId, 'one');
  expect(homeText(project)).not.toContain('canary');

  await editor.prompt(sessionId, 'two');
  expect(project.exists('.env')).toBe(false);
  await editor.prompt(sessionId, '/undo');
  expect(editor.text()).toMatch(/recreated +\.env/);
  expect(project.read('.env')).toBe('API_TOKEN=canary-51f0c2aa\n');
  expect(homeText(project)).not.toContain('canary-77e1d3bb');
});
