import { expect, test } from 'vitest';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';
import { call } from '../../support/index.ts';

test('a sub-agent is not told to take on the persona', async () => {
  const { app, scripted } = await startApp(['Hello.', call('agent', { task: 't' })]);
  await app.send('one');
  await runSlashCommand(app, '/persona kohai');
  await app.send('two');
  expect(scripted.requests.map(({ raw }) => raw.includes('junior colleague'))).toEqual([false, true, false, true]);
});
