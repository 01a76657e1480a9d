/** Connects to a host for a sandboxed command, through the user's own proxy where one applies. */

import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { codeOf } from '../../core/errors.ts';
import { isOpenlyLocal, publicOnly } from '../../host/addresses.ts';
import { chooseProxy, type NetworkSettings } from '../../host/http.ts';

export interface Uplink extends NetworkSettings {
  /** Resolves names; the system's resolver by default. */
  resolve?: LookupFunction;
}

export interface Route {
  socket: Socket;
  /** Set if the socket leads to a proxy that is to be sent a plain HTTP request, with these headers. */
  proxyHeaders?: Record<string, string>;
}

const bare = ({ hostname }: URL): string => hostname.replace(/[[\]]/g, '');

/** A local server may listen on either address. */
const bothLoopbacks: LookupFunction = (_name, _options, callback) =>
  callback(null, [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ]);

async function opened(socket: Socket, event = 'connect'): Promise<Socket> {
  await once(socket, event);
  return socket;
}

async function reachProxy(proxy: URL, { env, caFile }: Uplink): Promise<Socket> {
  const host = bare(proxy);
  if (proxy.protocol === 'http:') return opened(connect({ host, port: Number(proxy.port || 80), allowHalfOpen: true }));
  const [tls, { trustContext }] = await Promise.all([import('node:tls'), import('../../host/authorities.ts')]);
  const options = { servername: isIP(host) ? undefined : host, secureContext: await trustContext(caFile(), env) };
  return opened(tls.connect({ host, port: Number(proxy.port || 443), ...options }), 'secureConnect');
}

/** `site` has no port. For an `https:` one the socket reaches the host itself, whatever is then spoken over it. */
export async function dial(uplink: Uplink, site: URL, port: number): Promise<Route> {
  const direct = (host: string, lookup?: LookupFunction): Promise<Socket> =>
    opened(connect({ host, port, lookup, autoSelectFamily: true, allowHalfOpen: true }));
  if (site.hostname === '127.0.0.1') return { socket: await direct('localhost', bothLoopbacks) };
  const lookup = isOpenlyLocal(site) ? undefined : publicOnly(site, uplink.resolve);
  const proxy = await chooseProxy(new URL(`${site.origin}:${port}`), uplink.env);
  if (!proxy) return { socket: await direct(bare(site), lookup) };

  // The proxy resolves the name itself. Behind one, it is usual that a name has no address here.
  const unresolved = lookup && (await new Promise((resolve) => lookup(bare(site), { all: true }, resolve)));
  if (codeOf(unresolved) === 'EPRIVATE') throw unresolved;
  const { username, password } = proxy.url;
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const proxyHeaders: Record<string, string> = username ? { 'proxy-authorization': `Basic ${login}` } : {};
  const socket = await reachProxy(proxy.url, uplink);
  if (site.protocol === 'http:') return { socket, proxyHeaders };

  const path = `${site.hostname}:${port}`;
  const headers = { ...proxyHeaders, host: path };
  const asking = request({ createConnection: () => socket, method: 'CONNECT', path, headers }).end();
  const [{ statusCode }, , head] = (await once(asking, 'connect')) as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy in ${proxy.variable} answered ${statusCode}`);
  }
  socket.unshift(head);
  return { socket };
}
