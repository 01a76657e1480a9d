import { expect, onTestFinished, test, vi } from 'vitest';
import { readContent } from '../../../src/features/mcp/content.ts';
import { mcpHost, statusLine } from '../../../src/features/mcp/entries.ts';
import { gatewayTool } from '../../../src/features/mcp/gateway.ts';
import { phrase } from '../../../src/features/mcp/phrases.ts';
import { Pool } from '../../../src/features/mcp/pool.ts';
import { Server } from '../../../src/features/mcp/server.ts';
import { startApp } from '../../support/app.ts';
import { png } from '../../support/images.ts';
import { call, isAlive, workspace } from '../../support/index.ts';
import { mockServer, userSettings } from './support.ts';

/** A pool whose servers are listed but never started. */
function poolOf(tools: Record<string, object[]>) {
  const pool = new Pool({} as never, () => {});
  pool.servers = Object.entries(tools).map(([name, listed]): any => ({ name, state: 'ready', tools: listed }));
  return pool;
}
const TOOL = { name: 'drop', inputSchema: { type: 'object' } };
const CALL: any = { turn: new AbortController(), agent: { model: { info: {} } } };

test('a short name that two servers share calls neither', async () => {
  const gateway = gatewayTool(poolOf({ test: [TOOL], live: [TOOL] }));
  await expect(gateway.prepare({ tool: 'drop' }, CALL)).rejects.toThrow('No MCP tool is named drop');
});

test('a few tools with very long descriptions are not offered one by one', () => {
  expect(poolOf({ s: [{ ...TOOL, description: 'word '.repeat(3000) }] }).direct()).toEqual([]);
});

test('a result that the server marks as an error is a failed call', async () => {
  const files = userSettings({ mcpServers: { s: mockServer({ extra: [{ name: 'answer' }] }) } });
  const step = call('mcp__s__answer', { result: { content: 'No such row', isError: true } });
  const { app } = await startApp([step], files, { overrides: { mode: 'full' } });
  await app.send('task');
  expect(app.session.messages).toContainEqual(expect.objectContaining({ role: 'tool', ok: false }));
});

test('a reload ends a server whose entry has changed, and starts the new one', async () => {
  const entry = (VERSION: string) =>
    userSettings({ mcpServers: { s: mockServer({ names: ['pid'] }, { env: { VERSION } }) } });
  const step = call('mcp__s__pid', { text: '' });
  const { app, project, scripted } = await startApp([step, 'ok', step], entry('1'), { overrides: { mode: 'full' } });
  await app.send('one');
  project.write(entry('2'));
  await app.reload();
  await app.send('two');
  expect(scripted.results().map(Number).map(isAlive)).toEqual([false, true]);
});

test('a result brings at most eight images', async () => {
  const image = { type: 'image', mimeType: 'image/png', data: png().toString('base64') };
  expect((await readContent(Array(9).fill(image), true)).images).toHaveLength(8);
});

test("a server's status hides a key among its arguments", async () => {
  const { app } = await startApp();
  const entry = { command: 'serve', args: ['--token', 'hunter2'] };
  expect(statusLine(app, 's', entry, phrase('mcp.disabled'))).toContain('serve --token ***');
});

test('weft mcp add does not repeat a malformed header, which may be a key', async () => {
  const run = await workspace().run(['mcp', 'add', 's', 'http://docs.test', '--header', 'Bearer hunter2']);
  expect([run.code, run.stderr]).toEqual([2, expect.stringMatching(/^(?!.*hunter2).*--header/s)]);
});

test('a call that reports progress may take longer than its limit', async () => {
  const server = new Server('s', mockServer({}, { toolTimeout: 60 }), mcpHost((await startApp()).app));
  onTestFinished(() => {
    vi.useRealTimers();
    return server.close();
  });
  await server.connect();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const expired = await server.request(async (_client, { onprogress, signal }) => {
    vi.advanceTimersByTime(45_000);
    onprogress?.({ progress: 1 });
    vi.advanceTimersByTime(45_000);
    return signal?.aborted;
  }, CALL.turn.signal);
  expect(expired).toBe(false);
});
