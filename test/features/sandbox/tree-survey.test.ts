import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { TreeSurvey } from '../../../src/features/sandbox/tree-survey.ts';
import { findNamed } from '../../../src/host/survey.ts';
import { workspace } from '../../support/index.ts';

const isKey = (name: string) => name.endsWith('.key');

function surveyed() {
  const project = workspace();
  const looked: string[] = [];
  const survey = new TreeSurvey({
    kindOf: (path, name) => (looked.push(relative(project.cwd, path)) && isKey(name) ? 'key' : undefined),
    enters: () => true,
    maxFolders: 2000,
  });
  onTestFinished(() => survey.close());
  const find = async () => (await survey.find([project.cwd])).map(({ path }) => path).sort();
  return { project, looked, find };
}

test.skipIf(process.platform !== 'linux')('only the root and the folders that changed are listed again', async () => {
  const { project, looked, find } = surveyed();
  for (let made = 0; made < 200; made++) project.write({ [`all/${made}/file`]: '' });
  await find();
  looked.length = 0;
  project.write({ 'all/7/a.key': '', 'all/8/file': 'edited' });
  expect(await find()).toEqual([project.path('all/7/a.key')]);
  expect(looked.sort()).toEqual(['all', 'all/7/a.key', 'all/7/file']);
});

test('after any moves, removals and new files it finds what a fresh search finds', async () => {
  const { project, find } = surveyed();
  let seed = 17;
  const pick = (count: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % count;
  };
  const folder = () => project.path(Array.from({ length: 1 + pick(4) }, () => 'ab'[pick(2)]).join('/'));
  const changes = [
    () => mkdirSync(folder(), { recursive: true }),
    () => project.write({ [`${folder()}/${pick(9)}.key`]: '' }),
    () => project.write({ [`${folder()}/${pick(9)}.key`]: '' }),
    () => renameSync(folder(), folder()),
    () => renameSync(folder(), project.path(`~/${seed}`)),
    () => rmSync(folder(), { recursive: true }),
  ];
  for (let round = 0; round < 400; round++) {
    for (let left = 1 + pick(5); left > 0; left--) {
      try {
        changes[pick(changes.length)]?.();
      } catch {
        // The folder that was picked does not exist, or is in the way.
      }
    }
    expect(await find()).toEqual(findNamed([project.cwd], isKey).sort());
  }
});

test('a file is found even if the kernel has dropped the report of it', async () => {
  const { project, find } = surveyed();
  project.write({ 'busy/0': '', 'busy/1': '', 'quiet/file': '' });
  await find();
  for (let write = 0; write < 17_000; write++) writeFileSync(project.path(`busy/${write % 2}`), 'x', { flag: 'r+' });
  project.write({ 'quiet/a.key': '' });
  expect(await find()).toEqual([project.path('quiet/a.key')]);
});
