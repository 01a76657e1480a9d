/** Ends a process with all that it started, and makes sure that this happens when weft ends, however it ends. */

import { type ChildProcess, type SpawnSyncReturns, spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { attempt } from '../core/errors.ts';
import { detectPlatform, posixShell, systemProgram } from './platform.ts';
import { processStat } from './process-stat.ts';

/** Inherited by every descendant, so that one that left the process group can still be found. */
export const TREE_VARIABLE = 'WEFT_TREE';
const WINDOWS = process.platform === 'win32';
/** Most commands are over sooner, and never pay for the watchdog. */
const WATCH_AFTER_MS = 200;
const WATCHDOG = `while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
[ -z "$groups" ] || for pid in $(grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3); do kill -s KILL "$pid"; done`;

export interface Tree {
  /** The root's pid, and on Unix the process group's id: spawn it `detached`. */
  pid: number;
  /** The value of `TREE_VARIABLE` in its environment. */
  tag: string;
  /** Windows may then give the pid to an unrelated process. */
  rootEnded?: boolean;
}

const living = new Set<Tree>();
let watchdog: ChildProcess | undefined;
let trees = 0;
/** How the tag of each of this weft's trees begins. */
const OWN_TAG = `${process.pid}.${Date.now()}.`;

export function newTreeTag(): string {
  return `${OWN_TAG}${++trees}.`;
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  return attempt(() => process.kill(pid, signal)) ?? false;
}

/** The processes that pass the test. Nothing where there is no /proc. */
function processesWhere(test: (pid: number) => boolean): number[] | undefined {
  if (!existsSync('/proc/self/stat')) return undefined;
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && attempt(() => test(pid)));
}

/** The processes whose tag starts with `prefix`. */
function tagged(prefix: string): number[] {
  // Kernel threads and other users' processes show no program. Asking first spares each the cost of an exception.
  const hasTag = (pid: number): boolean =>
    existsSync(`/proc/${pid}/exe`) &&
    readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`${TREE_VARIABLE}=${prefix}`);
  return processesWhere(hasTag) ?? [];
}

export function isTreeAlive({ pid, rootEnded }: Tree): boolean {
  if (WINDOWS) return !rootEnded && send(pid, 0);
  const livesInGroup = (member: number): boolean => {
    const stat = processStat(member);
    return stat?.group === pid && !stat.ended;
  };
  return send(-pid, 0) && processesWhere(livesInGroup)?.length !== 0;
}

function runSystemProgram(name: string, args: string[]): SpawnSyncReturns<string> {
  return spawnSync(systemProgram(process.env, name), args, {
    encoding: 'latin1',
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
    timeout: 10_000,
  });
}

/** Wine's taskkill has no `/t`, and a company's policy may forbid the program. */
function endWindowsTree(root: number): void {
  const failed = runSystemProgram('taskkill.exe', ['/pid', String(root), '/t', '/f']).status !== 0;
  const members = new Set([root]);
  if (failed && send(root, 0)) {
    const table = runSystemProgram('wbem\\wmic.exe', ['process', 'get', 'ParentProcessId,ProcessId']).stdout ?? '';
    // Rows come oldest first, so one pass leaves out a stranger whose late parent had the same pid as a member.
    const rows = [...table.replaceAll('\0', '').matchAll(/^(\d+) +(\d+)/gm)].map((row) => row.slice(1).map(Number));
    const first = rows.findIndex(([, pid]) => pid === root);
    for (const [parent = 0, pid = 0] of first < 0 ? [] : rows.slice(first)) if (members.has(parent)) members.add(pid);
  }
  for (const pid of members) send(pid, 'SIGKILL');
}

export function signalTree(tree: Tree, signal: NodeJS.Signals): void {
  if (WINDOWS) {
    if (isTreeAlive(tree)) endWindowsTree(tree.pid);
    return;
  }
  send(-tree.pid, signal);
  for (const pid of tagged(tree.tag)) send(pid, signal);
}

function endAll(): void {
  for (const tree of living) signalTree(tree, 'SIGKILL');
  for (const pid of tagged(OWN_TAG)) send(pid, 'SIGKILL');
  living.clear();
  tellWatchdog();
}

function tellWatchdog(): void {
  watchdog?.stdin?.write(`${[...living].map(({ pid }) => pid).join(' ')}\n`);
}

/** A shell that outlives a killed weft, and learns of its end when its input closes. */
export function spawnSurvivor(script: string, ...args: string[]): ChildProcess {
  const child = spawn(posixShell(detectPlatform(process.env)), ['-c', script, 'sh', ...args], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    cwd: '/',
    // Without a level, bash takes the socket for a remote login and runs ~/.bashrc.
    env: { PATH: process.env.PATH, SHLVL: '1' },
  });
  child.on('error', () => {}).unref();
  (child.stdin as Socket | null)?.on('error', () => {}).unref();
  return child;
}

/** Once weft has ended, the watchdog ends the groups last named to it, and what has left them. */
export function startWatchdog(): void {
  if (watchdog || WINDOWS) return;
  watchdog = spawnSurvivor(WATCHDOG, `${TREE_VARIABLE}=${OWN_TAG}`);
  tellWatchdog();
}

/** Ends the tree when weft exits. Call the returned function once the tree is gone. */
export function adoptTree(tree: Tree): () => void {
  if (!process.listeners('exit').includes(endAll)) process.on('exit', endAll);
  living.add(tree);
  tellWatchdog();
  const timer = setTimeout(startWatchdog, WATCH_AFTER_MS).unref();
  return () => {
    clearTimeout(timer);
    if (living.delete(tree)) tellWatchdog();
  };
}
