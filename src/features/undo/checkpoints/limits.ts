/** Every bound of undo. docs/undo.md states them. */
export const DAY_MS = 24 * 3600 * 1000;

export const LIMITS = {
  fileBytes: 100_000_000,
  /** What one checkpoint may copy. */
  checkpointBytes: 500_000_000,
  /** What one checkpoint may read to learn whether git holds it. */
  comparedBytes: 2_000_000_000,
  /** Paths that a scan takes beyond those in git's index; also the paths under what one command names. */
  untrackedPaths: 25_000,
  paths: 200_000,
  scanMs: 10_000,
  /** What a clean-up leaves of a project's store. One turn may add as much again. */
  storeBytes: 1_000_000_000,
  turns: 200,
  ageMs: 30 * DAY_MS,
};
