import { execSync } from 'node:child_process';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { loadSettings } from '../../../src/config/settings.ts';
import { createCopy, surveyProject } from '../../../src/features/worktrees/create.ts';
import { planMerge } from '../../../src/features/worktrees/merge.ts';
import { unappliedWork } from '../../../src/features/worktrees/status.ts';
import { writeMerge } from '../../../src/features/worktrees/write.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { detectPlatform } from '../../../src/host/platform.ts';
import { call, model, workspace } from '../../support/index.ts';
import { copyNames, copyOf, inWorktree, repository } from './support.ts';

test('a copy has the uncommitted, staged and ignored files', async () => {
  const project = repository({ '.gitignore': 'node_modules\n', a: 'old', gone: '' });
  project.write({ a: 'edited', staged: 's', 'node_modules/x/index.js': 'dependency' });
  project.git('add', 'staged');
  fs.rmSync(project.path('gone'));
  const { output } = await inWorktree(
    project,
    'git status --short; git branch --show-current; cat node_modules/x/index.js',
  );
  expect(output).toContain(`${project.git('status', '--short')}main\ndependency`);
});

test('nothing done in a copy reaches the original: files, links, branches, stash or settings', async () => {
  const project = repository({ '.gitignore': 'node_modules\n', a: 'a', b: 'b', c: 'c' });
  project.write({ 'node_modules/x': 'x' });
  fs.symlinkSync(project.path('b'), project.path('node_modules/absolute'));
  fs.symlinkSync('../../project/c', project.path('node_modules/around'));
  const state = () => [
    project.git('for-each-ref'),
    project.git('status', '--short'),
    project.read('.git/config'),
    project.read('node_modules/x'),
  ];
  const before = state();
  const git = 'git -c user.name=t -c user.email=t@example.invalid';
  const { output } = await inWorktree(
    project,
    `for f in a node_modules/*; do echo more >> $f; done; cat b c; ${git} stash -q; git branch side; git config core.hooksPath .husky; ${git} commit --allow-empty -qm x`,
  );
  expect(output).toContain('bmore\ncmore');
  expect(state()).toEqual(before);
});

test('a Python environment in the copy names the copy, and is the active one', async () => {
  const project = repository({ '.gitignore': '.venv\n' });
  const pth = '.venv/lib/python3/site-packages/app.pth';
  project.write({
    '.venv/pyvenv.cfg': '',
    '.venv/bin/pip': `#!${project.cwd}/.venv/bin/python`,
    [pth]: `${project.cwd}/src\n${project.cwd}-other`,
  });
  Object.assign(project.env, { VIRTUAL_ENV: project.path('.venv') });
  const { output } = await inWorktree(
    project,
    `(cat .venv/bin/pip; echo; cat ${pth}; echo; echo $VIRTUAL_ENV) | sed "s|$PWD|COPY|"`,
  );
  expect(output).toContain(`#!COPY/.venv/bin/python\nCOPY/src\n${project.cwd}-other\nCOPY/.venv`);
});

test("weft's own git runs no hook, filter, merge driver or monitor of the repository", async () => {
  const project = repository({ a: '1\n2\n3\n4\n5\n', '.gitattributes': '* filter=f diff=f merge=f\n' });
  const alarm = project.path('../alarm.sh');
  project.write({ [alarm]: `#!/bin/sh\ntouch ${project.root}/ran; cat\n` });
  fs.chmodSync(alarm, 0o755);
  for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction'])
    fs.copyFileSync(alarm, project.path(`.git/hooks/${hook}`));
  for (const key of ['filter.f.clean', 'filter.f.smudge', 'diff.f.textconv', 'merge.f.driver', 'core.fsmonitor']) {
    project.git('config', key, alarm);
    project.git('config', '--global', key, alarm);
  }
  await inWorktree(project, 'sed -i s/1/one/ a');
  project.write({ a: '1\n2\n3\n4\nfive\n' });
  for (const action of ['list', 'diff', 'apply', 'remove'])
    expect((await project.run(['worktrees', action])).code).toBe(0);
  expect([project.read('a'), project.exists('../ran')]).toEqual(['one\n2\n3\n4\nfive\n', false]);
});

test('changes inside a submodule are merged, and its git stays in the copy', async () => {
  const [library, project] = [repository({ 'lib.c': 'old' }), repository()];
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.cwd, 'lib');
  const { output } = await inWorktree(project, 'cd lib; printf new > lib.c; git add lib.c; git status --short');
  expect(output).toContain('M  lib.c');
  await project.run(['worktrees', 'apply', 'w']);
  expect([project.read('lib/lib.c'), project.git('-C', 'lib', 'status', '--short')]).toEqual(['new', ' M lib.c\n']);
});

