/** Writes lines of a file for the model: numbered, and without those that it has already. */
import type { CallContext } from '../../core/tool.ts';
import { languageOf } from '../../syntax/languages.ts';
import type { FileHost } from '../host.ts';
import { type Evidence, type Range, resultWith, seenBy } from './seen.ts';

/** A file that is held in memory as a whole. */
export interface OpenFile {
  path: string;
  shown: string;
  text: string;
  /** How many lines it has. */
  total: number;
}

const SHOWN_ABOVE = ': unchanged, shown above.]';
const NUMBER_EVERY = 10;
/** Shorter text is sent again, because a gap would save little and make the rest harder to read. */
const MIN_OMITTED_CHARS = 400;

/** Whether a result leaves out lines that an earlier one holds. */
export function reliesOnEarlierResult(output: string): boolean {
  return output.includes(SHOWN_ABOVE);
}

/** An outline, pages or cells, or a note in their place if the model has them already. `what` starts that note. */
export function viewOnce(
  host: FileHost,
  call: CallContext,
  path: string,
  what: string,
  text: string,
): { text: string; evidence: Evidence } {
  const fresh = resultWith(call.id, text, host.outputs.mask);
  const evidence = text.length < MIN_OMITTED_CHARS ? fresh : seenBy(call.agent.transcript).showView(path, text, fresh);
  return { text: evidence === fresh ? text : `[${what}${SHOWN_ABOVE}`, evidence };
}

/** Code has a number on its first line and on every tenth, unless one of its own lines looks like a numbered one. */
export function numbered(path: string, lines: string[], first: number): string {
  const sparse = languageOf(path) && !lines.some((line) => /^\d+\t/.test(line));
  const hasNumber = (index: number): boolean => !sparse || index === 0 || (first + index) % NUMBER_EVERY === 0;
  return lines.map((line, index) => (hasNumber(index) ? `${first + index}\t${line}` : line)).join('\n');
}

/** `lines` are those of the file from line `first` on. The caller must put the result into its own, unchanged. */
export function listing(host: FileHost, call: CallContext, file: OpenFile, lines: string[], first: number): string {
  const seen = seenBy(call.agent.transcript);
  const last = first + lines.length - 1;
  const part = ([from, to]: Range): string[] => lines.slice(from - first, to - first + 1);
  const omitted = seen
    .linesInView(file.path, file.text)
    .map(([from, to]): Range => [Math.max(from, first), Math.min(to, last)])
    .filter((range) => range[0] <= range[1] && part(range).join('\n').length >= MIN_OMITTED_CHARS);

  const rows: string[] = [];
  const ranges: Range[] = [];
  function send(from: number, to: number): void {
    if (from > to) return;
    ranges.push([from, to]);
    rows.push(numbered(file.path, part([from, to]), from));
  }
  let next = first;
  for (const [from, to] of omitted) {
    send(next, from - 1);
    rows.push(`[Lines ${from}-${to}${SHOWN_ABOVE}`);
    next = to + 1;
  }
  send(next, last);
  const text = rows.join('\n');
  seen.showLines(file.path, file.text, file.total, { ranges, evidence: resultWith(call.id, text, host.outputs.mask) });
  return text;
}
