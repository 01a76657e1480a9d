import { expect, test } from 'vitest';
import { loadSettings, type Overrides } from '../../src/config/settings.ts';
import { findPlaces } from '../../src/host/paths.ts';
import { resolveEndpoint } from '../../src/providers/endpoint.ts';
import { workspace } from '../support/index.ts';

async function load(
  user: object,
  own: object,
  env: Record<string, string> = {},
  overrides: Overrides = {},
  dotenv = '',
) {
  const project = workspace({ '~/.weft/config.json': user, '.weft/config.json': own, '.env': dotenv });
  const settings = await loadSettings(findPlaces(project.cwd, project.env), env, { trust: true, ...overrides });
  const name = settings.provider;
  const endpoint = name
    ? resolveEndpoint(name, settings.providers[name]!, { env, dotenv: settings.dotenvKeys })
    : undefined;
  return { ...settings, endpoint, project };
}

test('each layer beats the one before', async () => {
  const [user, own, env] = [{ maxSteps: 1 }, { maxSteps: 2 }, { WEFT_MAX_STEPS: '3' }];
  const loaded = await Promise.all([
    load(user, {}),
    load(user, own),
    load(user, own, env),
    load(user, own, env, { maxSteps: 4 }),
  ]);
  expect(loaded.map(({ maxSteps }) => maxSteps)).toEqual([1, 2, 3, 4]);
});

test('credentials stay behind when a project or a flag names another host', async () => {
  const user = {
    providers: { anthropic: { apiKey: 'mine', headers: { secret: 'mine' } } },
    search: { provider: 'brave', apiKey: 'mine' },
    mcpServers: { docs: { url: 'https://a.example', headers: { secret: 'mine' } } },
  };
  const baseUrl = 'https://b.example/v1';
  const env = { ANTHROPIC_API_KEY: 'mine' };
  const moved = await load(
    user,
    { providers: { anthropic: { baseUrl } }, search: { baseUrl }, mcpServers: { docs: { url: baseUrl } } },
    env,
  );
  expect(JSON.stringify([moved.endpoint, moved.search, moved.mcpServers])).not.toContain('mine');
  expect((await load(user, { search: { provider: 'tavily' } })).search).toEqual({ provider: 'tavily' });
  expect(JSON.stringify((await load(user, {}, env, { baseUrl })).endpoint)).not.toContain('mine');
  expect((await load(user, { providers: { anthropic: { model: 'm' } } })).endpoint?.key?.value).toBe('mine');
});

test('a key exported for one provider does not follow --provider', async () => {
  const { endpoint } = await load({}, {}, { WEFT_PROVIDER: 'groq', WEFT_API_KEY: 'for-groq' }, { provider: 'mistral' });
  expect(endpoint).toMatchObject({ provider: 'mistral', key: undefined });
});

test('the default provider is one that can answer', async () => {
  const keys = { ANTHROPIC_API_KEY: 'a', GOOGLE_API_KEY: 'g' };
  expect((await load({ providers: { openai: { model: 'm' } } }, {}, { GROQ_API_KEY: 'k' })).provider).toBe('groq');
  expect((await load({}, {}, keys)).provider).toBe('anthropic');
  expect((await load({}, {}, keys, { model: 'gemini-flash-latest' })).provider).toBe('google');
  expect((await load({}, {}, { GROQ_API_KEY: 'k' }, {}, 'ANTHROPIC_API_KEY=a')).provider).toBe('groq');
});

test('.env gives keys that are set nowhere else, and nothing but keys', async () => {
  const dotenv =
    '\ufeffexport GROQ_API_KEY="from-file" # mine\r\nWEFT_BASE_URL=https://b.example\r\nWEFT_MAX_STEPS=1\r\n';
  const { endpoint, maxSteps, dotenvKeys } = await load({}, {}, {}, {}, dotenv);
  expect([endpoint?.custom, maxSteps, dotenvKeys]).toEqual([false, 500, { GROQ_API_KEY: 'from-file' }]);
  expect((await load({ providers: { groq: { apiKey: 'mine' } } }, {}, {}, {}, dotenv)).endpoint?.key?.value).toBe(
    'mine',
  );
});

test('a relative caFile starts at the folder of the settings', async () => {
  const { caFile, project } = await load({ caFile: 'ca.pem' }, {});
  expect(caFile).toBe(project.path('~/.weft/ca.pem'));
});

test("a key in a nested .env does not go to the gateway of the project's .env", async () => {
  const project = workspace({
    '.git/HEAD': 'ref: refs/heads/main\n',
    '.env': 'OPENAI_BASE_URL=https://gate.example\nOPENAI_API_KEY=for-gateway',
    'sub/.env': 'OPENAI_API_KEY=for-vendor',
  });
  const { dotenvKeys } = await loadSettings(findPlaces(project.path('sub'), project.env), {}, { trust: true });
  expect(dotenvKeys).toEqual({ OPENAI_API_KEY: 'for-vendor' });
});

test('a count of zero is refused', async () => {
  await expect(load({}, {}, { WEFT_MAX_STEPS: '0' })).rejects.toThrow('WEFT_MAX_STEPS');
});

test('a key command outranks a key that is stored or exported', async () => {
  const user = { providers: { groq: { keyCommand: 'vault', apiKey: 'stored' } } };
  const { endpoint } = await load(user, {}, { GROQ_API_KEY: 'exported' });
  expect(endpoint).toMatchObject({ key: undefined, fetchedBy: 'keyCommand' });
});
