import { expect, test } from 'vitest';
import type { Approval } from '../../../src/core/gate.ts';
import { doubtAboutOutput } from '../../../src/features/early-answer/output.ts';
import { startApp } from '../../support/app.ts';
import { dialects, type ProtocolName } from '../../support/dialects.ts';
import { call, extendsRequest, model, play, workspace } from '../../support/index.ts';
import type { Call } from '../../support/model.ts';
import type { Files } from '../../support/workspace.ts';

const FILES = { 'a.js': 'let one;\nlet old;\n' };
const edit = (to = 'two') => call('edit', { path: 'a.js', old_string: 'one', new_string: to });
const check = (command: string, more = {}) => call('shell', { command, answer_if_ok: 'Early.', ...more });
const printing = (output: string) => [check(`printf '%s\\n' '${output}'`)];

/** The answer that the turn ends with. A model that is asked again says "Late.". */
async function answerAfter(calls: Call[], files: Files = {}, approval: Approval = { choice: 'once' }) {
  const { app } = await startApp([{ calls }, 'Late.'], { ...FILES, ...files }, { approve: async () => approval });
  return (await app.send('go')).text;
}

test('a check that passes ends the run with its answer, and no further request', async () => {
  const { run, model: scripted } = await play(FILES, [{ calls: [edit(), check('grep -q two a.js')] }]);
  expect([run.code, run.stdout, scripted.requests.length]).toEqual([0, 'Early.\n', 1]);
});

test.each(Object.keys(dialects) as ProtocolName[])('the conversation goes on after it, on %s', async (protocol) => {
  const [project, scripted] = [workspace(), await model([check('true'), 'Next.'])];
  const flags = [...scripted.flags(protocol), '--mode', 'full'];
  await project.run(['-p', 'first', ...flags]);
  expect((await project.run(['-c', '-p', 'second', ...flags])).stdout).toBe('Next.\n');
  const [first, second] = scripted.requests;
  expect(second!.items.slice(-2)).toMatchObject([{ kind: 'assistant', text: 'Early.' }, { text: 'second' }]);
  expect(extendsRequest(first!, second!)).toBe(true);
});

test('a result that the provider first meets in the next turn, and refuses, costs only itself', async () => {
  const refusing = ({ results }) =>
    results.join().includes('banned') ? { raw: { status: 400, body: { error: { message: 'Filtered' } } } } : 'Next.';
  const { app } = await startApp(
    [check('echo banned'), refusing, refusing, refusing],
    {},
    { approve: async () => ({ choice: 'once' }) },
  );
  await app.send('first');
  expect((await app.send('second')).text).toBe('Next.');
});

test('the model is told when its answer was held back, and the user never sees it', async () => {
  const { run, model: scripted } = await play({}, [check('exit 3'), 'Late.']);
  expect(run.stdout + run.stderr).not.toContain('Early.');
  expect(scripted.requests[1]!.raw).toContain('Your answer was not shown');
});

test.each<[string, Call[]]>([
  ['a chain', [edit(), check('(cd . && true) 2>&1 && [[ -f a.js ]]')]],
  ['a task list that is updated after the check', [check('true'), call('todo', { items: [] })]],
  ['options that are set first', [check('set -o pipefail; export A=1; true | tail')]],
  [
    'a warning about something else',
    [edit(), ...printing('(WARN) b.js:1 and src/a.js:2 are old\nPASS a.js\n a.js | 100')],
  ],
  ['a chain in a shell of its own', [check('sh -c "true && true"')]],
  ['a Go package without tests among others', printing('?  a [no test files]\nok  b 0.1s')],
  ['arguments that are null', [check('true', { timeout: null })]],
  [
    'counts of none',
    printing(
      'test result: ok. 3 passed; 0 failed\ntest result: ok. 0 passed\nErrors: 0\n# fail 0\nType Errors  no errors',
    ),
  ],
  [
    'names',
    printing('PASS test/error.test.js\n✓ fails on bad input\n errors.js | 100\n> tsc --noEmitOnError\n1 xfailed'),
  ],
])('the answer stands with %s', async (_, calls) => {
  expect(await answerAfter(calls)).toBe('Early.');
});

