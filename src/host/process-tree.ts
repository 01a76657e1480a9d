/** Ends a process with all that it started, and makes sure that this happens when weft ends, however it ends. */

import { type ChildProcess, type SpawnSyncReturns, spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { attempt } from '../core/errors.ts';
import { detectPlatform, posixShell, systemProgram } from './platform.ts';
import { processStat } from './process-stat.ts';

/** Inherited by every descendant, so that one that left the process group can still be found. */
export const TREE_VARIABLE = 'WEFT_TREE';
/**
 * A daemon may clear its environment or overwrite it with a title, but it keeps its resource limits. So bash copies the
 * tag to the limit on file locks, which Linux lists for each process and does not enforce.
 */
export const TAG_IN_BASH = `ulimit -Sx "$${TREE_VARIABLE}" 2>&-`;
const WINDOWS = process.platform === 'win32';
const HAS_PROC = process.platform === 'linux' || process.platform === 'android';
/** Most commands are over sooner and leave nothing behind, and so never pay for the watchdog. */
const WATCH_AFTER_MS = 200;
const WATCHDOG = `while read -r line; do groups=$line; done
[ "$groups" = none ] && exit
for group in $groups; do kill -s KILL -- "-$group"; done
for pid in $(grep -lsE "$1" /proc/[0-9]*/environ /proc/[0-9]*/limits | cut -d/ -f3); do kill -s KILL "$pid"; done`;
/** It is cheaper to start the watchdog than to look for more processes than these. */
const MAX_PIDS_PROBED = 50;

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
/** The twelve digits with which the tag of each of this weft's trees begins. */
const OWN_TAG = `${1e6 + process.pid}${1e4 + (Date.now() % 9e4)}`;

/** A number of 18 digits, which fits a resource limit. */
export function newTreeTag(): string {
  return OWN_TAG + String(++trees % 1e6).padStart(6, '0');
}

/** Finds a tag that starts with `prefix` in a process's `environ` or `limits`. */
const tagPattern = (prefix: string): string => `(${TREE_VARIABLE}=|Max file locks +)${prefix}`;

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
  const pattern = new RegExp(tagPattern(prefix));
  const shows = (pid: number, file: string): boolean => pattern.test(readFileSync(`/proc/${pid}/${file}`, 'utf8'));
  // Kernel threads and other users' processes show no program. Asking first spares each the cost of an exception.
  const hasTag = (pid: number): boolean =>
    shows(pid, 'limits') || (existsSync(`/proc/${pid}/exe`) && shows(pid, 'environ'));
  return processesWhere(hasTag) ?? [];
}

/** False only if every process that Linux has started after this one is gone. */
function mayHaveLeftDaemon(root: number): boolean {
  const newestPid = (): number => Number(attempt(() => readFileSync('/proc/loadavg', 'latin1').split(' ')[4]));
  // The newest is read again each time, since a process may start another and end before it is looked for.
  for (let pid = root + 1; pid <= root + MAX_PIDS_PROBED; pid++) {
    if (newestPid() === pid - 1) return false;
    if (existsSync(`/proc/${pid}`) && !existsSync(`/proc/self/task/${pid}`)) return true;
  }
  return true;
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
  if (!watchdog && living.size === 0) return;
  for (const tree of living) signalTree(tree, 'SIGKILL');
  for (const pid of tagged(OWN_TAG)) send(pid, 'SIGKILL');
  living.clear();
  watchdog?.stdin?.write('none\n');
}

function tellWatchdog(): void {
  watchdog?.stdin?.write(`${[...living].map(({ pid }) => pid).join(' ')}\n`);
}

/** A shell that outlives a killed weft, and learns of its end when its input closes. */
export function spawnSurvivor(script: string, ...args: string[]): ChildProcess {
  // If another weft has started this one, its tag would get the survivor killed too.
  const untagged = `ulimit -Sx hard; ${script}`;
  const child = spawn(posixShell(detectPlatform(process.env)), ['-c', untagged, 'sh', ...args], {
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
function startWatchdog(): void {
  if (watchdog || WINDOWS) return;
  watchdog = spawnSurvivor(WATCHDOG, tagPattern(OWN_TAG));
  tellWatchdog();
}

/** Ends the tree when weft exits. Call the returned function once the tree is gone. */
export function adoptTree(tree: Tree, { isLasting = false } = {}): () => void {
  if (!process.listeners('exit').includes(endAll)) process.on('exit', endAll);
  living.add(tree);
  tellWatchdog();
  // A server will need the watchdog in any case, so it is not left without one for its first moments.
  if (isLasting) startWatchdog();
  const timer = setTimeout(startWatchdog, WATCH_AFTER_MS).unref();
  return () => {
    clearTimeout(timer);
    if (!living.delete(tree)) return;
    tellWatchdog();
    if (!watchdog && HAS_PROC && mayHaveLeftDaemon(tree.pid)) startWatchdog();
  };
}
