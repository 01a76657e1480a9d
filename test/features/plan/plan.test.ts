import { expect, test } from 'vitest';
import { call, play } from '../../support/index.ts';
import type { Request } from '../../support/model.ts';

const _isChild = (request: Request) => !request.tools.includes('agent');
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
