import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { detectPlatform } from '../../src/host/platform.ts';
import { compile } from '../../src/tools/search/pattern.ts';
import { filesThatMayMatch } from '../../src/tools/search/ripgrep.ts';
import { sieveFor } from '../../src/tools/search/sieve.ts';
import { workspace } from '../support/index.ts';

const RIPGREP = detectPlatform(process.env).find('rg') ?? 'rg';
const ENCODINGS = ['utf8', 'utf16le', 'utf16be', 'utf32le', 'cp932', 'gb18030'];

async function passing(folder: string, pattern: RegExp) {
  const sieve = sieveFor(pattern);
  const job = { folder, sieve: sieve ?? { source: '.*', needsUtf8: false }, ignored: [], trustsGitignore: true };
  const paths = await filesThatMayMatch(RIPGREP, job, new AbortController().signal);
  expect(paths, `ripgrep refused the sieve for ${pattern}`).toBeDefined();
  return paths ?? [];
}

test('no file in which a pattern matches is sieved out, whatever its encoding', async () => {
  const line = fc.array(fc.constantFrom('abc', 'a', 'B', '1', ' ', '.', '表', 'ア', 'Я', '\r\n'), { minLength: 1 });
  const texts = fc.sample(line, 25).map((pieces) => pieces.join(''));
  const files = ENCODINGS.flatMap((encoding) => texts.map((text, n) => ({ name: `${n}.${encoding}`, text, encoding })));
  const project = workspace(
    Object.fromEntries(
      files.map(({ name, text, encoding }) => [
        name,
        iconv.encode(text, encoding, { addBOM: /16|32l/.test(encoding) }),
      ]),
    ),
  );
  const atom = fc.constantFrom(
    ...'abc abc b 1 . \\. \\w \\s \\d \\S [^a] [a-c] 表 ア я \\x61 \\p{L} (a|表|) (?<n>B)'.split(' '),
  );
  const piece = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.tuple(atom, fc.constantFrom('', '', '', '+', '*?', '?', '{2}')).map((two) => two.join('')),
    },
    { weight: 1, arbitrary: fc.constantFrom('\\b', '\\B', '^', '$', '|', '(?!a)', '(?<=a)', '(.)\\1') },
  );
  const source = fc
    .array(piece, { minLength: 1, maxLength: 4 })
    .map((pieces) => pieces.join('').replace(/\?<n>(?=.*<n>)/g, ''));
  for (const [text, ignoreCase] of fc.sample(fc.tuple(source, fc.boolean()), 60)) {
    const pattern = compile(text, ignoreCase);
    const passed = await passing(project.cwd, pattern);
    const matching = files.filter((file) => file.text.split('\r\n').some((one) => one && pattern.test(one)));
    expect(
      matching.filter(({ name }) => !passed.includes(name)),
      String(pattern),
    ).toEqual([]);
  }
});

test('a file that has only the common words of a pattern is sieved out', async () => {
  const project = workspace({
    common: 'function total(value) { return 12; } // 合計',
    rare: 'function  needle(123) 針',
  });
  for (const text of ['function\\s+ne+dle', '\\d{3}', '(needle|pin)\\(', '針', '\\bvalu\\b|\\w+dle'])
    expect(await passing(project.cwd, compile(text, true)), text).toEqual(['rare']);
});

test('an emoji is found in each form of Unicode', async () => {
  const forms = ['utf16be', 'utf16le', 'utf32le', 'utf8'];
  const project = workspace(
    Object.fromEntries(forms.map((form) => [form, iconv.encode('one 🙂 two', form, { addBOM: true })])),
  );
  for (const text of ['🙂 two', 'one.*two', 'one 🙂?🙂'])
    expect((await passing(project.cwd, compile(text, false))).sort(), text).toEqual(forms);
});

test('a file passes if its only character of another encoding is its last', async () => {
  const project = workspace({
    gbk: iconv.encode(`${'plain\n'.repeat(20_000)}户`, 'gbk'),
    latin: Buffer.from('caf\xe9', 'latin1'),
  });
  for (const text of ['户', 'café'])
    expect((await passing(project.cwd, compile(text, false))).sort()).toEqual(['gbk', 'latin']);
});
