import { expect, test } from 'vitest';
import { endsInInterruptedLoop } from '../../../src/features/loop/index.ts';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';

test('an interrupted loop no longer resumes by itself once the conversation has moved on', async () => {
  const { app } = await startApp([{ text: 'Working', fault: 'hang' }, 'An answer']);
  const stop = app.subscribe(({ type }) => type === 'text' && app.agent.interrupt());
  await runSlashCommand(app, '/loop goal --until false');
  stop();
  expect(endsInInterruptedLoop(app)).toBe(true);
  await app.send('something else');
  expect(endsInInterruptedLoop(app)).toBe(false);
});
