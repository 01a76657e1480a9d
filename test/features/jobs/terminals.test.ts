import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { showsPasswordPrompt } from '../../../src/features/jobs/passwords.ts';
import { except, gateOf, hasSandbox, runIn, shell } from '../../support/gate.ts';
import { call, model, play, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';

const tty = (command: string, more = {}) => shell(command, { tty: true, ...more });
const type = (text: string, until?: string) => call('job', { id: '1', action: 'input', text, until });
const END = 'never printed';

test('the model types into a program on a terminal, control keys included, and reads what is new', async () => {
  const ask = `trap 'echo caught; exit 5' INT; [ -t 0 ] && printf 'name? '; read name; printf "hi $name\\nmore? "; read _`;
  const { results } = await play({}, [tty(ask), type('Ana\n', 'more'), type('^C', END), 'Done.']);
  expect(results).toEqual([
    expect.stringMatching(/^name\?\n\[Still running as job 1/),
    'name? Ana\nhi Ana\nmore?\n[Job 1 is running.]',
    'more? ^Ccaught\n[Job 1 has ended, exit code 5.]',
  ]);
});

test('stepping round a loop with the same input and output is never a repetition', async () => {
  const steps = Array.from({ length: 8 }, () => type('c\n', 'hit'));
  const { run, results } = await play({}, [tty(`while printf '> '; read _; do echo hit; done`), ...steps, 'Done.']);
  expect([run.code, results.length]).toEqual([0, 9]);
});

const onLinux = test.skipIf(!existsSync(`/proc/self/task/${process.pid}/children`));

onLinux('a typed line that is longer than the terminal allows reaches the program whole', async () => {
  const { results } = await play({}, [tty('wc -c'), type(`${'é'.repeat(3000)}\n\x04`, END), 'Done.']);
  expect(results[1]).toMatch(/\n6001\n\[Job 1 has ended/);
});

onLinux('an unfinished line of a program that is still at work is not taken for a prompt', async () => {
  const project = workspace();
  const script = [tty(`printf 'Loading... '; sleep 0.7; : > loaded; read _`), () => `${project.exists('loaded')}`];
  expect((await runIn(project, script, ['--mode', 'full'])).run.stdout).toBe('true\n');
});

onLinux('a line that is read without being shown is a password, in whatever words it is asked for', async () => {
  const ask = `stty -echo; echo 'Mot de passe :'; sleep 0.2; read _`;
  const played = await play({}, [tty(ask), call('job', { id: '1', action: 'wait' }), 'Done.']);
  expect(played.model.requests.at(-1)?.raw).toContain('asks for a password');
});

test('a program that hides its input without asking for anything is typed into as usual', async () => {
  const played = await play({}, [tty('stty -echo; echo ready; cat'), type('hi\n'), 'Done.']);
  expect(played.model.requests.at(-1)?.raw).not.toContain('asks for a password');
});

test('until takes (?i) for "ignore case"', async () => {
  const { results } = await play({}, [
    tty(`printf '> '; read _; echo READY; sleep 30`),
    type('\n', '(?i)ready'),
    'Done.',
  ]);
  expect(results[1]).toContain('READY\n[Job 1 is running.]');
});

test('a prompt for a token or key is one for a password, and a prompt for its name is not', () => {
  const asks = (prompt: string) =>
    showsPasswordPrompt({ running: true, screen: { isFullScreen: false, prompt } } as any);
  const prompts = [
    '? Paste your authentication token: ',
    'AWS Secret Access Key [None]: ',
    'Token name: ',
    'Sort key: ',
  ];
  expect(prompts.map(asks)).toEqual([true, true, false, false]);
});

test('without a pseudo-terminal the program has pipes, and the model is told', async () => {
  const project = workspace({ '~/bin/keep': '' });
  symlinkSync('/bin/sh', project.path('~/bin/sh'));
  const script = [tty(`printf '> '; while read a; do echo "got $a"; done`), type('x\n\x04', END)];
  const { results } = await runIn(project, script, ['--mode', 'full'], { env: { PATH: project.path('~/bin') } });
  expect(results).toEqual([expect.stringContaining('no pseudo-terminal'), 'got x\n[Job 1 has ended, exit code 0.]']);
});

test.skipIf(!hasSandbox)('in auto mode a sandboxed program takes input unasked, and stays confined', async () => {
  const project = workspace();
  const { run, results } = await runIn(project, [tty('sh'), type('touch in ~/out; exit\n', END)], ['--mode', 'auto']);
  expect(results[1]).toContain('Read-only file system');
  expect([run.code, project.exists('in'), project.exists('~/out')]).toEqual([0, true, false]);
});

test('allowing a program does not allow what is typed into it', async () => {
  const project = workspace();
  const { run } = await runIn(
    project,
    [tty('node'), type("fs.writeFileSync('f', '')\n")],
    ['--allow', 'shell(node)', '--allow', 'shell(fs*)'],
  );
  expect([run.code, run.stderr, project.exists('f')]).toEqual([
    4,
    expect.stringContaining("--allow 'input(node)'"),
    false,
  ]);
});

test('a denied command cannot be typed in pieces', async () => {
  const { project, results } = await play(
    { a: '' },
    [tty('sh'), type('r'), type('m a\n'), 'Done.'],
    ['--deny', 'shell(rm *)', '--allow', 'shell(sh)'],
  );
  expect([results[2], project.exists('a')]).toEqual([expect.stringContaining('deny rule'), true]);
});

test('input is judged by the mode, by where its program runs, and by the rules', async () => {
  const { app, decide } = await gateOf({
    allow: ['shell(ls *)', 'input(git add -p)'],
    deny: ['shell(rm *)', 'input(psql *)'],
  });
  const typed = (input: string) => {
    const [mode, confinement, line, command] = input.split('|');
    app.setMode(mode as any);
    return decide('job', { kind: 'command', command, typedInto: { line, confinement } } as any);
  };
  const cases = {
    allow: [
      'ask|none|bash|ls -l\n',
      'ask|none|git add -p|y\n',
      'auto|project|python3|f(\n',
      'plan|read-only|python3|1\n',
      'full|none|python3|f(\n',
    ],
    ask: [
      'ask|none|python3|ls\n',
      'ask|none|bash|touch a\n',
      'auto|none|bash|ls\n',
      'ask|project|python3|1\n',
      'full|none|bash|\x1b[A\n',
    ],
    deny: [
      'plan|none|git add -p|y\n',
      'plan|project|python3|1\n',
      'auto|project|bash|rm a\n',
      'full|none|psql db|\\q\n',
    ],
  };
  for (const [decision, inputs] of Object.entries(cases))
    for (const input of inputs) expect(await except(decision, typed, [input])).toEqual([]);
});

test('a password goes from the user to the program, and neither to the model nor into the log', async () => {
  const project = workspace({
    'login.sh': 'read -rsp "Password: " word; echo; echo ${#word} > got; echo "you said $word"',
  });
  const scripted = await model([tty('bash login.sh'), 'Logged in.']);
  const terminal = openTerminal(project, [...scripted.flags(), '--mode', 'full', 'go']);
  await terminal.waitFor('Your answer goes to that program');
  await terminal.answer('sesame\r');
  await terminal.waitFor('Logged in.');
  expect([project.read('got'), ...scripted.results()]).toEqual(['6\n', 'Password:\nyou said [password]']);
  const files = readdirSync(project.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map((entry: any) => readFileSync(join(entry.parentPath ?? entry.path, entry.name), 'latin1'));
  expect([terminal.raw(), ...stored].filter((text) => text.includes('sesame'))).toEqual([]);
});

test('with nobody to type a password, a wait ends and the model is told', async () => {
  const { model } = await play({}, [
    tty('printf "Enter passphrase: "; read _'),
    call('job', { id: '1', action: 'wait' }),
    'Stuck.',
  ]);
  expect(model.requests.at(-1)?.raw).toContain('nobody can type one');
});

test("the user's own command gets the real terminal, and the model reads what it showed", async () => {
  const project = workspace({ 'a.txt': 'one\n' });
  project.commit();
  project.write({ 'a.txt': 'two\n' });
  const scripted = await model(['Seen.']);
  const terminal = openTerminal(project, scripted.flags());
  await terminal.ready();
  terminal.send('!git add -p');
  await terminal.waitFor('Stage this hunk');
  terminal.type('y\r');
  await terminal.waitFor('exit 0');
  terminal.send('look');
  await terminal.waitFor('Seen.');
  expect(project.git('status', '--short')).toBe('M  a.txt\n');
  expect(scripted.requests[0]?.raw).toMatch(/\+two.*Stage this hunk/);
  expect(terminal.text().match(/Stage this hunk/g)).toHaveLength(1);
});
