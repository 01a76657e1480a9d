/** Large projects, which are watched instead of scanned. */
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { attempt } from '../../../src/core/errors.ts';
import { LIMITS } from '../../../src/features/undo/checkpoints/limits.ts';
import { Repository } from '../../../src/features/undo/checkpoints/repository.ts';
import { Scanner } from '../../../src/features/undo/checkpoints/scan.ts';
import { Snapshot } from '../../../src/features/undo/checkpoints/snapshot.ts';
import { CLOCK_TICK_MS, currentState } from '../../../src/features/undo/checkpoints/state.ts';
import { Store } from '../../../src/features/undo/checkpoints/store.ts';
import { Tracked } from '../../../src/features/undo/checkpoints/tracked.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { detectPlatform } from '../../../src/host/platform.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Workspace } from '../../support/workspace.ts';
import { shell, storeOf, treeOf, turn } from './helpers.ts';

const large = (files = {}) =>
  workspace({ ...Object.fromEntries(Array.from({ length: 1050 }, (_, n) => [`filler/${n}`, ''])), ...files });

async function scannerOf(project: Workspace) {
  const places = findPlaces(project.cwd, project.env);
  const scanner = new Scanner(places, new Repository(places, detectPlatform(project.env), `${project.root}/git`));
  onTestFinished(() => scanner.close());
  await scanner.update();
  await scanner.update();
  expect(scanner.isWatching).toBe(process.platform === 'linux');
  return scanner;
}

test('the watcher misses nothing that a full scan finds, and the reported changes lead to the same tree', async () => {
  const project = large();
  const scanner = await scannerOf(project);
  const path = fc
    .array(fc.constantFrom('a', 'b', '名'), { minLength: 1, maxLength: 3 })
    .map((names) => project.path(names.join('/')));
  const actions = {
    write: (to: string) => writeFileSync(to, 'x', { flag: 'a' }),
    folder: (to: string) => mkdirSync(to, { recursive: true }),
    remove: (to: string) => rmSync(to, { recursive: true }),
    remake(to: string) {
      actions.remove(to);
      actions.folder(to);
    },
    move: renameSync,
    link: linkSync,
    symlink: (from: string, to: string) => symlinkSync(from, to),
  };
  const action = fc.tuple(fc.constantFrom(...(Object.keys(actions) as (keyof typeof actions)[])), path, path);
  const facts = ({ type, size }: { type: string; size: number }) => (type === 'folder' ? type : `${type} ${size}`);
  const mirror = new Map([...scanner.states].map(([name, state]) => [name, facts(state)]));
  for (const batch of fc.sample(fc.array(action, { minLength: 1, maxLength: 6 }), 150)) {
    for (const [name, first, second] of batch) attempt(() => actions[name](first, second));
    for (const { path, after } of await scanner.update()) after ? mirror.set(path, facts(after)) : mirror.delete(path);
    await scanner.update(true);
    const differing = [...scanner.states].filter(([name, state]) => mirror.get(name) !== facts(state));
    expect([differing, mirror.size], JSON.stringify(batch)).toEqual([[], scanner.states.size]);
  }
  expect(mirror.size).toBe(Object.keys(treeOf(project.cwd)).length);
});

test('two watched folders with as many entries are listed anew when they change places', async () => {
  const project = large({ 'all/one/a': '', 'all/two/b': '' });
  const scanner = await scannerOf(project);
  execFileSync('sh', ['-c', 'mv one spare && mv two one && mv spare two'], { cwd: project.path('all') });
  const created = (await scanner.update()).filter(({ before }) => !before).map(({ path }) => path);
  expect(created.sort()).toEqual(['all/one/b', 'all/two/a'].map((path) => project.path(path)));
});

test('a folder that is replaced just before a full scan is still watched after it', async () => {
  const project = large({ 'one/a': '' });
  const scanner = await scannerOf(project);
  renameSync(project.path('one'), project.path('../away'));
  mkdirSync(project.path('one'));
  await scanner.update(true);
  project.write({ 'one/b': '' });
  expect((await scanner.update()).map(({ path }) => path)).toContain(project.path('one/b'));
});

test("a change is found although the system's queue of events has overflowed", async () => {
  const project = large({ 'last/a': 'old' });
  const scanner = await scannerOf(project);
  for (let n = 0; n < 20_000; n++) writeFileSync(project.path(`filler/${n % 2}`), 'x', { flag: 'a' });
  project.write({ 'last/a': 'newer' });
  expect((await scanner.update()).map(({ path }) => path)).toContain(project.path('last/a'));
});

