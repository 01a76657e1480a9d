/**
 * Bubblewrap can only protect a path that exists, so an empty folder stands in for an absent one while commands run.
 * Removing it would lift the protection in every sandbox, so the last command to end tidies up.
 */
import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../host/private-files.ts';
import { CONTROL_NAMES } from '../../policy/sensitive.ts';
import type { SandboxHost } from './layout.ts';

/** Waits for weft's end and the end of its commands, and leaves the job to any other weft that uses the stand-ins. */
const TIDY_AFTER_KILL = `read -r _; cd "$1" || exit; sleep 0.2; rm -f "$3"
for pid in [0-9]*; do kill -0 "$pid" && exit; done
for name in ${CONTROL_NAMES.join(' ')}; do [ -e $name ] && rmdir "$2/$name" && rm $name; done`;

/** Holds an empty file for each stand-in, which tells it from an empty folder of the user's, and for each weft's pid. */
const notesFolder = ({ places }: SandboxHost): string => join(places.projectData, 'mount-points-v1');

/** Removes the stand-ins unless a command still relies on them. Also mends what a killed weft left. */
export function tidyMountPoints(host: SandboxHost): void {
  const notes = notesFolder(host);
  if (!existsSync(notes) || host.isClaimed()) return;
  for (const name of standIns(host)) {
    try {
      rmdirSync(join(host.places.project, name));
    } catch {
      // It has been put to use, or is gone already.
    }
  }
  rmSync(notes, { recursive: true, force: true });
}

/** The names that are stand-ins now. */
export function standIns(host: SandboxHost): string[] {
  return CONTROL_NAMES.filter((name) => existsSync(join(notesFolder(host), name)));
}

/** Starts a shell that tidies up should weft be killed. Returns the function that dismisses it. */
export async function watchMountPoints(host: SandboxHost): Promise<() => void> {
  const { spawnSurvivor, startWatchdog } = await import('../../host/process-tree.ts');
  // The commands must end before their protection does.
  startWatchdog();
  const child = spawnSurvivor(TIDY_AFTER_KILL, notesFolder(host), host.places.project, `${process.pid}`);
  return () => child.kill();
}

/** Returns the function to call when the command and all that it started have ended. */
export function holdMountPoints(host: SandboxHost): () => void {
  const withdraw = host.claim();
  const note = (name: string): void =>
    writeFileSync(join(makePrivateFolder(notesFolder(host)), name), '', { mode: PRIVATE_FILE });
  note(`${process.pid}`);
  for (const name of CONTROL_NAMES) {
    const path = join(host.places.project, name);
    if (existsSync(path)) continue;
    note(name);
    try {
      mkdirSync(path, { recursive: true });
    } catch (error) {
      // Where weft may not create it, neither may the command.
      if (codeOf(error) !== 'EROFS' && codeOf(error) !== 'EACCES') throw error;
    }
  }
  return () => {
    withdraw();
    tidyMountPoints(host);
  };
}
