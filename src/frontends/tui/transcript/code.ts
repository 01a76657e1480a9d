import type { ShjLanguageData, ShjToken } from '@speed-highlight/core/tokenize';
import { blue, cyan, dim, green, magenta, RESET, red, type Style } from '../style.ts';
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
  ts: 'typescript tsx',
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

/** Colours code one line at a time. `finished` lines carry an open comment or string over to the next. */
export function highlighter(language: string): (line: string, finished: boolean) => string {
  const name = Object.keys(ALIASES).find((key) => ALIASES[key]?.split(' ').includes(language)) ?? language;
  if (!Object.hasOwn(LANGUAGES, name)) return (line) => line;
  let opener = '';

  return (line, finished) => {
    if (line.length > MAX_HIGHLIGHTED) return line;
    const runs: { text: string; style?: Style }[] = [];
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
        const [last, style] = [runs.at(-1), token && STYLES[token]];
        if (last && (last.style === style || !text.trim())) last.text += text;
        else runs.push({ text, style });
      },
      { languages: LANGUAGES },
    );
    if (finished) opener = lastToken === 'cmnt' || lastToken === 'str' ? opener || `${line}\n` : '';
    const whole = runs.map(({ text }) => text).join('') === line;
    const coloured = runs.map(({ text, style }) => style?.(text) ?? text).join('');
    // No styles nest here, so the shortest way to end one will do.
    return whole ? coloured.replaceAll('\x1b[39m', RESET) : line;
  };
}
