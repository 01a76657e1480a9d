import { closeSync, fstatSync } from 'node:fs';
import { attempt, codeOf, WeftError } from '../../core/errors.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { phrase } from './phrases.ts';

const WIND_DOWN_MS = 2000;

let windDown: (() => void) | undefined;
let beforeLeaving = (): void => {};
let ending = false;
let hungUp = false;

/** `stop` should bring the run to an orderly end. A second signal, or two seconds, ends it regardless. */
export function onTermination(stop: () => void): void {
  windDown = stop;
}

/** Leaving through `process.exit` runs the exit handlers, which end child processes and restore the terminal. */
function leave(): never {
  beforeLeaving();
  process.exit(EXIT.interrupted);
}

function terminate(): void {
  if (ending || !windDown) leave();
  ending = true;
  setTimeout(leave, WIND_DOWN_MS);
  windDown?.();
}

/** A closed terminal shows as failed writes and as one or more signals, which together are one request to end. */
function hangUp(): void {
  if (hungUp) return;
  hungUp = true;
  // As it exits, Node 20 restores the modes of every terminal that is still open, and aborts if that one is gone.
  process.on('exit', () => {
    for (const fd of [0, 1, 2]) attempt(() => fstatSync(fd).isCharacterDevice() && closeSync(fd));
  });
  if (!ending) terminate();
}

/** `callback` runs just before a signal makes the process exit. */
export function handleSignals(callback: () => void): void {
  beforeLeaving = callback;
  process.on('SIGINT', terminate).on('SIGTERM', terminate).on('SIGHUP', hangUp);
}

/** With nobody left to read the output, the work stops as if interrupted. */
export function handleClosedOutput(): void {
  const { stdout, stderr } = process;
  stdout.on('error', (error) => {
    if (stdout.isTTY) hangUp();
    else if (codeOf(error) === 'EPIPE') windDown?.();
    else throw new WeftError(phrase('cli.outputFailed', { detail: error.message }));
  });
  stderr.on('error', () => stderr.isTTY && hangUp());
}
