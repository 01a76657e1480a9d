import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { startApp } from '../../support/app.ts';
import { hasSandbox, runIn } from '../../support/gate.ts';
import { call, workspace } from '../../support/index.ts';
import type { Request } from '../../support/model.ts';

const MOCK = fileURLToPath(new URL('./mock-server.mjs', import.meta.url));
const edit = (path: string, old_string: string, new_string: string) => call('edit', { path, old_string, new_string });
const reports = (requests: Request[]) =>
  requests.at(-1)!.items.flatMap((item) => (item.kind === 'user' && item.text.includes('introduced') ? item.text : []));
/** Keeps the mock and its library in sight of the sandbox, wherever the tests lie. */
const IN_SIGHT = { PATH: `${dirname(MOCK)}:${dirname(process.execPath)}:${process.env.PATH}` };
const withMock = (...args: string[]) => ({
  'a.mock': 'old BAD\none\ntwo\n',
  '~/.weft/config.json': {
    languageServers: { mock: { command: process.execPath, args: [MOCK, ...args], extensions: ['mock'] } },
  },
});

test("TypeScript's own server reports a new error in a caller, and not an old one", async () => {
  const project = workspace({
    'tsconfig.json': { compilerOptions: { strict: true } },
    'sum.ts': "export const sum = (a: number) => a;\nexport const old: number = 'text';\n",
    'main.ts': "import { sum } from './sum';\nsum(1);\n",
  });
  mkdirSync(project.path('node_modules'));
  symlinkSync(realpathSync('node_modules/typescript'), project.path('node_modules/typescript'));
  const env = { PATH: `${realpathSync('node_modules')}:${project.env.PATH}` };
  const { scripted } = await runIn(project, [edit('sum.ts', 'a: number', 'a: number, b: number')], ['--mode', 'full'], {
    env,
  });
  expect(reports(scripted.requests)).toEqual([
    '<weft>Your edits introduced these errors:\nmain.ts:2: Expected 2 arguments, but got 1.\n  sum(1);</weft>',
  ]);
});

test('a slow server does not hold up the step, and its findings for all the edits arrive later', async () => {
  const project = workspace(withMock('gate', 'go'));
  const last = () => {
    project.write({ go: '' });
    return 'Done.';
  };
  const { scripted } = await runIn(
    project,
    [edit('a.mock', 'one', 'first BAD'), edit('a.mock', 'two', 'second BAD'), last],
    ['--mode', 'full'],
    { env: IN_SIGHT },
  );
  expect(reports(scripted.requests.slice(0, 3))).toEqual([]);
  expect(reports(scripted.requests)).toEqual([
    expect.stringMatching(/errors:\na\.mock:2: first BAD\n.*\na\.mock:3: second BAD\n[^\n]*$/),
  ]);
});

test("a server gets no provider's key, and its tools are told to download nothing", async () => {
  const env = { ...IN_SIGHT, GROQ_API_KEY: 'gsk_x7Kq2Lm9Vb4Nc8Rt1Zp5' };
  const script = [edit('a.mock', 'one', 'BAD $GROQ_API_KEY $GOPROXY $npm_config_offline')];
  const { scripted } = await runIn(workspace(withMock()), script, ['--mode', 'full'], { env });
  expect(reports(scripted.requests)).toEqual([expect.stringContaining('a.mock:2: BAD unset off true\n')]);
});

test.runIf(hasSandbox)('a server can write nothing in the project, and ends with weft', async () => {
  const project = workspace();
  project.write(withMock('mark', project.root));
  const { scripted } = await runIn(project, [edit('a.mock', 'one', 'BAD')], ['--mode', 'full'], { env: IN_SIGHT });
  expect([reports(scripted.requests).length, project.exists('written-by-server')]).toEqual([1, false]);
  await expect
    .poll(() => execFileSync('ps', ['-eww', '-o', 'args='], { encoding: 'utf8' }))
    .not.toContain(`mark ${project.root}`);
});

test.each(['once', 'no'] as const)('without a sandbox the person is asked once, and %s holds', async (choice) => {
  let asked = 0;
  const approve = async () => {
    asked++;
    return { choice };
  };
  const script = [edit('a.mock', 'one', 'BAD'), edit('a.mock', 'two', '2')];
  const { app, project } = await startApp(script, withMock(), {
    env: { PATH: '' },
    overrides: { mode: 'edit' },
    approve,
  });
  await app.send('go');
  expect([asked, project.exists('written-by-server')]).toEqual([1, choice === 'once']);
});

test('without a sandbox or a person no server runs, and the run still succeeds', async () => {
  const project = workspace(withMock());
  const { run } = await runIn(project, [edit('a.mock', 'one', 'BAD')], ['--mode', 'edit'], { env: { PATH: '' } });
  expect([run.code, project.exists('written-by-server')]).toEqual([0, false]);
});

test('a server that cannot start is named once, and the work goes on', async () => {
  const project = workspace({
    'a.mock': 'one two',
    '~/.weft/config.json': { languageServers: { mock: { command: 'absent', extensions: ['.mock'] } } },
  });
  const { run } = await runIn(project, [edit('a.mock', 'one', '1'), edit('a.mock', 'two', '2')], ['--mode', 'full']);
  expect([run.code, run.stderr.match(/mock language server stopped/g)?.length]).toEqual([0, 1]);
});
