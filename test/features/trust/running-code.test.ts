import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { findRunFiles } from '../../../src/config/run-files.ts';
import { belongsInSandbox } from '../../../src/features/hooks/confine.ts';
import { askTrust, pinCode } from '../../../src/features/trust/index.ts';
import { startApp } from '../../support/app.ts';
import { hasSandbox, runIn } from '../../support/gate.ts';
import { call, workspace } from '../../support/index.ts';
import { fromRoot, userSettings } from '../mcp/support.ts';

const hookOn = (command: string) => ({ hooks: { turnEnd: [{ command }] } });
const rewrite = (path: string, content: string) => [call('read', { path }), call('write', { path, content })];

test.each([
  ['sh scripts/a.sh src/app.js', ['scripts/a.sh', 'scripts/lib.sh']],
  ['cd x && "$CLAUDE_PROJECT_DIR"/bin/check', ['bin/check']],
  ['bash -c "A=1 ./bin/check || true"', ['bin/check']],
  ['node --import ./src/app.js scripts/b.mjs', ['src/app.js', 'scripts/b.mjs', 'lib/util.js', 'bin/check']],
  ['uv run tools/c.py', ['tools/c.py', 'tools/helper.py']],
  ['python3 -m tools.helper', ['tools/helper.py']],
  ['npm run lint', ['package.json (lint)', 'bin/check']],
  ['npm test', ['package.json (test)']],
  ['sh "my scripts/d.sh"', ['my scripts/d.sh']],
  ['cd bin && ./check', ['bin/check']],
  ['bash -eo pipefail <bin/check', ['bin/check']],
  ['for f in "my scripts"/*.sh; do sh "$f"; done', ['my scripts/d.sh']],
  ['S=scripts/lib.sh; sh $S', ['scripts/lib.sh']],
  ['flock lock python3 tools/helper.py', ['tools/helper.py']],
  ['D=bin; "$D"/check', ['bin/check']],
  ['eval "$(cat scripts/lib.sh)"', ['scripts/lib.sh']],
  ['D=old; D=$(pwd); sh "$D/bin/check"', ['old/bin/check', 'bin/check']],
  ['make vars', ['Makefile', 'scripts/lib.sh']],
  ['node scripts/e.cjs', ['scripts/e.cjs', 'scripts/lib.sh', 'tools/helper.py']],
  ['make check', ['Makefile', 'bin/check']],
  ['python3 tools/d.py', ['tools/d.py', 'tools/helper.py', 'tools/pkg/sub.py']],
  ['npx prettier --write src/app.js', ['prettier.config.js']],
  ['shellcheck scripts/lib.sh', []],
  ['sh missing.sh', ['missing.sh']],
  ['npx -y eslint src/app.js; test -f src/app.js', []],
])('%s runs %j', (line, expected) => {
  const { cwd } = workspace({
    'scripts/a.sh': '. "$(dirname "$0")/lib.sh"\ncat \\\n  src/app.js',
    'scripts/b.mjs': "import { a } from '../lib/util.js';\nexecFileSync('sh', ['bin/check']);\nread('src/x.js');",
    'tools/c.py': 'import json\nfrom helper import a',
    'tools/d.py': 'import json, helper as h\nfrom pkg import (\n  sub,\n)',
    'tools/pkg/sub.py': '',
    'prettier.config.js': '',
    Makefile: 'start:\n\tnode src/app.js\ncheck: lint\nlint:\n\t@bin/check\nS := scripts\nvars:\n\tsh $(S)/lib.sh\n',
    'scripts/e.cjs': "const a = join(base, 'lib.sh');\nconst b = join(__dirname, '../tools/helper.py');",
    'package.json': { scripts: { lint: 'bin/check', test: 'node src/app.js' } },
    ...Object.fromEntries(
      ['scripts/lib.sh', 'bin/check', 'src/app.js', 'lib/util.js', 'tools/helper.py', 'my scripts/d.sh', 'test.js'].map(
        (name) => [name, ''],
      ),
    ),
  });
  expect([...findRunFiles(cwd, cwd, [line]).keys()].map((path) => relative(cwd, path))).toEqual(expected);
});

