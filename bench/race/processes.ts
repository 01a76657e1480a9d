/** CPU and memory of a contestant's whole process tree, read from /proc. */
import { readdirSync, readFileSync } from 'node:fs';
import { sum } from './table.ts';

const TICK_MS = 10;
const FORKED_WITHOUT_EXEC = 0x40;

/** In the race's own PID namespace every process is ours, daemons included. */
const ROOT = process.env.RACE_ISOLATED ? 1 : process.pid;

interface Process {
  pid: number;
  parent: number;
  flags: number;
  name: string;
  ownMs: number;
  /** The CPU time of its children that have ended. */
  reapedMs: number;
}

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return ''; // it has just exited
  }
}

function stat(pid: number): Process {
  const text = read(pid, 'stat');
  const fields = text
    .slice(text.lastIndexOf(')') + 2)
    .split(' ')
    .map(Number);
  return {
    pid,
    parent: fields[1],
    flags: fields[6],
    name: text.slice(text.indexOf('(') + 1, text.lastIndexOf(')')),
    ownMs: (fields[11] + fields[12]) * TICK_MS,
    reapedMs: (fields[13] + fields[14]) * TICK_MS,
  };
}

/** Everything this race started, apart from the race itself and tmux. */
function tree(): Process[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean).map(stat);
  const below = (pid: number): Process[] => all.filter((p) => p.parent === pid).flatMap((p) => [p, ...below(p.pid)]);
  return below(ROOT).filter((p) => p.pid !== process.pid && !p.name.startsWith('tmux'));
}

/** A running total, so take differences. */
export function cpuMs(): number {
  const reaped = [...new Set([ROOT, process.pid])].map((pid) => stat(pid).reapedMs);
  return sum([...reaped, ...tree().map((p) => p.ownMs + p.reapedMs)]);
}

/** `now` is the tree's resident memory; `high` is the most any one of its processes has held. */
export function memoryMb(): { now: number; high: number } {
  // A child between fork and exec shows its parent's memory a second time.
  const statuses = tree()
    .filter((p) => !(p.flags & FORKED_WITHOUT_EXEC))
    .map((p) => read(p.pid, 'status'));
  const field = (pattern: RegExp): number[] => statuses.map((status) => Number(status.match(pattern)?.[1] ?? 0) / 1024);
  return { now: sum(field(/VmRSS:\s*(\d+)/)), high: Math.max(0, ...field(/VmHWM:\s*(\d+)/)) };
}

/** Samples memory until the returned function is called, which gives the peak. */
export function watchMemory(): () => number {
  let peak = 0;
  const timer = setInterval(() => {
    const { now, high } = memoryMb();
    peak = Math.max(peak, now, high);
  }, 25);
  return () => {
    clearInterval(timer);
    return peak;
  };
}

/** Ends whatever a run left behind. */
export function endTree(): void {
  for (const { pid } of tree()) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // already gone
    }
  }
}
