import type { Shell } from '../../host/shell.ts';
import type { Condenser } from '../../host/spool.ts';

/** The line that points to the whole output takes about a third of this, so a smaller saving is not worth it. */
const LEAST_SAVED_CHARS = 400;

/** Drops the noise from a command's output, unless the command prints a file, of which every line may matter. */
export function condenserFor(command: string, syntax: Shell['syntax']): Condenser {
  return async (output) => {
    if (output.length <= LEAST_SAVED_CHARS) return undefined;
    const short = (await import('./noise.ts')).withoutNoise(output);
    if (output.length - short.text.length < LEAST_SAVED_CHARS) return undefined;
    return (await (await import('./prints-file.ts')).printsFile(command, syntax)) ? undefined : short;
  };
}
