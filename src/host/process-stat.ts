import { readFileSync } from 'node:fs';
import { attempt } from '../core/errors.ts';

export interface ProcessStat {
  /** It has exited or is about to. Such a process stays listed until it is reaped, which in a container may be never. */
  ended: boolean;
  group: number;
  hasTerminal: boolean;
  /** In clock ticks since boot. It tells a process from a later one with the same pid. */
  started: string;
}

const EXITING_FLAG = 0x4;

/** What Linux says of a process. Nothing if there is no such process, or no `/proc`. */
export function processStat(pid: number): ProcessStat | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  if (!stat) return undefined;
  // The fields follow the program's name, which is in parentheses and may itself hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, , group, , terminal, , flags] = fields;
  return {
    ended: state === 'Z' || (Number(flags) & EXITING_FLAG) !== 0,
    group: Number(group),
    hasTerminal: terminal !== '0',
    started: fields[19] ?? '',
  };
}
