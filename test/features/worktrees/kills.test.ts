import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { attempt } from '../../../src/core/errors.ts';
import { call, model } from '../../support/index.ts';
import { WEFT, type Workspace } from '../../support/workspace.ts';
import { copyOf, repository } from './support.ts';

const NAMES = Array.from({ length: 150 }, (_, index) => `d${index % 7}/f${index}`);
const filled = (text: string) => Object.fromEntries(NAMES.map((name) => [name, text]));
const versions = (project: Workspace) => [...new Set(NAMES.map((name) => project.exists(name) && project.read(name)))];

/** Runs weft with a git that kills it, with its process group, as its `count`th git command starts. */
function runKilled(project: Workspace, args: string[], count: number) {
  const real = process.env.PATH!.split(':').find((folder) => fs.existsSync(`${folder}/git`));
  const [shim, log] = [project.path('../bin/git'), project.path('../calls')];
  project.write({
    [log]: '',
    [shim]: `#!/bin/sh\necho "$*" >> ${log}\n[ $(wc -l < ${log}) -ge ${count} ] && kill -9 -$(cat ${log}.pid) 2>/dev/null\nexec ${real}/git "$@"\n`,
  });
  fs.chmodSync(shim, 0o755);
  const command: [string, ...string[]] = [
    'setsid',
    'sh',
    '-c',
    `echo $$ > ${log}.pid; exec "$@"`,
    'sh',
    process.execPath,
    WEFT,
  ];
  return project.run(args, { command, env: { PATH: `${project.path('../bin')}:${project.env.PATH}` } });
}

test('a kill at any step of an apply leaves all of the old files or all of the new', { timeout: 120_000 }, async () => {
  const project = repository(filled('old'));
  (await copyOf(project)).write(filled('new'));
  let killed = 0;
  while (versions(project)[0] === 'old') {
    expect((await runKilled(project, ['worktrees', 'apply', 'w'], ++killed)).code).toBe(null);
    // The command that the kill came before may be the one that writes, and it runs on.
    await expect.poll(() => isRunning(project)).toBe(false);
    expect(versions(project)).toHaveLength(1);
  }
  expect([killed > 5, versions(project)]).toEqual([true, ['new']]);
  expect(project.read('../calls').trim().split('\n').at(-1)).toContain('read-tree');
  expect((await project.run(['worktrees', 'list'])).stdout).toMatch(/^w .*nothing to apply/);
  await project.run(['undo', '--yes']);
  expect(versions(project)).toEqual(['old']);
});

test('a kill at any step of -w leaves the project as it was and every copy listed', { timeout: 120_000 }, async () => {
  const project = repository({ a: 'a' });
  const scripted = await model(({ results }) =>
    results.length > 0 ? 'done' : call('write', { path: 'b', content: 'b' }),
  );
  let killed = 0;
  while (
    (
      await runKilled(
        project,
        [`--worktree=w${killed}`, '-p', 'task', ...scripted.flags(), '--mode', 'edit'],
        1 + 2 * killed,
      )
    ).code === null
  )
    killed++;
  const folders = fs
    .readdirSync(project.home, { recursive: true })
    .flatMap((path) => /worktrees\/(w\d+)$/.exec(String(path))?.[1] ?? []);
  const rows = (await project.run(['worktrees', 'list'])).stdout.trim().split('\n');
  expect(rows.map((row) => row.split(' ')[0]).sort()).toEqual(folders.sort());
  expect(rows.join('\n')).toMatch(/files to apply.*incomplete/s);
  expect([project.git('status', '--short'), project.git('fsck')]).toEqual(['', '']);
  expect((await project.run(['worktrees', 'remove', ...folders, '--yes'])).code).toBe(0);
});

function isRunning(project: Workspace) {
  return fs
    .readdirSync('/proc')
    .some((pid) => attempt(() => fs.readlinkSync(`/proc/${pid}/cwd`))?.startsWith(project.root));
}
