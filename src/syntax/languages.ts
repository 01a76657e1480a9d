import { extname } from 'node:path';

/** Each name but `markdown` is also that of a grammar in `dist/grammars/`. */
const EXTENSIONS = {
  typescript: 'ts mts cts',
  tsx: 'tsx',
  javascript: 'js mjs cjs jsx',
  python: 'py pyi',
  go: 'go',
  rust: 'rs',
  java: 'java',
  c: 'c',
  // A header may be in either language, and the C++ grammar reads both.
  cpp: 'h cc cpp cxx hh hpp hxx',
  'c-sharp': 'cs',
  php: 'php',
  ruby: 'rb rake',
  markdown: 'md markdown mdx',
};

export type Language = keyof typeof EXTENSIONS;

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, extensions]) =>
    extensions.split(' ').map((extension) => [`.${extension}`, language as Language]),
  ),
);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extname(path).toLowerCase());
}