test('a write that no watcher sees is still undone with its turn', async () => {
  const project = large({ a: 'old', '../write.sh': 'ln a ../twin; printf new > ../twin; rm ../twin' });
  await turn(project, [shell('sh ../write.sh')]);
  expect(project.read('a')).toBe('new');
  await project.run(['undo', '--yes']);
  expect(project.read('a')).toBe('old');
});

/** A repository whose index lists thousands of files. They need not exist. */
function largeRepository(files: Record<string, string>) {
  const project = workspace(files);
  project.git('init');
  const entries = Array.from({ length: 4000 }, (_, n) => `100644 ${'1'.repeat(40)}\tsource/file-${n}.txt\n`).join('');
  execFileSync('git', ['update-index', '--index-info'], { cwd: project.cwd, input: entries });
  return project;
}

const copiesIn = (project: Workspace) => attempt(() => readdirSync(`${storeOf(project)}/objects`)) ?? [];

test('in a large repository, a command that can only read takes no checkpoint', async () => {
  const project = largeRepository({ untracked: 'would be copied' });
  await turn(project, [shell('cat untracked | wc -l && ls')]);
  expect(copiesIn(project)).toEqual([]);
  await turn(project, [shell('cp untracked copy')]);
  expect(copiesIn(project)).toHaveLength(1);
});

test('in a large repository, a command whose words show all that it writes has only those paths saved', async () => {
  const project = largeRepository({ untracked: 'would be copied', a: 'old', b: 'linked' });
  symlinkSync('b', project.path('link'));
  const before = treeOf(project.cwd);
  await turn(project, [shell('echo new > a; mkdir -p x/y && touch x/y/z; echo more | tee -a link')]);
  expect(copiesIn(project)).toHaveLength(5);
  expect((await project.run(['undo'])).code).toBe(0);
  expect(treeOf(project.cwd)).toEqual(before);
});

test('in a large repository, a write whose place is in doubt is still scanned for', async () => {
  const project = largeRepository({ 'sub/a': 'a', 'sub/b': 'b', 'sub/c': 'c', d: 'd', e: 'e' });
  linkSync(project.path('d'), project.path('twin'));
  const before = treeOf(project.cwd);
  const lines = ['cd sub && echo x > a', 'echo x | tee sub/b*', 'env -C sub tee c < d', 'echo x > d; rm twin'];
  await turn(project, [...lines, 'echo x > $(echo e)'].map(shell));
  expect(['sub/a', 'sub/b', 'sub/c', 'e'].map((path) => project.read(path))).toEqual(['x\n', 'x\n', 'd', 'x\n']);
  await project.run(['undo', '--yes']);
  expect(treeOf(project.cwd)).toEqual(before);
});

test('in a large repository, a job that writes one file is recorded until it ends', async () => {
  const project = largeRepository({ log: 'old\n', '../feed': '' });
  const feed = async () => {
    project.write({ '../feed': 'late\n' });
    await vi.waitUntil(() => project.read('log').includes('late'), { timeout: 30_000, interval: 10 });
    return shell('ls');
  };
  await turn(project, [call('shell', { command: 'tail -s 0.01 -f ../feed >> log', background: true }), feed]);
  expect((await project.run(['undo'])).code).toBe(0);
  expect(project.read('log')).toBe('old\n');
});

