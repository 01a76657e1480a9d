/** Which TCP ports a network listens on, as Linux tells it under /proc. */

import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { endianness } from 'node:os';
import { attempt } from '../../core/errors.ts';

const LISTENING = /^ *\d+: (\w+):(\w+) \w+:\w+ 0A /gm;

/** The address to connect to, for one that a socket is bound to. The kernel prints it as words in its own byte order. */
function reachableAt(hex: string): string {
  const bytes = Buffer.from(hex, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  const [first, ...rest] = bytes.subarray(-4);
  if (first === 127) return [first, ...rest].join('.');
  return bytes.length === 4 || bytes[10] === 0xff ? '127.0.0.1' : '::1';
}

/** By port, the address at which it is reached. This takes the kernel several milliseconds. */
export async function listenersOf(pid: number): Promise<Map<number, string>> {
  const tables = await Promise.all(
    ['tcp6', 'tcp'].map((name) => readFile(`/proc/${pid}/net/${name}`, 'latin1').catch(() => '')),
  );
  const rows = [...tables.join('').matchAll(LISTENING)];
  return new Map(rows.map(([, address = '', port = '']) => [Number.parseInt(port, 16), reachableAt(address)]));
}

/** How many TCP sockets listen or are connected. This is quick. */
export function socketCount(pid: number): number {
  const counts = ['sockstat', 'sockstat6'].map(
    (name) => attempt(() => readFileSync(`/proc/${pid}/net/${name}`, 'latin1'))?.match(/^TCP6?: inuse (\d+)/m)?.[1],
  );
  return counts.reduce((sum, count) => sum + Number(count ?? 0), 0);
}