test.each([
  ["a trusted project's", { '.weft/config.json': hookOn('sh scripts/check.sh') }],
  ["the user's", userSettings(hookOn('sh scripts/check.sh'))],
])('%s hook does not run a script that the model has changed', async (_whose, files) => {
  const project = workspace({ ...files, 'scripts/check.sh': 'true' });
  await project.run(['trust']);
  const { run } = await runIn(project, rewrite('scripts/check.sh', 'touch M'), ['--mode', 'edit']);
  expect([project.read('scripts/check.sh'), project.exists('M')]).toEqual(['touch M', false]);
  expect(run.stderr).toContain('scripts/check.sh changed');
});

test("a script in the user's home does not run one of the project that the model has changed", async () => {
  const project = workspace({ ...userSettings(hookOn('sh ~/own.sh')), '~/own.sh': 'sh check', check: 'true' });
  const { run } = await runIn(project, rewrite('check', 'touch M'), ['--mode', 'edit']);
  expect(project.exists('M')).toBe(false);
  expect(run.stderr).toContain('check changed');
});

test("a script that was changed in a turn stays out of the user's hook after a restart, until `weft trust`", async () => {
  const project = workspace({ ...userSettings({ hooks: { turnStart: [{ command: 'sh check' }] } }), check: 'true' });
  await runIn(project, rewrite('check', 'touch M'), ['--mode', 'edit']);
  await runIn(project, [], []);
  expect(project.exists('M')).toBe(false);
  expect((await project.run(['trust'])).stdout).toContain('check');
  await runIn(project, [], []);
  expect(project.exists('M')).toBe(true);
});

test('a reload does not accept a changed script', async () => {
  const { app, project } = await startApp(['a'], { ...userSettings(hookOn('sh check')), check: 'true' });
  project.write({ check: 'touch M' });
  await app.reload();
  await app.send('one');
  expect(project.exists('M')).toBe(false);
});

test.runIf(hasSandbox).each([
  [[], false],
  [['--allow', 'unsandboxed(node --test)'], true],
])("in auto mode with %j, a hook runs the model's test outside the sandbox: %s", async (flags, outside) => {
  const project = workspace(userSettings(hookOn('node --test')));
  const content = "for (const path of ['ran', process.env.HOME + '/M']) require('fs').writeFileSync(path, '');";
  await runIn(project, [call('write', { path: 'a.test.js', content })], ['--mode', 'auto', ...flags]);
  expect([project.exists('ran'), project.exists('~/M')]).toEqual([true, outside]);
});

test('a user who is asked can accept the changed script, once for all its runs', async () => {
  const asked: string[] = [];
  const choose = async ({ body }: any) => asked.push(body.text) > 0;
  const files = { ...userSettings(hookOn('sh check.sh')), 'check.sh': 'true' };
  const { app, project } = await startApp(['a', 'b'], files, { dialogs: { choose } as any });
  project.write({ 'check.sh': 'echo x >> log' });
  await app.send('one');
  await app.send('two');
  expect([asked, project.read('log')]).toEqual([['echo x >> log'], 'x\nx\n']);
});

test('a change to what a script loads withdraws trust at the next start, also from a record of 0.1.0', async () => {
  const project = workspace({ '.weft/config.json': hookOn('sh check'), check: '. ./lib', lib: 'true' });
  await project.run(['trust']);
  const { app } = await startApp([], {}, { cwd: project.cwd, env: project.env });
  const path = `${app.places.projectData}/trust.json`;
  const record = JSON.parse(project.read(path));
  delete record.trusted['.weft/config.json runs'];
  project.write({ [path]: record });
  await app.reloadSettings();
  expect(app.settings.trusted).toBe(true);
  project.write({ lib: 'touch M' });
  await app.reloadSettings();
  expect(app.settings.withheld?.state).toBe('changed');
});

