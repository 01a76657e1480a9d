import { expect, test } from 'vitest';
import { startApp } from '../../support/app.ts';
import { call, play } from '../../support/index.ts';

test('todo takes common spellings, and ask is not offered without a person', async () => {
  const todo = (...statuses: string[]) => call('todo', { items: statuses.map((status) => ({ text: 't', status })) });
  const { results, model } = await play({}, [todo('Done', 'in-progress', 'todo', 'cancelled'), todo('maybe')]);
  expect(results).toEqual(['Saved; 1/3 completed.', expect.stringContaining('Unknown status')]);
  expect(model.requests[0]?.tools).not.toContain('ask');
});

test('a list of more than 100 items is refused', async () => {
  const { app, scripted } = await startApp([call('todo', { items: Array(101).fill({ text: 't' }) })]);
  await app.send('go');
  expect(scripted.results()[0]).toContain('at most 100');
});
