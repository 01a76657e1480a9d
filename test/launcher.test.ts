import { chmodSync, readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { untouchedWorkspace } from './support/index.ts';

test.each([
  [0o600, true],
  [0o666, false],
])('a code cache with mode %o is used only if nobody else could have written it', async (mode, used) => {
  const project = untouchedWorkspace();
  await project.run(['--version']);
  const folder = `${project.home}/cache/code`;
  const path = `${folder}/${readdirSync(folder).find((name) => name.endsWith('main.cjs.bin'))}`;
  chmodSync(path, mode);
  const { ino } = statSync(path);
  await project.run(['--version']);
  // A cache that was not used is made anew.
  expect(statSync(path).ino === ino).toBe(used);
});
