import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { withoutMacros } from '../../src/syntax/c-macros.ts';
import { languageOf } from '../../src/syntax/languages.ts';
import { SAMPLES } from './samples.ts';

const worker = new Worker(new URL('../../dist/parser-worker.cjs', import.meta.url), { execArgv: [] });
afterAll(() => worker.terminate());

async function ask(want: string, path: string, text: string): Promise<any[]> {
  worker.postMessage({ want, text, language: languageOf(path) });
  return (await once(worker, 'message'))[0];
}

test.each(Object.entries(SAMPLES))('the definitions of %s, with either line ending', async (path, [source, wanted]) => {
  for (const text of [source, source.replaceAll('\n', '\r\n')]) {
    const found = await ask('definitions', path, text);
    expect(found.map(({ name, first, last }) => `${name} ${first}-${last}`)).toEqual(wanted);
    expect(await ask('errors', path, text)).toEqual([]);
  }
});

test('a syntax error has its place, and the definitions around it are still found', async () => {
  const text = 'package a\nfunc one() {\n\tprint(1\n}\nfunc two() {}\n';
  expect(await ask('errors', 'a.go', text)).toMatchObject([{ line: 3 }]);
  expect(await ask('definitions', 'a.go', text)).toMatchObject([{ name: 'one' }, { name: 'two' }]);
});

test('taking the macros out of C moves no character and no line break', () => {
  const pieces = [
    'API_X',
    '__x',
    '__wur',
    'int',
    'f',
    '(',
    ')',
    ';',
    '{',
    '}',
    ' ',
    ' ',
    '\n',
    '\r\n',
    '/*',
    '*/',
    '"',
    '𠮷',
  ];
  const piece = fc.constantFrom(...pieces, 'class ', 'f() ', '\n#if A\n', '\n#else\n', '\n#endif\n');
  const shape = (text: string) => text.replace(/[^\n]/g, 'x');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (parts) => {
      expect(shape(withoutMacros(parts.join('')))).toBe(shape(parts.join('')));
    }),
    { numRuns: 2000 },
  );
});
