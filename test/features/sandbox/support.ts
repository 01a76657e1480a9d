import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** A server on loopback that lists the requests it gets. */
export async function serve(answer: RequestListener = (_request, response) => response.end('from outside')) {
  const seen: string[] = [];
  const server = createServer((request, response) => {
    seen.push(request.url ?? '');
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    return once(server.close(), 'close');
  };
  onTestFinished(() => void close());
  return { server, seen, close, port: (server.address() as AddressInfo).port };
}

export async function freePort() {
  const { port, close } = await serve();
  await close();
  return port;
}

export const page = (port: number) =>
  fetch(`http://127.0.0.1:${port}/`).then(
    (response) => response.text(),
    () => 'unreachable',
  );

/** Serves the file `page` at the port in its argument. */
export const DEV_SERVER = `require('http').createServer((_, response) => response.end(require('fs').readFileSync('page')))
  .listen(process.argv[2], () => console.log('ready'));`;
