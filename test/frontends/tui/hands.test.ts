import { chmodSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { Draft } from '../../../src/frontends/tui/input/draft.ts';
import { Vim } from '../../../src/frontends/tui/input/vim.ts';
import { call, workspace } from '../../support/index.ts';
import { gated, session } from './support.ts';

const IMAGE = PNG.sync.write(new PNG({ width: 2, height: 2 }));

/** The environment in which this script stands in for a clipboard program. */
function clipboard(name: string, script: string) {
  const folder = workspace({ [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(folder.path(name), 0o755);
  return { PATH: `${folder.cwd}:${process.env.PATH}` };
}

test('Up takes a waiting message back, and only its correction is sent', async () => {
  const reply = gated(call('list', {}));
  const { terminal, model, said } = await session([reply.step, 'Finished.']);
  terminal.send('go');
  await expect.poll(() => model.requests.length).toBe(1);
  terminal.send('use tabs');
  await terminal.waitFor(/› use tabs\n.*›$/s);
  terminal.press('up', 'ctrl+w');
  terminal.send('spaces');
  await terminal.waitFor(/› use spaces\n.*›$/s);
  reply.open();
  await terminal.waitFor('Finished.');
  expect(said()).toEqual(['go', 'use spaces']);
});

test('Ctrl+C on a Cyrillic layout interrupts under the kitty protocol', async () => {
  const { terminal } = await session([{ text: 'Thinking', fault: 'hang' }], { env: { TERM: 'xterm-kitty' } });
  terminal.send('go');
  await terminal.waitFor('Thinking');
  expect(terminal.raw()).toContain('\x1b[>5u');
  terminal.type('\x1b[1089::99;5u');
  await terminal.waitFor('Interrupted.');
});

test.each(['true', 'sh ./code'])('the editor `%s`, which does not wait, gets a hint', async (EDITOR) => {
  const { terminal } = await session([], { env: { EDITOR }, files: { code: 'sleep 1.1' } });
  terminal.type('my draft');
  terminal.press('ctrl+g');
  await terminal.waitFor(/--wait.*› my draft$/s);
});

test.each([
  ['wl-paste', { WAYLAND_DISPLAY: 'none' }, '| base64 -d'],
  ['xclip', { DISPLAY: 'none' }, '| base64 -d'],
  ['powershell.exe', { WSL_DISTRO_NAME: 'none' }, ''],
])('Ctrl+V attaches the image that %s gives', async (program, env, decode) => {
  const found = clipboard(program, `echo ${IMAGE.toString('base64')} ${decode}`);
  const { terminal, model } = await session(['Finished.'], { env: { ...env, ...found } });
  terminal.type('see');
  terminal.press('ctrl+v');
  await terminal.waitFor('› see [image 1]');
  terminal.press('enter');
  await terminal.waitFor('Finished.');
  expect(String(model.requests[0]?.raw)).toContain(IMAGE.toString('base64'));
});

test('a dropped path attaches its file', async () => {
  const { terminal, project, model } = await session(['Finished.'], { files: { 'my notes.txt': 'the content\n' } });
  terminal.send(`${project.path('my notes.txt').replace(' ', '\\ ')} `);
  await terminal.waitFor('Finished.');
  expect(String(model.requests[0]?.raw)).toContain('the content');
});

test('a path that the terminal drops as typed text attaches its file too', async () => {
  const { terminal, project } = await session([], { files: { 'my notes.txt': '' } });
  terminal.type(`'${project.path('my notes.txt')}' `);
  await terminal.waitFor('› @"my notes.txt"');
});

test("a user's own command keeps a name that weft has since taken", async () => {
  const names = ['copy', 'theme', 'vim', 'new', 'add-dir'];
  const files = Object.fromEntries(names.map((name) => [`~/.weft/commands/${name}.md`, `My own ${name}.`]));
  const { terminal, model } = await session([], { files });
  for (const name of names) {
    terminal.send(`/${name} now`);
    await expect.poll(() => model.requests.at(-1)?.raw).toContain(`My own ${name}.`);
  }
});

test('the hint names Ctrl+B while a command runs', async () => {
  const { terminal } = await session([call('shell', { command: 'sleep 60' })], { flags: ['--mode', 'full'] });
  terminal.send('go');
  await expect.poll(terminal.raw).toContain('Ctrl+B backgrounds');
  terminal.press('escape');
  await terminal.waitFor('Interrupted.');
});

test('Esc Esc rewinds, and returns the prompt for editing', async () => {
  const { terminal } = await session(['Finished.']);
  terminal.send('my first try');
  await terminal.waitFor('◆');
  terminal.press('escape', 'escape');
  await terminal.waitFor(/→ .*my first try/);
  terminal.press('enter');
  await terminal.waitFor('Rewind what?');
  terminal.press('enter');
  await terminal.waitFor(/› my first try$/);
});

test('/copy gives the clipboard the last code block, or asks the terminal to copy', async () => {
  const env = { DISPLAY: 'none', ...clipboard('xclip', '[ ! -e copied ] && cat > copied') };
  const { terminal, project } = await session(['Run:\n```sh\nmake all\n```'], { env });
  terminal.send('go');
  await terminal.waitFor('◆');
  terminal.send('/copy code');
  await terminal.waitFor('Copied.');
  expect(project.read('copied')).toBe('make all');
  terminal.send('/copy code');
  await terminal.waitFor('Sent to the terminal');
  expect(terminal.raw()).toContain(`\x1b]52;c;${btoa('make all')}\x07`);
});

test('/add-dir lets the model read another folder unasked', async () => {
  const other = workspace({ 'b.txt': 'over here\n' });
  const { terminal, model } = await session([call('read', { path: other.path('b.txt') }), 'Finished.']);
  terminal.send(`/add-dir ${other.cwd}`);
  terminal.send('go');
  await terminal.waitFor('Finished.');
  expect(model.results()[0]).toContain('over here');
});

test('/exit leaves, as /quit does', async () => {
  const { terminal } = await session();
  terminal.send('/exit');
  expect(await terminal.exited).toBe(0);
});

test('/theme plain and /vim take effect and are kept', async () => {
  const { terminal, project } = await session();
  terminal.send('/theme plain');
  await terminal.waitFor(/sample\.ts.*›$/s);
  const written = terminal.raw().length;
  terminal.send('/vim');
  await terminal.waitFor('Vim keys are on');
  terminal.type('one two');
  terminal.press('escape');
  await expect.poll(terminal.raw).toContain('NORMAL');
  terminal.type('0dw');
  await terminal.waitFor(/› two$/);
  expect(terminal.raw().slice(written)).not.toContain('m\x1b[');
  expect(JSON.parse(project.read('~/.weft/config.json'))).toEqual({ theme: 'plain', vim: true });
});

test.each([
  ['one two three', '0wcwsix', 'one six three'],
  ['one two three', '0d2w', 'three'],
  ['a b', '0cwx', 'x b'],
  ['call(a, b)', '0dt(', '(a, b)'],
  ['日本語😀', 'x0rx', 'x本語'],
  ['one\ntwo', 'ddP', 'two\none'],
  ['one\ntwo', 'ggyyGp', 'one\ntwo\none'],
  ['one two', 'bDu', 'one two'],
  ['one two three', 'bbldiw', 'one  three'],
  ['one two three', 'bbdaw', 'one three'],
  ['f(a, g(b), c) d', '0fcci(x', 'f(x) d'],
  ['say "a b" now', '0da"', 'say  now'],
  ['a b c d', '0dw..', 'd'],
  ['a b c', '0ciwxy\x1bw.', 'xy xy c'],
  ['one', 'Ozero', 'zero\none'],
  ['one', '0Z2xA!', 'e!'],
])('Vim keys: %j with %s', (text, keys, expected) => {
  const draft = new Draft();
  const vim = new Vim(draft, () => {});
  draft.value = text;
  for (const part of keys.split('\x1b')) {
    vim.press({ name: 'escape', text: '' });
    vim.press({ name: 'text', text: part });
  }
  expect(draft.value).toBe(expected);
});
