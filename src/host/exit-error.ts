import { WeftError } from '../core/errors.ts';
import { phrase } from './phrases.ts';

const SHOWN_CHARS = 400;
const STACK_FRAME = /^[ \t]+(at \S|File ".*", line \d)/m;

/** Why an extension's program failed. Of a crash with a stack trace, only the line that names the error is shown. */
export function exitError(code: number | string, output: string): WeftError {
  const thrown = STACK_FRAME.test(output) ? output.match(/^[\w.]*(Error|Exception)\b.*/gm)?.at(-1) : undefined;
  const cause = thrown?.slice(0, SHOWN_CHARS) ?? output.trim().slice(-SHOWN_CHARS);
  return new WeftError(phrase('extension.exited', { code, output: cause }));
}
