/** Peers are other people's programs, so they run with loopback as their only network. */
import { spawnSync } from 'node:child_process';

/** The command that runs a script of this folder in a network and a process table of its own. */
export function isolated(script: string, args: string[]): [string, string[]] {
  if (Number.parseInt(process.versions.node, 10) < 24) throw new Error('The peers need Node 24. Put it first in PATH.');
  const user = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const unshare = [
    ...user,
    '--net',
    '--pid',
    '--fork',
    '--mount-proc',
    '--kill-child',
    'sh',
    '-c',
    'ip link set lo up && "$@"; exit $?',
    'sh',
  ];
  if (spawnSync('unshare', [...unshare, 'true']).status !== 0)
    throw new Error('Cannot make a network namespace. This needs Linux, unshare and ip.');
  // Node reads the TypeScript itself there, because a loader's helper process would count as the contestant's.
  return ['unshare', [...unshare, 'env', 'RACE_ISOLATED=1', process.execPath, script, ...args]];
}
