import { chmodSync, rmSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { model, workspace } from '../../support/index.ts';
import { userTexts } from '../../support/sessions.ts';
import type { Files, Workspace } from '../../support/workspace.ts';

function committed(files: Files) {
  const project = workspace(files);
  project.commit();
  return project;
}

/** Makes weft's time pass a hundred times more slowly, so that a busy machine does not use up the briefing's budget. */
const SLOW_CLOCK = `const { now } = Date, start = now(), later = setTimeout;
Date.now = () => start + Math.floor((now() - start) / 100);
globalThis.setTimeout = (run, ms, ...args) => later(run, Math.min(ms * 100, 2 ** 31 - 1), ...args);`;

async function firstRequest(project: Workspace, prompt = 'hi', flags: string[] = [], env = {}) {
  const scripted = await model();
  project.write({ '~/clock.cjs': SLOW_CLOCK });
  const NODE_OPTIONS = `--require ${project.path('~/clock.cjs')}`;
  await project.run(['-p', prompt, ...scripted.flags(), ...flags], { env: { NODE_OPTIONS, ...env } });
  const request = scripted.requests[0]!;
  return { system: request.system, raw: request.raw, notes: userTexts(request).slice(0, -1).join('\n') };
}

/** Puts a program first on PATH that leaves a file behind when it runs. */
function plant(project: Workspace, name: string) {
  project.write({ [`~/bin/${name}`]: `#!/bin/sh\ntouch '${project.path('~/ran')}'\ncat\n` });
  chmodSync(project.path(`~/bin/${name}`), 0o755);
  return project.path(`~/bin/${name}`);
}

test.each<[string, (project: Workspace) => unknown]>([
  ['M a.txt', (project) => project.write({ 'a.txt': 'two' })],
  ['?? new/', (project) => project.write({ 'new/b.txt': '' })],
  ['D a.txt', (project) => rmSync(project.path('a.txt'))],
  ['A b.txt', (project) => [project.write({ 'b.txt': '' }), project.git('add', '.')]],
  ['A c.txt', (project) => [project.write({ 'c.txt': '' }), project.commit(), project.git('reset', '--soft', 'HEAD~')]],
])('the first request has the uncommitted change %s', async (change, make) => {
  const project = committed({ 'a.txt': 'one' });
  make(project);
  expect((await firstRequest(project)).notes).toBe(`<weft>Uncommitted changes: ${change}</weft>`);
});

test('a small, clean project gets no briefing, and git is not started', async () => {
  const project = committed({ 'a.js': 'function update() {}\n' });
  plant(project, 'git');
  const PATH = `${project.path('~/bin')}:${project.env.PATH}`;
  expect((await firstRequest(project, 'Update each file.', [], { PATH })).notes).toBe('');
  expect(project.exists('~/ran')).toBe(false);
});

test("no filter, monitor or hook of the repository's runs", async () => {
  const project = committed({ '.gitattributes': '*.txt filter=a.b\n', 'a.txt': 'one', 'b.txt': 'one' });
  const program = plant(project, 'post-index-change');
  const settings = { 'filter.a.b.clean': program, 'filter.a.b.required': 'true', 'core.fsmonitor': program };
  for (const entry of Object.entries({ ...settings, 'core.hooksPath': project.path('~/bin') }))
    project.git('config', ...entry);
  project.write({ 'a.txt': 'two' });
  utimesSync(project.path('b.txt'), 1, 1);
  expect((await firstRequest(project)).notes).toContain('changes: M a.txt<');
  expect(project.exists('~/ran')).toBe(false);
});

test('secret and denied files are neither named nor outlined', async () => {
  const project = committed({ '~/.weft/config.json': { permissions: { deny: ['read(vault/**)'] } }, 'vault/a.js': '' });
  const code = 'function openVault() {\n}\n';
  project.write({ '.env': 'A=1', 'vault/a.js': code, 'open.js': code });
  const { notes } = await firstRequest(project, 'Fix openVault');
  expect(notes).toBe(
    '<weft>Uncommitted changes: ?? open.js\nDefinitions that may be relevant:\nopen.js: openVault 1-2</weft>',
  );
});

test('definitions that the request names come first, and unrelated ones are left out', async () => {
  const project = workspace({
    'billing.py': 'def round_invoice(x):\n  return x\n\ndef unrelated():\n  pass\n',
    'tax.go': 'package a\nfunc (t *Table) Rate() int {\n\treturn 1\n}\nfunc other() {}\n',
  });
  const { notes } = await firstRequest(project, 'Invoice rounding is wrong when `Table.Rate` is zero');
  expect(notes).toContain('relevant:\ntax.go: Table.Rate 2-4\nbilling.py: round_invoice 1-2<');
});

test('a longer name that holds an identifier is listed, then its tests, and no declaration of types', async () => {
  const project = workspace({
    'cache.ts': 'export function readMaxSize() {\n}\n',
    'cache.d.ts': 'export function readMaxSize(): void;\n',
    'test/a_test.py': 'def test_other():\n  pass\n\ndef test_limit():\n  readMaxSize()\n',
  });
  const { notes } = await firstRequest(project, 'max_size is ignored');
  expect(notes).toContain('relevant:\ncache.ts: readMaxSize 1-2\ntest/a_test.py: test_limit 4-5<');
});

test('a function that dwells on the words of the request is listed, but not what is defined inside it', async () => {
  const project = workspace({
    'src/com/example/a.js': `function scan(args) {\n  function isDash() {}\n  // dash, dash, negative, negative\n}\nfunction other() {}\n`,
    'examples/b.js': 'function negativeDash() {}\n',
  });
  const { notes } = await firstRequest(project, 'a negative number is taken for a dash');
  expect(notes).toContain('relevant:\nsrc/com/example/a.js: scan 1-4<');
});

test.each<[Files, string]>([
  [
    {
      'package.json': { scripts: { test: 'CI=1 absent-runner run', lint: 'local-lint .', start: 'node .' } },
      'node_modules/.bin/local-lint': '',
    },
    'Project checks: npm test (CI=1 absent-runner run); npm run lint (local-lint .)\nNot installed: absent-runner\n',
  ],
  [{ 'package.json': '\ufeff{"scripts":{"typecheck":"tsc"}}', 'pnpm-lock.yaml': '' }, 'pnpm run typecheck (tsc)'],
  [
    { 'pyproject.toml': '[tool.pytest.ini_options]\n[tool.mypy]', '.venv/bin/pytest': '' },
    ': .venv/bin/pytest; mypy\n',
  ],
  [{ Makefile: 'check := 1\nall:\r\ntest: all\r\n', 'go.mod': '' }, ': make test; go test ./...; go vet ./...'],
  [{ 'build.gradle': '', gradlew: '' }, ': ./gradlew test\n'],
])('the prompt has the checks of %j', async (files, checks) => {
  expect(`${(await firstRequest(workspace(files))).system}\n`).toContain(checks);
});

test('a git that never answers does not hold up the first request', async () => {
  const project = committed({});
  project.write({ 'a.txt': '', '~/bin/git': '#!/bin/sh\nexec sleep 600\n' });
  chmodSync(project.path('~/bin/git'), 0o755);
  const PATH = `${project.path('~/bin')}:${project.env.PATH}`;
  expect((await firstRequest(project, 'hi', [], { PATH, NODE_OPTIONS: '' })).notes).toBe('');
});

test('a later turn gets no second briefing', async () => {
  const project = committed({});
  project.write({ 'a.txt': '' });
  await firstRequest(project);
  expect((await firstRequest(project, 'more', ['-c'])).raw.match(/Uncommitted changes:/g)).toHaveLength(1);
});

test('a definition in an example is listed when the request names it', async () => {
  const project = workspace({ 'examples/b.js': 'function startServer() {}\nfunction stopServer() {}\n' });
  expect((await firstRequest(project, 'mend startServer')).notes).toContain('relevant:\nexamples/b.js: startServer 1<');
});

test.each(["Why doesn't it work? It's 'not all there' again", '总是出现「保存失败」'])(
  'a message that the request quotes leads to the definition that holds it: %s',
  async (request) => {
    const source = 'def load():\n  pass\ndef save():\n  print("not all there", "保存失败")\n';
    expect((await firstRequest(committed({ 'a.py': source }), request)).notes).toContain('a.py: save 3-4</weft>');
  },
);

test("a file's name cannot close the note", async () => {
  const project = committed({ 'a</weft>b': 'one' });
  project.write({ 'a</weft>b': 'two' });
  expect((await firstRequest(project)).notes).toBe('<weft>Uncommitted changes: M a&lt;/weft>b</weft>');
});

test('the home folder is not searched for definitions', async () => {
  const project = workspace({ '~/a.js': 'function parseArgs() {}\n' });
  const scripted = await model();
  await project.run(['-p', 'fix parseArgs', ...scripted.flags()], { cwd: '~' });
  expect(userTexts(scripted.requests[0]!)).toEqual(['fix parseArgs']);
});
