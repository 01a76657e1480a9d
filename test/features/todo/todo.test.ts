import { expect, test } from 'vitest';
import { call, play } from '../../support/index.ts';
import type { Request } from '../../support/model.ts';

const _isChild = (request: Request) => !request.tools.includes('agent');
const _write = call('write', { path: 'f', content: 'x' });

test('todo takes common spellings, and ask is not offered without a person', async () => {
  const todo = (...statuses: string[]) => call('todo', { items: statuses.map((status) => ({ text: 't', status })) });
  const { results, model } = await play({}, [todo('Done', 'in-progress', 'todo', 'cancelled'), todo('maybe')]);
  expect(results).toEqual(['Saved; 1/3 completed.', expect.stringContaining('Unknown status')]);
  expect(model.requests[0]?.tools).not.toContain('ask');
});
