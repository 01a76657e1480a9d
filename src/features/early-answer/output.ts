/** Reads the output of a check that exited with 0 for signs that it did not really pass. */
import { basename } from 'node:path';
import type { FileChange } from '../../core/tool.ts';

/** Test runners exit with 0 when a filter matches nothing. */
const NO_TESTS = [
  /\bno (tests?|specs)( files)? (to run|ran|found|were|matche[sd]|executed|is available)/i,
  /\b(ran|run:) 0\b|\b0 (passing|examples|runs)\b|^\W{1,4}(tests|pass) 0$/im,
  /^[ =]*(Tests:? +)?\d+ (skipped|deselected)\b(?!.*passed)/m,
];
const PASSED = /\b(\d+) passed\b/g;
/** A script may swallow the exit code of what it runs. These are a count, a verdict, an error and a crash. */
const FAILURE = [
  /\b[1-9]\d* (fail|error)|\b([Ff]ail\w*|[Ee]rrors)[:= ]+[1-9]/,
  /^\W{0,6}(FAIL|not ok |ERROR\b)|\bFAIL(ED|URE)\b/m,
  /(^|: )(fatal )?error( [A-Z]+\d+|\[\w+\])?:|^[\w.]*(Error|Exception)( \[\w+\])?:/m,
  /^(Traceback \(|panic: |fatal: )|Segmentation fault|: (command )?not found$/m,
];
const WARNING = /warn|deprecat/i;
/** A file with a line number, as in `a.js:3` or `a.js(3,1)`, or a file alone on a line, as a heading for its findings. */
const PLACE = /(?<![^\s/\\'"(])([^\s/\\'"(:]+)[:(](\d+)|^(?:\S*[/\\])?([^\s/\\]+)\r?$/gm;

/** Cargo and Go have some targets without tests in every run, so these count only if no other has passed. */
function testedNothing(output: string): boolean {
  const counts = [...output.matchAll(PASSED)].map(([, count]) => Number(count));
  return (
    NO_TESTS.some((sign) => sign.test(output)) ||
    (counts.length > 0 && !counts.some(Boolean)) ||
    (output.includes('[no test files]') && !/^ok\s/m.test(output))
  );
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
  if (FAILURE.some((sign) => sign.test(output))) return 'the output tells of a failure';
  return WARNING.test(output) && pointsAtChange(output, changes) ? 'a warning may be about your change' : undefined;
}
