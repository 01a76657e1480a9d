import type { ShjLanguageData, ShjToken } from '@speed-highlight/core/tokenize';
import { blue, cyan, dim, green, magenta, RESET, red, type Style } from '../style.ts';
import { rowEnds } from '../text.ts';
import { grammars, tokenizeWith } from './markup.bundle.ts';

/** Longer lines are data, and could make a grammar's patterns slow. */
const MAX_HIGHLIGHTED = 1000;
const LANGUAGES: Record<string, ShjLanguageData> = { ...grammars };
const ALIASES: Record<string, string> = {
  bash: 'sh shell zsh console',
  c: 'h cpp c++ cc hpp objc',
  css: 'scss less',
  diff: 'patch',
  docker: 'dockerfile',
  go: 'golang',
  java: 'kotlin kt cs csharp scala swift dart',
  js: 'javascript jsx mjs cjs node',
  json: 'jsonc json5 jsonl',
  make: 'makefile',
  md: 'markdown',
  pl: 'perl',
  py: 'python python3',
  rs: 'rust',
  ts: 'typescript tsx mts cts',
  xml: 'svg',
  yaml: 'yml',
};
const STYLES: Partial<Record<ShjToken, Style>> = {
  kwd: magenta,
  section: magenta,
  str: green,
  insert: green,
  deleted: red,
  cmnt: dim,
  num: cyan,
  bool: cyan,
  func: blue,
  type: cyan,
};

export const styleOf = (token?: ShjToken): Style | undefined => token && STYLES[token];

export interface Run {
  text: string;
  token?: ShjToken;
}

/** Splits code into tokens one line at a time. `finished` lines carry an open comment or string over to the next. */
export function tokenizer(language: string): (line: string, finished: boolean) => Run[] {
  const name = Object.keys(ALIASES).find((key) => ALIASES[key]?.split(' ').includes(language)) ?? language;
  if (!Object.hasOwn(LANGUAGES, name)) return (text) => [{ text }];
  let opener = '';

  return (line, finished) => {
    if (line.length > MAX_HIGHLIGHTED) return [{ text: line }];
    const runs: Run[] = [];
    let position = -opener.length;
    let lastToken: ShjToken | undefined;
    // The added line shows, by the token that it falls in, whether this one leaves anything open.
    tokenizeWith(
      `${opener}${line}\n `,
      name,
      (source, token) => {
        const text = line.slice(Math.max(0, position), Math.max(0, position + source.length));
        position += source.length;
        if (source) lastToken = token;
        const last = runs.at(-1);
        if (last && (styleOf(last.token) === styleOf(token) || !text.trim())) last.text += text;
        else runs.push({ text, token });
      },
      { languages: LANGUAGES },
    );
    if (finished) opener = lastToken === 'cmnt' || lastToken === 'str' ? opener || `${line}\n` : '';
    return runs.map(({ text }) => text).join('') === line ? runs : [{ text: line }];
  };
}

/** Splits runs at the given positions in their text, which rise. Each piece ends at one of them. */
export function splitRuns<R extends Run>(runs: R[], ends: number[]): R[][] {
  let [index, start, from] = [0, 0, 0];
  return ends.map((end) => {
    const piece: R[] = [];
    for (let run = runs[index]; run && from < end; run = runs[index]) {
      const stop = Math.min(end, start + run.text.length);
      piece.push({ ...run, text: run.text.slice(from - start, stop - start) });
      from = stop;
      if (stop === start + run.text.length) [index, start] = [index + 1, stop];
    }
    return piece;
  });
}

/** One line's runs as rows of at most this width. */
export function cutRuns<R extends Run>(runs: R[], width: number): R[][] {
  return splitRuns(runs, rowEnds(runs.map(({ text }) => text).join(''), Math.max(2, width)));
}

/** Like `tokenizer`, but gives each line in the terminal's own colours. */
export function highlighter(language: string): (line: string, finished: boolean) => string {
  const tokenize = tokenizer(language);
  return (line, finished) =>
    tokenize(line, finished)
      .map(({ text, token }) => styleOf(token)?.(text) ?? text)
      .join('')
      // No styles nest here, so the shortest way to end one will do.
      .replaceAll('\x1b[39m', RESET);
}
