import { expect, test } from 'vitest';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { except, gateOf } from '../../support/gate.ts';

test('leave for all edits is offered only where it would cover the edit', async () => {
  const { edit } = await gateOf({});
  expect([(await edit('a')).allEdits, (await edit('.git/config')).allEdits]).toEqual(['edit', undefined]);
});

test('/add-dir keeps the folders that were added before', async () => {
  const { app, read } = await gateOf({}, { '../one/a': '', '../two/a': '' });
  for (const folder of ['../one', '../two']) await runSlashCommand(app, `/add-dir ${folder}`);
  expect(await except('allow', read, ['../one/a', '../two/a'])).toEqual([]);
});
