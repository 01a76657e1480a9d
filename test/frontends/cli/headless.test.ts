import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';

test('--json prints only events, from session to result', async () => {
  const price = { providers: { openai: { price: { input: 2, output: 10 } } } };
  const counted = { inputTokens: 1000, outputTokens: 100 };
  const { run, project } = await play(
    { '~/.weft/config.json': price },
    [
      { reasoning: 'Hm', calls: [call('list')], ...counted },
      { text: 'Done', ...counted },
    ],
    ['--json'],
  );
  expect(run.events.map(({ type }) => type)).toEqual([
    'session',
    'reasoning',
    'usage',
    'tool_call',
    'tool_result',
    'text',
    'usage',
    'result',
  ]);
  expect(run.events[0]).toMatchObject({ provider: 'openai', model: 'scripted', mode: 'full', cwd: project.cwd });
  expect(run.events.at(-1)).toMatchObject({
    status: 'done',
    text: 'Done',
    steps: 2,
    usage: { input: 2000, output: 200 },
    cost: 0.006,
    denied: [],
  });
});

test('piped input joins the task, or is the task, in any encoding', async () => {
  const [project, scripted] = [workspace(), await model()];
  await project.run(['-p', 'explain', ...scripted.flags()], { stdin: 'a log' });
  await project.run(['-p', ...scripted.flags()], { stdin: Buffer.from('\ufeff説明して', 'utf16le') });
  await project.run(['-p', 'undo', '--no-stdin', ...scripted.flags()], { stdin: null });
  expect(scripted.requests.map(({ items }) => items.at(-1))).toMatchObject([
    { text: 'explain\n\na log' },
    { text: '説明して' },
    { text: 'undo' },
  ]);
});

test('a silent pipe is named, and still waited for', async () => {
  const scripted = await model();
  const { child, output, done } = workspace().start(['-p', 'explain', ...scripted.flags()], { stdin: null });
  await expect.poll(() => output.stderr).toContain('--no-stdin');
  child.stdin?.end('late');
  await done;
  expect(scripted.requests[0]?.items.at(-1)).toMatchObject({ text: 'explain\n\nlate' });
});

test.each([
  [['-p', 'x', '--frobnicate'], 'Unknown option --frobnicate'],
  [['-p', 'x', '--mode', 'wild'], 'plan, ask, edit, auto, full'],
  [['-p', 'x', '--max-steps', '0'], '--max-steps'],
  [['-p', 'x', '--model'], 'needs a value'],
  [['-p', 'x', '--provider', 'anthropic'], 'ANTHROPIC_API_KEY'],
  [['-p', 'x', '--provider', 'nobody', '--lang', 'ja'], '不明なプロバイダー'],
  [['-p', 'x', '--base-url', 'localhost:1'], 'not a base URL'],
  [['-p', '--base-url', 'http://127.0.0.1:1'], 'no task'],
  [[], 'needs a terminal'],
])('%j is a usage error with a remedy', async (args, expected) => {
  const run = await workspace().run(args);
  expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(expected) });
  expect(run.stderr).not.toMatch(/^\s+at /m);
});

test('--help and --version need no settings', async () => {
  const project = workspace({ '~/.weft/config.json': '{ broken' });
  expect(await project.run(['--version'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/),
  });
  expect(await project.run(['--help'], { env: { LANG: 'pt_BR.UTF-8' } })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Opções'),
  });
});

test('control sequences from the model reach stderr as text', async () => {
  const { run } = await play({}, [{ text: '\x1b[2J', calls: [call('read', { path: '\x1b]0;title\x07' })] }]);
  expect(run.stderr).toContain('␛[2J');
  expect(run.stderr).not.toMatch(/[\x07\x1b]/);
});

test('--json escapes the control characters that JSON itself lets through', async () => {
  const { run } = await play({}, ['\x9b2J'], ['--json']);
  expect([run.events.at(-1).text, run.stdout.includes('\x9b')]).toEqual(['\x9b2J', false]);
});

test('control sequences in the answer reach a terminal as text', async () => {
  const terminal = openTerminal(workspace(), ['-p', 'x', ...(await model(['\x1b[2Janswer'])).flags()]);
  await terminal.waitFor('answer');
  expect(terminal.text()).toContain('␛[2Janswer');
});
