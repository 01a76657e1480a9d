/** Undo covers all that a turn did, or says what it left out. */
import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { startApp } from '../../support/app.ts';
import { openEditor } from '../../support/editor.ts';
import { hasSandbox } from '../../support/gate.ts';
import { call, model, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { WEFT } from '../../support/workspace.ts';
import { edit, shell, slowCommand, storeOf, treeOf, turn } from './helpers.ts';

test('ignored files outside ignored folders return after a script has changed them', async () => {
  const project = workspace({ '.gitignore': '.env\n*.db\n', 'setup.sh': 'echo A=2 > .env; rm dev.db' });
  project.commit();
  project.write({ '.env': 'A=1\n', 'dev.db': 'rows' });
  await turn(project, [shell('sh setup.sh')]);
  await project.run(['undo', '--yes']);
  expect([project.read('.env'), project.read('dev.db')]).toEqual(['A=1\n', 'rows']);
});

test('an ignored folder that a script deleted is named as left out', async () => {
  const project = workspace({ '.gitignore': 'data/\n', 'data/x': 'x', 'clean.sh': 'rm -r data' });
  await turn(project, [shell('sh clean.sh')]);
  expect(await project.run(['undo', '--yes'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/skipped +data/),
  });
});

test("a job's change goes with its turn, and the turn before stays", async () => {
  const project = workspace({ a: 'old', b: 'old' });
  const slow = slowCommand(project);
  const job = call('shell', { command: `${slow.line}; printf new > b`, background: true });
  const scripted = await model([edit('a', 'old', 'new'), 'One.', job, 'Two.']);
  const editor = await openEditor(project, [...scripted.flags(), '--mode', 'full']);
  const { sessionId } = await editor.newSession();
  for (const text of ['one', 'two']) await editor.prompt(sessionId, text);
  await slow.meanwhile(() => {});
  await vi.waitUntil(() => project.read('b') === 'new', 10_000);

  await editor.prompt(sessionId, '/undo');
  expect([project.read('a'), project.read('b')]).toEqual(['new', 'old']);
});

test.each(['turnStart', 'beforeTool', 'afterTool', 'turnEnd'])('what a %s hook changes is undone', async (event) => {
  const project = workspace({ a: 'old', b: 'b', '../format.sh': 'echo >> a; echo >> b' });
  project.write({ '~/.weft/config.json': { hooks: { [event]: [{ command: 'sh ../format.sh' }] } } });
  await turn(project, [edit('a', 'old', 'new')]);
  expect([project.read('a'), project.read('b')]).toEqual(['new\n', 'b\n']);
  expect((await project.run(['undo', '--yes'])).code).toBe(0);
  expect([project.read('a'), project.read('b')]).toEqual(['old', 'b']);
});

test('a hook that formats only the edited file raises no question', async () => {
  const project = workspace({ a: 'old', '../format.sh': 'echo >> a' });
  project.write({ '~/.weft/config.json': { hooks: { turnEnd: [{ command: 'sh ../format.sh' }] } } });
  await turn(project, [edit('a', 'old', 'new')]);
  expect([(await project.run(['undo'])).code, project.read('a')]).toEqual([0, 'old']);
});

test("what a loop's check changes is undone with the round", async () => {
  const project = workspace({ a: 'old' });
  const scripted = await model([edit('a', 'old', 'new'), 'Done.']);
  const check = 'grep -q new a && echo >> a';
  await project.run(['loop', 'task', '--until', check, '--mode', 'full', ...scripted.flags()]);
  expect(project.read('a')).toBe('new\n');
  expect([(await project.run(['undo'])).code, project.read('a')]).toEqual([0, 'old']);
});

async function withStrayLine() {
  const project = workspace({ a: 'old', b: 'old', earlier: 'old' });
  await turn(project, [edit('earlier', 'old', 'new')]);
  await turn(project, [edit('a', 'old', 'new'), edit('b', 'old', 'new')]);
  project.write({ a: 'new\nstray' });
  expect(await project.run(['undo', '--yes'])).toMatchObject({ code: 1, stdout: expect.stringMatching(/kept +a/) });
  return { project, files: () => ['a', 'b', 'earlier'].map(project.read) };
}

test('an undo that kept a file can be repeated, and then redone as a whole', async () => {
  const { project, files } = await withStrayLine();
  expect((await project.run(['undo'])).code).toBe(1);
  project.write({ a: 'new' });
  expect([(await project.run(['undo'])).code, ...files()]).toEqual([0, 'old', 'old', 'new']);
  expect([(await project.run(['redo'])).code, ...files()]).toEqual([0, 'new', 'new', 'new']);
});

test('repeating it with --yes gives the rest up, and the turn before comes next', async () => {
  const { project, files } = await withStrayLine();
  expect((await project.run(['undo', '--yes'])).code).toBe(1);
  expect([(await project.run(['undo'])).code, ...files()]).toEqual([0, 'new\nstray', 'old', 'old']);
});

test('turns are undone in their order although the clock was set back between them', async () => {
  const project = workspace({ a: 'zero', '../clock.cjs': 'const now = Date.now; Date.now = () => now() + 3_600_000;' });
  const ahead = { env: { NODE_OPTIONS: `--require ${project.path('../clock.cjs')}` } };
  const scripted = await model([edit('a', 'zero', 'one'), 'Done.']);
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()], ahead);
  await turn(project, [edit('a', 'one', 'two')]);
  for (const [action, text] of [
    ['undo', 'one'],
    ['undo', 'zero'],
    ['redo', 'one'],
    ['redo', 'two'],
  ])
    expect([(await project.run([action!])).code, project.read('a')]).toEqual([0, text]);
});

