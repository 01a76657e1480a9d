/** What Linux tells of the programs on a pseudo-terminal: whether they wait for input, and how it is being read. */

import { spawnSync } from 'node:child_process';
import { closeSync, constants, existsSync, openSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt } from '../core/errors.ts';
import { processStat } from './process-stat.ts';

/** A program that waits for several things at once is `unknown`, and so is any on a system without `/proc`. */
export type Attention = 'reading' | 'busy' | 'unknown';

const MAX_THREADS = 200;
/** Where in the kernel a thread sleeps that waits for another thread or program, and not for a key. */
const WAITS_FOR_OTHERS = /do_wait|pipe_(read|write)|futex|sigsuspend/;

const read = (path: string): string => attempt(() => readFileSync(path, 'latin1')) ?? '';
const isTerminal = (path: string): boolean => /^\/dev\/(pts\/|tty$)/.test(attempt(() => readlinkSync(path)) ?? '');

/** The `/proc` folders of the threads below `root` that run on a terminal. */
function threadsOnTerminal(root: number): string[] {
  const found: string[] = [];
  const pids = [root];
  for (const pid of pids) {
    const threads = (attempt(() => readdirSync(`/proc/${pid}/task`)) ?? []).map((id) => `/proc/${pid}/task/${id}`);
    if (processStat(pid)?.hasTerminal) found.push(...threads);
    if (found.length > MAX_THREADS) return found.slice(0, MAX_THREADS);
    for (const thread of threads) pids.push(...(read(`${thread}/children`).match(/\d+/g) ?? []).map(Number));
  }
  return found;
}

function stateOf(thread: string): 'reading' | 'working' | 'idle' | 'unknown' {
  const place = read(`${thread}/wchan`);
  if (/^State:\s+[RD]/m.test(read(`${thread}/status`)) || place.includes('nanosleep')) return 'working';
  if (WAITS_FOR_OTHERS.test(place)) return 'idle';
  // The first argument of the call that it sleeps in is the file that it reads.
  const file = Number(read(`${thread}/syscall`).split(' ')[1]);
  return /tty_read|wait_woken/.test(place) && isTerminal(`${thread}/fd/${file}`) ? 'reading' : 'unknown';
}

export function attentionOf(root: number): Attention {
  const states = threadsOnTerminal(root).map(stateOf);
  // The program has yet to start, or has just ended.
  if (states.length === 0 && existsSync(`/proc/${root}/task/${root}/children`)) return 'busy';
  if (states.includes('reading')) return states.includes('working') ? 'unknown' : 'reading';
  return states.includes('working') && !states.includes('unknown') ? 'busy' : 'unknown';
}

/** How the terminal takes input while the system edits each line. Nothing while the program reads single keys. */
export function lineModeOf(root: number): 'shown' | 'hidden' | undefined {
  const path = threadsOnTerminal(root)
    .map((thread) => `${thread}/fd/0`)
    .find(isTerminal);
  const terminal = path ? attempt(() => openSync(path, constants.O_RDONLY | constants.O_NOCTTY)) : undefined;
  if (terminal === undefined) return undefined;
  // The user's PATH may lead into the project, where a sandboxed command could have put an `stty`.
  const { stdout } = spawnSync('/bin/stty', ['-a'], { stdio: [terminal, 'pipe', 'ignore'], timeout: 1000 });
  closeSync(terminal);
  const modes = String(stdout).split(/\s+/);
  if (!modes.includes('icanon')) return undefined;
  return modes.includes('echo') ? 'shown' : 'hidden';
}
