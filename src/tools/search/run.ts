import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import type { ToolOutput } from '../../core/tool.ts';
import { statFile } from '../../host/files.ts';
import { displayPath } from '../../host/paths.ts';
import { walk } from '../../host/walk.ts';
import type { FileHost } from '../host.ts';
import { phrase } from '../phrases.ts';
import { globMatcher } from './glob-matcher.ts';
import { MAX_MATCHES, type Row } from './match.ts';
import { compile } from './pattern.ts';
import { type Hit, type ScanJob, scan } from './scan.ts';
import type { SearchScope } from './scope.ts';

export interface GrepArgs {
  pattern: string;
  path?: string;
  glob?: string;
  ignore_case?: boolean;
  context?: number;
}

const TIME_LIMIT_S = 60;
const MAX_LINE_CHARS = 300;

async function filesBelow(
  { places, platform }: FileHost,
  folder: string,
  glob: string | undefined,
  signal: AbortSignal,
): Promise<string[]> {
  const matchesGlob = glob ? globMatcher(glob, platform.foldsCase) : undefined;
  // `src/*.ts` may be meant from the folder searched or from the working one.
  const outer = glob && isAbsolute(glob) ? folder.replaceAll(sep, '/') : displayPath(places.cwd, folder);
  const wanted = (path: string): boolean => matchesGlob?.(path, outer === '.' ? path : `${outer}/${path}`) ?? true;
  const files: string[] = [];
  await walk(folder, { project: places.project, signal }, ({ path, dirent, ignored }) => {
    if (!ignored && dirent.isFile() && wanted(path)) files.push(path);
    return true;
  });
  return files.sort();
}

/** Masks first, since a secret that has been cut would no longer be recognised. */
function excerpt({ text, at }: Row, mask: (text: string) => string): string {
  if (text.length <= MAX_LINE_CHARS) return text;
  const line = mask(text);
  const start = Math.max(0, mask(text.slice(0, Math.max(at, 0))).length - MAX_LINE_CHARS / 3);
  const part = line.slice(start, start + MAX_LINE_CHARS).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
  return `${start > 0 ? '…' : ''}${part}${start + MAX_LINE_CHARS < line.length ? '…' : ''}`;
}

/** A line of context names its file only where a group of lines starts. */
async function report(
  hits: AsyncIterable<Hit>,
  { pattern, context }: ScanJob,
  mask: (text: string) => string,
  nameOf: (file: string) => string | undefined,
): Promise<ToolOutput> {
  const lines: string[] = [];
  const tooLarge: string[] = [];
  let matches = 0;
  for await (const { file, rows } of hits) {
    const name = nameOf(file);
    if (!name) continue;
    if (!rows) tooLarge.push(name);
    for (const [index, row] of rows?.entries() ?? []) {
      const [line, matched] = [row.line, row.at >= 0];
      if (matched && ++matches > MAX_MATCHES) break;
      const starts = rows?.[index - 1]?.line !== line - 1;
      if (starts && context > 0 && lines.length > 0) lines.push('--');
      lines.push([...(matched || starts ? [name] : []), line, excerpt(row, mask)].join(matched ? ':' : '-'));
    }
    if (matches > MAX_MATCHES) break;
  }
  if (matches === 0) lines.push(`No matches.${/\\n/.test(pattern.source) ? ' A match cannot span lines.' : ''}`);
  if (matches > MAX_MATCHES) lines.push(`[Only the first ${MAX_MATCHES} matches. Narrow the pattern, path or glob.]`);
  if (tooLarge.length > 0) lines.push(`[Too large to search here; use a command: ${tooLarge.join(', ')}]`);
  return { text: lines.join('\n'), brief: phrase('brief.matches', { count: Math.min(matches, MAX_MATCHES) }) };
}

export async function grep(
  host: FileHost,
  scope: SearchScope,
  args: GrepArgs,
  interrupt: AbortSignal,
): Promise<ToolOutput> {
  const pattern = compile(args.pattern, args.ignore_case);
  const single = !scope.stat().isDirectory() && statFile(scope.path, scope.shown);
  const folder = single ? dirname(scope.path) : scope.path;
  const limit = AbortSignal.timeout(TIME_LIMIT_S * 1000);
  const signal = AbortSignal.any([interrupt, limit]);
  try {
    const files = single ? [basename(scope.path)] : await filesBelow(host, folder, args.glob, signal);
    const job = { base: join(folder, sep), files, pattern, context: args.context ?? 0 };
    // A file that was asked for by name has passed the gate.
    return await report(scan(job, signal), job, host.outputs.mask, (file) =>
      single || !host.isHidden(job.base + file) ? displayPath(host.places.cwd, job.base + file) : undefined,
    );
  } catch (error) {
    throw limit.aborted
      ? new Error(`The search took over ${TIME_LIMIT_S} s. Use a simpler pattern or a smaller path.`)
      : error;
  }
}
