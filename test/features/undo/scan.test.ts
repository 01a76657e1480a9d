/** Large projects, which are watched instead of scanned. */
import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { attempt } from '../../../src/core/errors.ts';
import { Repository } from '../../../src/features/undo/checkpoints/repository.ts';
import { Scanner } from '../../../src/features/undo/checkpoints/scan.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { detectPlatform } from '../../../src/host/platform.ts';
import { workspace } from '../../support/index.ts';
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

test('in a large repository, a command that can only read takes no checkpoint', async () => {
  const project = workspace({ untracked: 'would be copied' });
  project.git('init');
  const entries = Array.from({ length: 4000 }, (_, n) => `100644 ${'1'.repeat(40)}\tsource/file-${n}.txt\n`).join('');
  execFileSync('git', ['update-index', '--index-info'], { cwd: project.cwd, input: entries });
  await turn(project, [shell('cat untracked | wc -l && ls')]);
  expect(attempt(() => readdirSync(`${storeOf(project)}/objects`)) ?? []).toEqual([]);
  await turn(project, [shell('cat untracked > copy')]);
  expect(readdirSync(`${storeOf(project)}/objects`)).toHaveLength(1);
});
