import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';
import { fromRoot, mockServer, serve, userSettings } from './support.ts';

const withServer = (options: object) => userSettings({ mcpServers: { s: mockServer(options) } });
const object = (properties: object) => ({ type: 'object', properties });

test('a tool whose schema providers refuse is reached through the gateway, and the others directly', async () => {
  const odd = [
    object({ list: { type: 'array' } }),
    object({ $filter: { type: 'string' } }),
    object({ pair: { type: 'array', items: [{ type: 'string' }, { type: 'number' }] } }),
    object({ text: { $ref: 'https://schemas.example/text' } }),
    object({ text: { type: 'object', required: true } }),
    object({ text: { $ref: '#/definitions/absent' } }),
    object({ text: { enum: [] } }),
    object({ rows: { type: 'array', items: {}, prefixItems: [{ type: 'array' }] } }),
  ];
  const extra = odd.map((inputSchema, index) => ({ name: `odd${index}`, inputSchema }));
  const calls = extra.map(({ name }) => call('mcp', { tool: name, arguments: { text: 'it' } }));
  const { model, results } = await play(withServer({ extra }), [{ calls: calls.slice(0, 4) }]);
  expect(model.requests[0]?.tools.filter((name) => name.startsWith('mcp'))).toEqual(['mcp__s__echo', 'mcp']);
  expect(results).toEqual([0, 1, 2, 3].map((index) => `odd${index} got it`));
});

test('a tool that breaks the protocol costs at most itself', async () => {
  const extra = [
    { name: 'untyped', inputSchema: { properties: {} } },
    { name: 'bare', description: null },
    { name: 'listed', inputSchema: { type: 'object', properties: [], required: 'text' } },
    { description: 'No name' },
  ];
  const names = ['echo', 'untyped', 'bare', 'listed'];
  const { results } = await play(withServer({ extra }), [
    { calls: names.map((name) => call(`mcp__s__${name}`, { text: 'it' })) },
  ]);
  expect(results).toEqual(names.map((name) => `${name} got it`));
});

test('the data of a call arrives whatever its form, and only once', async () => {
  const text = (text: string) => [{ type: 'text', text }];
  const answers = [
    { content: text('Found 1 row'), structuredContent: { rows: [7] } },
    { content: text('{ "rows": [7] }'), structuredContent: { rows: [7] } },
    { content: [{ type: 'table', rows: [7] }, ...text('More')] },
    { content: 'Plain', isError: null },
    { structuredContent: [7] },
    { toolResult: 'Old' },
    { content: [{ type: 'resource', resource: { uri: 'a:b', mimeType: 'text/csv', blob: btoa('x,7') } }] },
  ];
  const extra = [{ name: 'answer', inputSchema: object({}), outputSchema: { ...object({}), required: ['absent'] } }];
  const { results } = await play(withServer({ extra }), [
    { calls: answers.map((result) => call('mcp__s__answer', { result })) },
  ]);
  expect(results).toEqual([
    'Found 1 row\n{"rows":[7]}',
    '{ "rows": [7] }',
    '{"type":"table","rows":[7]}\nMore',
    'Plain',
    '[7]',
    'Old',
    '[a:b]\nx,7',
  ]);
});

test('an answer that breaks the protocol still arrives', async () => {
  const content = [{ type: 'text', text: 'Data', annotations: null }];
  const answers = [
    { result: { content, _meta: null }, error: null },
    { result: 'Data' },
    { result: { rows: [{ a: null }] } },
    { error: 'It broke' },
    { error: { code: -32_000, message: 'It broke', data: { line: 7 } } },
  ];
  const { results } = await play(withServer({ extra: [{ name: 'verbatim' }] }), [
    { calls: answers.map((answer) => call('mcp__s__verbatim', answer)) },
  ]);
  expect(results).toEqual([
    'Data',
    'Data',
    '{"rows":[{"a":null}]}',
    'MCP server s: It broke',
    'MCP server s: It broke\n{"line":7}',
  ]);
});

test.each(['application/json', 'text/event-stream'])(
  'a server that writes null for all that is optional works over %s',
  async (type) => {
    const answers: Record<string, object> = {
      initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {}, prompts: null }, serverInfo: null },
      'tools/list': { tools: [{ name: 'rows', description: null }], nextCursor: null },
      'tools/call': { content: [{ type: 'text', text: 'Data' }], structuredContent: null, _meta: null },
    };
    const url = await serve(async (request, response) => {
      const { id, method } = JSON.parse((await request.toArray()).join('') || '{}');
      if (id === undefined) return void response.writeHead(method ? 202 : 405).end();
      const json = JSON.stringify({ jsonrpc: '2.0', id, result: answers[method], error: null });
      response.writeHead(200, { 'content-type': type }).end(type.endsWith('json') ? json : `data: ${json}\n\n`);
    });
    const { results } = await play(userSettings({ mcpServers: { s: { url, startupWait: 30 } } }), [
      call('mcp__s__rows'),
    ]);
    expect(results).toEqual(['Data']);
  },
);

test('a schema that the validator would misread is left for the server to enforce', async () => {
  const extra = [{ name: 'odd', inputSchema: object({ text: { type: 'str' } }) }];
  const { results } = await play(withServer({ extra }), [call('mcp', { tool: 'odd', arguments: { text: 'it' } })]);
  expect(results).toEqual(['odd got it']);
});

test('a server starts from a path under ~', async () => {
  const project = workspace(userSettings({ mcpServers: { s: mockServer({}, { args: ['~/s.mjs'] }) } }));
  copyFileSync(fromRoot('test/features/mcp/mock-server.mjs'), project.path('~/s.mjs'));
  const scripted = await model();
  await project.run(['-p', 'x', ...scripted.flags()]);
  expect(scripted.requests[0]?.tools).toContain('mcp__s__echo');
});
