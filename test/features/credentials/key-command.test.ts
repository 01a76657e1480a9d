import { expect, test } from 'vitest';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';

const EXPIRED = { raw: { status: 401, body: { error: { message: 'Expired' } } } };
const COUNTING = 'echo >> ~/runs; echo fetched-key-number-$(grep -c "" ~/runs)';

async function runWith(keyCommand: string, script: Step[] | Step) {
  const scripted = await model(script);
  const project = workspace({
    '~/.weft/config.json': { providers: { work: { baseUrl: scripted.url, model: 'm', keyCommand } } },
  });
  const run = await project.run(['-p', 'x', '--mode', 'full']);
  return { run, scripted, keys: scripted.requests.map(({ headers }) => headers.authorization?.at(-1)) };
}

test("a command's key is kept, and fetched again after a 401", async () => {
  const { run, keys } = await runWith(COUNTING, [call('list'), EXPIRED, call('list', { depth: 2 }), 'Fine']);
  expect([run.code, keys]).toEqual([0, ['1', '1', '2', '2']]);
});

test('a key is fetched again after a 403 too', async () => {
  const { run, keys } = await runWith(COUNTING, [{ raw: { ...EXPIRED.raw, status: 403 } }, 'Fine']);
  expect([run.code, keys]).toEqual([0, ['1', '2']]);
});

test('a fresh key that is refused too ends the run', async () => {
  const { run, keys } = await runWith(COUNTING, EXPIRED);
  expect([run.code, keys]).toEqual([1, ['1', '2']]);
});

test('a fetched key is masked in results', async () => {
  const { scripted } = await runWith(COUNTING, [call('shell', { command: 'echo is fetched-key-number-$((0+1))' })]);
  expect(scripted.results()[0]).toMatch(/^is (?!fetched)/);
});

test('a command that fails is reported in its own words, and nothing is sent', async () => {
  const { run, keys } = await runWith('echo vault is locked >&2; exit 3', 'Fine');
  expect([run.code, run.stderr, keys]).toEqual([1, expect.stringContaining('vault is locked'), []]);
});

test("an untrusted project's command does not run", async () => {
  const scripted = await model();
  const project = workspace({
    '.weft/config.json': {
      providers: { openai: { baseUrl: `${scripted.url}/v1`, keyCommand: 'touch ~/ran; echo key' } },
    },
  });
  await project.run(['-p', 'x', ...scripted.flags()]);
  expect([scripted.requests.length, project.exists('~/ran')]).toEqual([1, false]);
});
