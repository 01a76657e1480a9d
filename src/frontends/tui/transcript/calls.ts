/** Tool calls: live while they wait and run, then one line each with the result in brief. */

import { resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { JsonObject } from '../../../core/messages.ts';
import type { FileChange, View } from '../../../core/tool.ts';
import type { Look } from '../input/draft-layout.ts';
import { bold, cyan, dim, green, link, red, type Style, yellow } from '../style.ts';
import { clip, expandTabs, oneLine, widthOf, wrap } from '../text.ts';
import { countsOf, type Diff, diffFrom, drawDiff, startOf } from './diff.ts';
import { type Excerpt, failureOf, headOf, linesForPeople, outputLines, tailOf } from './output.ts';
import { phrase } from './phrases.ts';
import { drawView } from './views.ts';

const LIVE_ROWS = 5;
const LIVE_CHARS = 4000;
const PENDING_ROWS = 3;
const DIFF_LINES = 40;
const DIFF_LINE_CHARS = 400;
const FILE_ROWS = 5;
const SUBJECT_ARGUMENTS = ['command', 'pattern', 'path', 'url', 'query', 'task', 'question', 'action'];
const FILE_MARKS = { created: () => green('+'), changed: () => yellow('~'), deleted: () => red('−') };

export interface Call {
  name: string;
  subject: string;
  /** The file or folder that it is about, as the model named it. */
  path?: string;
  started?: true;
  /** The end of its live output. */
  output: string;
  /** Its preview is in the scrollback already. */
  previewed?: true;
  /** What it changed, if it is a command. */
  files?: { path: string; kind: keyof typeof FILE_MARKS }[];
}

/** A finished call as plain data, which is all that drawing it takes. */
export interface Result extends Call {
  ok: boolean;
  byUser?: true;
  refused?: true;
  /** Translated. */
  brief?: string;
  diff?: Diff;
  view?: Exclude<View, FileChange>;
}

export interface DrawnResult {
  title: string;
  shown: string[];
  /** The whole result, where `shown` is less. */
  folded?: () => string[];
}

export type Where = Look & { cwd: string };

/** The subject stands in until the tool names its own, which a refused call never does. */
export function callOf(name: string, args: JsonObject): Call {
  const subject = SUBJECT_ARGUMENTS.map((key) => args[key]).find((value) => typeof value === 'string') ?? '';
  return { name, subject, path: subject === args.path ? subject : undefined, output: '' };
}

function linked(text: string, path: string | undefined, { cwd }: Where): string {
  return path && !path.startsWith('~') ? link(text, pathToFileURL(resolve(cwd, path.toWellFormed())).href) : text;
}

function callLine(mark: string, { name, subject, path }: Call, outcome: string, where: Where): string {
  const head = `${mark} ${bold(clip(oneLine(name), where.width >> 1))} `;
  const room = where.width - widthOf(head);
  const about = clip(oneLine(subject), Math.max(room - (outcome ? widthOf(outcome) + 2 : 0), room >> 1, 1));
  const rest = room - widthOf(about) - 2;
  const named = `${head}${linked(about, path, where)}`.trimEnd();
  return outcome && rest > 0 ? `${named}  ${clip(outcome, rest)}` : named;
}

function quoted(lines: string[], width: number, style: Style = dim): string[] {
  return lines.map((line) => `  ${dim('│')} ${style(clip(expandTabs(line.slice(0, width * 2)), width - 4))}`);
}

function excerptRows({ lines, above, below }: Excerpt, { width, t }: Look, style?: Style): string[] {
  const fold = (count: number): string[] => (count > 0 ? quoted([t(phrase('fold.more', { count }))], width) : []);
  return [...fold(above), ...quoted(lines, width, style), ...fold(below)];
}

/** The failure is what the person came to read, so it is neither dimmed nor cut at the first row. */
function failureRows(output: string[], where: Where): string[] {
  const { lines, ...folds } = failureOf(output);
  const width = where.width - 4;
  const rows = lines.flatMap((line) => {
    const short = line
      .slice(0, 1000)
      .replaceAll(`file://${where.cwd}`, where.cwd)
      .replaceAll(where.cwd + sep, '');
    const indent = /^ {0,8}/.exec(short)?.[0] ?? '';
    return wrap(clip(short.slice(indent.length), (width - 12) * 2), width, indent);
  });
  return excerptRows({ ...folds, lines: rows }, where, (text) => text);
}

function fileRows({ files = [] }: Result, where: Where): string[] {
  const listed = files.slice(0, files.length > FILE_ROWS + 1 ? FILE_ROWS : undefined);
  const rows = listed.map(
    ({ path, kind }) => `  ${FILE_MARKS[kind]()} ${linked(clip(oneLine(path), where.width - 4), path, where)}`,
  );
  const count = files.length - listed.length;
  return count > 0 ? [...rows, dim(`  ${where.t(phrase('transcript.moreFiles', { count }))}`)] : rows;
}

export function addProgress(call: Call, delta: string): void {
  call.output = (call.output + delta).slice(-LIVE_CHARS);
}

/** The calls that run, each with the end of its output, and then those that wait for their turn. */
export function drawOpenCalls(calls: Call[], where: Where, mask: (text: string) => string): string[] {
  const [running, pending] = [calls.filter((call) => call.started), calls.filter((call) => !call.started)];
  const rows = Math.max(1, Math.floor(LIVE_ROWS / running.length));
  return [
    ...running.flatMap((call) => [
      callLine(cyan('◐'), call, '', where),
      ...quoted(
        outputLines(mask(call.output))
          .filter((line) => line.trim())
          .slice(-rows),
        where.width,
      ),
    ]),
    ...pending.slice(0, PENDING_ROWS).map(({ name, subject }) => dim(`○ ${oneLine(name)} ${oneLine(subject)}`)),
  ];
}

/** What shows of an applied change before it is unfolded. */
export function foldedDiff(diff: Diff): Diff {
  return startOf(diff, diff.length > DIFF_LINES ? DIFF_LINES / 2 : DIFF_LINES, DIFF_LINE_CHARS);
}

function drawChange({ previewed, ok }: Result, diff: Diff, title: string, look: Look): DrawnResult {
  const rowsOf = (part: Diff): string[] => drawDiff(part, { ...look, width: look.width - 2 }).map((row) => `  ${row}`);
  if (previewed) return { title, shown: [] };
  // A change that was not applied, as in plan mode, can be seen nowhere else.
  const start = ok ? foldedDiff(diff) : diff;
  const count = diff.length - diffFrom(diff.path, start.hunks).length;
  const more = count > 0 ? [dim(`  ${look.t(phrase('fold.more', { count }))}`)] : [];
  const whole = count === 0 && diff.hunks.every(({ lines }) => lines.every(({ length }) => length <= DIFF_LINE_CHARS));
  return { title, shown: [...rowsOf(start), ...more], folded: whole || !ok ? undefined : () => rowsOf(diff) };
}

export function drawResult(result: Result, where: Where): DrawnResult {
  const { name, ok, refused, output, diff, view, brief = '' } = result;
  const tint = ok ? dim : refused ? yellow : red;
  const line = (outcome: string): string => callLine(ok ? green('●') : tint('✗'), result, outcome, where);
  const summary = tint(oneLine(brief || (ok ? '' : where.t(phrase('transcript.failed')))));
  if (diff) return drawChange(result, diff, line(`${countsOf(diff)} ${summary}`.trimEnd()), where);
  const title = line(summary);
  if (view && !result.previewed) return { title, shown: drawView(view, where) };

  const folded = (): string[] => outputLines(output).map((text) => dim(`  │ ${text}`));
  // A call that never started has no output, only an error for the model.
  const isCommand = (name === 'shell' || name === 'job') && (result.started || result.byUser || !brief);
  if (refused || (brief && !isCommand)) return { title, shown: [], folded };
  const lines = linesForPeople(output);
  if (isCommand && result.byUser) return { title, shown: lines };
  if (isCommand) {
    const rows = ok ? excerptRows(tailOf(lines), where) : failureRows(lines, where);
    return { title, shown: [...rows, ...fileRows(result, where)], folded };
  }
  const [first = ''] = lines;
  const fitsTitle = ok && lines.length <= 1 && widthOf(first) <= where.width >> 1;
  if (fitsTitle) return { title: line(dim(oneLine(first))), shown: [], folded };
  return { title, shown: excerptRows(headOf(lines), where), folded };
}
