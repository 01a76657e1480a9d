import { expect, test } from 'vitest';
import { play } from '../support/index.ts';

test('the system prompt and all tools take under 6,500 bytes', async () => {
  const { system, body } = (await play({}, [])).model.requests[0]!;
  expect(Buffer.byteLength(JSON.stringify(system) + JSON.stringify(body.tools))).toBeLessThan(6500);
});
