import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { except, gateOf } from '../support/gate.ts';

test('an allow rule for a link in the project does not cover where it leads', async () => {
  const { project, edit } = await gateOf({ allow: ['edit(docs/**)'] });
  symlinkSync(project.userHome, project.path('docs'));
  expect((await edit('docs/a')).decision).toBe('ask');
});

test('a relative deny rule holds in an added folder too', async () => {
  const { read } = await gateOf({ addDirs: ['../lib'], deny: ['read(private/**)'] }, { '../lib/private/a': '' });
  expect((await read('../lib/private/a')).decision).toBe('deny');
});

test('a link that is named like a secret file is one', async () => {
  const { project, read } = await gateOf({}, { values: '' });
  symlinkSync('values', project.path('.env'));
  expect((await read('.env')).decision).toBe('ask');
});

test('the folder that a protected name links to is protected', async () => {
  const { project, edit } = await gateOf({ mode: 'edit' }, { 'shared/a': '' });
  symlinkSync('shared', project.path('.claude'));
  expect((await edit('shared/settings.json')).decision).toBe('ask');
});

test('a rule for a whole tool covers no secret or protected file, and no edit outside the project', async () => {
  const { read, edit } = await gateOf({ allow: ['read', 'edit'] });
  expect([(await read('../a')).decision, (await edit('a')).decision]).toEqual(['allow', 'allow']);
  expect((await read('.env')).decision).toBe('ask');
  expect(await except('ask', edit, ['.env', '.git/config', '../a'])).toEqual([]);
});

test('no rule is offered for a file whose name would be a wildcard', async () => {
  expect((await (await gateOf({})).edit('*')).rules).toEqual([]);
});

test('the rule offered for a folder named ~ does not cover the home folder', async () => {
  expect((await (await gateOf({})).edit('./~/a')).rules).toEqual(['edit(./~/**)']);
});

test('a secret or protected name counts in the forms that Windows takes for it', async () => {
  const { edit } = await gateOf({ mode: 'edit' });
  expect(await except('ask', edit, ['id_rsa.', '.env:stream', '.git /config'])).toEqual([]);
});

test('every file in a folder of keys is secret', async () => {
  expect((await (await gateOf({})).read('deploy/.kube/config')).decision).toBe('ask');
});
