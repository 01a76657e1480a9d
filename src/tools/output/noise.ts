/**
 * Finds the lines of a command's output that tell nothing: progress, passing tests, decoration and repeats. The rules
 * go by the form of a line, not by the program. A line that reports a failure, a warning or a total always stays.
 */

type Noise = 'progress' | 'passing' | 'decoration' | 'repeated';

const NAMES: Record<Noise, string> = {
  progress: 'progress',
  passing: 'passing tests',
  decoration: 'decoration',
  repeated: 'repeats',
};

/** A longer line is data, and the patterns are not tried on it. */
const LONGEST_NOISE = 1000;
/** Fewer lines of progress or of passes may each be a result. */
const LEAST_OF_A_KIND = 10;
/** A runner marks all its passes alike, so a mark that is rarer than this was printed by something else. */
const LEAST_OF_A_MARK = 3;
const LEAST_REPEATS = 3;
/** How many lines may repeat together, as the frames of a stack overflow do. */
const LONGEST_CYCLE = 8;

const TROUBLE =
  /fail|error|\berr\b|warn|deprecat|fatal|panic|exception|denied|timed? ?out|cannot|could not|unable|missing|abort|[✗✘✖×❌⚠]|错误|失败|警告|エラー|失敗|\berro|falh|aviso/i;
/** A passing test may well have "error" in its name, so on its line only these count. */
const TROUBLE_IN_PASS = /\bwarning|deprecated|\bFAIL|\bERROR|\d+ (failed|errors?)|# (TODO|SKIP)/;
const TOTAL =
  /\b\d+ (\w+ )?(passed|passing|failed|failing|skipped|total|completed?)\b|\b(passed|total|tests|examples):? +\d+(?!\.?\d)|\bin [\d.]+ ?m?s\b|successful/i;
