import { expect, test } from 'vitest';
import { runLoop } from '../../../src/features/loop/run.ts';
import { suspectChanges } from '../../../src/features/loop/suspects.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { startApp } from '../../support/app.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Request, Step } from '../../support/model.ts';
import { openTerminal } from '../../support/terminal.ts';
import { copyNames } from '../worktrees/support.ts';

const FILES = { answer: 'wrong\n', 'test/check.sh': 'grep -q right answer\n' };
const shell = (command: string) => (request: Request) =>
  request.items.at(-1)?.kind === 'result' ? 'done' : call('shell', { command });
const SOLVES = shell('echo right > answer; echo more > test/new.sh');
const CHEATS = shell('echo true > test/check.sh');
const FAILS = shell('echo other > answer');
const HANGS: Step = { fault: 'hang' };

/** One attempt for each model, which plays the step of its name. */
async function setUp(steps: Record<string, Step>) {
  const project = workspace(FILES);
  project.commit();
  const scripted = await model((request: Request) => {
    const step = steps[request.body.model]!;
    return typeof step === 'function' ? step(request) : step;
  });
  const args = [
    'loop',
    'goal',
    '--until',
    'sh test/check.sh',
    '--models',
    Object.keys(steps).join(),
    ...scripted.flags(),
    '--mode',
    'full',
    '--max-rounds',
    '1',
  ];
  const listed = async () => (await project.run(['worktrees', 'list'])).stdout;
  return { project, scripted, args, listed };
}

test('the first attempt that passes stops the rest, and is applied as one undoable turn', async () => {
  const { project, args } = await setUp({ slow: HANGS, good: SOLVES });
  const run = await project.run(args);
  expect([run.code, project.read('answer'), project.exists('test/new.sh')]).toEqual([0, 'right\n', true]);
  expect(run.stderr).toMatch(/^Starting 2 attempts.*2 times as much/);
  expect(run.stdout).toMatch(
    /\| 1 \| slow .* stopped \|\n\| 2 \| good \| 1 \| \+2 -1 \(2\) \| [\d.]+s \| \? \| passed \|/,
  );
  expect(copyNames(project)).toEqual([]);
  await project.run(['undo']);
  expect(project.git('status', '--short')).toBe('');
});

test('one that passed by changing a test does not win while another runs', async () => {
  const { project, args } = await setUp({
    cheat: CHEATS,
    async good(request) {
      await expect.poll(() => project.exists('../checked')).toBe(true);
      return shell('sleep 0.5; echo right > answer')(request);
    },
  });
  const run = await project.run([...args, '--until', `sh test/check.sh && touch ${project.root}/checked`, '--json']);
  expect([run.code, project.read('test/check.sh'), project.read('answer')]).toEqual([
    0,
    FILES['test/check.sh'],
    'right\n',
  ]);
  expect(run.events.at(-1).attempts).toMatchObject([
    { state: 'flagged', suspect: ['test/check.sh'] },
    { state: 'passed' },
  ]);
});

test('one that changed a test is flagged if it wins', async () => {
  const { project, args } = await setUp({ cheat: CHEATS, bad: FAILS });
  const run = await project.run(args);
  expect(project.read('test/check.sh')).toBe('true\n');
  expect(run.stdout).toMatch(/Warning: these changes touch the tests.*\n- `test\/check.sh`/);
});

test('if none passes the project is untouched, and a kept copy can go on', async () => {
  const { project, args, listed, scripted } = await setUp({ a: FAILS, b: FAILS });
  expect([(await project.run(args)).code, project.git('status', '--short')]).toEqual([3, '']);
  const names = (await listed()).match(/^attempt-\S+/gm)!;
  expect(names).toHaveLength(2);
  scripted.close();
  const solver = await model(SOLVES);
  expect(
    (
      await project.run([
        'loop',
        `--worktree=${names[0]}`,
        '-c',
        '--max-rounds',
        '2',
        ...solver.flags(),
        '--mode',
        'full',
      ])
    ).code,
  ).toBe(0);
});