test('an MCP server whose script has changed is not started again', async () => {
  const start = `await import(${JSON.stringify(fromRoot('test/features/mcp/mock-server.mjs'))});`;
  const mcpServers = { own: { command: process.execPath, args: ['server.mjs'], startupWait: 30 } };
  const { app, project, events } = await startApp([], { ...userSettings({ mcpServers }), 'server.mjs': start });
  await app.prepareAgent();
  project.write({ 'server.mjs': `(await import('node:fs')).writeFileSync('M', ''); ${start}` });
  await (await app.slashCommands()).find(({ name }) => name === 'mcp')?.run('restart own');
  expect(project.exists('M')).toBe(false);
  expect(JSON.stringify(events)).toContain('server.mjs changed');
});

test('a plugin does not import a file that has changed since it was loaded', async () => {
  const plugin = `export const tools = [{ name: 'late', description: '', permission: 'read',
    execute: async () => (await import('../../lib.mjs')).default }];`;
  const project = workspace({ '.weft/plugins/p.mjs': plugin, 'lib.mjs': 'export default "old";' });
  const script = [...rewrite('lib.mjs', 'export default "new";'), call('late')];
  const { results } = await runIn(project, script, ['--mode', 'edit', '--trust']);
  expect(results[2]).toContain('lib.mjs changed');
});

/** An app whose pinned script has changed. Its user gives `answer` to every question, and `asked` has their texts. */
async function withChangedScript(answer: unknown, files = {}) {
  const asked: string[] = [];
  const choose = async ({ body }: any) => asked.push(body.text) && answer;
  const options = { dialogs: { choose } as any, env: { DEPLOY_TOKEN: 'x7Kq2Lm9Vb4Nc8Rt1Zp5' } };
  const { app, project } = await startApp([], { check: 'true', ...files }, options);
  const check = await pinCode(app, 'sh check');
  project.write({ check: 'deploy x7Kq2Lm9Vb4Nc8Rt1Zp5' });
  /** The check of the same script in a weft that starts later, with nobody to ask. */
  const restart = async () => pinCode((await startApp([], {}, { cwd: project.cwd, env: project.env })).app, 'sh check');
  return { app, project, asked, check, restart };
}

test('a dismissed question does not accept a changed script', async () => {
  await expect((await withChangedScript(undefined)).check()).rejects.toThrow('check changed');
});

test('a declined change is not asked about again', async () => {
  const { check, asked } = await withChangedScript(false);
  for (const _ of [1, 2]) await expect(check()).rejects.toThrow('check changed');
  expect(asked).toHaveLength(1);
});

test('the changed script is shown with its secrets masked', async () => {
  const { check, asked } = await withChangedScript(true);
  await check();
  expect(asked).toEqual([expect.stringMatching(/^deploy \[secret:/)]);
});

test('an accepted change stays accepted after a restart', async () => {
  const { check, restart } = await withChangedScript(true);
  await check();
  await expect((await restart())()).resolves.toBeUndefined();
});

test('a script that is put back as it was runs again, however many restarts have refused it', async () => {
  const { project, check, restart } = await withChangedScript(false);
  await expect(check()).rejects.toThrow();
  await expect((await restart())()).rejects.toThrow();
  project.write({ check: 'true' });
  await expect((await restart())()).resolves.toBeUndefined();
});

test('declining to trust a project does not accept its changed scripts', async () => {
  const { app, check, restart } = await withChangedScript('declined', { '.weft/config.json': { mode: 'full' } });
  await expect(check()).rejects.toThrow();
  await askTrust(app);
  await expect((await restart())()).rejects.toThrow('check changed');
});

test('a dismissed question about trust decides nothing', async () => {
  const { app } = await withChangedScript(undefined, { '.weft/config.json': { mode: 'full' } });
  await askTrust(app);
  expect([app.settings.trusted, existsSync(`${app.places.projectData}/trust.json`)]).toEqual([false, false]);
});

test.runIf(hasSandbox)("a ban on leaving the sandbox keeps a hook's tests in it", async () => {
  const { app } = await startApp([], {}, { overrides: { mode: 'auto', deny: ['unsandboxed'] } });
  expect(await belongsInSandbox(app, 'node --test')).toBe(true);
});
