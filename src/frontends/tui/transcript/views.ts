import { diffHunks, sharedEnds } from '../../../core/diff.ts';
import { printable } from '../../../core/printable.ts';
import type { FileChange, View } from '../../../core/tool.ts';
import type { Look } from '../input/draft-layout.ts';
import { phrase } from '../phrases.ts';
import { bold, dim, green, red } from '../style.ts';
import { linesOf, widthOf, wrapUnbroken } from '../text.ts';
import { highlighter } from './code.ts';
import { drawMarkdown } from './markdown.ts';

export interface Diff {
  /** Such as `+3 −1`. */
  counts: string;
  lines: string[];
}

/** Where one line replaces one other, the part that differs stands out. */
function emphasise(lines: string[], index: number, text: string): string {
  const first = lines[index]?.[0] === '-' ? index : index - 1;
  const marks = [-1, 0, 1, 2].map((offset) => lines[first + offset]?.[0] ?? ' ').join('');
  if (!/^[^-]-\+[^+]$/.test(marks)) return text;
  const other = printable(lines[first === index ? index + 1 : first]?.slice(1).replace(/\r$/, '') ?? '');
  const [head, tail] = sharedEnds(text, other);
  // Widened to spaces, so that no word or character is cut in two.
  const from = text.slice(0, head).lastIndexOf(' ') + 1;
  const to = `${text} `.indexOf(' ', text.length - tail);
  return text.slice(0, from) + bold(text.slice(from, to)) + text.slice(to);
}

/** Long lines are left whole, for the terminal to wrap. */
export function drawDiff({ before = '', after = '' }: FileChange, { t }: Look): Diff {
  const hunks = diffHunks(before, after);
  const last = hunks.at(-1);
  const digits = last ? String(Math.max(last.oldStart, last.newStart) + last.lines.length).length : 0;
  // A carriage return is shown only where line endings are what changes.
  const sameEndings = !before || !after || before.includes('\r\n') === after.includes('\r\n');
  const lines: string[] = [];
  let [added, removed] = [0, 0];

  for (const hunk of hunks) {
    if (lines.length > 0) lines.push(dim('┆'.padStart(digits)));
    let [oldNumber, newNumber] = [hunk.oldStart, hunk.newStart];
    for (const [index, line] of hunk.lines.entries()) {
      const [mark, text] = [line[0], printable(sameEndings ? line.slice(1).replace(/\r$/, '') : line.slice(1))];
      const number = dim(String(mark === '-' ? oldNumber : newNumber).padStart(digits));
      if (mark === '\\') lines.push(dim(`${' '.repeat(digits)} \\ ${t(phrase('diff.noNewline'))}`));
      else if (mark === ' ') lines.push(`${number}   ${text}`);
      else lines.push(`${number} ${(mark === '+' ? green : red)(`${mark} ${emphasise(hunk.lines, index, text)}`)}`);
      if (mark === ' ' || mark === '-') oldNumber++;
      if (mark === ' ' || mark === '+') newNumber++;
      if (mark === '+') added++;
      if (mark === '-') removed++;
    }
  }
  return { counts: `${green(`+${added}`)} ${red(`−${removed}`)}`, lines };
}

function drawCommand(command: string): string[] {
  const highlight = highlighter('bash');
  // Split first: a carriage return at the end of a line is part of the command, and must show.
  const lines = command.split('\n').map((line) => highlight(printable(line), true));
  return lines.with(0, `${dim('$')} ${lines[0]}`);
}

/** In a line laid out in columns, the last one wraps under itself. */
function drawTextLine(line: string, width: number): string[] {
  if (widthOf(line) <= width) return [line];
  const lead = /^.* {2}(?=\S)/.exec(line.slice(0, width * 0.6))?.[0] ?? '';
  return wrapUnbroken(line.slice(lead.length), width, lead);
}

/** The whole view as safe lines. */
export function drawView(view: View, look: Look): string[] {
  if (view.type === 'markdown') return drawMarkdown(view.text, look.width);
  if (view.type === 'command') return drawCommand(view.text);
  if (view.type !== 'change') return linesOf(view.text).flatMap((line) => drawTextLine(line, look.width));
  const { counts, lines } = drawDiff(view, look);
  return [`${bold(linesOf(view.path).join('␊'))}  ${counts}`, ...lines];
}
