import { expect, test } from 'vitest';
import { call } from '../../support/index.ts';
import { openSession, openTerminal } from '../../support/terminal.ts';

const write = call('write', { path: 'f', content: 'x' });

test('a loop is interrupted, and resumed in the next session', async () => {
  const flags = ['--mode', 'edit'];
  const { project, scripted, terminal } = await openSession(['surely', { text: 'hm', fault: 'hang' }, write], flags);
  terminal.send('/loop create f --until test -f f');
  await terminal.waitFor('Round 2 of 20');
  await expect.poll(() => scripted.requests.length).toBe(2);
  terminal.press('escape');
  await terminal.waitFor('/loop resumes it');
  terminal.press('ctrl+d');
  await terminal.exited;

  const next = openTerminal(project, ['-c', ...scripted.flags(), ...flags]);
  await next.waitFor('The goal was reached');
  expect(project.exists('f')).toBe(true);
});
