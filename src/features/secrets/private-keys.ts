/** Finds the lines of private keys, also where a tool has numbered them, or code has quoted and escaped them. */
import { looksRandom } from './judge.ts';
import type { Span } from './shapes.ts';

export const PRIVATE_KEY = 'PRIVATE_KEY';

const MARKER = /-----(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** An escaped line break is matched too, so that its letter is not taken for the start of a line. */
const LINE = /\\[nr]|[A-Za-z\d/][A-Za-z\d+/]*=*/g;
/** The place after a line break, or after an escaped one that no real one follows. */
const LINE_END = /(?<=\n|\\n(?!["', +\r]{0,8}\n))/;
/** A run of Base64 with only quotes, commas, plus signs and line breaks after it. */
const LAST_LINE = /([A-Za-z\d+/]{2,80}=*)(?:\\[nr]|["',+ \\\r\n]){1,16}$/;
const MIN_LINE_CHARS = 16;
/** A line up to this long that follows a key may well be a word that another program printed. */
const MAX_WORD_CHARS = 8;
/** What may lie between two lines of a key: headers, a file's name, a line's number, quotes. */
const MAX_GAP_CHARS = 400;
/** More than a key of 8,192 bits takes. */
const MAX_KEY_CHARS = 16_000;

/** Whether `run` may be a key's last line. `gap` lies between the key's previous line and it, and `after` follows it. */
function endsKey(run: string, gap: string, after: string): boolean {
  if (!/^(?:[\r\n"']|\\[nr]|$)/.test(after)) return false;
  // Base64 comes in fours. A plus sign before the run may be a part of it, or the mark of a diff.
  const plusSigns = /\+{0,3}$/.exec(gap)?.[0].length ?? 0;
  if ((run.length + plusSigns) % 4 > plusSigns) return false;
  const isNextLine = /^\r?\n\+*$/.test(gap);
  return run.endsWith('=') || looksRandom(run) || (isNextLine && run.length + plusSigns > MAX_WORD_CHARS);
}

/** Masks line by line from `from` to the next marker, so that the text keeps its lines. Returns where it stopped. */
function findLines(text: string, from: number, spans: Span[], found = false): number {
  let last = from;
  LINE.lastIndex = from;
  for (let line = LINE.exec(text); line; line = LINE.exec(text)) {
    const [start, end] = [line.index, LINE.lastIndex];
    if ((line[0] === 'END' || line[0] === 'BEGIN') && text[start - 1] === '-') {
      // A key's last line may be too short to look random.
      const [, short = '', ...rest] = text.slice(last, start).split(LINE_END);
      const run = found && rest.length === 1 && LAST_LINE.exec(short);
      const at = run ? text.indexOf(short, last) + run.index : 0;
      if (run) spans.push({ start: at, end: at + (run[1]?.length ?? 0), name: PRIVATE_KEY });
      return start;
    }
    if (start - last > MAX_GAP_CHARS) return start;
    const isLong = end - start >= MIN_LINE_CHARS && !/[.:_]/.test(text.charAt(end));
    // In a stream, the last line comes before the marker that would show it to be one.
    const isLast = found && endsKey(line[0], text.slice(last, start), text.slice(end, end + 2));
    if (!isLast && !(isLong && looksRandom(line[0]))) continue;
    spans.push({ start, end, name: PRIVATE_KEY });
    [last, found] = [end, true];
  }
  return text.length;
}

export function findPrivateKeys(text: string, keyLineEnds: number[], spans: Span[]): void {
  let reached = 0;
  for (const end of keyLineEnds) if (end >= reached) reached = findLines(text, end, spans, true);
  if (!text.includes('PRIVATE KEY')) return;
  for (const [at, { 0: marker, 1: word, index }] of [...text.matchAll(MARKER)].entries()) {
    if (word !== 'END') findLines(text, index + marker.length, spans);
    // The text starts in the middle of a key.
    else if (at === 0 && index < MAX_KEY_CHARS) findLines(text, 0, spans);
  }
}
