import { statSync } from 'node:fs';
import { uptimeMs } from '../core/clock.ts';
import { attempt } from '../core/errors.ts';
import { claim, countClaims } from './claims.ts';
import { fingerprint } from './fingerprint.ts';

const PATIENCE_MS = 30_000;
const LONGEST_PAUSE_MS = 20;

/** Runs the task while no other weft with this `home` changes the file, under any of its names. */
export async function withFileLock<T>(
  home: string,
  path: string,
  task: () => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  const id = `file-${fingerprint(stats?.ino ? `${stats.dev}:${stats.ino}` : path)}`;
  for (const deadline = uptimeMs() + PATIENCE_MS; uptimeMs() < deadline; ) {
    signal.throwIfAborted();
    const release = claim(home, id);
    try {
      if (countClaims(home, id) === 1) return await task();
    } finally {
      release();
    }
    // Two that meet both step back, and the random pause lets one of them go first.
    await new Promise((resolve) => setTimeout(resolve, Math.random() * LONGEST_PAUSE_MS));
  }
  throw new Error(`Another weft keeps ${path} locked, so nothing was written. Try again.`);
}