test('a branch that was made in a submodule counts as work', async () => {
  const [library, project] = [repository(), repository()];
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.cwd, 'lib');
  const { host, copy, at } = await copyOf(project);
  expect(await unappliedWork(host, copy)).toEqual([]);
  project.git('-C', at('lib'), 'branch', 'side');
  expect(await unappliedWork(host, copy)).toHaveLength(1);
});

test('a copy of a git worktree has its branch, and one within the project is left out', async () => {
  const project = repository({ a: 'a' });
  project.git('worktree', 'add', '-b', 'side', 'inner');
  const outer = await copyOf(project);
  expect(fs.existsSync(outer.at('inner'))).toBe(false);
  const inner = await copyOf({ ...project, cwd: project.path('inner') });
  expect(project.git('-C', inner.copy.files, 'status', '--short', '--branch')).toBe('## side\n');
});

test.each([[[]], [['--object-format=sha256']]])(
  'a repository without a commit can be copied and merged %j',
  async (flags) => {
    const project = workspace({ a: 'a' });
    project.git('init', ...flags);
    const { host, copy, write } = await copyOf(project);
    write({ a: 'b' });
    await writeMerge(await planMerge(host, copy), 'project');
    expect(project.read('a')).toBe('b');
  },
);

test('without a repository or without git, -w says so before any request', async () => {
  const [project, scripted] = [workspace(), await model()];
  const args = ['-w', '-p', 'task', ...scripted.flags()];
  expect(await project.run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('git init') });
  project.commit();
  expect(await project.run(args, { env: { PATH: '/nowhere' } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not on PATH'),
  });
  expect(scripted.requests).toEqual([]);
});

test('with too little disk, -w says so and copies nothing', async () => {
  const [project, scripted] = [repository(), await model()];
  const { bavail, bsize } = fs.statfsSync(project.root);
  project.write({ sparse: '' });
  fs.truncateSync(project.path('sparse'), bavail * bsize * 2);
  const run = await project.run(['-w', '-p', 'task', ...scripted.flags()]);
  expect([run.code, run.stderr, scripted.requests]).toEqual([1, expect.stringContaining('Too little disk'), []]);
  expect(copyNames(project)).toEqual([]);
});

test.each(['../x', 'a/b', '.hidden', ''])('the name "%s" is refused', async (name) => {
  const run = await repository().run([`--worktree=${name}`, '-p', 'task']);
  expect([run.code, run.stderr]).toEqual([2, expect.stringContaining('cannot name a worktree')]);
});

test("trust is the project's, for as long as the copy's files are the same", async () => {
  const project = repository({ '.weft/commands/hello.md': 'Trusted text' });
  const scripted = await model();
  await project.run(['trust']);
  const hello = () => project.run(['--worktree=w', '-p', '/hello', ...scripted.flags()]);
  await hello();
  expect(scripted.requests[0]?.raw).toContain('Trusted text');
  (await copyOf(project)).write({ '.weft/commands/hello.md': 'Changed text' });
  await hello();
  expect(scripted.requests[1]?.raw).not.toContain('Changed text');
});

test("revoking the project's trust revokes that of its copies", async () => {
  const [project, scripted] = [repository({ '.weft/commands/hello.md': 'Trusted text' }), await model()];
  await project.run(['trust']);
  await copyOf(project);
  await project.run(['trust', '--revoke']);
  await project.run(['--worktree=w', '-p', '/hello', ...scripted.flags()]);
  expect(scripted.requests[0]?.raw).not.toContain('Trusted text');
});

test("memories and rules are the project's, also a rule with its full path", async () => {
  const project = repository({ 'private/a': 'hidden text' });
  await project.run(['memory', 'add', 'The zebra module is frozen']);
  const scripted = await model([call('read', { path: 'private/a' })]);
  await project.run(['-w', '-p', 'zebra module', ...scripted.flags(), '--deny', `read(${project.cwd}/private/**)`]);
  expect(scripted.requests[0]?.raw).toContain('is frozen');
  expect(scripted.results()[0]).toContain('Not run');
});

test('sandboxed commands work in a copy, and git finds its history', async () => {
  const project = repository({ a: 'a' });
  const elsewhere = workspace();
  Object.assign(project.env, { WEFT_HOME: elsewhere.home });
  const { output } = await inWorktree(project, `git log --format=%s; touch b ${project.cwd}/c; ls`, ['--mode', 'auto']);
  expect(output).toMatch(/Snapshot.*a\nb/s);
  expect(project.exists('c')).toBe(false);
});

