/** Reads the output of a check that exited with 0 for signs that it did not really pass. */
import { basename } from 'node:path';
import type { FileChange } from '../../core/tool.ts';

/** Test runners exit with 0 when a filter matches nothing. */
const NO_TESTS =
  /\bno tests? (to run|ran|found|were|matche[sd])|\b(ran|run:) 0\b|\b0 (passing|examples)\b|^\W{1,4}tests 0$/im;
const ALL_SKIPPED = /^[ =]*(Tests:? +)?\d+ (skipped|deselected)\b(?!.*passed)/m;
const PASSED = /\b(\d+) passed\b/g;
/** A script may swallow the exit code of what it runs. */
const FAILURE =
  /\b[1-9]\d* (fail|error)|\b([Ff]ail\w*|[Ee]rrors)[:= ]+[1-9]|^\W{0,6}(FAIL|not ok )|(^|: )error( TS\d+|\[\w+\])?:/m;
const WARNING = /warn|deprecat/i;
/** A file with a line number, as in `a.js:3` or `a.js(3,1)`, or a file alone on a line, as a heading for its findings. */
const PLACE = /(?<![^\s/\\'"(])([^\s/\\'"(:]+)[:(](\d+)|^(?:\S*[/\\])?([^\s/\\]+)\r?$/gm;

/** Cargo reports no passes for some of its targets in every run, so all the counts must be zero. */
function testedNothing(output: string): boolean {
  const counts = [...output.matchAll(PASSED)].map(([, count]) => Number(count));
  return NO_TESTS.test(output) || ALL_SKIPPED.test(output) || (counts.length > 0 && !counts.some(Boolean));
}

function pointsAtChange(output: string, changes: FileChange[]): boolean {
  const places = [...output.matchAll(PLACE)];
  return changes.some(({ path, before = '', after = '' }) => {
    const named = places.filter(([, file, , heading]) => (file ?? heading) === basename(path));
    if (named.length === 0) return false;
    const [old, lines] = [new Set(before.split('\n')), after.split('\n')];
    return named.some(([, , number]) => !number || !old.has(lines[Number(number) - 1] ?? ''));
  });
}

/** Many projects print the same warnings in every run, so they count only if the output points at a changed line. */
export function doubtAboutOutput(output: string, changes: FileChange[]): string | undefined {
  if (testedNothing(output)) return 'it seems that no test ran';
  if (FAILURE.test(output)) return 'the output tells of a failure';
  return WARNING.test(output) && pointsAtChange(output, changes) ? 'a warning may be about your change' : undefined;
}