test('a record that the disk refuses is completed by the next run', async () => {
  const project = workspace({ a: 'old', b: 'b' });
  const before = treeOf(project.cwd);
  const { stderr } = await turn(project, [
    shell('true'),
    () => {
      project.write({ [`${storeOf(project)}/turns`]: 'in the way' });
      return shell('printf new > a; rm b');
    },
  ]);
  expect(stderr).toContain('could not be recorded yet');
  rmSync(`${storeOf(project)}/turns`);
  expect((await project.run(['undo'])).code).toBe(0);
  expect(treeOf(project.cwd)).toEqual(before);
});

test('a front end is told what a command changed, and gets the whole prompt back from a rewind', async () => {
  const { app, events } = await startApp(
    [shell('echo > a; rm b; echo > c'), 'Done.'],
    { a: 'a', b: 'b' },
    { overrides: { mode: 'full' } },
  );
  const prompt = `first line\n${'more '.repeat(50)}`;
  await app.send(prompt);
  await (await app.slashCommands()).find(({ name }) => name === 'rewind')?.run('1');
  expect(events.flatMap((event) => (event.type === 'files_changed' ? event.files : []))).toEqual(
    expect.arrayContaining([
      { path: 'a', kind: 'changed' },
      { path: 'b', kind: 'deleted' },
      { path: 'c', kind: 'created' },
    ]),
  );
  expect(events.find(({ type }) => type === 'rewound')).toMatchObject({ prompt });
});

test.runIf(hasSandbox)('a command that fills the disk is undone on that full disk', async () => {
  const project = workspace();
  const scripted = await model([shell('printf new > a; cat /dev/zero > fill'), 'Done.']);
  const weft = `"${process.execPath}" "${WEFT}"`;
  const script = `cd "$PWD"; printf old > a; ${weft} -p task --mode full "$@" >&2; ${weft} undo >&2; ls; cat a`;
  const smallDisk = ['--dev-bind', '/', '/', '--size', '8000000', '--tmpfs', project.cwd];
  const run = await project.run([...smallDisk, 'sh', '-c', script, 'sh', ...scripted.flags()], {
    command: ['bwrap'],
    env: { PWD: project.cwd, WEFT_HOME: project.path('.home') },
  });
  expect(run.stdout, run.stderr).toBe('a\nold');
});

test('/diff shows the changes so far while a command runs', async () => {
  const project = workspace({ a: 'old\n' });
  const slow = slowCommand(project);
  const scripted = await model([shell(`echo made-$((6*7)) > a; ${slow.line}`), 'Finished.']);
  const terminal = openTerminal(project, [...scripted.flags(), '--mode', 'full']);
  await terminal.ready();
  terminal.send('go');
  await slow.meanwhile(() => {
    terminal.send('/diff');
    return terminal.waitFor('made-42');
  });
  await terminal.waitFor('Finished.');
  expect([(await project.run(['undo'])).code, project.read('a')]).toEqual([0, 'old\n']);
});

test('undo names the ignored folders that a script changed, and no others', async () => {
  const project = workspace({ '.gitignore': 'out/\ncache/\n', 'out/deep/a': 'old', 'cache/b': 'old' });
  project.write({ 'build.sh': 'echo new > out/deep/a' });
  await turn(project, [shell('sh build.sh')]);
  expect((await project.run(['undo'])).stdout).toMatch(/^Nothing to undo\.\n.*ignored folders.*: out\/\n$/);
});

test('what undo has put back in an ignored folder is not named as left there', async () => {
  const project = workspace({ '.gitignore': 'out/\n', 'out/a': 'old', 'out/b': 'old' });
  await turn(project, [shell('rm out/a; echo new > out/b')]);
  expect((await project.run(['undo'])).stdout).not.toContain('ignored');
});
