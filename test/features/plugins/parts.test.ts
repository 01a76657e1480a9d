/** A plugin's tools, commands and providers, each by itself. */

import { expect, test } from 'vitest';
import { runUnlogged } from '../../../src/core/calls.ts';
import { commandFromPlugin } from '../../../src/features/plugins/command.ts';
import { toolFromPlugin } from '../../../src/features/plugins/index.ts';
import { modelFromPlugin } from '../../../src/features/plugins/provider.ts';
import { startApp } from '../../support/app.ts';
import { play } from '../../support/index.ts';

test('a tool cannot change the arguments of the logged call', async () => {
  const { app } = await startApp();
  const execute = (args: any) => args.list.push(2);
  const parameters = { properties: { list: { type: 'array' } } };
  const tool = toolFromPlugin(app, { name: 't', description: '', permission: 'read', parameters, execute });
  const call = { type: 'call', id: '1', name: 't', args: { list: [1] } } as const;
  const { text } = await app.agent.work((turn) => runUnlogged({ agent: app.agent, turn }, call, tool));
  expect([text, call.args.list]).toEqual(['2', [1]]);
});

test('a tool with a misspelt permission is refused', async () => {
  const { app } = await startApp();
  expect(() => toolFromPlugin(app, { name: 't', description: '', permission: 'exec' as any, execute() {} })).toThrow(
    'permission',
  );
});

test("a command's answer is masked", async () => {
  const env = { DEPLOY_TOKEN: 'x7Kq2Lm9Vb4Nc8Rt1Zp5' };
  const { app } = await startApp([], {}, { env });
  const command = commandFromPlugin(app, { name: 'show', execute: () => env.DEPLOY_TOKEN });
  expect(await command.expand?.('')).toEqual({ answer: expect.stringMatching(/^\[secret:/) });
});

test('a provider cannot take the name of a built-in one', async () => {
  const { run } = await play({ '~/.weft/plugins/p.mjs': "export const providers = { openai: () => 'Mine.' };" }, [
    'Real.',
  ]);
  expect(run).toMatchObject({ stdout: 'Real.\n', stderr: expect.stringMatching(/p\.mjs.*taken/) });
});

test('the counts that a provider leaves out of its usage are zero', async () => {
  const model = modelFromPlugin({ name: 'p', reply: async () => ({ text: 'a', usage: { input: 5 } }) });
  const { usage } = await model.reply({ system: '', tools: [], messages: [] } as any, new AbortController().signal);
  expect(usage).toEqual({ input: 5, cacheRead: 0, cacheWrite: 0, output: 0 });
});
