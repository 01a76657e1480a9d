/**
 * Tells which running wefts use something, such as a session. Each leaves an empty file named after that thing and
 * its own process, and only then looks for others, so two can never both find themselves alone.
 * The claim of a dead process counts for nothing.
 */

import { closeSync, existsSync, openSync, readdirSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.ts';
import { makePrivateFolder, PRIVATE_FILE } from './private-files.ts';
import { processStat } from './process-stat.ts';

let claimsMade = 0;
let ownBirth: string | undefined;

/** When the process started, or `0` where the system does not say. Nothing if it has ended. */
function birthOf(pid: number): string | undefined {
  if (pid === process.pid) {
    ownBirth ??= processStat(pid)?.started ?? '0';
    return ownBirth;
  }
  const stat = processStat(pid);
  if (stat) return stat.ended ? undefined : stat.started;
  try {
    process.kill(pid, 0);
    return '0';
  } catch (error) {
    return codeOf(error) === 'EPERM' ? '0' : undefined;
  }
}

/** Returns the function that gives the claim up. */
export function claim(projectData: string, id: string): () => void {
  const name = [id, process.pid, birthOf(process.pid), claimsMade++].join('.');
  const path = join(makePrivateFolder(join(projectData, 'claims')), name);
  closeSync(openSync(path, 'w', PRIVATE_FILE));
  return () => {
    if (existsSync(path)) unlinkSync(path);
  };
}

/** How many running processes claim the id. Clears the claims of dead ones on the way. */
export function countClaims(projectData: string, id: string): number {
  const folder = join(projectData, 'claims');
  return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => {
    const [session, pid, birth] = name.split('.');
    if (session !== id) return false;
    if (birthOf(Number(pid)) === birth) return true;
    rmSync(join(folder, name), { force: true });
    return false;
  }).length;
}
