/** The browser's part in an OAuth sign-in: it opens the service's page, and brings the answer back over loopback. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Env, Platform } from './platform.ts';

export function openBrowser({ os, env, find }: Platform, address: string, childEnv: Env): void {
  const opener = os === 'darwin' ? 'open' : os === 'win32' ? 'rundll32' : 'xdg-open';
  const program = env.BROWSER || find('termux-open-url') || find('wslview') || find(opener);
  const args = os === 'win32' && !env.BROWSER ? ['url.dll,FileProtocolHandler', address] : [address];
  if (!program) return;
  spawn(program, args, { stdio: 'ignore', detached: true, env: childEnv })
    .on('error', () => {})
    .unref();
}

export interface Callback {
  /** Such as `http://127.0.0.1:50123`. */
  origin: string;
  /** The query of the first visit that was expected. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** `page` is the text that the browser shows at the end. */
export async function listenForCallback(
  isExpected: (visited: URL) => boolean,
  page: string,
  port = 0,
): Promise<Callback> {
  const listener = createServer();
  await once(listener.listen(port, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const answer = new Promise<URLSearchParams>((resolve) => {
    listener.on('request', ({ url = '' }, response) => {
      const visited = URL.canParse(url, origin) ? new URL(url, origin) : undefined;
      if (!visited || !isExpected(visited)) response.writeHead(404).end();
      else
        response.setHeader('content-type', 'text/plain; charset=utf-8').end(page, () => resolve(visited.searchParams));
    });
  });
  const close = (): void => {
    listener.close();
    listener.closeAllConnections();
  };
  return { origin, answer, close };
}
