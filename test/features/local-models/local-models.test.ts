import { expect, test } from 'vitest';
import { startApp } from '../../support/app.ts';
import { png } from '../../support/images.ts';
import { call, model, play, workspace } from '../../support/index.ts';

const ollama = (capabilities: string[], window = 40_960) => ({
  routes: {
    '/api/tags': { models: [{ name: 'small:1b' }] },
    '/api/show': { capabilities, model_info: { 'qwen3.context_length': window } },
  },
});
const found = (url: string) => ({
  env: { WEFT_DISCOVER: 'ollama', OLLAMA_HOST: url.replace('http://127.0.0.1', '0.0.0.0') },
});
const refusal = (message: string) => ({ raw: { status: 400, body: { error: { message } } } });

test('finds a running Ollama when nothing is set up, and sets its window', async () => {
  const server = await model(['hello'], ollama(['completion', 'tools']));
  const run = await workspace().run(['-p', 'hi'], found(server.url));
  expect(run).toMatchObject({ code: 0, stdout: 'hello\n', stderr: '' });
  expect(server.requests[0]).toMatchObject({
    path: '/api/chat',
    body: { model: 'small:1b', truncate: false, options: { num_ctx: 40_960 } },
  });
});

test('asks nothing before the first request of a chosen compatible server', async () => {
  const [local, chosen] = [await model([], ollama(['tools'])), await model()];
  await workspace().run(['-p', 'hi', ...chosen.flags()], found(local.url));
  expect([local.paths, chosen.paths]).toEqual([[], ['/v1/chat/completions']]);
});

test('warns once when Ollama evaluated far less than was sent', async () => {
  const cut = { inputTokens: 4096 };
  const server = await model(
    [
      { ...cut, calls: [call('list')] },
      { ...cut, text: 'ok' },
    ],
    ollama(['tools']),
  );
  const run = await workspace().run(['-p', 'many words '.repeat(1600)], found(server.url));
  expect(run.stderr.match(/evaluated only 4096 of about/g)).toHaveLength(1);
});

test('halves a window that Ollama has no memory for', async () => {
  const server = await model(
    [refusal('model requires more system memory (9 GiB) than is available')],
    ollama(['tools']),
  );
  const run = await workspace().run(['-p', 'hi'], found(server.url));
  expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining('20480') });
  expect(server.requests.map(({ body }) => body.options.num_ctx)).toEqual([40_960, 20_480]);
});

test('a model without tools still chats, and says why it cannot edit', async () => {
  const server = await model([], { ...ollama(['completion']), side: 'only talk' });
  const run = await workspace().run(['-p', 'hi'], found(server.url));
  expect(run).toMatchObject({ code: 0, stdout: 'only talk\n', stderr: expect.stringContaining('cannot use tools') });
  expect(server.requests).toEqual([]);

  const refused = await play({}, [refusal('small:1b does not support tools')]);
  expect(refused.run).toMatchObject({ code: 0, stderr: expect.stringContaining('cannot use tools') });
  expect(refused.model.sideRequests[0]?.system).toContain('cannot call tools');
});

const studio = (loaded_instances: object[]) => ({
  '/api/v1/models': {
    models: [
      { key: 'embedder', type: 'embedding' },
      { key: 'chat', type: 'llm', max_context_length: 131_072, loaded_instances },
    ],
  },
});

test.each([
  ['lmstudio', 6000, studio([{ id: 'chat', config: { context_length: 6000 } }])],
  ['lmstudio', 32_768, studio([])],
  [
    'llamacpp',
    12_000,
    { '/v1/models': { data: [{ id: 'chat' }] }, '/props': { default_generation_settings: { n_ctx: 12_000 } } },
  ],
])('reads the model and window of %s: %d', async (provider, window, routes) => {
  const server = await model([], { routes });
  await workspace().run(['-p', 'hi', '--provider', provider, '--base-url', `${server.url}/v1`]);
  expect(server.requests[0]?.body).toMatchObject({ model: 'chat', max_tokens: window / 4 });
  expect(server.paths.includes('/api/v1/models/load')).toBe(window === 32_768);
});

test.each([
  [
    'ollama',
    {
      '/api/tags': { models: [{ name: 'nomic-embed-text' }, { model: 'chat' }] },
      '/api/show': { capabilities: [], parameters: null, model_info: { 'qwen2.5.context_length': 4000 } },
    },
  ],
  [
    'lmstudio',
    { '/api/v1/models': { data: [{ id: 'chat', loaded_instances: [{ config: { context_length: 4000 } }] }] } },
  ],
  ['llamacpp', { '/props': { default_generation_settings: { n_ctx: 4000 } } }],
])('makes do with the least that %s says', async (provider, routes) => {
  const server = await model([], { routes });
  await workspace().run(['-p', 'hi', '--provider', provider, '--base-url', `${server.url}/v1`]);
  const { model: id, max_tokens, options } = server.requests[0]?.body ?? {};
  expect([id, max_tokens ?? options.num_predict]).toEqual([provider === 'llamacpp' ? 'default' : 'chat', 1000]);
});

test('a small window gets the lean prompt and tools, and shorter results', async () => {
  const { model, results } = await play(
    { 'long.txt': 'some words\n'.repeat(5000) },
    [call('read', { path: 'long.txt' })],
    ['--context', '8k'],
  );
  const { system, body, tools } = model.requests[0]!;
  expect(tools).toEqual(['read', 'glob', 'grep', 'edit', 'write', 'shell']);
  expect(Buffer.byteLength(JSON.stringify([system, body.tools]))).toBeLessThan(2400);
  expect(results[0]?.length).toBeLessThan(5000);
});

test('a resumed conversation turns lean for a small model', async () => {
  const [project, scripted] = [workspace(), await model()];
  await project.run(['-p', 'one', ...scripted.flags()]);
  await project.run(['-c', '-p', 'two', ...scripted.flags(), '--context', '16k']);
  expect(scripted.requests.map(({ tools }) => tools.includes('list'))).toEqual([true, false]);
});

test('suits a template that wants roles to alternate, and a model without images', async () => {
  const same = call('read', { path: 'a.png' });
  const project = workspace({ 'a.png': png() });
  const scripted = await model(({ body, raw, results }) => {
    const turns = body.messages.filter((m: any) => m.role === 'user' || (m.role === 'assistant' && !m.tool_calls));
    if (raw.includes('image_url')) return refusal('image input is not supported');
    if (turns.some((m: any, index: number) => (m.role === 'user') !== (index % 2 === 0)))
      return refusal('Conversation roles must alternate user/assistant/user/assistant/...');
    return results.length < 4 ? same : 'fine';
  });
  const run = await project.run(['-p', 'look at @a.png', ...scripted.flags()]);
  expect(run).toMatchObject({ code: 0, stdout: 'fine\n', stderr: expect.stringContaining('images') });
  expect(scripted.requests.at(-1)?.raw).toContain('I have the results.');
});

test('a model that has no memory even for the smallest window ends the turn', async () => {
  const script = Array(20).fill(refusal('model requires more system memory'));
  const server = await model(script, ollama(['tools'], 16_384));
  const { app } = await startApp(
    [],
    {},
    { overrides: { provider: 'ollama', protocol: 'ollama', baseUrl: server.url } },
  );
  expect((await app.send('hi')).status).toBe('error');
  expect(server.requests.map(({ body }) => body.options.num_ctx)).toEqual([16_384, 8192]);
});
