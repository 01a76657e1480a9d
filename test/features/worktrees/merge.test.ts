import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planMerge } from '../../../src/features/worktrees/merge.ts';
import { unappliedWork } from '../../../src/features/worktrees/status.ts';
import { writeMerge } from '../../../src/features/worktrees/write.ts';
import type { Files, Workspace } from '../../support/workspace.ts';
import { copyOf, repository } from './support.ts';

const PATHS = ['a', 'b', 'd/c', 'd/e', 'd', 'new', 'm/c', 'a/x', '日 本'];
const lines = (name: string) => Array.from({ length: 12 }, (_, line) => `${name} line ${line}\n`).join('');
const START = { a: lines('a'), b: lines('b').replaceAll('\n', '\r\n'), 'd/c': lines('c'), 'd/e': lines('e') };

const operation = fc.record({
  kind: fc.constantFrom('edit', 'edit', 'edit', 'write', 'delete', 'rename', 'chmod', 'link', 'binary'),
  path: fc.constantFrom(...PATHS),
  other: fc.constantFrom(...PATHS),
  line: fc.nat(11),
});
type Operation = typeof operation extends fc.Arbitrary<infer T> ? T : never;

/** An operation that the folder's present state does not allow is left out. */
function change(root: string, operations: Operation[], side: string) {
  for (const { kind, path: name, other, line } of operations) {
    const path = join(root, name);
    try {
      const throughLink = [name, other].some((one) =>
        fs.lstatSync(join(root, one.split('/')[0]!), { throwIfNoEntry: false })?.isSymbolicLink(),
      );
      if (throughLink && kind !== 'delete') continue;
      if (kind === 'edit')
        fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(`line ${line}`, `${side} ${line}`));
      else if (kind === 'chmod' && fs.statSync(path).isFile()) fs.chmodSync(path, 0o755);
      else if (kind === 'rename') fs.renameSync(path, join(root, other));
      else if (kind !== 'chmod') {
        fs.rmSync(path, { recursive: true, force: true });
        if (kind !== 'delete') fs.mkdirSync(dirname(path), { recursive: true });
        if (kind === 'link') fs.symlinkSync(`nowhere-${line % 2}`, path);
        else if (kind !== 'delete') fs.writeFileSync(path, kind === 'binary' ? `\0${side}` : lines(`${line % 2}`));
      }
    } catch {}
  }
}

function startOver(root: string) {
  for (const name of fs.readdirSync(root)) if (name !== '.git') fs.rmSync(join(root, name), { recursive: true });
  fs.mkdirSync(join(root, 'd'));
  for (const [name, text] of Object.entries(START)) fs.writeFileSync(join(root, name), text);
}

function contents(root: string, prefix = ''): Record<string, string> {
  const entries = fs.readdirSync(join(root, prefix)).flatMap((name) => {
    const [path, stats] = [prefix + name, fs.lstatSync(join(root, prefix + name))];
    if (name === '.git') return [];
    if (stats.isDirectory()) return Object.entries(contents(root, `${path}/`));
    return [
      [
        path,
        stats.isFile()
          ? `${stats.mode & 0o100} ${fs.readFileSync(join(root, path))}`
          : fs.readlinkSync(join(root, path)),
      ],
    ];
  });
  return Object.fromEntries(entries);
}

