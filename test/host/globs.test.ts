import fc from 'fast-check';
import { expect, test } from 'vitest';
import { globSource } from '../../src/host/globs.ts';

const matches = (glob: string, syntax: 'rule' | 'shell', path: string) =>
  new RegExp(`^${globSource(glob, syntax)}$`, 's').test(path);

test.each([
  ['src/**/*.{ts,{c,m}js}', 'src/a/b.mjs', 'src/a/b.js'],
  ['[!a]*.ts', 'b.ts', 'a.ts'],
  ['[...slug]/*', '[...slug]/page', 'slug/page'],
  ['!(*.test).ts', 'a.ts', 'a.test.ts'],
  ['@(a|b).ts', 'b.ts', 'c.ts'],
])('%s matches %s and not %s', (glob, yes, no) => {
  expect([matches(glob, 'shell', yes), matches(glob, 'shell', no)]).toEqual([true, false]);
});

test('in a rule, brackets are plain text', () => {
  expect([matches('[id]', 'rule', '[id]'), matches('[id]', 'rule', 'i')]).toEqual([true, false]);
});

test('any text is a valid pattern, and as a rule matches itself unless it has braces', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab.*?/[]{}(),|!@\\-^"\n') });
  fc.assert(
    fc.property(text, (glob) => {
      matches(glob, 'shell', glob);
      expect(matches(glob, 'rule', glob) || glob.includes('{')).toBe(true);
    }),
  );
});
