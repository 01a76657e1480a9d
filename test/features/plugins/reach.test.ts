import { expect, test } from 'vitest';
import { call, play } from '../../support/index.ts';

const FILES = {
  'a.txt': 'first words',
  '~/.weft/plugins/p.mjs': `
    export const tools = [{ name: 'via', description: 'Calls another tool', permission: 'read',
      execute: async ({ tool, args }, { call, cwd }) => ({ cwd, ...(await call(tool, args)) }) }];
    export const commands = { stamp: async (_, { call }) => (await call('write', { path: 'stamp.txt', content: 'x' })).text };`,
};
const via = (tool: string, args: object) => call('via', { tool, args });

test("a plugin's tool calls one of the model's", async () => {
  const { results, project } = await play(FILES, [via('read', { path: 'a.txt' })], ['--mode', 'ask']);
  expect(JSON.parse(results[0] ?? '')).toEqual({
    cwd: project.cwd,
    ok: true,
    text: expect.stringContaining('first words'),
  });
});

test('such a call needs the approval that it would need from the model', async () => {
  const { project, run } = await play(FILES, [via('write', { path: 'b.txt', content: 'x' })], ['--mode', 'ask']);
  expect([project.exists('b.txt'), run.code]).toEqual([false, 4]);
});

test("what a plugin's command changes through a call is undone", async () => {
  const { project, model } = await play(FILES, []);
  await project.run(['-p', '/stamp', '--mode', 'edit', ...model.flags()]);
  expect(project.exists('stamp.txt')).toBe(true);
  await project.run(['undo']);
  expect(project.exists('stamp.txt')).toBe(false);
});
