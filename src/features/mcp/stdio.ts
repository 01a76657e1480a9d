/** The client's own stdio transport ends only the server. This one ends all that the server started, too. */
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import type { Transport } from '@modelcontextprotocol/client';
import { codeOf, WeftError } from '../../core/errors.ts';
import { exitError } from '../../host/exit-error.ts';
import type { Env } from '../../host/platform.ts';
import { adoptTree, newTreeTag, signalTree, TREE_VARIABLE } from '../../host/process-tree.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import { phrase } from './phrases.ts';

/** After closing its input, and again after SIGTERM. */
const GRACE_S = 0.2;
const KEPT_STDERR = 8000;
const MAX_MESSAGE_BYTES = 64_000_000;

export interface StdioTransport extends Transport {
  /** Why the server has ended, if it has. */
  ending?: Error;
}

export async function startStdio(command: string, args: string[], cwd: string, env: Env): Promise<StdioTransport> {
  if (!existsSync(cwd)) throw new WeftError(phrase('mcp.notFound', { name: cwd }));
  // Elsewhere the server starts first, and gets ready while the client loads.
  const launch = process.platform === 'win32' ? (await import('./mcp-client.bundle.ts')).crossSpawn : spawn;
  const tag = newTreeTag();
  const child = launch(command, args, {
    cwd,
    env: { ...env, [TREE_VARIABLE]: tag },
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  if (child.pid === undefined) {
    const error = await new Promise((resolve) => child.on('error', resolve));
    throw codeOf(error) === 'ENOENT' ? new WeftError(phrase('mcp.notFound', { name: command })) : error;
  }
  const tree = { pid: child.pid, tag };
  const release = adoptTree(tree);
  const { ReadBuffer, serializeMessage } = await import('./mcp-client.bundle.ts');
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
  const exitsSoon = (): Promise<unknown> => withTimeLimit(GRACE_S, () => exited).catch(() => {});
  const closed = new Promise((resolve) => child.on('close', resolve));
  let stderr = '';
  let closing: Promise<void> | undefined;

  async function end(): Promise<void> {
    child.stdin.end();
    await exitsSoon();
    signalTree(tree, 'SIGTERM');
    await exitsSoon();
    signalTree(tree, 'SIGKILL');
    release();
    await withTimeLimit(GRACE_S, () => closed).catch(() => {});
    const code = child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL'];
    transport.ending ??= exitError(code, stderr);
    transport.onclose?.();
  }

  const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
  function receive(chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch (error) {
      transport.ending = error as Error;
      void transport.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Servers print log lines among their messages.
      }
    }
  }

  const transport: StdioTransport = {
    async start() {
      child.stdout.on('data', receive);
      void exited.then(transport.close);
    },
    async send(message) {
      child.stdin.write(serializeMessage(message));
    },
    close: () => (closing ??= end()),
  };
  child.stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR);
  });
  return transport;
}