test("large folders arrive whole, with their links redirected and without weft's own folder", async () => {
  const project = repository({ '.gitignore': 'deps\n', a: 'a' });
  project.write(
    Object.fromEntries(Array.from({ length: 900 }, (_, index) => [`deps/p${index % 9}/d/f${index}`, `${index}`])),
  );
  for (let index = 0; index < 9; index++) fs.symlinkSync(project.path('a'), project.path(`deps/p${index}/d/link`));
  const listing = (folder: string) => fs.readdirSync(folder, { recursive: true }).sort();
  const before = listing(project.path('deps'));
  Object.assign(project.env, { WEFT_HOME: project.path('deps/p3/home') });
  project.write({ 'deps/p3/home/config.json': {} });
  const { at } = await copyOf(project);
  expect(listing(at('deps'))).toEqual(before);
  for (let index = 0; index < 9; index++) expect(fs.readlinkSync(at(`deps/p${index}/d/link`))).toBe(at('a'));
});

test('a submodule that names its repository by the full path gets that of the copy', async () => {
  const [library, project] = [repository(), repository()];
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.cwd, 'lib');
  project.write({ 'lib/.git': `gitdir: ${project.path('.git/modules/lib')}\n` });
  const { at } = await copyOf(project);
  expect(project.git('-C', at('lib'), 'rev-parse', '--absolute-git-dir', '--show-toplevel')).toBe(
    `${at('.git/modules/lib')}\n${at('lib')}\n`,
  );
});

test.each([
  ['git checkout -q --detach; git commit -q --allow-empty -m x; git checkout -q main', ['worktree.commits']],
  ['git commit -q --allow-empty -m x; git reset -q --hard HEAD~', ['worktree.commits']],
  ['git worktree add -q --detach inner; echo work > inner/b', ['worktree.repositories']],
  ['git worktree add -q --detach ../beside', ['worktree.beside']],
  ['mkdir data; echo work > data/b; touch -t 202001010000 data/b', ['worktree.ignored']],
  ['mv old data', ['worktree.changed', 'worktree.ignored']],
  ['echo b > a; git stash -q; git stash pop -q; git checkout -q a; touch tmp/b; rm tmp/b', []],
])('the work that `%s` leaves in a copy is %j', async (command, work) => {
  const project = repository({ '.gitignore': 'data\ntmp\n', a: 'a', 'old/a': 'a', 'tmp/a': 'a' });
  project.git('config', 'user.name', 'test');
  project.git('config', 'user.email', 'test@example.invalid');
  const { host, copy } = await copyOf(project);
  execSync(command, { cwd: copy.files, env: project.env, stdio: 'pipe' });
  expect((await unappliedWork(host, copy)).map(({ code }) => code)).toEqual(work);
});

test('a deny rule covers a file both in the copy and in the original, however it names it', async () => {
  const project = repository({ 'private/a': 'hidden', 'deep/a.key': 'hidden', 'full/a': 'hidden', open: 'shown' });
  const deny = ['Read(./private/**)', 'Read(*.key)', `Read(/${project.cwd}/full/**)`];
  project.write({ '.claude/settings.json': { permissions: { deny } } });
  const paths = [...['private/a', 'deep/a.key', 'open'].map(project.path), 'full/a'];
  const scripted = await model([{ calls: paths.map((path) => call('read', { path })) }]);
  await project.run(['-w', '-p', 'task', ...scripted.flags(), '--mode', 'full']);
  expect(scripted.results().map((text) => text.includes('deny rule'))).toEqual([true, true, false, true]);
});

test('a copy of a project that is not trusted is not trusted', async () => {
  const project = repository({ '.weft/commands/hello.md': 'Text' });
  const { copy } = await copyOf(project);
  const { trustedParts, withheld } = await loadSettings(findPlaces(copy.files, project.env), project.env, {});
  expect([trustedParts, withheld?.parts]).toEqual([[], ['.weft/commands']]);
});

test("a copy keeps a private folder private, and a file's time", async () => {
  const project = repository({ 'keys/a': 'a' });
  fs.chmodSync(project.path('keys'), 0o700);
  fs.utimesSync(project.path('keys/a'), 1000, 1000);
  const { at } = await copyOf(project);
  expect([fs.statSync(at('keys')).mode & 0o777, fs.statSync(at('keys/a')).mtimeMs]).toEqual([0o700, 1_000_000]);
});

test('a copy that cannot be finished leaves nothing behind', async () => {
  const project = repository({ a: 'a' });
  const host = { places: findPlaces(project.cwd, project.env), platform: detectPlatform(project.env) };
  const survey = await surveyProject(host);
  project.write({ '.git/index': 'damaged' });
  await expect(createCopy(host, 'w', survey)).rejects.toThrow();
  expect(copyNames(project)).toEqual([]);
});