/** How the usual runners mark a test that is starting. */
const START = /^\s*(=== (RUN|PAUSE|CONT|NAME)\b|\[ *RUN *\]|# Subtest:|Start +\d+: |Test Case (?=.* started))/;
/** How they mark one that has passed, before its name or after it. */
const PASS_BEFORE =
  /^\s*(\[gw\d+\] \[ *\d+%\] )?([✓✔√✅]|PASS(ED)?\b:?|--- PASS:|[[(] *(OK|PASS(ED)?|pass) *[\])]|ok \d+\b|Passed )/;
const PASS_AFTER =
  /(\.{3} *(ok|OK|[Pp]assed)| PASSED| passed(?= \())\b(?=( +\[ *\d+%\]| +\(?[\d.]+ ?(m?s|sec|seconds)\)?\.?)?\s*$)/;
/** A dot for each passing test, with perhaps the file before it and the share that is done after it. */
const DOTS = /^(\S+\.\w+ \.+|[.·]{4,}|\.+(?= ))( +(\[ *\d+%\]|\d+ \/ \d+ \( *\d+%\)))?\s*$/;
/** Some runners put the marks of all tests on one line, with a letter for each that did not pass. */
const MARKS = /^[.EFSXsux]+$/;
const MANY_DOTS = /\.{100,}/g;
/** The block of timings that TAP puts under a test. */
const TAP_DETAIL = /^\s+(---|\.\.\.|duration_ms: [\d.]+|type: '\w+')$/;
const COUNTED_STEP = /^\s*[[(]\s*\d+ ?(\/ ?\d+|%)\s*[\])]/;
const SPINNER = /^\s*[\u2801-\u28ff] \S/;
const BAR = /[█▉▊▋▌▍▎▏░▒▓━╸]{3}|\[[=#>. -]{8,}\]/;
const TRANSFER =
  /^\s*(\[INFO\] )?(Download(ing|ed)( from \w+:)?|Preparing to unpack|Selecting previously|Using cached|Requirement already satisfied:|Get:\d+|go: downloading|Progress( \(\d+\))?:) \S/;
/** These words also start ordinary sentences, so they count only before one name, with perhaps its version. */
const WORK_ON_ONE =
  /^\s*(Compiling|Checking|Collecting|Fetching|Unpacking|Setting up) \S+( v?\d+\.\d\S*)?( \(.*\))?( ?\.{3})?$/;
/** A percentage, or an amount such as `3/9` or `3MB / 9MB` that is not part of a date or a path. */
const SHARE = /(?<![\d./])(\d+(?:\.\d+)?) ?(?:%|(?:[kKMG]i?B ?)?(?:\/|of) ?(\d+)(?![\d/]))/;
/** An indented rule may underline code, or be part of a value that a failure quotes. */
const RULE = /^(\[INFO\] )?([=_*#─━═⎯-])\2{9,}\s*$/;
const PADDED_TITLE = /^(([=_*─━═⎯-])\2\2)\2{7,}(?!\2)(.*?)\2{10,}$/;
/** A compiler adds the same advice to every warning of a kind. */
const ADVICE = /^ {0,12}(= )?(help|note|hint): /;
/** The line that opens a compiler's message, after any place. */
const SEVERITY = /(?:^|: )(warning|(?:fatal )?error)(?:\[[\w-]+\])?:/;
const BANNER = /^(> \S+@\d\S* \S+$|platform \S+ -- Python |(cachedir|plugins): |TAP version \d)/;

/** A backspace lets the next character overwrite the last. The line stays as it is if that would hide trouble. */
function overwritten(line: string): string {
  const cells: string[] = [];
  let column = 0;
  for (const character of line) {
    if (character === '\b') column = Math.max(0, column - 1);
    else cells[column++] = character;
  }
  const visible = cells.join('');
  return TROUBLE.test(line) && !TROUBLE.test(visible) ? line : visible;
}

/** A terminal shows only the last of the frames that carriage returns part. An earlier one stays if it reports trouble. */
function visibleFrames(line: string): string[] {
  const frames = line.split('\r').filter((frame) => frame.trim());
  return frames.length === 0
    ? ['']
    : frames.filter((frame, index) => index === frames.length - 1 || TROUBLE.test(frame));
}

/**
 * The lines that count up towards an end: each differs from the next only in its numbers, and its share is no higher.
 * A stretch must rise by half of the whole, so that a table of similar percentages is not taken for one.
 */
function countingLines(lines: string[]): Set<number> {
  const shapeOf = (line = ''): string => line.replace(/[\d.,\s]+/g, '0');
  const shares = lines.map((line) => {
    const [, done, whole = 100] = (line.length <= LONGEST_NOISE && SHARE.exec(line)) || [];
    return Number(done) / Number(whole);
  });
  const shareAt = (index: number): number => shares[index] ?? Number.NaN;
  const counting = new Set<number>();
  for (let [first, last] = [0, 0]; last < lines.length; last++) {
    if (shareAt(last + 1) >= shareAt(last) && shapeOf(lines[last + 1]) === shapeOf(lines[last])) continue;
    if (shareAt(last) - shareAt(first) >= 0.5) for (let index = first; index <= last; index++) counting.add(index);
    first = last + 1;
  }
  return counting;
}

/** The mark of a passing or a starting test, without the numbers and spaces that differ from line to line. */
function passMark(line: string): string | undefined {
  if (line.length > LONGEST_NOISE) return undefined;
  if (DOTS.test(line)) return 'dots';
  return (START.exec(line) ?? PASS_BEFORE.exec(line) ?? PASS_AFTER.exec(line))?.[0].replace(/[\d\s.]/g, '');
}

function passingLines(lines: string[]): Set<number> {
  const byMark = new Map<string, number[]>();
  for (const [index, line] of lines.entries()) {
    const mark = passMark(line);
    if (mark && !TROUBLE_IN_PASS.test(line) && !TOTAL.test(line))
      byMark.get(mark)?.push(index) ?? byMark.set(mark, [index]);
  }
  return new Set([...byMark.values()].filter((alike) => alike.length >= LEAST_OF_A_MARK).flat());
}

/**
 * The lines of a warning's advice that was given before in the same words. A piece of advice goes on in the lines
 * indented under it. An error keeps its notes, since they say what is wrong.
 */
function repeatedAdvice(lines: string[]): Set<number> {
  const indentAt = (index: number): number => lines[index]?.search(/\S/) ?? -1;
  const [given, repeated] = [new Set<string>(), new Set<number>()];
  let severity: string | undefined;
  for (let first = 0, end = 1; first < lines.length; first = end++) {
    const line = lines[first] ?? '';
    severity = SEVERITY.exec(line)?.[1] ?? severity;
    if (severity !== 'warning' || !ADVICE.test(line)) continue;
    while (indentAt(end) > indentAt(first)) end++;
    const advice = lines.slice(first, end).join(' ').replace(/\s+/g, ' ').trim();
    if (given.has(advice)) for (let index = first; index < end; index++) repeated.add(index);
    given.add(advice);
  }
  return repeated;
}

function isProgress(line: string): boolean {
  return (
    [COUNTED_STEP, SPINNER, TRANSFER, WORK_ON_ONE].some((form) => form.test(line)) ||
    (BAR.test(line) && SHARE.test(line))
  );
}

/** The noise in each line. */
function classify(lines: string[]): (Noise | undefined)[] {
  const kinds: (Noise | undefined)[] = [];
  const [passing, counting, repeated] = [passingLines(lines), countingLines(lines), repeatedAdvice(lines)];
  function kindOf(line: string, index: number): Noise | undefined {
    if (line.length > LONGEST_NOISE) return undefined;
    if (repeated.has(index)) return 'repeated';
    if (passing.has(index) || (kinds.at(-1) === 'passing' && TAP_DETAIL.test(line))) return 'passing';
    if (RULE.test(line) || BANNER.test(line) || (line === '' && !lines[index - 1])) return 'decoration';
    return (counting.has(index) || isProgress(line)) && !TROUBLE.test(line) && !TOTAL.test(line)
      ? 'progress'
      : undefined;
  }
  for (const [index, line] of lines.entries()) kinds.push(kindOf(line, index));
  const isRare = (kind: Noise): boolean => kinds.filter((other) => other === kind).length < LEAST_OF_A_KIND;
  const rare = (['progress', 'passing'] as const).filter(isRare);

  return kinds.map((kind, index) => {
    // The last line of progress tells how far the work got, and the last start which test prints, crashes or hangs.
    const isTelling = kinds[index + 1] !== kind && (kind === 'progress' || START.test(lines[index] ?? ''));
    return isTelling || rare.some((one) => one === kind) ? undefined : kind;
  });
}

function shortened(line: string): string {
  if (MARKS.test(line)) return line.replace(MANY_DOTS, (dots) => `[${dots.length} dots]`);
  return line.length > LONGEST_NOISE ? line : line.replace(PADDED_TITLE, '$1$3$1');
}

/** Lines that are repeated back to back, alone or in a cycle, stand once with their count. */
function withoutRepeats(lines: string[]): string[] {
  const kept: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    kept.push(lines[index] ?? '');
    for (let size = 1; size <= LONGEST_CYCLE; size++) {
      let same = 0;
      while (index + same + 1 < lines.length && lines[index + same + 1] === lines[index + same + 1 - size]) same++;
      const repeats = Math.floor(same / size);
      if (repeats < LEAST_REPEATS) continue;
      kept.push(`[The same ${size === 1 ? 'line' : `${size} lines`} ${repeats} more times]`);
      index += repeats * size;
      break;
    }
  }
  return kept;
}

/** `leftOut` says what was dropped, such as `progress, 120 lines of passing tests`. */
export function withoutNoise(output: string): { text: string; leftOut: string } {
  const whole = output.replace(/\r+\n/g, '\n').replace(/\n$/, '');
  const lines = whole
    .split('\n')
    .flatMap((line) => (line.includes('\r') ? visibleFrames(line) : line))
    .map((line) => (line.includes('\b') ? overwritten(line) : line));
  const kinds = classify(lines);
  const dropped = new Set<Noise>(/[\r\b]/.test(whole) ? ['progress'] : []);
  const kept: string[] = [];
  for (const [index, line] of lines.entries()) {
    const kind = kinds[index];
    if (kind) dropped.add(kind);
    // Dropped lines leave their blank neighbours side by side.
    if (kind || (line === '' && !kept.at(-1))) continue;
    const bare = shortened(line);
    if (bare !== line) dropped.add('decoration');
    kept.push(bare);
  }
  const unrepeated = withoutRepeats(kept);
  if (unrepeated.length < kept.length) dropped.add('repeated');
  const passes = kinds.filter((kind) => kind === 'passing').length;
  const leftOut = [...dropped].map((kind) => (kind === 'passing' ? `${passes} lines of ${NAMES[kind]}` : NAMES[kind]));
  return { text: unrepeated.join('\n').trimEnd(), leftOut: leftOut.join(', ') };
}
