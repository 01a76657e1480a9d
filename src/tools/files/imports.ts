/** Finds the imports at the top of a source file. */
import { countLines } from '../../core/diff.ts';
import { type Language, languageOf } from '../../syntax/languages.ts';
import { fromOldMac } from './match.ts';

const WITHIN_CHARS = 4000;
const SCRIPT = /^(import\b|(const|let|var) (\{[^}]*\}|\w+) *= *require\()/gm;
const INCLUDE = /^# *include\b/gm;
/** How an import begins. */
const OPENINGS: Record<Exclude<Language, 'markdown'>, RegExp> = {
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  python: /^(from \S+ )?import /gm,
  go: /^import\b/gm,
  rust: /^(pub\S* )?use /gm,
  java: /^import /gm,
  c: INCLUDE,
  cpp: INCLUDE,
  'c-sharp': /^(global )?using /gm,
  php: /^(use |(require|include)(_once)?\b)/gm,
  ruby: /^require(_relative)?\b/gm,
};

/** The first line break that is neither escaped nor within brackets. Nothing if the text ends first. */
function statementEnd(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: mark, index } of text.slice(start).matchAll(/\\\r?\n|[(){}\n]/g)) {
    if (mark === '\n' && depth <= 0) return start + index;
    depth += Number('({'.includes(mark)) - Number(')}'.includes(mark));
  }
  return undefined;
}

/** The lines from the first import to the end of the last. Nothing unless they lie whole near the file's start. */
export function importsOf(path: string, text: string): { first: number; lines: string[] } | undefined {
  const language = languageOf(path);
  if (!language || language === 'markdown') return undefined;
  const head = fromOldMac(text.slice(0, WITHIN_CHARS));
  const found = [...head.matchAll(OPENINGS[language])];
  const [top, bottom] = [found[0], found.at(-1)];
  const end = bottom && statementEnd(head, bottom.index);
  if (!top || !end) return undefined;
  const lines = head.slice(top.index, end + 1).split(/\r?\n/);
  return { first: countLines(head, top.index) + 1, lines: lines.slice(0, -1) };
}
