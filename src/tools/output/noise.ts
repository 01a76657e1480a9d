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
const LEAST_REPEATS = 3;

const TROUBLE =
  /fail|error|\berr\b|warn|deprecat|fatal|panic|exception|denied|timed? ?out|cannot|could not|unable|missing|abort|[✗✘✖×❌⚠]|错误|失败|警告|エラー|失敗|\berro|falh|aviso/i;
/** A passing test may well have "error" in its name, so on its line only these count. */
const TROUBLE_IN_PASS = /\bwarning|deprecated|\bFAIL|\bERROR|\d+ (failed|errors?)|# (TODO|SKIP)/;
const TOTAL =
  /\b\d+ (\w+ )?(passed|passing|failed|failing|skipped|total|completed?)\b|\b(passed|total|tests|examples):? +\d|\bin [\d.]+ ?m?s\b|successful/i;
/** How the usual runners mark one passing test, or one that is starting. */
const PASS = new RegExp(
  [
    /^\s*([✓✔√✅]|PASS(ED)?\b:?|--- PASS:|=== (RUN|PAUSE|CONT)\b|\[ *(OK|RUN|PASS(ED)?) *\]|ok \d+\b|# Subtest:|Passed )/,
    / (\.{3,} ?(ok|passed)|PASSED)\b( +\[ *\d+%\]| +[\d.]+ sec)?\s*$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** A dot for each passing test, with perhaps the file before it and the share that is done after it. */
const DOTS = /^(\S+\.\w+ \.+|[.·]{4,}|\.+(?= ))( +(\[ *\d+%\]|\d+ \/ \d+ \( *\d+%\)))?\s*$/;
/** The block of timings that TAP puts under a test. */
const TAP_DETAIL = /^\s+(---|\.\.\.|duration_ms: [\d.]+|type: '\w+')$/;
const COUNTED_STEP = /^\s*[[(]\s*\d+ ?(\/ ?\d+|%)\s*[\])]/;
const BAR = /[█▉▊▋▌▍▎▏░▒▓━╸]{3}|\[[=#>. -]{8,}\]/;
const TRANSFER =
  /^\s*(Compiling|Checking|Download(ing|ed)( from \w+:)?|Collecting|Fetching|Unpacking|Preparing to unpack|Setting up|Selecting previously|Using cached|Requirement already satisfied:|Get:\d+|go: downloading|Progress( \(\d+\))?:) \S/;
/** A percentage, or a count such as `3/9` that is not part of a date or a path. */
const SHARE = /(?<![\d./])(\d+(?:\.\d+)?) ?(?:%|(?:\/|of) ?(\d+)(?![\d/]))/;
const RULE = /^\s*([=_*#─━═⎯-])\1{9,}\s*$/;
const PADDING = /^([=_*─━═⎯-])\1{9,}|([=_*─━═⎯-])\2{9,}$/g;
const SCRIPT_BANNER = /^> \S+@\d\S* \S+$/;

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

function kindOf(lines: string[], index: number, above: Noise | undefined, counting: Set<number>): Noise | undefined {
  const line = lines[index] ?? '';
  if (line.length > LONGEST_NOISE) return undefined;
  if (PASS.test(line) || DOTS.test(line)) return TROUBLE_IN_PASS.test(line) || TOTAL.test(line) ? undefined : 'passing';
  if (above === 'passing' && TAP_DETAIL.test(line)) return 'passing';
  if (RULE.test(line) || SCRIPT_BANNER.test(line) || (line === '' && !lines[index - 1])) return 'decoration';
  const inProgress =
    COUNTED_STEP.test(line) || TRANSFER.test(line) || (BAR.test(line) && SHARE.test(line)) || counting.has(index);
  return inProgress && !TROUBLE.test(line) && !TOTAL.test(line) ? 'progress' : undefined;
}

/** The noise in each line. The last line of each stretch of progress stays, since it tells how far the work got. */
function classify(lines: string[]): (Noise | undefined)[] {
  const kinds: (Noise | undefined)[] = [];
  const counting = countingLines(lines);
  for (const index of lines.keys()) kinds.push(kindOf(lines, index, kinds.at(-1), counting));
  const isRare = (kind: Noise): boolean => kinds.filter((other) => other === kind).length < LEAST_OF_A_KIND;
  const rare = (['progress', 'passing'] as const).filter(isRare);

  return kinds.map((kind, index) =>
    rare.some((one) => one === kind) || (kind === 'progress' && kinds[index + 1] !== kind) ? undefined : kind,
  );
}

/** `leftOut` says what was dropped, such as `progress, 120 lines of passing tests`. */
export function withoutNoise(output: string): { text: string; leftOut: string } {
  const whole = output.replace(/\r+\n/g, '\n').replace(/\n$/, '');
  const lines = whole.split('\n').flatMap((line) => (line.includes('\r') ? visibleFrames(line) : line));
  const kinds = classify(lines);
  const dropped = new Set<Noise>(whole.includes('\r') ? ['progress'] : []);
  const kept: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const [line = '', kind] = [lines[index], kinds[index]];
    if (kind) dropped.add(kind);
    // Dropped lines leave their blank neighbours side by side.
    if (kind || (line === '' && !kept.at(-1))) continue;
    const bare = line.length > LONGEST_NOISE ? line : line.replace(PADDING, (rule) => rule.slice(0, 3));
    if (bare !== line) dropped.add('decoration');
    kept.push(bare);
    let repeats = 0;
    while (line.trim() && lines[index + repeats + 1] === line) repeats++;
    if (repeats < LEAST_REPEATS) continue;
    kept.push(`[The same line ${repeats} more times]`);
    dropped.add('repeated');
    index += repeats;
  }
  const passes = kinds.filter((kind) => kind === 'passing').length;
  const leftOut = [...dropped].map((kind) => (kind === 'passing' ? `${passes} lines of ${NAMES[kind]}` : NAMES[kind]));
  return { text: kept.join('\n').trimEnd(), leftOut: leftOut.join(', ') };
}
