/** Reads the output of a check that exited with 0 for signs that it did not really pass. */
import { basename } from 'node:path';
import { troubleIn } from '../../tools/output/noise.ts';

/** Test runners exit with 0 when a filter matches nothing. */
const NO_TESTS =
  /\bno tests? (to run|ran|found|were|matche[sd])|\b(ran|run:) 0\b|\b0 (passing|examples)\b|^\W+tests 0$/im;
const ALL_SKIPPED = /^(Tests:? +)?\W*\d+ (skipped|deselected)\b(?!.*passed)/m;
const PASSED = /\b(\d+) passed\b/g;
const WARNING = /warn|deprecat|⚠|警告|aviso/i;
const COUNTED_FAILURE = /\b[1-9]\d* (fail|error)/i;

/** Cargo reports no passes for some of its targets in every run, so all the counts must be zero. */
function testedNothing(output: string): boolean {
  const counts = [...output.matchAll(PASSED)].map(([, count]) => Number(count));
  return NO_TESTS.test(output) || ALL_SKIPPED.test(output) || (counts.length > 0 && !counts.some(Boolean));
}

/** Tools name the place of a finding as `a.js:3` or `a.js(3,1)`, in its own words, or as a heading above it. */
function pointsAt(output: string, trouble: string[], path: string): boolean {
  const name = basename(path);
  const isHeading = (line: string): boolean => line.endsWith(name) && !line.includes(' ');
  return (
    output.includes(`${name}:`) ||
    output.includes(`${name}(`) ||
    trouble.some((line) => line.includes(name)) ||
    output.split(/\r?\n/).some(isHeading)
  );
}

/** Many projects print the same warnings in every run, so a warning counts only if the output points at an edited file. */
export function doubtAboutOutput(output: string, edited: Iterable<string>): string | undefined {
  if (testedNothing(output)) return 'it seems that no test ran';
  const trouble = troubleIn(output);
  const mayBeNew = [...edited].some((path) => pointsAt(output, trouble, path));
  const line = trouble.find((one) => mayBeNew || !WARNING.test(one) || COUNTED_FAILURE.test(one));
  // The line is not quoted, because a note speaks for weft and the output may hold anything.
  return line && `line ${output.split('\n').indexOf(line) + 1} of the output may report trouble`;
}
