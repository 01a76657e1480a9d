/** Writing to standard output and error. Text is made safe for a terminal on the way. */

import { format } from 'node:util';
import { printable } from '../core/printable.ts';

export function printLine(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Sends what plugins and libraries log to `print`, because on standard output it would corrupt JSON or the screen. */
export function redirectConsole(print: (text: string) => void): void {
  const log = (...values: unknown[]): void => print(format(...values));
  Object.assign(console, { log, info: log, debug: log, warn: log, error: log });
}
