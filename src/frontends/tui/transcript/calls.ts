/** Tool calls: live while they run, then one line each with the result in brief. */

import type { AgentEvent } from '../../../core/events.ts';
import type { JsonObject } from '../../../core/messages.ts';
import type { Look } from '../input/draft-layout.ts';
import { phrase } from '../phrases.ts';
import { bold, cyan, dim, green, red } from '../style.ts';
import { clip, expandTabs, linesOf, oneLine, widthOf } from '../text.ts';
import { countsOf, diffOf, drawDiff } from './diff.ts';
import { drawView } from './views.ts';

const LIVE_ROWS = 5;
const LIVE_CHARS = 4000;
const OUTPUT_ROWS = 3;
const DIFF_ROWS = 40;
/** Tells the model how a command ended, which the title says in the person's language. */
const ENDING = /(^|\n)\[(exit code \d+|Interrupted by the user\.)\]$|^\(no output\)$/;
const SUBJECT_ARGUMENTS = ['command', 'pattern', 'path', 'url', 'query', 'task', 'question', 'action'];

export interface Call {
  name: string;
  subject: string;
  started?: true;
  /** The end of its live output. */
  output: string;
  /** Its preview is in the scrollback already. */
  previewed?: true;
}

export interface DrawnResult {
  title: string;
  shown: string[];
  /** The whole result, where `shown` is less. */
  folded?: () => string[];
}

/** Stands in until the tool names its subject, which a refused or replayed call never does. */
export function guessSubject(args: JsonObject): string {
  return String(SUBJECT_ARGUMENTS.map((name) => args[name]).find((value) => typeof value === 'string') ?? '');
}

function callLine(mark: string, { name, subject }: Call, outcome: string, width: number): string {
  const head = `${mark} ${bold(oneLine(name))} `;
  const room = width - widthOf(head) - (outcome ? widthOf(outcome) + 2 : 0);
  return clip(`${head}${clip(oneLine(subject), Math.max(room, width >> 2))}  ${outcome}`.trimEnd(), width);
}

/** A progress bar redraws its line after a carriage return, so each of its states becomes a line. */
function outputLines(output: string): string[] {
  return linesOf(output.replace(/\r+\n?/g, '\n'));
}

const quoted = (line: string): string => dim(`  │ ${line}`);
const excerpt = (lines: string[], width: number): string[] =>
  lines.map((line) => clip(quoted(expandTabs(line.slice(0, width * 2))), width));

export function addProgress(call: Call, delta: string): void {
  call.output = (call.output + delta).slice(-LIVE_CHARS);
}

export function drawRunning(calls: Call[], width: number, mask: (text: string) => string): string[] {
  const rows = Math.max(1, Math.floor(LIVE_ROWS / calls.length));
  return calls.flatMap((call) => [
    callLine(cyan('○'), call, '', width),
    ...(call.output ? excerpt(outputLines(mask(call.output)).slice(-rows), width) : []),
  ]);
}

export function drawResult(
  call: Call,
  { ok, output, view, byUser }: Extract<AgentEvent, { type: 'tool_result' }>,
  brief: string,
  look: Look,
): DrawnResult {
  const line = (outcome: string): string => callLine(ok ? green('●') : red('✗'), call, outcome, look.width);
  const summary = (ok ? dim : red)(oneLine(brief));
  if (view?.type === 'change') {
    const diff = diffOf(view);
    const lines = call.previewed ? [] : drawDiff(diff, look);
    const title = line(`${countsOf(diff)} ${summary}`);
    // A change that was not applied, as in plan mode, can be seen nowhere else.
    if (!ok || (lines.length <= DIFF_ROWS && lines.every((row) => row.length < LIVE_CHARS)))
      return { title, shown: lines };
    const shown = lines.slice(0, DIFF_ROWS / 2).map((row) => clip(expandTabs(row.slice(0, LIVE_CHARS)), look.width));
    const more = dim(look.t(phrase('fold.more', { count: Math.max(1, lines.length - shown.length) })));
    return { title, shown: [...shown, more], folded: () => lines };
  }
  const title = line(summary);
  if (view && !call.previewed) return { title, shown: drawView(view, look) };
  const printed = brief ? output.replace(ENDING, '') : output;
  if (byUser && call.name === 'shell') return { title, shown: printed ? outputLines(printed) : [] };

  const folded = (): string[] => outputLines(output).map(quoted);
  if (call.output) {
    const lines = outputLines(printed);
    const cut = lines.length - OUTPUT_ROWS;
    const more = cut > 0 ? [quoted(look.t(phrase('fold.more', { count: cut })))] : [];
    return { title, shown: [...more, ...excerpt(lines.slice(-OUTPUT_ROWS), look.width)], folded };
  }
  if (brief) return { title, shown: [], folded };
  if (!ok) {
    const shown = excerpt(outputLines(output).slice(0, OUTPUT_ROWS), look.width);
    return { title: line(red(look.t(phrase('transcript.failed')))), shown, folded };
  }
  return { title: line(dim(clip(oneLine(output), look.width >> 1))), shown: [], folded };
}
