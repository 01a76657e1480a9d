/**
 * A kill runs no clean-up, so it leaves the disk as it is at that moment. One run therefore stands for a kill at each of
 * its steps: a script in git's place looks at the disk before every command. A real kill ends the run.
 */
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { copiesFolder } from '../../../src/features/worktrees/copies.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { call, model } from '../../support/index.ts';
import { WEFT, type Workspace } from '../../support/workspace.ts';
import { beforeEachGit, copyOf, repository } from './support.ts';

const NAMES = Array.from({ length: 150 }, (_, index) => `d${index % 7}/f${index}`);
const filled = (text: string) => Object.fromEntries(NAMES.map((name) => [name, `${text}\n`]));
const versions = (project: Workspace) => [...new Set(NAMES.map((name) => project.exists(name) && project.read(name)))];

/** Runs `look` before each git command, and kills weft with its process group as the command `last` starts. */
function runUntilKilled(project: Workspace, args: string[], look: string, last: string) {
  const pid = project.path('../pid');
  const env = beforeEachGit(project, `${look}\ncase "$*" in *"${last}"*) kill -9 -$(cat ${pid});; esac`);
  return project.run(args, {
    command: ['setsid', 'sh', '-c', `echo $$ > ${pid}; exec "$@"`, 'sh', process.execPath, WEFT],
    env,
  });
}

test('a kill at any step of an apply leaves all of the old files or all of the new', async () => {
  const project = repository(filled('old'));
  (await copyOf(project)).write(filled('new'));
  const look = `cat ${project.cwd}/d*/* | uniq -c >> ${project.root}/seen`;
  expect((await runUntilKilled(project, ['worktrees', 'apply', 'w'], look, 'read-tree')).code).toBe(null);
  expect(project.read('../seen')).toMatch(/^( *150 old\n){6,}$/);
  // The command that writes runs on without weft.
  await expect.poll(() => versions(project)).toEqual(['new\n']);
  expect((await project.run(['worktrees', 'list'])).stdout).toMatch(/^w .*nothing to apply/);
  await project.run(['undo', '--yes']);
  expect(versions(project)).toEqual(['old\n']);
});

test('a kill at any step of -w leaves the project as it was and every copy listed', async () => {
  const [project, scripted] = [repository({ a: 'a' }), await model([call('write', { path: 'b', content: 'b' })])];
  const copies = copiesFolder(findPlaces(project.cwd, project.env));
  const look = `cp -a ${copies}/w ${copies}/at$$ 2>/dev/null`;
  const args = ['--worktree=w', '-p', 'task', ...scripted.flags(), '--mode', 'edit'];
  expect((await runUntilKilled(project, args, look, 'diff-tree')).code).toBe(null);
  const folders = fs.readdirSync(copies).filter((name) => !name.startsWith('.'));
  const { stdout } = await project.run(['worktrees', 'list']);
  expect(stdout.match(/^\w+/gm)?.sort()).toEqual(folders.sort());
  expect(stdout).toMatch(/files to apply.*incomplete/s);
  expect([project.git('status', '--short'), project.git('fsck')]).toEqual(['', '']);
  const unfinished = stdout.match(/^\w+(?= .*incomplete)/gm) ?? [];
  expect((await project.run(['worktrees', 'remove', 'w', ...unfinished, '--yes'])).code).toBe(0);
});
