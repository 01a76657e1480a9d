import { structuredPatch } from 'diff';
import type { View } from './tool.ts';

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each begins with a space, `-`, `+`, or `\` for a missing final newline. */
  lines: string[];
}

const CONTEXT = 3;
/** Past this many changed lines a minimal diff takes too long, and the region is shown as replaced. */
const MAX_EDITS = 1500;
const STRIDE = 4096;

export function countLines(text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The lengths of the start and of the end that two texts share, without overlap. */
export function sharedEnds(a: string, b: string): [head: number, tail: number] {
  const limit = Math.min(a.length, b.length);
  let head = 0;
  while (head + STRIDE <= limit && a.slice(head, head + STRIDE) === b.slice(head, head + STRIDE)) head += STRIDE;
  while (head < limit && a[head] === b[head]) head++;
  const block = (text: string, tail: number): string => text.slice(text.length - tail - STRIDE, text.length - tail);
  let tail = 0;
  while (head + tail + STRIDE <= limit && block(a, tail) === block(b, tail)) tail += STRIDE;
  while (head + tail < limit && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

/** Only the region that differs is compared, so a small change in a huge file stays cheap. */
export function diffHunks(before: string, after: string): Hunk[] {
  if (before === after) return [];
  const [head, tail] = sharedEnds(before, after);
  let start = head;
  for (let n = 0; n <= CONTEXT && start >= 0; n++) start = start === 0 ? -1 : before.lastIndexOf('\n', start - 1);
  start++;
  let end = before.length - tail;
  for (let n = 0; n <= CONTEXT; n++) end = before.indexOf('\n', end) + 1 || before.length;

  const [old, fresh] = [before.slice(start, end), after.slice(start, after.length - (before.length - end))];
  const marked = (mark: string, text: string): string[] =>
    text
      ? text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line)
      : [];
  const hunks = structuredPatch('', '', old, fresh, '', '', { context: CONTEXT, maxEditLength: MAX_EDITS })?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...marked('-', old), ...marked('+', fresh)] },
  ];
  const skipped = countLines(before, start);
  return hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart: oldStart + skipped,
    newStart: newStart + skipped,
    lines,
  }));
}

/** The text `after`, with the given hunks of its diff taken back. */
export function withoutHunks(before: string, after: string, hunks: Hunk[]): string {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const old = linesOf(before);
  let result = linesOf(after);
  for (const hunk of hunks.toSorted((a, b) => b.newStart - a.newStart)) {
    const length = (sign: string): number => hunk.lines.filter(([mark]) => mark === ' ' || mark === sign).length;
    const [from, at] = [hunk.oldStart - 1, hunk.newStart - 1];
    result = [...result.slice(0, at), ...old.slice(from, from + length('-')), ...result.slice(at + length('+'))];
  }
  return result.join('');
}

export function diffText(before: string, after: string): string {
  return diffHunks(before, after)
    .map(({ oldStart, newStart, lines }) => `@@ -${oldStart} +${newStart} @@\n${lines.join('\n')}`)
    .join('\n');
}

export function viewText(view: View): string {
  return view.type === 'change' ? `${view.path}\n${diffText(view.before ?? '', view.after ?? '')}` : view.text;
}
