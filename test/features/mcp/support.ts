import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const fromRoot = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** The long wait keeps a busy machine from making the server late. */
export const mockServer = (options: object = {}, entry: object = {}) => ({
  command: process.execPath,
  args: [fromRoot('test/features/mcp/mock-server.mjs'), JSON.stringify(options)],
  startupWait: 30,
  ...entry,
});

export const userSettings = (settings: object) => ({ '~/.weft/config.json': settings });

export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
