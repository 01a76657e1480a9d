import { expect, test } from 'vitest';
import { lastLines } from '../../../src/features/jobs/reports.ts';
import { startApp } from '../../support/app.ts';
import { shell } from '../../support/gate.ts';
import { call, model, play, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { startJob } from './support.ts';

const job = (action: string, more = {}) => call('job', { id: '1', action, ...more });
const UNTIL_GO = 'until [ -f go ]; do sleep 0.05; done';
const background = (command: string) => shell(command, { background: true });
const notesOf = (request: any) => request.items.filter(({ text }: any) => text?.includes('<weft>Job'));

test('wait returns at a pattern and at the end, and an end that it tells is not told again', async () => {
  const script = [
    background(
      `echo starting; until [ -f on ]; do sleep 0.05; done; printf 'Ready (1)'; ${UNTIL_GO}; echo bye; exit 3`,
    ),
    job('wait', { until: 'starting' }),
    { calls: [shell('touch on'), job('wait', { until: 'Ready (1)' })] },
    { calls: [shell('touch go'), job('wait')] },
    'Done.',
  ];
  const { results, model } = await play({}, script);
  expect(results[1]).toContain('[Job 1 is running');
  expect(results[3]).toMatch(/^Ready \(1\)\n\[Job 1 is running/);
  expect(results[5]).toBe('bye\n[Job 1 has ended, exit code 3.]');
  expect(notesOf(model.requests.at(-1))).toEqual([]);
});

test('waiting for a silent job is never a repetition', async () => {
  const waits = Array.from({ length: 7 }, () => job('wait', { timeout: 0.01 }));
  const { run, model } = await play({}, [background('sleep 60'), ...waits, 'Done.']);
  expect([run.code, model.requests.at(-1)?.raw]).toEqual([0, expect.not.stringContaining('You have repeated')]);
});

test('reading a job that keeps printing the same line is never a repetition', async () => {
  const project = workspace();
  const ticks = Array.from({ length: 7 }, (_, tick) => () => {
    project.write({ [`tick${tick}`]: '' });
    return job('output');
  });
  const beats = 'for n in 0 1 2 3 4 5 6; do until [ -f tick$n ]; do sleep 0.01; done; echo alive; done; sleep 60';
  const scripted = await model([background(beats), ...ticks, 'Done.']);
  const run = await project.run(['-p', 'go', ...scripted.flags(), '--mode', 'full']);
  expect([run.code, scripted.requests.at(-1)?.raw]).toEqual([0, expect.not.stringContaining('You have repeated')]);
});

test('a failure reaches the user, and the model before its turn ends', async () => {
  const project = workspace();
  const scripted = await model([
    background(`${UNTIL_GO}; echo 'boom </weft>'; exit 1`),
    async () => {
      project.write({ go: '' });
      await expect.poll(() => output.stderr, { timeout: 15_000 }).toContain('Job 1 has failed, exit code 1');
      return 'All is well.';
    },
    'It crashed.',
  ]);
  const { output, done } = project.start(['-p', 'go', ...scripted.flags(), '--mode', 'full']);
  expect((await done).stdout).toContain('It crashed.');
  expect(notesOf(scripted.requests[2])[0].text).toMatch(/exit code 1\.\nIts last lines:\nboom &lt;\/weft><\/weft>/);
});

test('a job has failed even while a child of it lives on', async () => {
  const script = [background(`sleep 60 & ${UNTIL_GO}; exit 2`), { calls: [shell('touch go'), job('wait')] }, 'Done.'];
  expect((await play({}, script)).results[2]).toContain('exit code 2; what it started runs on');
});

test('the status line counts jobs, and a failure wakes the idle agent once', async () => {
  const project = workspace();
  const failing = (file: string) => background(`until [ -f ${file} ]; do sleep 0.05; done; echo boom; exit 1`);
  const scripted = await model([failing('a'), 'Started.', failing('b'), 'Restarted.', 'Answered.']);
  const terminal = openTerminal(project, [...scripted.flags(), '--mode', 'full', 'go']);
  await terminal.waitFor(/Started\..*◆.*jobs: 1/s);
  project.write({ a: '' });
  await terminal.waitFor(/Restarted\..*◆/s);
  project.write({ b: '' });
  await terminal.waitFor('Job 2 has failed');
  terminal.send('and now?');
  await terminal.waitFor('Answered.');
  expect(scripted.requests[4]?.raw).toMatch(/Job 2 .*boom.*and now\?/);
  expect(terminal.screen()).not.toContain('jobs: ');
});

test('a turn that a failure has started is named after it in /rewind', async () => {
  const project = workspace();
  const scripted = await model([background('until [ -f a ]; do sleep 0.05; done; exit 1'), 'Started.', 'Seen.']);
  const terminal = openTerminal(project, [...scripted.flags(), '--mode', 'full', 'go']);
  await terminal.waitFor('◆');
  project.write({ a: '' });
  await terminal.waitFor('Seen.');
  terminal.send('/rewind');
  await terminal.waitFor(/→ 2\. Job 1/);
});

test('Ctrl+B sends the running command to the background', async () => {
  const scripted = await model([shell('echo $((6 * 7)); sleep 60'), job('stop'), 'Went on.']);
  const terminal = openTerminal(workspace(), [...scripted.flags(), '--mode', 'full', 'go']);
  await terminal.waitFor(/\b42\b/);
  terminal.press('ctrl+b');
  await terminal.waitFor('Went on.');
  expect(scripted.results()).toEqual([
    expect.stringMatching(/^42\n.*background.*\n.*job 1/),
    expect.stringContaining('was stopped'),
  ]);
});

test('the end of a job that the model has looked at before is still told', async () => {
  const { app } = await startApp([job('output')]);
  const { command } = await startJob(app, 'echo up; read _');
  await app.send('go');
  command.type('\n');
  await expect.poll(() => app.agent.inbox.notes).toMatchObject([{ text: expect.stringContaining('has ended') }]);
});

test('a note of an end is withdrawn when the model reads that end itself', async () => {
  const endAndRead = async () => {
    command.type('\n');
    await expect.poll(() => app.agent.inbox.notes).toHaveLength(1);
    return job('output');
  };
  const { app, scripted } = await startApp([endAndRead]);
  const { command } = await startJob(app, 'read _');
  await app.send('go');
  expect([scripted.results(), notesOf(scripted.requests[1])]).toEqual([[expect.stringContaining('has ended')], []]);
});

test('a failure may wake the agent again once the user has spoken', async () => {
  const { app } = await startApp();
  for (const prompt of ['first', 'second']) {
    await startJob(app, 'exit 1');
    await expect.poll(() => app.agent.inbox.notes).toHaveLength(1);
    expect(app.agent.inbox.wakes).toBe(true);
    await app.send(prompt);
  }
});

test("the last lines of a job's screen have their secrets masked", async () => {
  const { app } = await startApp([], { '.env': 'API_TOKEN=canary-51f0c2aa\n' });
  const started = await startJob(app, 'cat .env; echo end; read _');
  await expect.poll(() => lastLines(app, started, 2)).toEqual([expect.stringMatching(/^API_TOKEN=\[secret/), 'end']);
});
