/** Runs git as inertly as `queryGit` does, for work that gives it input, needs its exact bytes, and must not fail unseen. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { WeftError } from '../core/errors.ts';
import { INERT, inertEnvironment } from './git-query.ts';
import { phrase } from './phrases.ts';
import type { Env, Platform } from './platform.ts';

export interface GitOptions {
  cwd: string;
  env?: Env;
  input?: string | Buffer;
  /** Exit codes besides 0 that are an answer and no failure. */
  tolerated?: number[];
  /** The command runs to its end even if weft is killed. */
  detached?: boolean;
}

/**
 * Resolves with git's output. A command that reads files of the work tree still runs the repository's filters, so its
 * caller must add the options from `withoutFilters`, or give git a folder of weft's own as `GIT_DIR`.
 */
export async function runGit(platform: Platform, args: string[], options: GitOptions): Promise<Buffer> {
  const program = platform.find('git');
  if (!program) throw new WeftError(phrase('git.missing'), 'usage');
  const env = { ...inertEnvironment(platform), ...options.env };
  const { cwd, detached } = options;
  const child = spawn(program, [...INERT, ...args], { cwd, env, detached, windowsHide: true });
  child.stdin.on('error', () => {}).end(options.input);
  const [output, errors, [code]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  if (code === 0 || options.tolerated?.includes(code)) return Buffer.concat(output);
  const detail = Buffer.concat(errors).toString().trim().slice(0, 600) || `exit ${code}`;
  throw new WeftError(phrase('git.failed', { detail }));
}

/** The fields of an answer that was asked for with `-z`. */
export function fieldsOf(output: Buffer, encoding: 'utf8' | 'latin1' = 'utf8'): string[] {
  return output.toString(encoding).split('\0').slice(0, -1);
}
