import { codeOf, WeftError } from '../../core/errors.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { phrase } from './phrases.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const WIND_DOWN_MS = 2000;

let windDown: (() => void) | undefined;
let ending = false;

/** `stop` should bring the run to an orderly end. A second signal, or two seconds, ends it regardless. */
export function onTermination(stop: () => void): void {
  windDown = stop;
}

/** Leaving through `process.exit` runs the exit handlers, which end child processes and restore the terminal. */
export function handleSignals(lastWords: () => void): void {
  const leave = (): never => {
    lastWords();
    process.exit(EXIT.interrupted);
  };
  const terminate = (): void => {
    if (ending || !windDown) leave();
    ending = true;
    setTimeout(leave, WIND_DOWN_MS);
    windDown?.();
  };
  for (const signal of SIGNALS) process.on(signal, terminate);
}

/** With nobody left to read the output, the work stops as if interrupted. */
export function handleClosedOutput(): void {
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw new WeftError(phrase('cli.outputFailed', { detail: error.message }));
    windDown?.();
  });
  process.stderr.on('error', () => {});
}
