import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startApp } from '../../support/app.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import type { Files } from '../../support/workspace.ts';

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

/** An app whose providers `work` and `other` share a key command. Asking for a key sends no request. */
async function appWith(keyCommand: string, files: Files = {}, env = {}) {
  const providers = {
    work: { baseUrl: 'http://work.test', keyCommand },
    other: { baseUrl: 'http://other.test', keyCommand },
  };
  const { app, project } = await startApp([], { ...files, '~/.weft/config.json': { providers } }, { env });
  const keyOf = (provider = 'work') => app.models.endpoint(provider).supply!.get(new AbortController().signal);
  return { app, project, keyOf };
}

test('a command does not run a script of the project that has changed', async () => {
  const { project, keyOf } = await appWith('sh ../project/key.sh || sh key.sh', { 'key.sh': 'echo key' });
  project.write({ 'key.sh': 'touch ~/ran; echo key' });
  await expect(keyOf()).rejects.toThrow('key.sh');
  expect(project.exists('~/ran')).toBe(false);
});

test('a command does not run in the folder of an untrusted project', async () => {
  const { project, keyOf } = await appWith('pwd');
  expect(await keyOf()).toBe(project.userHome);
});

test("a command gets no other provider's key", async () => {
  const { keyOf } = await appWith(
    'printenv GROQ_API_KEY || echo none',
    {},
    { GROQ_API_KEY: 'invented-key-0123456789' },
  );
  expect(await keyOf()).toBe('none');
});

test('only the first line that a command prints is the key', async () => {
  expect(await (await appWith('echo key; echo login: me')).keyOf()).toBe('key');
});

test('parallel requests run the command once', async () => {
  const { project, keyOf } = await appWith(COUNTING);
  await Promise.all([keyOf(), keyOf()]);
  expect(project.read('~/runs')).toBe('\n');
});

test('a key that was fetched for one host is not given to another', async () => {
  const { keyOf } = await appWith(COUNTING);
  expect(await keyOf('work')).not.toBe(await keyOf('other'));
});

test('a reload fetches the key anew', async () => {
  const { app, keyOf } = await appWith(COUNTING);
  await keyOf();
  await app.reload();
  expect(await keyOf()).toBe('fetched-key-number-2');
});

test('the secret that the aws command prints is masked', async () => {
  const aws = `#!/bin/sh\necho '{"AccessKeyId":"id","SecretAccessKey":"invented0secret0key"}'`;
  const tools = workspace({ aws });
  chmodSync(tools.path('aws'), 0o755);
  const { app, keyOf } = await appWith('true', {}, { PATH: `${tools.cwd}:${tools.env.PATH}` });
  await keyOf('bedrock');
  expect(app.mask('is invented0secret0key')).not.toContain('invented');
});
