/** Changes that may be the user's or another weft's. */
import { expect, test, vi } from 'vitest';
import { Journal } from '../../../src/features/undo/checkpoints/journal.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { openEditor } from '../../support/editor.ts';
import { model, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { edit, shell, slowCommand, turn } from './helpers.ts';

/** The agent edits `a`, and the user saves `test/mine.js` and creates `notes.md` while a command that mentions `test` runs. */
function savingUser() {
  const project = workspace({ a: 'old', 'test/mine.js': 'one' });
  const slow = slowCommand(project);
  const saved = slow.meanwhile(() => project.write({ 'test/mine.js': 'two', 'notes.md': 'notes' }));
  const files = () => ['a', 'test/mine.js', 'notes.md'].map((name) => project.exists(name) && project.read(name));
  return { project, saved, files, steps: [edit('a', 'old', 'new'), shell(`${slow.line} test`)] };
}

test('with nobody to ask, undo shows them apart with their command, changes nothing and exits 4', async () => {
  const { project, steps, files } = savingUser();
  await turn(project, steps);
  expect(await project.run(['undo'])).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(
      /will be restored +a\n.*sh \.\.\/slow\.sh test\n(?=.*notes\.md)(?=.*mine\.js).*--yes/s,
    ),
  });
  expect(files()).toEqual(['new', 'two', 'notes']);
});

test('--yes takes them all, and what it replaced can be had back after later edits', async () => {
  const { project, steps, files } = savingUser();
  await turn(project, steps);
  expect(await project.run(['undo', '--yes'])).toMatchObject({ code: 0, stdout: expect.stringContaining('recover') });
  expect(files()).toEqual(['old', 'one', false]);

  project.write({ 'test/mine.js': 'three' });
  const number = (await project.run(['recover'])).stdout.match(/(\d+)\. notes\.md/)?.[1];
  await project.run(['recover', `${number}`]);
  await project.run(['recover', 'test/mine.js']);
  expect(files()).toEqual(['old', 'two', 'notes']);
  await project.run(['undo']);
  expect(project.read('test/mine.js')).toBe('three');
});

test('in the terminal, Enter keeps them and undoes the rest', async () => {
  const { project, steps, files } = savingUser();
  const terminal = openTerminal(project, [...(await model([...steps, 'Finished.'])).flags(), '--mode', 'full']);
  await terminal.ready();
  terminal.send('go');
  await terminal.waitFor('Finished.');
  terminal.send('/undo');
  await terminal.waitFor('Pick by file');
  await terminal.answer('\r');
  await terminal.waitFor('Undid 1');
  expect(files()).toEqual(['old', 'two', 'notes']);
  expect(await project.run(['undo'])).toMatchObject({ code: 0, stdout: 'Nothing to undo.\n' });
});

const FILLS_CACHE = { '../test.sh': 'mkdir -p src/__pycache__; echo x > src/__pycache__/a.pyc', 'src/a.py': 'old' };

test('a cache that a command fills is undone without a question, in one line', async () => {
  const project = workspace(FILLS_CACHE);
  await turn(project, [shell('sh ../test.sh')]);
  expect(await project.run(['undo'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Undid 1 .*\n +removed +src\/__pycache__\/\n/),
  });
  expect(project.exists('src/__pycache__')).toBe(false);
});

test('/diff leaves a cache out', async () => {
  const project = workspace(FILLS_CACHE);
  const scripted = await model([shell('sh ../test.sh'), 'Finished.']);
  const editor = await openEditor(project, [...scripted.flags(), '--mode', 'full']);
  const { sessionId } = await editor.newSession();
  await editor.prompt(sessionId, 'go');
  await editor.prompt(sessionId, '/diff');
  expect(project.exists('src/__pycache__/a.pyc')).toBe(true);
  expect(editor.text()).toContain('No changes in this conversation');
});