test.each<[string, Call[]]>([
  ['a failure before a pipe', [check('false | tail')]],
  ['a failure before a semicolon', [check('false; true')]],
  ['a failure on an earlier line', [check('false\ntrue')]],
  ['a failure before ||', [check('(false || true) && true')]],
  ['a failure in a loop', [check('for x in false true; do $x; done')]],
  ['a failure that is negated', [check('! false')]],
  ['a failure piped in an earlier command', [call('shell', { command: 'false | tail' }), check('true')]],
  ['a command that still runs', [check('sleep 30', { background: true })]],
  ['an edit that missed', [call('edit', { path: 'a.js', old_string: 'none', new_string: 'x' }), check('true')]],
  ['an edit after the check', [check('true'), edit()]],
  ['a command after the check', [check('true'), call('shell', { command: 'rm a.js' })]],
  ['a search whose result it has not seen', [call('grep', { pattern: 'old' }), check('true')]],
  ['a failure in a shell of its own', [check('env sh -c "false | tail"')]],
  ['a failure in a script that a shell reads', [check('sh <<END\nfalse\ntrue\nEND')]],
  ['an edit that broke the syntax', [edit('('), check('true')]],
  ['a failure that exits with 0', printing('Tests: 1 failed, 2 passed')],
  ['an error that exits with 0', printing('a.ts(1,1): error TS2304: No such name')],
  ['a failure among warnings', printing('1 failed, 2 warnings')],
  ['a warning about an edited file', [edit(), ...printing('warning: unused\n --> src/a.js:1:5')]],
  ['a warning under the name of an edited file', [edit(), ...printing('/p/a.js\n  1:5  warning  unused')]],
  ['a pipe that was made to hide failures', [check('set -o pipefail; set +o pipefail; false | tail')]],
  ['no tests in Go', printing('ok  pkg 0.1s [no tests to run]')],
  ['no tests in Rust', printing('test result: ok. 0 passed; 0 failed; 9 filtered out')],
  ['only skipped tests', printing('Tests:       12 skipped, 12 total')],
])('the model is asked again after %s', async (_, calls) => {
  expect(await answerAfter(calls)).toBe('Late.');
});

test.each([
  'Traceback (most recent call last):',
  'TypeError: x is not a function',
  '[ERROR] Cannot compile',
  'BUILD FAILED in 2s',
  'check.sh: line 2: jest: command not found',
  'No test files found, exiting with code 0',
  '?   example.com/a [no test files]',
  'No tests executed!',
  '# tests 3\n# pass 0\n# skipped 3',
])('the output %j is no pass', (output) => {
  expect(doubtAboutOutput(output, [])).toBeDefined();
});

test("a sub-agent's report is read before the turn ends", async () => {
  const { app } = await startApp(
    [{ calls: [call('agent', { task: 'mend' }), check('true')] }, 'I cannot.', 'Late.'],
    FILES,
    {
      approve: async () => ({ choice: 'once' }),
    },
  );
  expect((await app.send('go')).text).toBe('Late.');
});

test('a plan that nobody could review still ends the output', async () => {
  const script = [call('plan', { action: 'submit', plan: 'The plan.' }), check('true'), 'Late.'];
  expect((await play({}, script, ['--mode', 'plan'])).run.stdout).toBe('Late.\n\nThe plan.\n');
});

test('the model is asked again when the user has amended its edit', async () => {
  const approval: Approval = { choice: 'once', amended: { 0: 'let mine;\n' } };
  expect(await answerAfter([edit(), check('true')], {}, approval)).toBe('Late.');
});

test.each([
  ['adds to a result', { afterTool: [{ match: 'edit', command: 'echo look; exit 1' }] }],
  ['sends it back to work', { turnEnd: [{ command: 'test -f once || { touch once; echo more >&2; exit 2; }' }] }],
])('the model is asked again when a hook %s', async (_, hooks) => {
  expect(await answerAfter([edit(), check('true')], { '~/.weft/config.json': { hooks } })).toBe('Late.');
});

test('a hook that stops the turn is not overruled by the answer', async () => {
  const command = `echo '{"continue": false, "stopReason": "enough"}'`;
  const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command }] }] };
  const { run } = await play({ '~/.weft/config.json': { hooks } }, [check('true')]);
  expect([run.code, run.stdout]).toEqual([1, '']);
  expect(run.stderr).toContain('enough');
});
