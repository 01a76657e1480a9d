/** Which lines of a tool's output a person sees before they unfold it. */

import { linesOf } from '../text.ts';

const TAIL_ROWS = 3;
const FAILURE_ROWS = 7;
/** How far below the start of a failure its difference is looked for. */
const DIFFERENCE_LINES = 40;
/** weft's own remarks to the model: how a command ended, where its output is kept, what to do next. */
const REMARK = /^\[(exit code \d+.*|[A-Z][a-z]* [^\n]*\.)\]$|^\(no (new )?output\)$/;
const SCREEN = /^\[Screen; cursor at .*\]$/;
const HOOK_FEEDBACK = /\n\n\[Hook\]\n[\s\S]*$/;
/** What a failure begins with, from the most telling to the least. */
const FAILURES = [
  /AssertionError|AssertionFailed|[Aa]ssertion .*failed|Failed asserting|panicked at|^E {2,}\S|^\s*(expect\(|Expected\b|Failure\/Error)|^\s*--- FAIL|\bexpected\b.*\bbut (was|got)\b/,
  /\b(error|fatal)( TS\d+|\[\w+\])?:|^\s*[\w.]*(Error|Exception)( \[\w+\])?:|^\s*\d+:\d+ +error\b/i,
  /^\s*(\[(ERROR|FAIL\w*)\]|FAIL(ED|URE)?\b|not ok\b|[✖✗×])/,
];
const PASSING = /^\s*(=== [A-Z]+ |--- PASS|(ok|PASS)\s|[✓✔])|\.\.\. ok$| PASSED\b/;
/** A line of source that a traceback quotes, which names an error before the message does. */
const THROWS = /^\s*(throw|raise) /;
/** With `-v`, Go prints a test's messages above its verdict. */
const GO_MESSAGE = /^\s+\S+_test\.go:\d+: /;
const NAMES_TEST = /^\s*(FAIL|not ok|[✖✗×●>]|\d+\))/;
/** A line of the difference between the expected value and the actual one. */
const DIFFERS = /^(?:E )?\s*([-+])\s/;
const STACK_FRAME = /^\s+at .*[\d)]( \{)?$/;

export interface Excerpt {
  lines: string[];
  /** How many lines are left out above it, and below it. */
  above: number;
  below: number;
}

/** A progress bar redraws its line after a carriage return, so only its last state counts. */
export function outputLines(output: string): string[] {
  const settled = output.split('\n').map((line) => line.split('\r').findLast(Boolean) ?? '');
  return linesOf(settled.join('\n'));
}

/** The output without what is meant only for the model. */
export function linesForPeople(output: string): string[] {
  const lines = outputLines(output.replace(HOOK_FEEDBACK, '')).filter((line) => !REMARK.test(line));
  return lines.slice(0, lines.findLastIndex((line) => line.trim()) + 1);
}

export function headOf(lines: string[]): Excerpt {
  const filled = lines.filter((line) => line.trim());
  return { lines: filled.slice(0, TAIL_ROWS), above: 0, below: Math.max(0, filled.length - TAIL_ROWS) };
}

export function tailOf(lines: string[]): Excerpt {
  // A full-screen program starts at the top, and its last rows are mostly empty.
  const screen = lines.findLastIndex((line) => SCREEN.test(line));
  if (screen >= 0) return headOf(lines.slice(screen + 1));
  const filled = lines.filter((line) => line.trim());
  // A fold that hid one line would take as much room as that line.
  const above = filled.length > TAIL_ROWS + 1 ? filled.length - TAIL_ROWS : 0;
  return { lines: filled.slice(above), above, below: 0 };
}

/** The first failure with the name of its test, where a test runner would end on its totals. */
export function failureOf(lines: string[]): Excerpt {
  if (lines.length <= FAILURE_ROWS) return { lines, above: 0, below: 0 };
  const starts = lines
    .map((line) => line.slice(0, 200))
    .map((line) => (PASSING.test(line) || THROWS.test(line) ? '' : line));
  const found = FAILURES.map((pattern) => starts.findIndex((line) => pattern.test(line))).find((index) => index >= 0);
  if (found === undefined) return tailOf(lines);
  const name = lines.slice(Math.max(0, found - FAILURE_ROWS), found).findLast((line) => NAMES_TEST.test(line));
  const start = lines.slice(0, found).findLastIndex((line) => !GO_MESSAGE.test(line)) + 1;
  const rest = lines.slice(start).filter((line) => !PASSING.test(line));
  const firstFrame = rest.findIndex((line) => STACK_FRAME.test(line));
  const telling = rest.slice(0, firstFrame < 0 ? undefined : firstFrame + 1).filter((line) => line.trim());
  const all = [...(name ? [name] : []), ...telling];
  // The lines that both values share would crowd out those that differ.
  const differing = all.slice(0, DIFFERENCE_LINES).filter((line, at) => at < 2 || DIFFERS.test(line));
  const isList = differing.every((line) => DIFFERS.exec(line)?.[1] !== '+');
  const isCrowdedOut = !isList && all.slice(FAILURE_ROWS, DIFFERENCE_LINES).some((line) => DIFFERS.test(line));
  const shown = (isCrowdedOut ? differing : all).slice(0, FAILURE_ROWS);
  return { lines: shown, above: 0, below: lines.length - shown.length };
}
