import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { copyText } from '../../../src/frontends/tui/input/clipboard.ts';
import { editExternally } from '../../../src/frontends/tui/input/external-editor.ts';
import { History } from '../../../src/frontends/tui/input/history.ts';
import { call, model as serve, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { WEFT } from '../../support/workspace.ts';
import { gated, numbered, session } from './support.ts';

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
  await terminal.waitFor(/^from 42$.*exit 0|exit 0.*^from 42$/ms);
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

test('a run that saves no session saves no history either', () => {
  const project = workspace();
  const history = new History(project.path('history'), String, false);
  history.add('private words');
  expect([history.entries, project.exists('history')]).toEqual([['private words'], false]);
});

test('a history that has outgrown a megabyte loses its older half', () => {
  const path = workspace().path('history');
  const lines = numbered('entry', 53).map((name) => name.padEnd(19_000, '.'));
  const history = new History(path, String);
  for (const line of lines) history.add(line);
  const names = (entries: string[]) => entries.map((entry) => entry.slice(0, 9));
  expect(names(new History(path, String).entries)).toEqual(names(lines.slice(27).reverse()));
});

/** Edits a text with this shell script as the editor. The file is its `$0`. */
function editWith(script: string) {
  vi.stubEnv('VISUAL', `sh -c '${script}'`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return editExternally('draft');
}

test('an editor that is left with a failure changes nothing', async () => {
  expect(await editWith('echo changed > "$0"; exit 1')).toBeUndefined();
});

test('only the user can read the file that the editor gets', async () => {
  expect(await editWith('ls -l "$0" > "$0"')).toMatch(/^-rw-------/);
});

test('the file that the editor got is removed afterwards', async () => {
  const path = await editWith('printf %s "$0" > "$0"');
  expect([path, existsSync(dirname(path!))]).toEqual([expect.stringMatching(/message\.md$/), false]);
});

test("over SSH nothing is copied to the far machine's clipboard", async () => {
  const copies = (env: object) =>
    copyText({ os: 'linux', env: { DISPLAY: 'none', ...env }, find: () => 'true' } as any, 'x');
  expect([await copies({}), await copies({ SSH_CONNECTION: 'x' })]).toEqual([true, false]);
});
