import { readdirSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { call, model as serve, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { WEFT } from '../../support/workspace.ts';
import { gated, session } from './support.ts';

test('a burst of lines is one message, with or without paste markers, and waits for Enter', async () => {
  const { terminal, model, said } = await session(['First.', 'Second.']);
  for (const [index, enter] of [terminal.type, terminal.paste].entries()) {
    enter('one\rtwo\rthree');
    await terminal.waitFor(/› one\n {2}two\n {2}three$/);
    await sleep(300);
    expect(model.requests).toHaveLength(index);
    terminal.press('enter');
    await terminal.waitFor(['First.', 'Second.'][index]!);
  }
  expect(said()).toEqual(['one\ntwo\nthree', 'one\ntwo\nthree']);
});

test('a long paste is folded in the draft and sent exactly', async () => {
  const text = `${'all:\n\tmake 日本語 $& 😀\n'.repeat(4000)}end`;
  const { terminal, said } = await session([], { flags: ['--context', '1m'] });
  terminal.paste('x\n'.repeat(50));
  terminal.press('backspace');
  terminal.paste(text);
  await terminal.waitFor(/› \[pasted lines: 8001, 116 kB\]$/);
  terminal.press('enter');
  await expect.poll(said).toEqual([text]);
});

test('every way to add a line works, and so do the readline keys', async () => {
  const { terminal, said } = await session();
  terminal.type('a\x1b\rb\nc\x1b[13;2ud\\\rworld hello \x01\x1bd\x04\x05\x19 wrong\x17\x7f\x1b[A!');
  await terminal.waitFor('d!\n  hello world');
  terminal.press('enter');
  await expect.poll(said).toEqual(['a\nb\nc\nd!\nhello world']);
});

test('a message sent during a turn reaches the next step, and Esc gives an untaken one back', async () => {
  const first = gated(call('list'));
  const { terminal, model, said } = await session([first.step, { text: 'Starting', fault: 'hang' }, 'Finished.']);
  terminal.send('go');
  terminal.send('also this');
  await terminal.waitFor('› also this');
  await expect.poll(() => model.requests.length).toBe(1);
  first.open();
  await terminal.waitFor('Starting');
  expect(said()).toEqual(['go', 'also this']);

  terminal.send('not taken');
  await terminal.waitFor('› not taken');
  terminal.press('escape');
  await terminal.waitFor(/Interrupted\..*──\n› not taken$/s);
  terminal.press('enter');
  await terminal.waitFor('Finished.');
  expect(said()).toEqual(['go', 'also this', 'not taken']);
});

test('history is private and masked, and a later run can browse and search it', async () => {
  const env = { OPENAI_API_KEY: 'sk-canary-0123456789abcdef' };
  const { terminal, project, model } = await session(['One.', 'Two.'], { env });
  terminal.send(`apples ${env.OPENAI_API_KEY}`);
  await terminal.waitFor('One.');
  terminal.send('pears');
  await terminal.waitFor('Two.');
  const path = `${project.home}/projects/${readdirSync(`${project.home}/projects`)[0]}/history.jsonl`;
  expect(project.read(path)).not.toContain('canary');
  expect(statSync(path).mode & 0o777).toBe(0o600);

  const later = openTerminal(project, model.flags());
  await later.ready();
  later.type('unsent');
  later.press('up');
  await later.waitFor(/› pears$/);
  later.press('down');
  await later.waitFor(/› unsent$/);
  later.press('ctrl+r');
  await later.waitFor('Earlier input');
  later.send('apl');
  await later.waitFor(/──\n› apples/);
});

test('commands and paths complete, and ignored files are not offered', async () => {
  const files = { '.gitignore': 'built\n', 'built/my notes.md': '', 'docs/deep/my notes.md': 'the content' };
  const { terminal, model } = await session([], { files });
  terminal.type('/comp');
  await terminal.waitFor('→ /compact');
  terminal.press('tab');
  await terminal.waitFor(/› \/compact$/);
  terminal.press('ctrl+u');
  terminal.type('see @mynot');
  await terminal.waitFor(/→ docs\/deep\/my notes.md$/);
  terminal.press('tab', 'enter');
  await expect.poll(() => model.requests[0]?.raw).toContain('the content');
});

test('Ctrl+G edits the draft in $EDITOR, !command runs at once, and Shift+Tab cycles the mode', async () => {
  const { terminal, model, said } = await session([], { env: { EDITOR: 'sh -c \'echo " edited" >> "$0"\'' } });
  terminal.send('!echo from $((40 + 2))');
  await terminal.waitFor(/^from 42$/m);
  terminal.type('draft');
  terminal.press('ctrl+g');
  await terminal.waitFor(/› draft edited$/);
  for (const mode of ['edit', 'auto', 'plan', 'ask']) {
    terminal.press('shift+tab');
    await terminal.waitFor(`── ${mode} ·`);
  }
  terminal.press('enter');
  await expect.poll(said).toEqual(['draft edited']);
  expect(model.requests[0]!.raw).toContain('from 42');
});

test('a message typed before weft has started is sent', async () => {
  const scripted = await serve(['Heard.']);
  const command = ['sh', '-c', 'read -r _; exec "$@"', 'sh', process.execPath, WEFT];
  const terminal = openTerminal(workspace(), scripted.flags(), { command });
  terminal.type('\rearly words\r');
  await terminal.waitFor(/› early words.*Heard/s);
});
