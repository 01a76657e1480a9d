import { expect, test } from 'vitest';
import type { Dialogs, TextQuestion } from '../../../src/core/dialogs.ts';
import { startApp } from '../../support/app.ts';
import { call } from '../../support/index.ts';

/** The model asks, and the person leaves the question without an answer. */
async function dismissed(question: string) {
  const titles: string[] = [];
  const dialogs = { input: async ({ title }: TextQuestion) => void titles.push(title) } as Dialogs;
  const { app, scripted } = await startApp([call('ask', { question })], {}, { dialogs });
  await app.send('go');
  return { titles, result: scripted.results()[0] };
}

test('control sequences in a question are shown as text', async () => {
  expect((await dismissed('\x1b[2JWhich?')).titles).toEqual(['␛[2JWhich?']);
});

test('the model is told when a question gets no answer', async () => {
  expect((await dismissed('Which?')).result).toContain('gave no answer');
});
