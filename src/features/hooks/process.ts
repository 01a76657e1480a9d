/** Runs a hook's program. Its answer is data for weft, so unlike a command's output it is neither masked nor cut. */
import { spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { untilAborted } from '../../core/abort.ts';
import { legacyEncoding } from '../../host/code-page.ts';
import { OutputDecoder } from '../../host/output-decoder.ts';
import { openOutputPipe } from '../../host/output-pipe.ts';
import type { Env, Platform } from '../../host/platform.ts';
import { adoptTree, isTreeAlive, newTreeTag, signalTree, TREE_VARIABLE } from '../../host/process-tree.ts';
import type { Launch } from '../../host/shell.ts';

/** How long output may trail the program's exit before its source counts as a background child. */
const LINGER_MS = 100;
const MAX_OUTPUT_BYTES = 16_000_000;

export interface Ending {
  code: number;
  stdout: string;
  stderr: string;
}

interface Surroundings {
  cwd: string;
  env: Env;
  platform: Platform;
  input: string;
  signal: AbortSignal;
}

function collect(stream: Readable, platform: Platform): { ended: Promise<unknown>; text(): Promise<string> } {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_OUTPUT_BYTES) chunks.push(chunk);
  });
  return {
    ended: new Promise((resolve) => stream.on('end', resolve).on('error', resolve)),
    async text() {
      const decoder = new OutputDecoder(() => legacyEncoding(platform, ''));
      return ((await decoder.write(Buffer.concat(chunks))) + (await decoder.flush(false))).trim();
    },
  };
}

export async function runProgram(launch: Launch, { cwd, env, platform, input, signal }: Surroundings): Promise<Ending> {
  const tag = newTreeTag();
  const pipes = [openOutputPipe(platform), openOutputPipe(platform)];
  const child = spawn(launch.file, launch.args, {
    cwd,
    env: { ...env, ...launch.env, [TREE_VARIABLE]: tag },
    stdio: ['pipe', ...pipes.map((pipe) => pipe?.writer ?? 'pipe'), launch.extraInput ? 'pipe' : 'ignore'],
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: launch.verbatim,
  });
  for (const pipe of pipes) if (pipe) closeSync(pipe.writer);
  const outputs = pipes.map((pipe, at) => collect(pipe?.reader ?? (child.stdio[at + 1] as Readable), platform));
  const exited = new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('exit', (code, name) => resolve(code ?? 128 + constants.signals[name ?? 'SIGKILL']));
  });
  if (child.pid === undefined) await exited.finally(launch.release);
  const tree = { pid: child.pid as number, tag };
  const disown = adoptTree(tree);
  child.stdin?.on('error', () => {}).end(input);
  (child.stdio[3] as Writable | null)?.on('error', () => {}).end(launch.extraInput);

  const code = await untilAborted(exited, signal)
    .catch((error: unknown) => {
      signalTree(tree, 'SIGKILL');
      disown();
      throw error;
    })
    .finally(launch.release);
  // After a stall the timer fires before pending output is read; the immediate lets that output in first.
  const lingered = new Promise((resolve) => setTimeout(() => setImmediate(resolve), LINGER_MS).unref());
  await Promise.race([Promise.all(outputs.map(({ ended }) => ended)), lingered]);
  // A process that the hook left running stays adopted, so that it is ended when weft exits.
  if (!isTreeAlive({ ...tree, rootEnded: true })) disown();
  for (const pipe of pipes) pipe?.reader.unref();
  const [stdout = '', stderr = ''] = await Promise.all(outputs.map(({ text }) => text()));
  return { code, stdout, stderr };
}