test("small files count against a checkpoint's budget with their contents, not with whole disk blocks", async () => {
  const project = workspace(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${n}`, `${n}`.padEnd(10)])));
  const places = findPlaces(project.cwd, project.env);
  const repository = new Repository(places, detectPlatform(project.env), `${project.root}/git`);
  const store = new Store(`${project.root}/objects`, repository, { folder: '', isSecret: () => false });
  const { checkpointBytes } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { checkpointBytes }));
  LIMITS.checkpointBytes = 2500;
  await store.save(readdirSync(project.cwd).map((name) => [project.path(name), currentState(project.path(name))!]));
  expect(readdirSync(`${project.root}/objects`)).toHaveLength(250);
});

test('each version of the index tells what is tracked, and which names no longer have their blob', () => {
  const project = workspace();
  project.git('init');
  const [tracked, path] = [new Tracked(20), project.path('.git/index')];
  const names = ['a', 'a-b', 'a.b/c', 'b/a', 'b/b/c', 'b0', 'c/d'];
  const version = fc.dictionary(fc.constantFrom(...names), fc.constantFrom('1', '2'), { minKeys: 1 });
  let earlier: Record<string, string> = {};
  for (const blobs of fc.sample(version, 20)) {
    rmSync(path, { force: true });
    const input = Object.entries(blobs).map(([name, digit]) => `100644 ${digit.repeat(40)}\t${name}\n`);
    execFileSync('git', ['update-index', '--index-info'], { cwd: project.cwd, input: input.join('') });
    tracked.outdated.clear();
    tracked.load({ path, size: statSync(path).size });
    expect(tracked.outdated).toEqual(new Set(Object.keys(earlier).filter((name) => earlier[name] !== blobs[name])));
    for (const name of [...names, 'a.b', 'b', 'b/b', 'c', 'd'])
      expect(tracked.has(name), name).toBe(Object.keys(blobs).some((one) => `${one}/`.startsWith(`${name}/`)));
    earlier = blobs;
  }
});

/** A repository so large that the first scan packs its files, which it does only with those that are not brand new. */
async function packedRepository(files: Record<string, string>, prepare?: (project: Workspace) => void) {
  const project = large(files);
  prepare?.(project);
  for (const name of Object.keys(files)) utimesSync(project.path(name), 1000.5, 1000.5);
  const written = Date.now();
  await vi.waitUntil(() => Date.now() > written + 2 * CLOCK_TICK_MS, { interval: 5 });
  project.commit();
  return project;
}

test('files that the first scan packs come back with their bytes and modes, however they were changed', async () => {
  const script = `echo x >> edited/a; rm deleted/a; rm -r tree; chmod 755 mode/a; mv moved elsewhere; rm converted/a
    ln linked/a ../twin; printf new > ../twin; rm ../twin`;
  const folders = ['edited', 'deleted', 'tree/deep', 'mode', 'moved', 'linked', 'converted', 'untouched'];
  const files = Object.fromEntries(folders.map((folder) => [`${folder}/a`, `${folder}\r\n`]));
  const project = await packedRepository(
    { ...files, '.gitattributes': 'converted/* text\n', '../change.sh': script },
    (made) => chmodSync(made.path('deleted/a'), 0o600),
  );
  const packed = [...(await scannerOf(project)).packs.byFolder.keys()];
  expect(folders.filter((folder) => !packed.includes(project.path(folder)))).toEqual(['converted']);
  const before = treeOf(project.cwd);
  await turn(project, [shell('sh ../change.sh')]);
  expect(project.read('linked/a')).toBe('new');
  expect((await project.run(['undo', '--yes'])).code).toBe(0);
  expect(treeOf(project.cwd)).toEqual(before);
});

test('a packed file is copied once the index stops listing it, and so outlasts a prune', async () => {
  const forget = 'git rm -q --cached one/a; git -c user.name=a -c user.email=a@b commit -q --amend -m x';
  const prune = 'git reflog expire --expire=now --all; git prune; rm one/a';
  const project = await packedRepository({ 'one/a': 'only here', '../forget.sh': forget, '../prune.sh': prune });
  await turn(project, [shell('sh ../forget.sh'), shell('sh ../prune.sh')]);
  expect(project.exists('one/a')).toBe(false);
  await project.run(['undo', '--yes']);
  expect(project.read('one/a')).toBe('only here');
});

test('the record of a killed run is completed for packed files too', async () => {
  const project = await packedRepository({ 'one/a': 'old', 'two/a': 'kept', '../kill.sh': 'rm one/a; kill -9 $1' });
  const scripted = await model([shell('sh ../kill.sh $PPID')]);
  expect((await project.run(['-p', 'task', ...scripted.flags(), '--mode', 'full'])).code).not.toBe(0);
  expect((await project.run(['undo', '--yes'])).stdout).toContain('Undid 1 ');
  expect(project.read('one/a')).toBe('old');
});

test('deleting the repository along with packed files loses none of them', async () => {
  const project = await packedRepository({ 'one/a': 'old' });
  await turn(project, [shell('rm -rf .git one')]);
  await project.run(['undo', '--yes']);
  expect(project.read('one/a')).toBe('old');
});

test('the first scan rests during a call, until that call needs it', async () => {
  const project = workspace({ 'a/b/c': '' });
  const places = findPlaces(project.cwd, project.env);
  const repository = new Repository(places, detectPlatform(project.env), `${project.root}/git`);
  const store = new Store(`${project.root}/objects`, repository, { folder: '', isSecret: () => false });
  const snapshot = new Snapshot(new Scanner(places, repository), store, () => false);
  const open = () => expect.unreachable();
  void snapshot.warmUp(open, false);
  await snapshot.withScanPaused(async () => {
    for (let turns = 0; turns < 10; turns++) await new Promise(setImmediate);
    expect(snapshot.scanner.states.has(project.path('a/b/c'))).toBe(false);
    await snapshot.warmUp(open, true);
    expect(snapshot.scanner.states.has(project.path('a/b/c'))).toBe(true);
  });
});
