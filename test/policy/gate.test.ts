import { expect, test } from 'vitest';
import { locate } from '../../src/host/paths.ts';
import { decide } from '../../src/policy/gate.ts';
import { policyOf } from '../../src/runtime/rulebook.ts';
import { gateOf } from '../support/gate.ts';

const typing = (command: string) =>
  ({ kind: 'command', command, typedInto: { line: 'bash', confinement: 'none' } }) as const;

test('plan mode refuses a command that asks to leave the sandbox', async () => {
  const policy = { ...policyOf((await gateOf({ mode: 'plan' })).app), sandboxProblem: async () => undefined };
  const verdict = (unsandboxed: boolean) =>
    decide(policy, 'shell', [{ kind: 'command', command: 'make', unsandboxed }]);
  expect([(await verdict(false)).decision, (await verdict(true)).decision]).toEqual(['allow', 'deny']);
});

test.each(['unsandboxed', 'unsandboxed(make *)'])('the deny rule %s holds only outside the sandbox', async (rule) => {
  const { command } = await gateOf({ mode: 'full', deny: [rule] });
  expect([(await command('make', true)).decision, (await command('make')).decision]).toEqual(['deny', 'allow']);
});

test('a ban on all input holds in full mode', async () => {
  const { decide } = await gateOf({ mode: 'full', deny: ['input'] });
  expect((await decide('job', typing('ls\n'))).decision).toBe('deny');
});

test('an allowed command that is typed into a shell still asks about a secret file', async () => {
  const { decide } = await gateOf({ allow: ['shell(cat *)'] }, { '.env': '', a: '' });
  expect((await decide('job', typing('cat a\n'))).decision).toBe('allow');
  expect((await decide('job', typing('cat .env\n'))).decision).toBe('ask');
});

test('a host that may be fetched is not thereby open to commands', async () => {
  const { decide } = await gateOf({ allow: ['web_fetch(a.test)'] });
  expect((await decide('network', { kind: 'host', host: 'a.test:443' })).decision).toBe('ask');
});

test('leave to write one file is no leave to read another in the same call', async () => {
  const { app, decide } = await gateOf({ mode: 'edit' });
  const [from, to] = [locate(app.places, '.env'), locate(app.places, 'a')];
  expect((await decide('x', { kind: 'read', ...from }, { kind: 'write', ...to })).decision).toBe('ask');
});

test('no rule is offered where the rules would cover only a part of the call', async () => {
  const { command } = await gateOf({});
  expect(await command('ls && rm *')).toMatchObject({ decision: 'ask', rules: [] });
});
