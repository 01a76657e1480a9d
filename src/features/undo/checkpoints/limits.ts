/** Every bound of undo. docs/undo.md states them. */
import { gitIndexBytes } from '../../../host/git.ts';
import type { Places } from '../../../host/paths.ts';

export const DAY_MS = 24 * 3600 * 1000;

export const LIMITS = {
  fileBytes: 100_000_000,
  /** The most bytes that one checkpoint may copy. */
  checkpointBytes: 500_000_000,
  /** The most bytes that one checkpoint may read to find out whether git already holds them. */
  comparedBytes: 2_000_000_000,
  /** The most paths that a scan takes beyond those in git's index. */
  untrackedPaths: 25_000,
  /** The most paths in a scan, and under what one command names. */
  paths: 200_000,
  /** The size that a clean-up cuts a project's store down to. One turn may add as much again. */
  storeBytes: 1_000_000_000,
  turns: 200,
  ageMs: 30 * DAY_MS,
};

/** An index of about 3,000 files. */
const LARGE_INDEX_BYTES = 250_000;

/** In a large repository the first scan runs while the model answers, and a command that needs no scan gets none. */
export function isLargeRepository({ project }: Places): boolean {
  return gitIndexBytes(project) > LARGE_INDEX_BYTES;
}
