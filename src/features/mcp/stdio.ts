/** The client's own stdio transport ends only the server. This one ends all that the server started, too. */
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { attempt, codeOf, WeftError } from '../../core/errors.ts';
import { parseJson } from '../../core/messages.ts';
import { exitError } from '../../host/exit-error.ts';
import type { Env } from '../../host/platform.ts';
import { adoptTree, newTreeTag, signalTree, TREE_VARIABLE } from '../../host/process-tree.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import { phrase } from './phrases.ts';

/** How long a server may take to exit after its input is closed, and again after SIGTERM. */
const GRACE_S = 0.2;
const KEPT_STDERR = 8000;
const MAX_MESSAGE_CHARS = 64_000_000;

export interface StdioTransport extends Transport {
  /** Why the server has ended, if it has. */
  ending?: Error;
}

export async function startStdio(command: string, args: string[], cwd: string, env: Env): Promise<StdioTransport> {
  if (!existsSync(cwd)) throw new WeftError(phrase('mcp.notFound', { name: cwd }));
  // Only Windows needs cross-spawn from the client's bundle. Other systems start the server before that bundle loads.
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
  const release = adoptTree(tree, { isLasting: true });
  const { isSpecType, serializeMessage } = await import('./mcp-client.bundle.ts');
  const { regularMessage } = await import('./lenience.ts');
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

  let unfinishedLine = '';
  function receive(chunk: string): void {
    const lines = chunk.split('\n');
    lines[0] = unfinishedLine + lines[0];
    unfinishedLine = lines.pop() ?? '';
    for (const line of lines) {
      const message = regularMessage(parseJson(line));
      // Servers print log lines among their messages.
      if (isSpecType.JSONRPCMessage(message)) attempt(() => transport.onmessage?.(message as JSONRPCMessage));
    }
    if (unfinishedLine.length <= MAX_MESSAGE_CHARS) return;
    unfinishedLine = '';
    transport.ending = new Error(`A message is longer than ${MAX_MESSAGE_CHARS} characters`);
    void transport.close();
  }

  const transport: StdioTransport = {
    async start() {
      child.stdout.setEncoding('utf8').on('data', receive);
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