test('random changes on both sides merge as git merge does, or change nothing', { timeout: 600_000 }, async () => {
  const seen = { merged: 0, conflicted: 0 };
  const changes = fc.array(operation, { minLength: 1, maxLength: 4 });
  const project = repository(START);
  const oracle = join(project.root, 'oracle');
  fs.cpSync(project.cwd, oracle, { recursive: true });
  const { host, copy } = await copyOf(project);
  const identity = 'git config user.name t && git config user.email t@example.invalid';
  const shell = (script: string) =>
    execFileSync('sh', ['-c', script], { cwd: oracle, env: project.env, stdio: 'pipe' });
  shell(`${identity} && git config maintenance.auto false && git tag start`);
  // The oracle commits the very files of each side.
  const commit = (folder: string) =>
    `git --work-tree='${folder}' add -A && git commit-tree -p start -m "${folder}" $(git write-tree)`;
  const gitMerges = () =>
    shell(
      `theirs=$(${commit(copy.files)}) && ours=$(${commit(project.cwd)}) && rm -rf ./* && git reset -q --hard $ours || exit
       git merge -q --no-edit $theirs >/dev/null 2>&1; echo $?`,
    ).toString() === '0\n';

  const property = fc.asyncProperty(changes, changes, async (ours, theirs) => {
    for (const folder of [project.cwd, copy.files]) startOver(folder);
    copy.record.merges = [];
    change(copy.files, theirs, 'theirs');
    change(project.cwd, ours, 'ours');
    const clean = gitMerges();

    const [before, repositoryBefore] = [contents(project.cwd), contents(join(project.cwd, '.git'))];
    const merge = await planMerge(host, copy);
    expect(merge.conflicts.length === 0).toBe(clean);
    if (clean) await writeMerge(merge, 'project');
    expect(contents(project.cwd)).toEqual(clean ? contents(oracle) : before);
    expect(contents(join(project.cwd, '.git'))).toEqual(repositoryBefore);
    seen[clean ? 'merged' : 'conflicted']++;
  });
  await fc.assert(property, { numRuns: Number(process.env.MERGES ?? 20) });
  expect(Math.min(seen.merged, seen.conflicted)).toBeGreaterThan(0);
});

test('a file that is saved after the merge was planned stops all of it', async () => {
  const project = repository({ a: 'a\n', b: 'b\n' });
  const { host, copy, write } = await copyOf(project);
  write({ a: 'A\n', b: 'B\n' });
  const merge = await planMerge(host, copy);
  project.write({ b: 'm\n' });
  await expect(writeMerge(merge, 'project')).rejects.toThrow("'b'");
  expect([project.read('a'), project.read('b')]).toEqual(['a\n', 'm\n']);
});

test.each(['local', 'local/data'])('the ignored %s in the way of a new file is a conflict', async (path) => {
  const project = repository({ '.gitignore': 'local\n' });
  const { host, copy, write } = await copyOf(project);
  write({ '.gitignore': '', local: 'theirs\n' });
  project.write({ [path]: 'mine\n' });
  expect((await planMerge(host, copy)).conflicts).toEqual(['local']);
});

test('line endings and a private mode survive, whatever the attributes say', async () => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  const project = repository({ '.gitattributes': '* text=auto\n', a: crlf(lines('a')) });
  fs.chmodSync(project.path('a'), 0o600);
  const { host, copy, write } = await copyOf(project);
  write({ a: crlf(lines('a').replace('line 0', 'first')) });
  project.write({ a: crlf(lines('a').replace('line 11', 'last')) });
  await writeMerge(await planMerge(host, copy), 'project');
  expect(project.read('a')).toBe(crlf(lines('a').replace('line 0', 'first').replace('line 11', 'last')));
  expect(fs.statSync(project.path('a')).mode & 0o777).toBe(0o600);
});

test('a file whose name is not UTF-8 is copied and merged', async () => {
  const project = repository();
  const named = (folder: string) => Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.of(0xe9)]);
  fs.writeFileSync(named(project.cwd), 'old');
  const { host, copy } = await copyOf(project);
  fs.appendFileSync(named(copy.files), ' and new');
  await writeMerge(await planMerge(host, copy), 'project');
  expect(fs.readFileSync(named(project.cwd), 'utf8')).toBe('old and new');
});

test('a copy can be applied again after it has changed the same line again', async () => {
  const project = repository({ a: '0\n' });
  const { host, copy, write } = await copyOf(project);
  for (const text of ['1\n', '2\n']) {
    write({ a: text });
    await writeMerge(await planMerge(host, copy), 'project');
    expect(project.read('a')).toBe(text);
  }
});

