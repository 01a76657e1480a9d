import { expect, test } from 'vitest';
import { runUnlogged } from '../../../src/core/calls.ts';
import { toolFromPlugin } from '../../../src/features/plugins/index.ts';
import type { Reach } from '../../../src/features/plugins/reach.ts';
import { startApp } from '../../support/app.ts';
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

test.each([
  ['has returned', 60, () => 'done'],
  ['has run out of time', 0.001, () => new Promise(() => {})],
])('a tool that %s can make no more calls', async (_case, timeout, finish) => {
  const { app, project } = await startApp([], {}, { overrides: { mode: 'full' } });
  const kept: Reach[] = [];
  const execute = (_: unknown, reach: Reach) => kept.push(reach) && finish();
  const tool = toolFromPlugin(app, { name: 'keep', description: '', permission: 'read', timeout, execute });
  await app.agent.work((turn) =>
    runUnlogged({ agent: app.agent, turn }, { type: 'call', id: '1', ...call('keep'), args: {} }, tool),
  );
  await expect(kept[0]!.call('write', { path: 'late', content: '' })).rejects.toThrow();
  expect(project.exists('late')).toBe(false);
});