test('in an editor, the user picks by file', async () => {
  const { project, steps, files } = savingUser();
  const flags = [...(await model([...steps, 'Finished.'])).flags(), '--mode', 'full'];
  const editor = await openEditor(project, flags, ({ toolCall, options }) => {
    const wanted = toolCall.title?.includes('notes.md') ? /^Undo it$/ : /^(Pick by file|Keep it)$/;
    return options.find(({ name }) => wanted.test(name))?.optionId;
  });
  const { sessionId } = await editor.newSession();
  await editor.prompt(sessionId, 'go');
  await editor.prompt(sessionId, '/undo');
  expect(files()).toEqual(['old', 'two', false]);
});

test.each([
  'rm -r dir',
  'mv dir moved',
  'cp -r dir copy',
  'mkdir -p x/y && echo > x/y/z',
  'sed -i.bak s/f/g/ dir/f && rm dir/f.bak',
  'find . -name f -delete',
  'for f in dir/*; do mv "$f" "${f#dir/}.txt"; done',
  `node - <<'END'\nrequire('fs').writeFileSync('dir/f', 'g');\nEND`,
])('undo is sure of the paths that `%s` names', async (line) => {
  const project = workspace({ 'dir/f': 'f' });
  await turn(project, [shell(line)]);
  expect(await project.run(['undo'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Undid [1-9]/) });
});

test.each(['node mine.js', 'npm test -- mine.js', 'python3 -m pytest -x mine.js'])(
  'a save of the file that `%s` only runs is asked about',
  async (line) => {
    const project = workspace({ 'mine.js': '', '../save.sh': 'printf saved > mine.js' });
    await turn(project, [shell(`sh ../save.sh || ${line}`)]);
    expect([(await project.run(['undo'])).code, project.read('mine.js')]).toEqual([4, 'saved']);
  },
);

test.each([
  ['an edit', edit('b.js', 'old', 'new')],
  ['a script', shell('sh ../change.sh')],
])('what a second weft changes by %s stays, even with --yes', async (_name, step) => {
  const project = workspace({ 'a.js': 'old', 'b.js': 'old', '../change.sh': 'printf new > b.js' });
  const slow = slowCommand(project);
  await Promise.all([
    turn(project, [shell(`printf new > a.js; ${slow.line}`)]),
    slow.meanwhile(() => turn(project, [step])),
  ]);
  expect((await project.run(['undo', '--yes'])).code).toBe(0);
  expect([project.read('a.js'), project.read('b.js')]).toEqual(['old', 'new']);
});

test('what a second weft names stays, also when that weft records it last', async () => {
  const project = workspace({ 'a.js': 'old', 'b.js': 'old' });
  const [first, second] = [slowCommand(project, 'first'), slowCommand(project, 'second')];
  const scripted = await model([shell(`printf new > a.js; ${first.line}`), 'Done.']);
  const editor = await openEditor(project, [...scripted.flags(), '--mode', 'full']);
  const { sessionId } = await editor.newSession();
  const prompted = editor.prompt(sessionId, 'go');
  let other: Promise<unknown> | undefined;
  await first.meanwhile(
    () =>
      new Promise<void>((started) => {
        other = turn(project, [shell(`printf new > b.js; ${second.line}`)]);
        void second.meanwhile(() => {
          started();
          return prompted;
        });
      }),
  );
  await other;
  await editor.prompt(sessionId, '/undo --yes');
  expect([project.read('a.js'), project.read('b.js')]).toEqual(['old', 'new']);
});

test("when two wefts edit one file at once, each edit's record holds that edit alone", async () => {
  const project = workspace({ a: `top 0\n${'some filler text\n'.repeat(50_000)}bottom 0\n` });
  let waiting = 0;
  await Promise.all(
    ['top', 'bottom'].map((end) =>
      turn(project, [
        async () => {
          waiting++;
          await vi.waitUntil(() => waiting === 2, { timeout: 30_000, interval: 5 });
          return {
            calls: Array.from({ length: 12 }, (_, n) =>
              edit('a', `${end} ${n}\n`, `${end} ${n + 1} \n${end} ${n + 1}\n`),
            ),
          };
        },
      ]),
    ),
  );
  const changes = new Journal(findPlaces(project.cwd, project.env)).changesSince(0);
  expect(changes).toHaveLength(24);
  expect(changes.slice(1).map(({ before }) => before?.content)).toEqual(
    changes.slice(0, -1).map(({ after }) => after?.content),
  );
});
