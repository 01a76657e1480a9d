/**
 * A process cannot make a socket in another network, so a small Node program does that inside the sandbox's. It is
 * outside the sandbox's process list, where no command can signal it, and it runs only while it is needed.
 */

import { type ChildProcess, spawn } from 'node:child_process';
import type { Server, Socket } from 'node:net';
import { createQueue } from '../../core/abort.ts';
import type { SharedSpace } from './shared-space.ts';

/** Given a connection, it joins that to an address inside. Otherwise it listens inside, and hands the listener out. */
const PROGRAM = `const net = require('net');
process.on('disconnect', () => process.exit());
process.on('message', ({ listen, ...address }, outer) => {
  if (listen) {
    const server = net.createServer().on('error', () => process.send({}));
    server.listen(address, () => process.send({}, server, () => server.close()));
  } else if (outer) {
    const inner = net.connect({ ...address, allowHalfOpen: true, noDelay: true });
    outer.allowHalfOpen = true;
    outer.setNoDelay();
    for (const [from, to] of [[outer, inner], [inner, outer]]) from.on('error', () => to.destroy()).pipe(to);
  }
});`;

export interface Address {
  host: string;
  port: number;
}

export class Relay {
  readonly #space: SharedSpace;
  readonly #inOrder = createQueue();
  #child: ChildProcess | undefined;

  constructor(space: SharedSpace) {
    this.#space = space;
  }

  /** A listener on the sandbox's loopback whose connections arrive in weft. Nothing if the port is taken. */
  listen(port: number): Promise<Server | undefined> {
    return this.#inOrder(
      () =>
        new Promise((resolve) => {
          const child = this.#running();
          const settle = (_message?: unknown, handle?: unknown): void => {
            child.off('message', settle).off('disconnect', settle).channel?.unref();
            // A client that has finished sending may still wait for its answer.
            resolve(handle ? Object.assign(handle as Server, { allowHalfOpen: true }).unref() : undefined);
          };
          child.on('message', settle).on('disconnect', settle).channel?.ref();
          child.send({ listen: true, host: '127.0.0.1', port });
        }),
    );
  }

  /** The connection must not have been read from. */
  passIn(connection: Socket, address: Address): void {
    this.#running().send(address, connection, (error) => error && connection.destroy());
  }

  /** Ends the program and the connections that it carries. The next use starts it again. */
  rest(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  #running(): ChildProcess {
    if (this.#child?.connected) return this.#child;
    const args = [...this.#space.entrance('network'), process.execPath, '-e', PROGRAM];
    const child = spawn(this.#space.nsenter, args, {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      cwd: '/',
      env: {},
      detached: true,
    });
    child.on('error', () => {}).unref();
    child.channel?.unref();
    this.#child = child;
    return child;
  }
}
