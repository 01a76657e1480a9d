/** Finds the system's sandbox program, and tries what it can do. */

import { execFile } from 'node:child_process';
import type { Phrase } from '../../i18n/index.ts';
import { ISOLATION, overlayArguments } from './bubblewrap.ts';
import { type SandboxHost, trustedProgram } from './layout.ts';
import { phrase } from './phrases.ts';
import { BASE_PROFILE } from './seatbelt.ts';

export interface Confiner {
  program: string;
  /** Whether it can lay a scratch layer over a folder. */
  overlays: boolean;
}

const TIMEOUT_MS = 10_000;

/** Resolves with the program's complaint, or with nothing if it ran. */
export function failureOf(program: string, args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(
      program,
      [...args, process.execPath, '--version'],
      { env: {}, cwd: '/', timeout: TIMEOUT_MS },
      (error, stdout, stderr) =>
        resolve(
          !error && stdout.trim() === process.version
            ? undefined
            : stderr.trim().split('\n')[0] || `exit ${error?.code ?? 0}`,
        ),
    );
  });
}

export async function probe(host: SandboxHost): Promise<Confiner | { problem: Phrase }> {
  const mac = host.platform.os === 'darwin';
  if (!mac && host.platform.os !== 'linux') return { problem: phrase('sandbox.unsupported') };
  const program = mac ? '/usr/bin/sandbox-exec' : trustedProgram(host, 'bwrap');
  if (!program) return { problem: phrase('sandbox.missing') };
  if (!mac && !(await failureOf(program, [...ISOLATION, ...overlayArguments('/var/tmp')])))
    return { program, overlays: true };
  const detail = await failureOf(program, mac ? ['-p', BASE_PROFILE] : ISOLATION);
  return detail ? { problem: phrase('sandbox.broken', { program, detail }) } : { program, overlays: false };
}
