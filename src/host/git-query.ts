/** Asks git about a repository without changing it, and without letting git start a program that the repository names. */
import { execFile } from 'node:child_process';
import type { Env, Platform } from './platform.ts';

const MAX_OUTPUT_BYTES = 32_000_000;
export const INERT = [
  '--no-optional-locks',
  '--literal-pathspecs',
  '-c',
  'core.fsmonitor=',
  '-c',
  'core.hooksPath=/dev/null',
];

/** Without variables such as `GIT_DIR`, which are set when weft itself runs in a hook. */
export function inertEnvironment({ env }: Platform): Env {
  const inherited = Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name));
  // With no protocol allowed, a partial clone cannot fetch what it lacks.
  return { ...Object.fromEntries(inherited), GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' };
}

/**
 * What git printed; nothing if it is absent, fails or is stopped by the signal. A command that compares files with the
 * index also needs the options from `withoutFilters`.
 */
export function queryGit(
  platform: Platform,
  cwd: string,
  args: string[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const git = platform.find('git');
  if (!git) return Promise.resolve(undefined);
  const options = { cwd, env: inertEnvironment(platform), signal, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  return new Promise((resolve) => {
    execFile(git, [...INERT, ...args], options, (error, output) => resolve(error ? undefined : output));
  });
}

/** The options that switch off every content filter that git's settings name. Nothing if that cannot be done. */
export async function withoutFilters(
  platform: Platform,
  cwd: string,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const keys = await queryGit(platform, cwd, ['config', '--list', '--name-only', '-z'], signal);
  const filters = [...new Set(keys?.split('\0').flatMap((key) => /^(filter\..*)\.\w+$/s.exec(key)?.[1] ?? []))];
  // `-c` ends a key at its first `=`.
  if (keys === undefined || filters.some((filter) => filter.includes('='))) return undefined;
  return filters.flatMap((filter) => ['clean', 'process', 'required'].flatMap((key) => ['-c', `${filter}.${key}=`]));
}
