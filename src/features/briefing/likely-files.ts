/** Ranks the project's source files by the words of a request, without parsing them. */
import { join } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { readBytes } from '../../host/files.ts';
import { breather } from '../../host/pace.ts';
import { walk } from '../../host/walk.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { languageOf } from '../../syntax/languages.ts';
import { findFiles } from '../../tools/search/files.ts';
import type { Topic } from './topic.ts';

export const MAX_FILE_BYTES = 500_000;
const WALK_MS = 150;
const SCAN_MS = 150;
const MIN_SCANNED = 100;
/** More files than this cannot be read in that time. */
const MANY_FILES = 3000;
/** Built files, other people's code, and declarations of types that only repeat the code's names. */
const DERIVED = /\.min\.|\.d\.[cm]?ts$|\.pyi$|(^|\/)(dist|vendor|third_party)\//;
const DEFINING_WORD = '(?:def|class|function|fn|func(?: \\(.*?\\))?|struct|interface|type|enum|trait|const)';

function isOwnCode(path: string): boolean {
  return (languageOf(path) ?? 'markdown') !== 'markdown' && !DERIVED.test(path);
}

/** There may not be time for all, so those that hold an identifier, or whose path holds a term, come first. */
export async function sourceFiles(context: FeatureContext, topic: Topic, signal: AbortSignal): Promise<string[]> {
  const { places, platform } = context;
  const [likely, others] = [[] as string[], [] as string[]];
  const words = topic.identifiers.flatMap((name) => name.split(/[.$]/).filter((part) => part.length > 2)).join('|');
  const asksRipgrep = words && platform.find('rg');
  const until = Date.now() + WALK_MS;
  let complete = true;
  await walk(places.cwd, { project: places.project, signal }, ({ path, dirent, ignored }) => {
    if (!ignored && dirent.isFile() && isOwnCode(path))
      (topic.terms.some((term) => path.toLowerCase().includes(term)) ? likely : others).push(path);
    complete = Date.now() < until && !(asksRipgrep && likely.length + others.length > MANY_FILES);
    return complete;
  });
  if (complete || !asksRipgrep) return [...likely, ...others];
  const content = { pattern: new RegExp(words) };
  const { files } = await findFiles(context, { folder: places.cwd, wanted: isOwnCode, content, signal });
  return [...new Set([...(await files()), ...likely, ...others])];
}

/** Best first. A rare word counts for more, an identifier more than a word, and its definition or a quote most. */
export async function likelyFiles(
  context: FeatureContext,
  files: string[],
  topic: Topic,
  signal: AbortSignal,
): Promise<string[]> {
  const names = [...new Set(topic.identifiers.flatMap((name) => name.split('.')))].filter((name) => name.length > 2);
  const escaped = names.map((name) => name.replaceAll('$', '\\$'));
  // The files are not decoded, so a quote is looked for by its bytes.
  const quotes = (topic.quotes ?? []).map((quote) => Buffer.from(quote).toString('latin1'));
  const clues: { weight: number; isIn(text: string, lower: string, path: string): boolean }[] = [
    ...topic.terms.map((term) => ({ weight: 1, isIn: (_: string, lower: string) => lower.includes(term) })),
    ...topic.terms.map((term) => ({ weight: 1, isIn: (_: string, __: string, path: string) => path.includes(term) })),
    ...quotes.map((quote) => ({ weight: 4, isIn: (text: string) => text.includes(quote) })),
    ...names.map((name) => ({ weight: 2, isIn: (text: string) => text.includes(name) })),
    ...names.map((name) => ({
      weight: 3,
      isIn: (_: string, __: string, path: string) => path.includes(name.toLowerCase()),
    })),
    ...escaped.map((name, index) => {
      const defines = new RegExp(`${DEFINING_WORD} ${name}\\b|^[\\w \\t<>*&:]*\\b${name}\\(.*\\{$`, 'm');
      return { weight: 4, isIn: (text: string) => text.includes(names[index] ?? '') && defines.test(text) };
    }),
  ];
  const until = Date.now() + SCAN_MS;
  const scanned: { path: string; has: boolean[] }[] = [];
  const breathe = breather(signal);
  for (const path of files) {
    if (Date.now() > until && scanned.length >= MIN_SCANNED) break;
    await breathe();
    const text = attempt(() => readBytes(join(context.places.cwd, path), MAX_FILE_BYTES))?.toString('latin1') ?? '';
    const lower = text.toLowerCase();
    scanned.push({ path, has: clues.map(({ isIn }) => isIn(text, lower, path.toLowerCase())) });
  }
  const worth = clues.map(
    ({ weight }, index) =>
      weight * Math.log(1 + scanned.length / (scanned.filter(({ has }) => has[index]).length || 1)),
  );
  return scanned
    .map(({ path, has }) => ({
      path,
      score: worth.reduce((sum, one, index) => sum + (has[index] ? one : 0), 0),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => join(context.places.cwd, path));
}
