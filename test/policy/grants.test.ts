import { expect, test } from 'vitest';
import { Grants } from '../../src/policy/grants.ts';
import { workspace } from '../support/index.ts';

test('a rule that another weft has kept meanwhile is not overwritten', async () => {
  const project = workspace();
  const [first, second] = [new Grants(project.cwd), new Grants(project.cwd)];
  await first.add('project', 'deny', ['shell(rm *)']);
  await second.add('project', 'allow', ['shell(ls)']);
  expect(JSON.parse(project.read('permissions.json'))).toMatchObject({ allow: ['shell(ls)'], deny: ['shell(rm *)'] });
});

test.each([
  ['a later version', { version: 2 }],
  ['a malformed deny rule', { deny: ['shell(rm'] }],
])('kept rules with %s are an error', async (_case, stored) => {
  await expect(new Grants(workspace({ 'permissions.json': stored }).cwd).load()).rejects.toThrow('permissions.json');
});

test('a rule that was moved and then removed does not come back', async () => {
  const project = workspace({ 'old/permissions.json': { allow: ['shell(ls)'] } });
  const shared = new Grants(project.path('shared'));
  await new Grants(project.path('old')).moveTo(shared);
  expect(await shared.remove('shell(ls)')).toBe(true);
  await new Grants(project.path('old')).moveTo(shared);
  expect(shared.project.allow).toEqual([]);
});
