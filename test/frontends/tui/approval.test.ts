import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { call } from '../../support/index.ts';
import { gated, session } from './support.ts';

const touch = call('shell', { command: 'touch made' });

test('typing through the opening of a prompt answers nothing and loses nothing', async () => {
  const reply = gated(touch);
  const { terminal, project, model, said } = await session([reply.step, 'Finished.']);
  terminal.send('go');
  await expect.poll(() => model.requests.length).toBe(1);
  terminal.type('y');
  await terminal.waitFor('› y');
  reply.open();
  for (const letter of 'es 1 more thing, and no pause') {
    terminal.type(letter);
    await sleep(15);
  }
  await terminal.waitFor(/Run this command\?.*› yes 1 more thing, and no pause$/s);
  terminal.press('enter');
  await terminal.waitFor(/›$/);
  expect([project.exists('made'), model.requests.length]).toEqual([false, 1]);

  await terminal.answer('y');
  await terminal.waitFor('Finished.');
  expect(project.exists('made')).toBe(true);
  expect(said()).toEqual(['go', 'yes 1 more thing, and no pause']);
});

test('a letter that goes on into a word after a pause belongs to the draft', async () => {
  const { terminal, project } = await session([touch]);
  terminal.send('go');
  terminal.type('tell ');
  await terminal.waitFor('Run this command?');
  await terminal.answer('y');
  await sleep(30);
  terminal.type('ourself');
  await terminal.waitFor('› tell yourself');
  terminal.press('escape');
  await terminal.waitFor('Interrupted.');
  expect(project.exists('made')).toBe(false);
});

test('prompts are translated and take a full-width key', async () => {
  const questions = { ja_JP: 'このコマンドを実行しますか？', zh_CN: '运行此命令？', pt_BR: 'Executar este comando?' };
  const approve = async ([locale, question]: [string, string]) => {
    const { terminal, project } = await session([touch, 'Finished.'], { cols: 40, env: { LANG: `${locale}.UTF-8` } });
    terminal.send('go');
    await terminal.waitFor(/^ {2}y .*\n(.*\n)*›$/m);
    const prompt = terminal.screen().slice(terminal.screen().indexOf(question));
    expect(prompt).toMatch(/^.+[?？]\n( {2}[a-z] [^…\n]+\n)+/);
    expect(prompt).not.toMatch(/yes|context\b/);
    await terminal.answer('ｙ');
    await terminal.waitFor('Finished.');
    expect(project.exists('made')).toBe(true);
  };
  await Promise.all(Object.entries(questions).map(approve));
});

test('n declines by itself or with a note, and a allows the rule that was shown', async () => {
  const make = (name: string) => call('write', { path: name, content: 'x\n' });
  const { terminal, project, model } = await session([make('a'), make('b'), touch, make('c'), touch, 'Finished.'], {
    flags: ['--allow', 'edit(c)'],
  });
  terminal.send('go');
  await terminal.waitFor('Create a?');
  await terminal.answer('n');
  await terminal.waitFor('Create b?');
  await terminal.answer('n');
  await terminal.waitFor('Type a note');
  terminal.send('use c');
  await terminal.waitFor('a, p would allow: shell(touch');
  await terminal.answer('a');
  await terminal.waitFor('Finished.');
  expect(['a', 'b', 'made'].map(project.exists)).toEqual([false, false, true]);
  expect(model.results()[1]).toContain('use c');
});

test('a file that changed while the prompt was open is not overwritten', async () => {
  const edit = call('edit', { path: 'a.txt', old_string: 'old', new_string: 'new' });
  const { terminal, project } = await session([call('read', { path: 'a.txt' }), edit], { files: { 'a.txt': 'old\n' } });
  terminal.send('go');
  await terminal.waitFor(/1 - old\n1 \+ new.*Change a.txt\?/s);
  project.write({ 'a.txt': 'mine\n' });
  await terminal.answer('y');
  await terminal.waitFor('✗ edit');
  expect(project.read('a.txt')).toBe('mine\n');
});

test('a question from the agent leaves the draft alone, and takes an answer in other words', async () => {
  const { terminal, model } = await session([
    call('ask', { question: 'Which?', options: ['red', 'blue'] }),
    'Finished.',
  ]);
  terminal.send('go');
  terminal.type('my draft');
  await terminal.waitFor(/Which\?.*Press Tab.*› my draft$/s);
  terminal.press('tab');
  terminal.send('green');
  await terminal.waitFor(/Finished.*› my draft$/s);
  expect(model.results()[0]).toContain('green');
});

test('the diff of a secret file shows labels in place of its values', async () => {
  const edit = call('edit', { path: '.env', old_string: 'DEBUG=0', new_string: 'DEBUG=1' });
  const { terminal } = await session([call('read', { path: '.env' }), edit], {
    files: { '.env': 'API_TOKEN=canary-51f0c2aa\nDEBUG=0\n' },
    flags: ['--allow', 'read(.env)'],
  });
  terminal.send('go');
  await terminal.waitFor(/API_TOKEN=\[secret.*Change \.env\?/s);
  expect(terminal.raw()).not.toContain('canary');
});

test('a message that begins with p allows nothing', async () => {
  const { terminal, project } = await session([touch, 'Finished.']);
  terminal.send('go');
  await terminal.waitFor('Run this command?');
  await terminal.answer('p');
  await sleep(50);
  terminal.type('lease wait');
  await terminal.waitFor(/Run this command\?.*› please wait$/s);
  expect(project.exists('made')).toBe(false);
});
