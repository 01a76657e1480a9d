import { expect, test } from 'vitest';
import { runIn, shell } from '../../support/gate.ts';
import { isAlive, model, workspace } from '../../support/index.ts';
import { openSession, openTerminal } from '../../support/terminal.ts';

test.each([[[]], [['-p', '--json']]])(
  'closing the terminal during a command is a clean end, with %j',
  async (flags) => {
    const project = workspace();
    const scripted = await model([shell('echo $$ > pid; while :; do echo tick; sleep 0.02; done')]);
    const terminal = openTerminal(project, [...flags, 'task', '--mode', 'full', ...scripted.flags()]);
    await expect.poll(() => project.exists('pid') && project.read('pid'), { timeout: 20_000 }).toMatch(/\d\n/);

    expect([await terminal.hangUp(), await terminal.exited]).toEqual([0, 130]);
    await expect.poll(() => isAlive(Number(project.read('pid')))).toBe(false);
    expect((await runIn(project, [], ['-c'])).results[0]).toContain('Interrupted by the user');
  },
);

test('closing an idle terminal is a clean end', async () => {
  const { terminal } = await openSession([]);
  expect([await terminal.hangUp(), await terminal.exited]).toEqual([0, 130]);
});
