import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';
import { fromRoot, mockServer, userSettings } from './support.ts';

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

test('a server starts from a path under ~', async () => {
  const project = workspace(userSettings({ mcpServers: { s: mockServer({}, { args: ['~/s.mjs'] }) } }));
  copyFileSync(fromRoot('test/features/mcp/mock-server.mjs'), project.path('~/s.mjs'));
  const scripted = await model();
  await project.run(['-p', 'x', ...scripted.flags()]);
  expect(scripted.requests[0]?.tools).toContain('mcp__s__echo');
});
