import type { ToolCall, ToolMessage } from './messages.ts';

const NUDGE_AT = 3;
const STOP_AT = 6;
/** Also catches a short cycle, such as edit, test, edit, test, with nothing new in it. */
const LONGEST_CYCLE = 3;

export type Repetition = 'nudge' | 'stop' | undefined;

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Watches one turn's steps for the same calls with the same results, back to back. */
export function repetitionGuard(
  withoutPointers: (output: string) => string,
): (calls: ToolCall[], results: ToolMessage[]) => Repetition {
  const recent: string[] = [];
  // streaks[n - 1] counts the latest steps that equal the step n before them.
  const streaks: number[] = new Array(LONGEST_CYCLE).fill(0);

  return (calls, results) => {
    const asked = JSON.stringify(
      calls.map(({ name, args, malformed }) => [name, args, malformed]),
      sortKeys,
    );
    const step =
      asked +
      results
        .flatMap(({ output, images = [] }) => [withoutPointers(output), ...images.map(({ data }) => data)])
        .join('\0');
    let verdict: Repetition;
    for (let length = LONGEST_CYCLE; length >= 1; length--) {
      const streak = recent.at(-length) === step ? (streaks[length - 1] ?? 0) + 1 : 0;
      streaks[length - 1] = streak;
      if (streak >= length * (STOP_AT - 1)) return 'stop';
      if (streak === length * (NUDGE_AT - 1)) verdict = 'nudge';
    }
    recent.push(step);
    if (recent.length > LONGEST_CYCLE) recent.shift();
    return verdict;
  };
}
