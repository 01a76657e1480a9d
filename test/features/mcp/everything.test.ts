import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { call, model, workspace } from '../../support/index.ts';
import { fromRoot, userSettings } from './support.ts';

const SERVER = fromRoot('node_modules/@modelcontextprotocol/server-everything/dist/index.js');

async function listening(transport: string, path: string) {
  const child = spawn(process.execPath, ['-r', fromRoot('test/features/mcp/loopback.cjs'), SERVER, transport]);
  onTestFinished(() => void child.kill());
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  await expect.poll(() => output).toMatch(/port \d+\n/);
  return { url: `http://127.0.0.1:${/port (\d+)/.exec(output)?.[1]}${path}` };
}

test.each([
  ['stdio', () => ({ command: process.execPath, args: [SERVER, 'stdio'] })],
  ['streamable HTTP', () => listening('streamableHttp', '/mcp')],
  ['the older SSE transport', () => listening('sse', '/sse')],
])('uses the tools, resources and prompts of the reference server over %s', async (_name, entry) => {
  const project = workspace(userSettings({ mcpServers: { all: { ...(await entry()), startupWait: 30 } } }));
  const resources = (args: object) => call('mcp', { tool: 'mcp__all__resources', arguments: args });
  const scripted = await model([
    call('mcp__all__get-sum', { a: 2, b: 3 }),
    call('mcp__all__get-tiny-image'),
    resources({}),
    resources({ uri: 'demo://resource/dynamic/text/1' }),
  ]);
  const run = await project.run(['-p', '/mcp__all__args-prompt "São Paulo"', '--mode', 'full', ...scripted.flags()]);
  expect(run.code).toBe(0);
  expect(scripted.requests[0]?.items.at(-1)).toMatchObject({ text: expect.stringMatching(/weather in São Paulo/) });
  expect(scripted.requests[0]?.tools).toContain('mcp__all__echo');
  expect(scripted.results()).toEqual([
    expect.stringContaining('is 5'),
    expect.stringContaining('[image/png'),
    expect.stringContaining('demo://resource/dynamic/text/{resourceId}'),
    expect.stringContaining('Resource 1'),
  ]);
});