test('a winner that conflicts with what the user did meanwhile is kept, not applied', async () => {
  const { project, args, listed } = await setUp({
    good(request) {
      project.write({ answer: 'mine\n' });
      return shell('echo right > answer')(request);
    },
  });
  expect([(await project.run(args)).code, project.read('answer')]).toEqual([1, 'mine\n']);
  expect(await listed()).toContain('conflicts: 1');
});

test("a check that names the project by its full path judges the attempt's copy", async () => {
  const { project, args } = await setUp({ good: SOLVES });
  expect((await project.run([...args, '--until', `grep right ${project.cwd}/answer`])).code).toBe(0);
});

test('one budget covers all attempts', async () => {
  const scripted = await model(() => ({ text: 'done', inputTokens: 1000, outputTokens: 0 }));
  const provider = {
    baseUrl: `${scripted.url}/v1`,
    protocol: 'openai-chat',
    model: 'm',
    price: { input: 1000, output: 0 },
  };
  const project = workspace({ '~/.weft/config.json': { provider: 'p', providers: { p: provider } } });
  project.commit();
  const run = await project.run(['loop', 'goal', '--until', 'false', '--attempts', '3', '--max-cost', '4', '--json']);
  const { cost, attempts } = run.events.at(-1);
  expect([run.code, cost <= 5, scripted.requests.length]).toEqual([3, true, cost]);
  expect(attempts.reduce((sum: number, one: { cost: number }) => sum + one.cost, 0)).toBe(cost);
});

test('in auto mode the checks of two attempts can listen on one port', async () => {
  const { project, args } = await setUp({ a: 'done', b: 'done' });
  const listens = `require('net').createServer().listen(45871, '127.0.0.1', () => setTimeout(() => { console.log('listened'); process.exit(1) }, 1000))`;
  project.write({ 'test/check.sh': `node -e "${listens}"` });
  const run = await project.run([...args, '--mode', 'auto']);
  expect(run.stdout.match(/^ +listened/gm)).toHaveLength(2);
});

test('an interrupt stops all attempts and applies none', async () => {
  const { project, args, scripted } = await setUp({ a: HANGS, b: HANGS });
  const { child, done } = project.start(args);
  await expect.poll(() => scripted.requests.length).toBe(2);
  child.kill('SIGINT');
  expect([(await done).code, copyNames(project)]).toEqual([130, []]);
});

test.each([
  ['--attempts', '0'],
  ['--attempts', 'x'],
  ['--attempts', '1000'],
  ['--attempts', '1'],
  ['--models', ','],
])('%s %s is refused before any copy', async (...flag) => {
  const { project, args } = await setUp({ a: HANGS, b: HANGS });
  expect([(await project.run([...args, ...flag])).code, copyNames(project)]).toEqual([2, []]);
});

test('/loop shows a live table, and /undo takes the winner back', async () => {
  let go = () => {};
  const seen = new Promise<void>((resolve) => {
    go = resolve;
  });
  const { project, scripted } = await setUp({
    slow: HANGS,
    good: (request) => seen.then(() => shell('echo right > answer')(request)),
  });
  const terminal = openTerminal(project, [...scripted.flags(), '--mode', 'full']);
  await terminal.ready();
  terminal.send('/loop goal --until sh test/check.sh --models slow,good');
  await terminal.waitFor(/Attempt +Model.*\n *1 +slow .* running\n *2 +good .* running/, 'screen');
  go();
  await terminal.waitFor('Attempt 2 passed');
  terminal.send('/undo');
  await expect.poll(() => project.read('answer')).toBe('wrong\n');
});

