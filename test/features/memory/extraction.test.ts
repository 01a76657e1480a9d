import { expect, test } from 'vitest';
import type { Dialogs } from '../../../src/core/dialogs.ts';
import { learnFrom, manageMemory } from '../../../src/features/memory/actions.ts';
import { startApp } from '../../support/app.ts';
import { model } from '../../support/index.ts';
import type { Files } from '../../support/workspace.ts';

const TOKEN = 'h4Tz8Wq1Nc6Xv3Bm9Ld2';

/** Resolves with the list of memories, once the model has proposed these. */
async function learnt(proposed: object[], files: Files = {}) {
  const { url } = await model([], { side: JSON.stringify(proposed) });
  const { app } = await startApp([], files, { env: { DEPLOY_TOKEN: TOKEN }, overrides: { baseUrl: `${url}/v1` } });
  await learnFrom(app, 'Some words', new AbortController().signal);
  return manageMemory(app, 'list', '');
}

test('a lesson that holds a secret is dropped, and the next is still saved', async () => {
  const listed = await learnt([{ text: `The key is ${TOKEN}` }, { text: 'Uses tabs' }]);
  expect(listed).toBe('uses-tabs (project, feedback)\n  Uses tabs');
});

test('one turn saves at most three lessons', async () => {
  const listed = await learnt([1, 2, 3, 4].map((number) => ({ text: `Lesson ${number}` })));
  expect(listed.match(/Lesson \d/g)?.sort()).toEqual(['Lesson 1', 'Lesson 2', 'Lesson 3']);
});

test('a lesson does not replace a page that a person wrote', async () => {
  const proposed = [{ text: 'Uses tabs', scope: 'global', replaces: 'style' }];
  expect(await learnt(proposed, { '~/.weft/memory/style.md': 'Line one\nLine two' })).toContain('Line two');
});

test.each([
  ['a code block', 'Look at this:\n```\nPASTED\n```'],
  ['a long paste', `PASTED ${'word '.repeat(800)}`],
])('nothing is learnt from %s', async (_, text) => {
  const { app, scripted } = await startApp([], {}, { dialogs: {} as Dialogs });
  for (const one of [text, 'OWN words']) await app.send({ role: 'user', text: one, typed: true });
  const sent = () => scripted.sideRequests.map(({ raw }) => raw).join();
  await expect.poll(sent).toContain('OWN words');
  expect(sent()).not.toContain('PASTED');
});
