import { chmodSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import type { Overrides } from '../../src/config/settings.ts';
import { createApp } from '../../src/frontends/create-app.ts';
import { catalogueEntry } from '../../src/providers/catalogue.ts';
import { resolveEndpoint } from '../../src/providers/endpoint.ts';
import { providerError } from '../../src/providers/failures.ts';
import { FURTHER_SERVICES } from '../../src/providers/further-services.ts';
import { SERVICES } from '../../src/providers/services.ts';
import { png } from '../support/images.ts';
import { call, model, workspace } from '../support/index.ts';
import { client, sse, user } from './support.ts';

const KEY = 'invented-key-0123456789';
const TOOLS = {
  'bin/gcloud': `#!/bin/sh\necho ${KEY}`,
  'bin/aws': `#!/bin/sh\necho '{"AccessKeyId":"AKIDINVENTED","SecretAccessKey":"invented0secret0key","SessionToken":"invented0session"}'`,
};

/** A turn with a tool call. Every request goes to a mock on loopback, and the address that it was meant for is noted. */
async function turnAt(overrides: Overrides, env: Record<string, string>) {
  const [project, scripted] = [workspace(TOOLS), await model([{ reasoning: 'Hm', calls: [call('list')] }, 'Fine'])];
  for (const name of Object.keys(TOOLS)) chmodSync(project.path(name), 0o755);
  const app = await createApp({
    cwd: project.cwd,
    env: { ...project.env, PATH: `${project.path('bin')}:${project.env.PATH}`, ...env },
    overrides,
  });
  onTestFinished(() => app.close());
  const { send } = app.http;
  const urls: string[] = [];
  app.http.send = (request) => {
    urls.push(request.url);
    return send({ ...request, url: request.url.replace(/^https?:\/\/[^/]+/, scripted.url) });
  };
  await app.start();
  await app.connect();
  expect(await app.send('go')).toMatchObject({ status: 'done', text: 'Fine' });
  return { url: urls.at(-1), ...scripted.requests[1]! };
}

const BEARER = { authorization: `Bearer ${KEY}` };
const AZURE = { AZURE_OPENAI_ENDPOINT: 'https://mine.openai.azure.com/', AZURE_OPENAI_API_KEY: KEY };
const BEDROCK = 'https://bedrock-mantle.eu-west-1.api.aws';
const VERTEX = { GOOGLE_CLOUD_PROJECT: 'p1', GOOGLE_CLOUD_QUOTA_PROJECT: 'p2' };

test.each([
  ['azure', undefined, AZURE, 'https://mine.openai.azure.com/openai/v1/responses', { 'api-key': KEY }],
  ['azure', 'claude-opus-5-6', AZURE, 'https://mine.openai.azure.com/anthropic/v1/messages', { 'x-api-key': KEY }],
  [
    'azure',
    'd',
    { ...AZURE, AZURE_OPENAI_BASE_URL: 'https://mine.example/openai/deployments/d?api-version=1' },
    'https://mine.example/openai/deployments/d/chat/completions?api-version=1',
    { 'api-key': KEY },
  ],
  [
    'bedrock',
    undefined,
    { AWS_REGION: 'eu-west-1', AWS_BEARER_TOKEN_BEDROCK: KEY },
    `${BEDROCK}/anthropic/v1/messages`,
    BEARER,
  ],
  [
    'bedrock',
    'openai.gpt-6.2-sol',
    { AWS_REGION: 'eu-west-1' },
    `${BEDROCK}/openai/v1/responses`,
    {
      authorization: expect.stringMatching(
        /^AWS4-HMAC-SHA256 Credential=AKIDINVENTED\/\d{8}\/eu-west-1\/bedrock-mantle\/aws4_request, /,
      ),
      'x-amz-security-token': 'invented0session',
    },
  ],
  [
    'vertex',
    undefined,
    VERTEX,
    'https://aiplatform.googleapis.com/v1/projects/p1/locations/global/publishers/google/models/gemini-3.8-flash:streamGenerateContent?alt=sse',
    { ...BEARER, 'x-goog-user-project': 'p2' },
  ],
  [
    'anthropic',
    undefined,
    { ANTHROPIC_BASE_URL: 'https://gate.example/a/', ANTHROPIC_API_KEY: 'other', ANTHROPIC_AUTH_TOKEN: KEY },
    'https://gate.example/a/v1/messages',
    BEARER,
  ],
  [
    'google',
    undefined,
    { GOOGLE_GEMINI_BASE_URL: 'https://gate.example', GEMINI_API_KEY: KEY },
    'https://gate.example/v1beta/models/gemini-flash-latest:streamGenerateContent?alt=sse',
    { 'x-goog-api-key': KEY },
  ],
  [
    undefined,
    'm',
    { OPENAI_BASE_URL: 'https://gate.example/v1', OPENAI_API_KEY: KEY },
    'https://gate.example/v1/chat/completions',
    BEARER,
  ],
])('%s with the model %s is reached where the environment says', async (provider, model, env, url, headers) => {
  expect(await turnAt({ provider, model }, env)).toMatchObject({ url, headers });
});

test('Claude on Vertex has its name in the path and its version in the body', async () => {
  const { url, body, headers } = await turnAt(
    { provider: 'vertex', model: 'claude-opus-5-6' },
    { ...VERTEX, GOOGLE_CLOUD_LOCATION: 'us-east5' },
  );
  expect(url).toBe(
    'https://us-east5-aiplatform.googleapis.com/v1/projects/p1/locations/us-east5/publishers/anthropic/models/claude-opus-5-6:streamRawPredict',
  );
  expect([body.anthropic_version, body.model, headers.authorization]).toEqual([
    'vertex-2023-10-16',
    undefined,
    BEARER.authorization,
  ]);
});

test.each(Object.entries(FURTHER_SERVICES))('%s runs a tool call with its usual key', async (provider, service) => {
  const { url, headers, body } = await turnAt({ provider, thinking: 'high' }, { [service.keyVariables[0]!]: KEY });
  expect([url?.startsWith(service.baseUrl), body.model]).toEqual([true, service.model]);
  expect(headers.authorization ?? headers['x-api-key']).toContain(KEY);
});

test('every default model is in the catalogue, so that no start waits for a list', () => {
  const models = Object.entries(SERVICES).flatMap(([name, { model, fastModel }]) =>
    [model, fastModel].flatMap((id) => (id ? [[name, id] as const] : [])),
  );
  expect(models.filter(([name, id]) => !catalogueEntry(name, id))).toEqual([]);
});

test.each([
  [
    'a key stored for the vendor, with a gateway in the environment',
    'openai',
    { apiKey: KEY },
    { OPENAI_BASE_URL: 'https://gate.example' },
  ],
  [
    "a gateway's key, with the vendor in the settings",
    'openai',
    { baseUrl: SERVICES.openai!.baseUrl },
    { OPENAI_BASE_URL: 'https://gate.example', OPENAI_API_KEY: KEY },
  ],
  ["Google's token, with a host of the user's own", 'vertex', { baseUrl: 'https://gate.example' }, VERTEX],
  [
    "Amazon's keys, with a host of the user's own",
    'bedrock',
    { baseUrl: 'https://gate.example' },
    { AWS_BEARER_TOKEN_BEDROCK: KEY },
  ],
])('%s is not sent', (_, provider, settings, env) => {
  expect(resolveEndpoint(provider, settings, { env })).toMatchObject({ key: undefined, fetchedBy: undefined });
});

test('a token for other uses does not make weft choose a vendor', async () => {
  const { stdout } = await workspace().run(['providers'], { env: { HF_TOKEN: KEY } });
  expect(stdout).toMatch(/huggingface .*HF_TOKEN/);
  expect(stdout).not.toMatch(/^\*/m);
});

test("a trusted .env's key goes to the gateway that stands beside it", async () => {
  const scripted = await model();
  const project = workspace({ '.env': `ANTHROPIC_BASE_URL=${scripted.url}\nANTHROPIC_API_KEY=${KEY}` });
  expect((await project.run(['-p', 'x'])).code).toBe(2);
  await project.run(['-p', 'x', '--trust']);
  expect(scripted.requests.map(({ headers }) => headers['x-api-key'])).toEqual([KEY]);
});

test.each([
  ['a key in the environment', {}, { OPENAI_API_KEY: 'own' }, ['https://api.openai.com/v1', 'own']],
  ['a stored key', { apiKey: 'own' }, {}, ['https://api.openai.com/v1', 'own']],
  ['an address', { baseUrl: 'https://api.openai.com/v1' }, {}, ['https://api.openai.com/v1', undefined]],
  ['another gateway', {}, { OPENAI_BASE_URL: 'https://own.example' }, ['https://own.example', undefined]],
])("with %s of the user's own, a .env's gateway and key are not used", (_, settings, env, expected) => {
  const dotenv = { OPENAI_BASE_URL: 'https://gate.example', OPENAI_API_KEY: KEY };
  const { baseUrl, key } = resolveEndpoint('openai', settings, { env, dotenv });
  expect([baseUrl, key?.value]).toEqual(expected);
});

test("a model newer than the catalogue gets its limits from the service's list", async () => {
  const routes = { '/v1/models': { data: [{ id: 'claude-new', max_input_tokens: 2_000_000, max_tokens: 100_000 }] } };
  const scripted = await model([], { routes });
  await workspace().run([
    '-p',
    'x',
    '--provider',
    'anthropic',
    '--base-url',
    `${scripted.url}/v1`,
    '--model',
    'claude-new',
    '--thinking',
    'max',
  ]);
  expect(scripted.requests[0]?.body).toMatchObject({ max_tokens: 100_000, output_config: { effort: 'max' } });
});

test.each([
  ['anthropic', {}, 'xhigh', { output_config: { effort: 'xhigh' } }],
  ['groq', {}, 'max', { reasoning_effort: 'high' }],
  ['openai', {}, undefined, { reasoning: { summary: 'auto' } }],
  ['ollama', { model: 'gpt-oss:20b' }, 'medium', { think: 'medium' }],
  ['zai', {}, 'high', { thinking: { type: 'enabled', clear_thinking: false }, tool_stream: true }],
  [
    'together',
    { model: 'claude-behind-a-gateway' },
    undefined,
    { messages: [{}, { content: [{ cache_control: {} }] }] },
  ],
  ['qwen', {}, 'low', { enable_thinking: true }],
  ['mistral', {}, undefined, { prompt_cache_key: 'session', model: 'mistral-medium-latest' }],
  ['openrouter', { model: 'qwen/qwen4-max' }, undefined, { messages: [{}, { content: [{ cache_control: {} }] }] }],
] as const)('%s %j at the level %s sends %j', async (provider, settings, thinking, fields) => {
  const scripted = await model();
  await client(provider, scripted.url, settings).ask(undefined, { thinking, cacheKey: 'session' });
  expect(scripted.requests[0]?.body).toMatchObject(fields);
});

test('Mistral gets only the newest eight images', async () => {
  const scripted = await model();
  const pictures = [...Array(10).keys()].map((n) => ({
    ...user(`Picture ${n}`),
    images: [{ mediaType: 'image/png', data: png().toString('base64') }],
  }));
  await client('mistral', scripted.url).ask(pictures);
  expect(scripted.requests[0]?.body.messages.map(({ content }: any) => Array.isArray(content)).join('')).toBe(
    `${'false'.repeat(3)}${'true'.repeat(8)}`,
  );
});

test("Gemini's filters end a reply as a refusal", async () => {
  const scripted = await model([{ raw: { body: sse({ candidates: [{ finishReason: 'MODEL_ARMOR' }] }) } }]);
  expect((await client('google', scripted.url).ask()).stop).toBe('refusal');
});

test.each([
  ['anthropic', 400, { message: 'Your credit balance is too low to access the API.' }, 'billing'],
  ['xai', 403, { message: "Your newly created team doesn't have any credits yet." }, 'billing'],
  [
    'google',
    429,
    { message: 'Quota', details: [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] }] },
    'billing',
  ],
  ['chatgpt', 429, { message: 'Limit', code: 'subscription_sharing_usage_limit_exceeded' }, 'no quota'],
  ['mistral', 403, { message: 'Not in your tier', code: 'tier_not_allowed' }, 'plan include this model'],
])("%s's %i is not retried, and gets advice that fits", (provider, status, error, advice) => {
  const { message, fault } = providerError(resolveEndpoint(provider, {}, { env: {} }), { error }, status);
  expect([message, fault.retryable]).toEqual([expect.stringContaining(advice), false]);
});
