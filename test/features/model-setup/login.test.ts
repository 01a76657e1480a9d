import { expect, onTestFinished, test } from 'vitest';
import type { Dialogs } from '../../../src/core/dialogs.ts';
import { runWizard } from '../../../src/features/model-setup/wizard.ts';
import { createApp } from '../../../src/frontends/create-app.ts';
import { model, workspace } from '../../support/index.ts';

const CONFIG = '~/.weft/config.json';

/** Runs the wizard against a scripted server, types `key` and takes the first model. Resolves with what is stored. */
async function logIn(key: string, arrange: (url: string) => { openai?: object; env?: Record<string, string> }) {
  const { url } = await model([], { routes: { '/models': { data: [{ id: 'small' }] } } });
  const { openai = {}, env } = arrange(url);
  const project = workspace({ [CONFIG]: { providers: { openai } } });
  const app = await createApp({ cwd: project.cwd, env: { ...project.env, ...env }, overrides: { provider: 'openai' } });
  onTestFinished(() => app.close());
  const choose: Dialogs['choose'] = async ({ current }) => current;
  await runWizard(app, { show() {}, choose, input: async () => key, edit: async () => undefined }, 'openai');
  return { url, stored: JSON.parse(project.read(CONFIG)).providers.openai };
}

test('a typed key replaces the key command, which would outrank it', async () => {
  const { url, stored } = await logIn('typed', (baseUrl) => ({ openai: { baseUrl, keyCommand: 'echo old' } }));
  expect(stored).toEqual({ baseUrl: url, apiKey: 'typed', model: 'small' });
});

test('a key from the environment is not written to the settings', async () => {
  const { url, stored } = await logIn('', (baseUrl) => ({ openai: { baseUrl }, env: { WEFT_API_KEY: 'exported' } }));
  expect(stored).toEqual({ baseUrl: url, model: 'small' });
});

test("a key typed for a gateway in the environment is stored with the gateway's address", async () => {
  const { url, stored } = await logIn('typed', (url) => ({ env: { OPENAI_BASE_URL: url } }));
  expect(stored).toMatchObject({ baseUrl: url, apiKey: 'typed' });
});

test.each([
  ['with several keys and no default', [], 2],
  ['of a provider without a key', ['mistral'], 0],
])('weft logout %s removes none', async (_, words, code) => {
  const providers = { a: { apiKey: 'one' }, b: { apiKey: 'two' } };
  const project = workspace({ [CONFIG]: { providers } });
  const run = await project.run(['logout', ...words], { env: { WEFT_PROVIDER: 'groq' } });
  expect([run.code, JSON.parse(project.read(CONFIG))]).toEqual([code, { providers }]);
});

test('weft providers hides the password in an address', async () => {
  const project = workspace({ [CONFIG]: { providers: { work: { baseUrl: 'http://me:hunter2@work.test' } } } });
  expect((await project.run(['providers'])).stdout).toContain('http://***@work.test');
});
