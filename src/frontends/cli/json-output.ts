import type { WeftEvent } from '../library/types.ts';

let resultPrinted = false;

/** Nothing follows the `result`, however the run ends. */
export function printEvent(event: WeftEvent): void {
  if (resultPrinted) return;
  resultPrinted = event.type === 'result';
  // JSON escapes C0 controls but not these, which a terminal would obey too.
  const line = JSON.stringify(event).replace(
    /[\x7f-\x9f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  process.stdout.write(`${line}\n`);
}