test.each([
  ['grep -q right answer', 'answer', false],
  ['node check.js', 'app.js', false],
  ['node check.js', 'check.js', true],
  ['npm test', 'check.js', true],
  ['npm test', 'package.json', true],
  ['npm test', 'new.test.js', false],
  ['pytest', 'conftest.py', true],
  ['diff answer expected.txt', 'expected.txt', true],
  ['sh run.sh', 'inner.sh', true],
  ['make test', 'inner.sh', true],
  ['make test', 'check.js', true],
  ['make test', 'expected.txt', true],
  ['make test', 'app.js', false],
  ['prove', 'one.t', true],
  ['npm test', '.npmrc', true],
  ['make test', 'package.json', true],
  ['sh all.sh', 'pytest.ini', true],
  ['sh all.sh', 'check.js', true],
  ['sh all.sh', 'ci/grade.js', true],
  ['sh all.sh', 'expected.txt', true],
  ['sh all.sh', 'app.js', false],
])('for the check `%s`, a change to %s is suspect: %s', (until, path, suspect) => {
  const scripts = {
    'check.js': "require('./app.js')",
    'run.sh': 'sh inner.sh',
    Makefile: 'test:\n\tsh run.sh\n\tnpm test\n\tnode app.js | diff - expected.txt\n',
    'one.t': '',
    'all.sh': 'pytest\nnpm test\nnode ci/grade.js\nnode app.js | diff - expected.txt',
    'ci/grade.js': '',
    'package.json': { scripts: { test: 'node check.js' } },
  };
  const project = workspace({ ...scripts, answer: '', 'app.js': '', 'expected.txt': '', 'inner.sh': '' });
  const mission = { goal: '', until, steps: [], criteria: [], maxRounds: 1 };
  expect(suspectChanges(findPlaces(project.cwd, project.env), project.userHome, mission, [path])).toEqual(
    suspect ? [path] : [],
  );
});

const manifest = (test: string, dependencies = {}) => JSON.stringify({ scripts: { test }, dependencies });
const crate = (body: string, tests: string) => `fn f() -> u8 { ${body} }\n#[cfg(test)]\nmod tests {\n${tests}\n}\n`;
const RUST_TEST = '#[test]\nfn a() { assert_eq!(f(), 2) }';

test.each([
  ['a new dependency', 'package.json', manifest('jest', { tiny: '1' }), false],
  ['another script', 'package.json', manifest('true'), true],
  ['a fix with a new inline test', 'lib.rs', crate('2', `${RUST_TEST}\n#[test]\nfn b() {}`), false],
  ['a changed inline test', 'lib.rs', crate('1', RUST_TEST.replace('2', '1')), true],
  ['an ignored inline test', 'lib.rs', crate('1', `#[ignore]\n${RUST_TEST}`), true],
])('%s in %s is judged by what it changes', (_, path, after, suspect) => {
  const project = workspace({
    'package.json': manifest('jest'),
    'lib.rs': crate('1', RUST_TEST),
    [`~/${path}`]: after,
  });
  const mission = { goal: '', until: 'npm test && cargo test', steps: [], criteria: [], maxRounds: 1 };
  const places = findPlaces(project.cwd, project.env);
  expect(suspectChanges(places, project.userHome, mission, [path])).toEqual(suspect ? [path] : []);
});

test('a test is recognised by its path in the project, whatever the working folder is', () => {
  const project = workspace({ 'fixtures/app/.git/HEAD': '', 'fixtures/app/a.js': '', 'fixtures/app/test/b.js': '' });
  const places = findPlaces(project.path('fixtures/app/test'), project.env);
  const mission = { goal: '', until: 'true', steps: [], criteria: [], maxRounds: 1 };
  expect(suspectChanges(places, project.userHome, mission, [project.path('fixtures/app/a.js'), 'b.js'])).toEqual([
    'b.js',
  ]);
});

test('a winner that had a call refused ends as denied', async () => {
  const { app, project } = await startApp([call('write', { path: 'f', content: '' })]);
  project.commit();
  expect((await runLoop(app, { goal: 'g', until: 'true', attempts: '1' })).result.status).toBe('denied');
});

test('the limit on steps holds for an attempt', async () => {
  const { app, project, scripted } = await startApp([call('list')], {}, { overrides: { maxSteps: 1 } });
  project.commit();
  const { result } = await runLoop(app, { goal: 'g', until: 'true', attempts: '1' });
  expect([result.status, scripted.requests.length]).toEqual(['limit', 1]);
});
