import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import type { CallContext, ToolOutput } from '../../core/tool.ts';
import { statFile } from '../../host/files.ts';
import { displayPath } from '../../host/paths.ts';
import type { FileHost } from '../host.ts';
import { phrase } from '../phrases.ts';
import { type FoundFiles, findFiles } from './files.ts';
import { globMatcher } from './glob-matcher.ts';
import { MAX_MATCHES, type Row } from './match.ts';
import { compile } from './pattern.ts';
import { Report } from './report.ts';
import { type Hit, scan } from './scan.ts';
import type { SearchScope } from './scope.ts';

export interface GrepArgs {
  pattern: string;
  path?: string;
  glob?: string;
  ignore_case?: boolean;
  context?: number;
  show?: 'lines' | 'definitions' | 'files';
}

export interface Search {
  finish(): Promise<ToolOutput>;
}

const TIME_LIMIT_S = 60;

function filesBelow(
  host: FileHost,
  folder: string,
  glob: string | undefined,
  pattern: RegExp,
  signal: AbortSignal,
): Promise<FoundFiles> {
  const matchesGlob = glob ? globMatcher(glob, host.platform.foldsCase) : undefined;
  // `src/*.ts` may be meant from the folder searched or from the working one.
  const outer = glob && isAbsolute(glob) ? folder.replaceAll(sep, '/') : displayPath(host.places.cwd, folder);
  const wanted = (path: string): boolean => matchesGlob?.(path, outer === '.' ? path : `${outer}/${path}`) ?? true;
  // Only a glob for an extension means the same to ripgrep.
  const names = host.platform.foldsCase ? undefined : glob?.match(/^(?:\*\*\/)?(\*\.(?:\w+|\{[\w,]+\}))$/)?.[1];
  return findFiles(host, { folder, wanted, content: { pattern, names }, signal });
}

/** The rows before the match that would be one too many. */
function firstMatches(rows: Row[], count: number): Row[] {
  const excess = rows.filter(({ at }) => at >= 0)[count];
  return excess ? rows.slice(0, rows.indexOf(excess)) : rows;
}

async function describe(
  host: FileHost,
  call: CallContext,
  args: GrepArgs,
  hits: AsyncIterable<Hit>,
  explainAbsence: () => string,
): Promise<ToolOutput> {
  const report = new Report(host, call, args.context ?? 0, args.show === 'definitions');
  const tooLarge: string[] = [];
  let count = 0;
  for await (const { path, found } of hits) {
    const shown = displayPath(host.places.cwd, path);
    if (!found) {
      tooLarge.push(shown);
      continue;
    }
    const room = MAX_MATCHES - count;
    count += args.show === 'files' ? 1 : found.rows.filter(({ at }) => at >= 0).length;
    if (room > 0 && args.show === 'files') report.lines.push(shown);
    else if (room > 0) await report.add({ path, shown, text: found.text, rows: firstMatches(found.rows, room) });
    if (count > MAX_MATCHES) break;
  }
  const { lines } = report;
  if (count === 0) lines.push(`No matches.${explainAbsence()}`);
  if (count > MAX_MATCHES) lines.push(`[Only the first ${MAX_MATCHES} matches. Narrow the pattern, path or glob.]`);
  if (tooLarge.length > 0) lines.push(`[Too large to search here; use a command: ${tooLarge.join(', ')}]`);
  return { text: lines.join('\n'), brief: phrase('brief.matches', { count: Math.min(count, MAX_MATCHES) }) };
}

/** Resolves once the files are listed, or ripgrep is at work on that. No file's text is read before `finish`. */
export async function startSearch(
  host: FileHost,
  scope: SearchScope,
  args: GrepArgs,
  call: CallContext,
): Promise<Search> {
  const pattern = compile(args.pattern, args.ignore_case);
  const single = !scope.stat().isDirectory() && statFile(scope.path, scope.shown);
  const folder = single ? dirname(scope.path) : scope.path;
  const limit = AbortSignal.timeout(TIME_LIMIT_S * 1000);
  const signal = AbortSignal.any([call.turn.signal, limit]);
  function explain(error: unknown): never {
    throw limit.aborted
      ? new Error(`The search took over ${TIME_LIMIT_S} s. Use a simpler pattern or a smaller path.`)
      : error;
  }
  const found: FoundFiles = single
    ? { files: async () => [basename(scope.path)], passedOver: () => '' }
    : await filesBelow(host, folder, args.glob, pattern, signal).catch(explain);

  async function report(): Promise<ToolOutput> {
    const files = await found.files();
    // A file that was asked for by name has passed the gate.
    const isHidden = (path: string): boolean => !single && host.isHidden(path);
    const hits = scan({ base: join(folder, sep), files, pattern, context: args.context ?? 0, isHidden }, signal);
    const spansLines = /\\n/.test(pattern.source) ? ' A match cannot span lines.' : '';
    return describe(host, call, args, hits, () => spansLines + found.passedOver());
  }
  return { finish: () => report().catch(explain) };
}
