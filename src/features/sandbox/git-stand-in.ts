/**
 * Git obeys a `.git` at once and asks for no trust, so a job, which may run unwatched for hours, must be unable to make
 * one. An empty folder of that name can be mounted read-only. Git takes it for no repository, and the user's own
 * `git init` fills it.
 */

import { mkdirSync, rmdirSync } from 'node:fs';
import { attempt } from '../../core/errors.ts';
import { cleanUpIfKilled } from './cleaner.ts';

/** Returns the function that removes it, unless it has been filled. Nothing if the path is taken. */
export function placeGitStandIn(path: string): (() => void) | undefined {
  if (!attempt(() => mkdirSync(path) ?? true)) return undefined;
  const dismissCleaner = cleanUpIfKilled('rmdir', path);
  return () => {
    attempt(() => rmdirSync(path));
    dismissCleaner();
  };
}
