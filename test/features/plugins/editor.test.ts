import { expect, test } from 'vitest';
import { openEditor } from '../../support/editor.ts';
import { call, model, workspace } from '../../support/index.ts';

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
