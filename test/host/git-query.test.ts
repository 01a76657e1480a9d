import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { queryGit } from '../../src/host/git-query.ts';
import { detectPlatform } from '../../src/host/platform.ts';
import { workspace } from '../support/index.ts';
import type { Workspace } from '../support/workspace.ts';

function repository() {
  const project = workspace({ 'a.txt': 'one' });
  project.commit();
  return project;
}

const ask = (project: Workspace, args: string[], env = {}) =>
  queryGit(detectPlatform({ ...project.env, ...env }), project.cwd, args, new AbortController().signal);

test("a question leaves the user's index as it is", async () => {
  const project = repository();
  utimesSync(project.path('a.txt'), 1000, 1000);
  const index = readFileSync(project.path('.git/index'));
  expect(await ask(project, ['status', '--short'])).toBe('');
  expect(readFileSync(project.path('.git/index'))).toEqual(index);
});

test('a question is about the project, also when weft runs in a hook of another repository', async () => {
  const [project, other] = [repository(), repository()];
  const answer = await ask(project, ['rev-parse', '--absolute-git-dir'], { GIT_DIR: other.path('.git') });
  expect(answer?.trim()).toBe(project.path('.git'));
});

test('a question to a partial clone fetches nothing', async () => {
  const project = repository();
  const settings = {
    'remote.origin.url': project.userHome,
    'remote.origin.promisor': 'true',
    'remote.origin.uploadpack': `touch ${project.path('~/fetched')} #`,
  };
  for (const entry of Object.entries(settings)) project.git('config', ...entry);
  await ask(project, ['cat-file', '-p', '1'.repeat(40)]);
  expect(existsSync(project.path('~/fetched'))).toBe(false);
});