test('a copy survives the pruning of what was only staged when it was made', async () => {
  const project = repository({ a: lines('a') });
  project.write({ a: lines('staged') });
  project.git('add', 'a');
  const { host, copy, write } = await copyOf(project);
  write({ a: lines('staged').replace('line 0', 'first') });
  project.write({ a: lines('staged').replace('line 11', 'last') });
  project.git('commit', '-am', 'Later');
  project.git('gc', '--prune=now');
  await writeMerge(await planMerge(host, copy), 'project');
  expect(project.read('a')).toMatch(/first.*last/s);
});

function rewriteAndPrune(project: Workspace, files: Files) {
  project.write(files);
  project.git('commit', '-a', '--amend', '-m', 'Rewritten');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '--prune=now');
}

test('a copy keeps its history and can be applied after the project has pruned the commit that it began from', async () => {
  const project = repository({ 'sub/a': lines('a') });
  const { host, copy, write } = await copyOf(project);
  write({ 'sub/a': lines('a').replace('line 0', 'first') });
  project.git('-C', copy.files, 'commit', '-am', 'In the copy');
  rewriteAndPrune(project, { 'sub/a': lines('a').replace('line 11', 'last') });
  await writeMerge(await planMerge(host, copy), 'project');
  expect(project.read('sub/a')).toMatch(/first.*last/s);
  expect(project.git('-C', copy.files, 'show', 'HEAD~:sub/a')).toContain('line 0');
});

test('a copy whose history could not be linked is applied after a prune too', async () => {
  const project = repository({ 'sub/a': lines('a') });
  const [objects, lent] = [project.path('.git/objects'), project.path('../lent')];
  fs.renameSync(objects, lent);
  project.write({ '.git/objects/info/alternates': `${lent}\n` });
  const { host, copy, write } = await copyOf(project);
  expect(project.git('-C', copy.files, 'show', 'HEAD:sub/a')).toContain('line 0');
  write({ 'sub/a': lines('a').replace('line 0', 'first') });
  rewriteAndPrune(project, { 'sub/a': lines('a').replace('line 11', 'last') });
  fs.rmSync(lent, { recursive: true });
  await writeMerge(await planMerge(host, copy), 'project');
  expect(project.read('sub/a')).toMatch(/first.*last/s);
});

test('a version that is only staged in a copy counts as work, unlike one that a file or the project holds', async () => {
  const project = repository({ a: 'a', b: 'b', c: 'c', d: 'd', '.gitattributes': 'd text\n' });
  project.write({ c: 'staged in the project' });
  project.git('add', 'c');
  project.write({ c: 'changed again' });
  const { host, copy, write, at } = await copyOf(project);
  write({ a: 'only staged', b: 'staged and kept', d: 'converted\r\n', gone: 'staged and deleted' });
  fs.utimesSync(at('d'), 1000, 1000);
  project.git('-C', copy.files, 'add', 'a', 'b', 'd', 'gone');
  write({ a: 'a' });
  fs.rmSync(at('gone'));
  await writeMerge(await planMerge(host, copy), 'project');
  expect(await unappliedWork(host, copy)).toMatchObject([{ code: 'worktree.staged', params: { paths: 'a, gone' } }]);
});

test('a new file or folder that is private in the copy is private in the project', async () => {
  const project = repository();
  const { host, copy, at, write } = await copyOf(project);
  write({ 'keys/a': 'a' });
  fs.chmodSync(at('keys/a'), 0o600);
  fs.chmodSync(at('keys'), 0o700);
  await writeMerge(await planMerge(host, copy), 'project');
  expect(['keys', 'keys/a'].map((path) => fs.statSync(project.path(path)).mode & 0o777)).toEqual([0o700, 0o600]);
});
