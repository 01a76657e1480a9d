import { expect, test } from 'vitest';
import type { Approver } from '../../../src/core/gate.ts';
import { jobs } from '../../../src/features/jobs/index.ts';
import { startApp } from '../../support/app.ts';
import { call, isAlive, model, play, workspace } from '../../support/index.ts';
import { startJob } from './support.ts';

test('a job is read and stopped without approval', async () => {
  const project = workspace({ 'job.sh': 'echo $$ > pid; until [ -f go ]; do sleep 0.05; done; echo later; sleep 60' });
  const scripted = await model([
    call('shell', { command: 'sh job.sh', background: true }),
    () => {
      project.write({ go: '' });
      return call('job', { id: 1, action: 'output', timeout: 30 });
    },
    call('job', { id: '7', action: 'stop' }),
    call('job', { id: '1', action: 'stop' }),
    () => `alive: ${isAlive(Number(project.read('pid')))}`,
  ]);
  const run = await project.run(['-p', 'go', ...scripted.flags(), '--allow', 'shell(sh job.sh)']);
  expect(scripted.results().slice(1)).toEqual([
    'later\n[Job 1 is running.]',
    expect.stringContaining('1: sh job.sh'),
    '(no new output)\n[Job 1 was stopped.]',
  ]);
  expect([run.code, run.stdout]).toEqual([0, 'alive: false\n']);
});

test('a job that has been slowed for printing too much is still read to its end', async () => {
  const project = workspace({ 'job.sh': 'until [ -f go ]; do sleep 0.05; done; yes | head -c 32300000; echo last' });
  const scripted = await model(({ results }) => {
    if (results.length === 0) return call('shell', { command: 'sh job.sh', background: true });
    project.write({ go: '' });
    return results.at(-1)?.includes('has ended') ? 'over' : call('job', { id: '1', action: 'output' });
  });
  const run = await project.run(['-p', 'go', ...scripted.flags(), '--mode', 'full', '--context', '4000k']);
  // The last line may come in a result of its own.
  const lines = scripted.results().flatMap((result) => result.split('\n').filter((line) => /^(y|last)$/.test(line)));
  expect([run.code, lines.slice(-2)]).toEqual([0, ['y', 'last']]);
});

test('fish runs commands, with both streams in order and no error of its own', async () => {
  const script = [call('shell', { command: 'set a 1; echo $a; echo 2 >&2; echo (math 1 + 2)' }), 'Done.'];
  const { results } = await play({ '~/.weft/config.json': { shell: { path: 'fish' } } }, script);
  expect(results).toEqual(['1\n2\n3']);
});

test('a message from the user ends a wait for a job', async () => {
  const { app, scripted } = await startApp([call('job', { id: '1', action: 'wait' })]);
  await startJob(app, 'read _');
  const turn = app.send('go');
  await expect.poll(() => app.shell.waits.canRelease).toBe(true);
  app.agent.inbox.add({ role: 'user', text: 'never mind' });
  await turn;
  expect(scripted.results()).toEqual([expect.stringContaining('is running')]);
});

test('a question about input shows the whole line, with its control keys spelled out', async () => {
  const previews: unknown[] = [];
  const approve: Approver = async ({ items }) => {
    previews.push(items[0]?.preview);
    return { choice: 'no' };
  };
  const { app } = await startApp([call('job', { id: '1', action: 'input', text: 'b\t\n' })], {}, { approve });
  (await startJob(app, 'cat')).command.type('a');
  await app.send('go');
  expect(previews).toEqual([{ type: 'command', text: 'ab^I ⏎' }]);
});

test('the running jobs are carried over a compaction', async () => {
  const { app } = await startApp();
  await startJob(app, 'cat');
  expect(await app.feature(jobs).carryOver?.(app.agent)).toBe('Running jobs:\n1: cat');
});
