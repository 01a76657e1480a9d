import { expect, test } from 'vitest';
import { gateOf } from '../../support/gate.ts';

test('leave for all edits is offered only where it would cover the edit', async () => {
  const { edit } = await gateOf({});
  expect([(await edit('a')).allEdits, (await edit('.git/config')).allEdits]).toEqual(['edit', undefined]);
});
