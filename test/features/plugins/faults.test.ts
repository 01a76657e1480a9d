import { expect, test } from 'vitest';
import { openEditor } from '../../support/editor.ts';
import { call, model, play, workspace } from '../../support/index.ts';

test("a plugin's timer that throws is named in an editor's second session, after the first has closed", async () => {
  const project = workspace({
    '~/.weft/plugins/p.mjs': `export const tools = [{ name: 'arm', description: '', permission: 'read',
      execute: () => new Promise((done) => setTimeout(() => { setImmediate(done); throw new Error('stray'); })) }];`,
  });
  const scripted = await model(['One.', call('arm'), 'Still here.']);
  const editor = await openEditor(project, scripted.flags());
  const [first, second] = [await editor.newSession(), await editor.newSession()];
  await editor.prompt(first.sessionId, 'one');
  await editor.agent.request('session/close', { sessionId: first.sessionId });

  expect(await editor.prompt(second.sessionId, 'two')).toMatchObject({ stopReason: 'end_turn' });
  expect(editor.text()).toMatch(/p\.mjs: stray.*Still here/s);
  expect(await editor.close()).toBe(0);
});

test('a plugin that calls process.exit fails its call, and the work goes on', async () => {
  const plugin = "export const tools = [{ name: 'quit', description: '', execute: () => process.exit(0) }];";
  const { results, run } = await play({ '~/.weft/plugins/p.mjs': plugin }, [call('quit'), 'Went on.']);
  expect([results[0], run.stdout]).toEqual([expect.stringContaining('process.exit'), 'Went on.\n']);
});

test('a guard that fails to load lets no change pass unasked', async () => {
  const files = { '~/.weft/plugins/p.mjs': 'export const hooks = { beforeTool() {' };
  const { project, run } = await play(files, [call('write', { path: 'a', content: '' })], ['--mode', 'edit']);
  expect([project.exists('a'), run.code]).toEqual([false, 4]);
});
