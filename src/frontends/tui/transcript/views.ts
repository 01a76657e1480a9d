import { printable } from '../../../core/printable.ts';
import type { View } from '../../../core/tool.ts';
import type { Look } from '../input/draft-layout.ts';
import { bold, dim } from '../style.ts';
import { expandTabs, linesOf, widthOf, wrapUnbroken } from '../text.ts';
import { cutRuns, styleOf, tokenizer } from './code.ts';
import { countsOf, diffOf, drawDiff } from './diff.ts';
import { drawMarkdown } from './markdown.ts';

/** Every character of the command shows. A row that only continues a line is marked, so that it is not taken for one. */
function drawCommand(command: string, width: number): string[] {
  const tokenize = tokenizer('bash');
  // Split first: a carriage return at the end of a line is part of the command, and must show.
  return command.split('\n').flatMap((line, index) =>
    cutRuns(tokenize(expandTabs(printable(line)), true), width - 2).map((runs, row) => {
      const lead = row > 0 ? '…' : index > 0 ? ' ' : '$';
      return `${dim(lead)} ${runs.map(({ text, token }) => styleOf(token)?.(text) ?? text).join('')}`;
    }),
  );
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
  if (view.type === 'command') return drawCommand(view.text, look.width);
  if (view.type !== 'change') return linesOf(view.text).flatMap((line) => drawTextLine(line, look.width));
  const diff = diffOf(view);
  return [`${bold(linesOf(view.path).join('␊'))}  ${countsOf(diff)}`, ...drawDiff(diff, look)];
}
