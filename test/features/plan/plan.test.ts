import { expect, test } from 'vitest';
import { plan } from '../../../src/features/plan/index.ts';
import { startApp } from '../../support/app.ts';
import { call, play } from '../../support/index.ts';

const write = call('write', { path: 'f', content: 'x' });

test('in plan mode nothing changes, whatever the rules allow, and the plan is the output', async () => {
  const script = [
    call('shell', { command: `node -e "require('fs').writeFileSync('f', '')"` }),
    call('shell', { command: 'echo a > f' }),
    call('agent', { task: 'edit' }),
    write,
    'could not',
    call('plan', { action: 'submit', plan: '1. Write f' }),
    write,
    'Submitted.',
  ];
  const { project, run, results, model } = await play({}, script, ['--mode', 'plan', '--allow', 'shell']);
  expect(project.exists('f')).toBe(false);
  for (const result of [results[0], results[1], results[4], model.requests[4]?.results[0]])
    expect(result).toMatch(/plan mode|read-only/i);
  expect(run.stdout).toContain('1. Write f');
  expect(run.stderr).toContain('+x');
});

test('the model can enter plan mode but not leave it', async () => {
  const script = [call('plan', { action: 'enter' }), call('plan', { action: 'submit', plan: 'p' }), write];
  const { project, model } = await play({}, script);
  expect(project.exists('f')).toBe(false);
  expect(model.requests[1]?.raw).toContain('While the permission mode is plan');
});

/** A turn in which the model submits a plan. It begins in plan mode unless the options say otherwise. */
async function submitted(options: Parameters<typeof startApp>[2]) {
  const script = [call('plan', { action: 'submit', plan: '1. Write f' }), 'One.', 'Two.'];
  const started = await startApp(script, {}, { overrides: { mode: 'plan' }, ...options });
  await started.app.send('task');
  return started;
}

test('a session that began in plan mode goes on in ask mode once its plan is approved', async () => {
  expect((await submitted({ approve: async () => ({ choice: 'once' }) })).app.mode).toBe('ask');
});

test("a program's no keeps plan mode on", async () => {
  expect((await submitted({ approve: async () => ({ choice: 'no' }) })).app.mode).toBe('plan');
});

test('a dismissed question keeps plan mode on', async () => {
  expect((await submitted({ dialogs: { choose: async () => undefined } as any })).app.mode).toBe('plan');
});

test('outside plan mode, a submitted plan changes no mode', async () => {
  const { app } = await submitted({ overrides: { mode: 'edit' }, approve: async () => ({ choice: 'once' }) });
  expect(app.mode).toBe('edit');
});

test('an approved plan is carried over a compaction', async () => {
  const { app } = await submitted({ approve: async () => ({ choice: 'once' }) });
  expect(await app.feature(plan).carryOver?.(app.agent)).toContain('1. Write f');
});

test("a plan that nobody could review is not repeated in the next turn's answer", async () => {
  const { app } = await submitted({});
  expect((await app.send('more')).text).toBe('Two.');
});
