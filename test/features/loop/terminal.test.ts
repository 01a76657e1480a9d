import { expect, test } from 'vitest';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import { openTerminal } from '../../support/terminal.ts';
import type { Files } from '../../support/workspace.ts';

const write = call('write', { path: 'f', content: 'x' });

async function session(script: Step[], flags: string[] = [], files: Files = {}, env = {}) {
  const [project, scripted] = [workspace(files), await model(script)];
  const terminal = openTerminal(project, [...scripted.flags(), ...flags], { env, rows: 40 });
  await terminal.ready();
  return { project, scripted, terminal };
}

test('a loop is interrupted, and resumed in the next session', async () => {
  const flags = ['--mode', 'edit'];
  const { project, scripted, terminal } = await session(['surely', { text: 'hm', fault: 'hang' }, write], flags);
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
