/** Gives a program a terminal through the system's `script`, so that weft needs no native code. */

import { basename } from 'node:path';
import { realPath } from './paths.ts';
import { type Platform, posixShell } from './platform.ts';
import type { Launch } from './shell.ts';

export interface TerminalSize {
  rows: number;
  columns: number;
}

/** As one word for a POSIX shell. */
export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** Nothing on Windows. BusyBox's `script` is passed over, because it loses the exit code. */
export function findScript(platform: Platform): string | undefined {
  const path = platform.os === 'win32' ? undefined : platform.find('script');
  return path && basename(realPath(path)) !== 'busybox' ? path : undefined;
}

/** The launch on a terminal of its own. Without a size, it copies that of the real terminal that it reads from. */
export function onTerminal(launch: Launch, script: string, platform: Platform, size?: TerminalSize): Launch {
  const sh = posixShell(platform);
  const setSize = size ? `stty rows ${size.rows} cols ${size.columns}; ` : '';
  const program = [launch.file, ...launch.args].map(quoted).join(' ');
  // `script` runs its command with $SHELL, which may be a shell of any syntax.
  const line = `${setSize}SHELL=${quoted(platform.env.SHELL ?? sh)} exec ${program}`;
  const env = { ...launch.env, SHELL: sh };
  if (platform.os === 'linux' || platform.os === 'android')
    return { file: script, args: ['-qefc', line, '/dev/null'], env };
  // BSD's `script` refuses the socket that Node gives it as input, so `cat` makes a pipe of that.
  const input = size ? ' < <(exec cat 2>/dev/null)' : '';
  return { file: sh, args: ['-c', `exec "$@"${input}`, 'sh', script, '-q', '/dev/null', sh, '-c', line], env };
}
