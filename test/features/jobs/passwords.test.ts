import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import type { Dialogs } from '../../../src/core/dialogs.ts';
import { startApp } from '../../support/app.ts';

/** Runs the line after a prompt for a password, and resolves once the user is asked for it. */
async function asked(line: string) {
  const questions: { answer(text: string): void; signal?: AbortSignal }[] = [];
  const input: Dialogs['input'] = (_question, signal) => new Promise((answer) => questions.push({ answer, signal }));
  const { app, project } = await startApp([], {}, { dialogs: { input } as Dialogs });
  const command = await app.shell.start(`printf 'Password: '; ${line}`, 'none', { typist: 'weft' });
  onTestFinished(() => command.stop());
  await expect.poll(() => questions).toHaveLength(1);
  return { app, project, command, ...questions[0]! };
}

test('a password is not typed into a program that has moved on to another question', async () => {
  const { project, command, answer } = await asked(`read _; printf 'Name: '; read name; echo "$name" > got`);
  command.type('\n');
  await expect.poll(() => command.screen?.prompt).toBe('Name: ');
  answer('sesame');
  await setImmediate();
  command.type('Ana\n');
  await command.exited;
  expect(project.read('got')).toBe('Ana\n');
});

test('a password that was given to one program is masked everywhere afterwards', async () => {
  const { app, command, answer } = await asked('read _');
  answer('sesame');
  await command.exited;
  expect(app.mask('it was sesame')).not.toContain('sesame');
});

test('the question for a password closes when its program ends', async () => {
  const { command, signal } = await asked('read _');
  command.type('\n');
  await command.ended;
  expect(signal?.aborted).toBe(true);
});
