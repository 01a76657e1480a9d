import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryTranscript } from '../../src/session/transcript.ts';
import { importsOf } from '../../src/tools/files/imports.ts';
import { Seen } from '../../src/tools/files/seen.ts';
import { startApp } from '../support/app.ts';
import { call, model, play, workspace } from '../support/index.ts';

const read = (path: string, more = {}) => call('read', { path, ...more });
const grep = (pattern: string, more = {}) => call('grep', { pattern, ...more });
const body = (name: string, count: number) =>
  Array.from({ length: count }, (_, index) => `        ${name}_step(${index})\n`).join('');
/** `Parser` has lines 2-402, `Parser.parse` 3-43 and `Parser.other` 44-402. */
const LONG = `import os\nclass Parser:\n    def parse(self, text):\n${body('parse', 40)}    def other(self):\n${body('other', 358)}def main():\n\tparse()\n`;
const withoutNumbers = (text = '') => text.replace(/^\d+\t/gm, '');

test('long code answers with its outline, and with its text when lines are asked for', async () => {
  const { results } = await play({ 'a.py': LONG, 'a.txt': LONG }, [
    read('a.py'),
    read('a.py', { offset: 1 }),
    read('a.txt'),
  ]);
  expect(results[0]?.split('\n').slice(1)).toEqual([
    '1 …',
    '2-402 class Parser',
    ' 3-43 def parse(self, text)',
    ' 44-402 def other(self)',
    '403-404 def main()',
  ]);
  expect(withoutNumbers(results[1])).toBe(LONG.trimEnd());
  expect(results[1]?.match(/^\d+\t/gm)).toHaveLength(41);
  expect(results[2]?.match(/^\d+\t/gm)).toHaveLength(404);
});

test('a long file that an outline would not shorten is shown as it is', async () => {
  const { results } = await play({ 'a.js': 'const a = 1;\n'.repeat(400) }, [read('a.js')]);
  expect(withoutNumbers(results[0])).toBe('const a = 1;\n'.repeat(400).trimEnd());
});

test('definitions are read by name, exactly, and a name that is absent is said to be', async () => {
  const { results } = await play({ 'a.py': LONG.replaceAll('\n', '\r\n'), 'a.txt': 'one' }, [
    read('a.py', { symbols: ['main', 'Parser::parse', 'othe'] }),
    read('a.txt', { symbols: ['main'] }),
  ]);
  expect(withoutNumbers(results[0])).toBe(
    `[Parser.parse 3-43]\n    def parse(self, text):\n${body('parse', 40)}[main 403-404]\ndef main():\n\tparse()\n[imports 1]\nimport os\n[No definition of othe here. Similar: Parser.other 44-402.]`,
  );
  expect(results[1]).toBe('[No definitions are known in this file. Its lines:]\n1\tone');
});

test.each([
  ['A.java', 'class A {', '  static final int MAX = 1;', '  void run() { int local = 1; }\n}'],
  ['A.cs', 'class A {', '  const int MAX = 1;', '  void run() { int local = 1; }\n}'],
  ['A.php', '<?php class A {', '  protected $MAX = 1;', '  function run() { $local = 1; }\n}'],
  ['A.ts', 'class A {', '  static MAX = 1;', '  run() { const local = 1; }\n}'],
  ['A.py', 'class A:', '  MAX = 1', '  def run(self): local = 1'],
])('a field in %s is read by name, and stays out of the outline', async (path, head, field, rest) => {
  const { results } = await play({ [path]: `${head}\n${field}\n${rest}\n` }, [
    { calls: [read(path, { symbols: ['A.MAX', 'local'] }), read(path, { outline: true })] },
  ]);
  expect(results[0]).toContain(`2\t${field}\n[No definition of local here.`);
  expect(results[1]).toContain('run(');
  expect(results[1]).not.toContain('MAX');
});

test('what does not fit of a definition is named by its lines', async () => {
  const { results } = await play({ 'a.py': LONG }, [read('a.py', { symbols: ['other', 'main'] })], ['--context', '8k']);
  const next = Number(/No room for lines (\d+)-404/.exec(results[0] ?? '')?.[1]);
  expect(results[0]).toContain(`other_step(${next - 46})\n[No room`);
});

test('grep groups matches by definition, prints definitions, or lists files', async () => {
  const { results } = await play({ 'a.py': LONG, 'b.txt': 'parse()' }, [
    grep('parse\\(|import|parse_step\\(3\\)'),
    grep('parse\\(\\)|other_step\\(0', { show: 'definitions' }),
    grep('parse', { show: 'files' }),
  ]);
  expect(results).toEqual([
    'a.py\n1:import os\n[Parser.parse 3-43]\n3:    def parse(self, text):\n7:        parse_step(3)\n[main 403-404]\n404:\tparse()\nb.txt:1:parse()',
    'a.py\n[Parser.other 44-402; too long, read it by symbols]\n45:        other_step(0)\n[main 403-404]\n403\tdef main():\n\tparse()\nb.txt:1:parse()',
    'a.py\nb.txt',
  ]);
});

test('lines that the model has are not sent again, but those around a change are', async () => {
  const { results } = await play({ 'a.py': LONG }, [
    grep('def parse', { show: 'definitions' }),
    read('a.py', { offset: 1, limit: 100 }),
    call('shell', { command: "sed -i.old '/other_step(15)/d' a.py" }),
    read('a.py', { offset: 3, limit: 97 }),
  ]);
  expect(results[1]).toContain('class Parser:\n[Lines 3-43: unchanged, shown above.]\n44\t    def other');
  expect(withoutNumbers(results[3]).replace(/ {8}other_step/g, '')).toBe(
    '[Lines 3-56: unchanged, shown above.]\n' +
      '(12)\n(13)\n(14)\n(16)\n(17)\n(18)\n[Lines 63-99: unchanged, shown above.]\n[Lines 3-99 of 403. Continue with offset=100.]',
  );
});

test('an outline is no ground for a write, but parts that add up to the file are', async () => {
  const write = call('write', { path: 'a.py', content: 'new' });
  const { results } = await play({ 'a.py': LONG }, [
    read('a.py'),
    write,
    { calls: [read('a.py', { symbols: ['Parser', 'main'] }), read('a.py', { limit: 1 })] },
    write,
  ]);
  expect([results[1], results[4]]).toEqual([expect.stringContaining('Read it again'), 'Replaced a.py.']);
});

test.each([
  ['cleared', 'Read it again', 'parse_step(7)'],
  ['kept', 'Replaced', 'shown above'],
])('once messages are replaced and its result is %s, a file is known accordingly', async (fate, written, reread) => {
  const write = call('write', { path: 'a.txt', content: 'new' });
  const script = [{ calls: [read('a.txt'), read('b.txt')] }, 'done', { calls: [write, read('b.txt')] }];
  const { app, scripted } = await startApp(script, { 'a.txt': LONG, 'b.txt': LONG }, { overrides: { mode: 'full' } });
  await app.send('read');
  const { transcript } = app.agent;
  transcript.replace(
    transcript.messages.map((one) => (one.role === 'tool' && fate === 'cleared' ? { ...one, output: 'gone' } : one)),
  );
  await app.send('write');
  expect(scripted.results().slice(2)).toEqual([expect.stringContaining(written), expect.stringContaining(reread)]);
});

test('a file with a secret in it is still known once it is read', async () => {
  const key = 'sk-0123456789abcdefghijABCDEFGHIJ';
  const scripted = await model([read('a.txt'), call('write', { path: 'a.txt', content: 'new' })]);
  await workspace({ 'a.txt': `key ${key}\n` }).run(['-p', 'x', '--mode', 'full', ...scripted.flags()], {
    env: { SOME_API_KEY: key },
  });
  expect(scripted.results()).toEqual([expect.not.stringContaining(key), 'Replaced a.txt.']);
});

test('an outline masks a secret before it cuts a long heading', async () => {
  const key = 'q7Zr2Lm9Xw4Tb8Kd3Vn6Hs1Jf5Gp0Yc';
  const scripted = await model([read('a.js', { outline: true })]);
  await workspace({ 'a.js': `const a = '${' -'.repeat(60)} ${key}';\n` }).run(['-p', 'x', ...scripted.flags()], {
    env: { SOME_API_KEY: key },
  });
  expect(scripted.results()[0]).toContain('1 const a');
  expect(scripted.results()[0]).not.toContain(key.slice(0, 5));
});

test('whatever counts as in view after a change was shown before, in the same order and with no gap', () => {
  const lines = fc.array(fc.nat(40), { minLength: 1, maxLength: 60 });
  const changes = fc.array(fc.tuple(fc.nat(60), fc.nat(3), fc.array(fc.nat(50), { maxLength: 3 })), { maxLength: 3 });
  const text = (some: number[]) => `\n${some.join('\n')}\n`;
  fc.assert(
    fc.property(lines, changes, fc.nat(20), (before, splices, hidden) => {
      const transcript = new MemoryTranscript('a', String);
      transcript.append({ role: 'user', text: '' });
      const seen = new Seen(transcript);
      seen.showLines('a', text(before).slice(1), before.length, {
        ranges: [[hidden + 1, before.length]],
        evidence: () => true,
      });
      const after = splices.reduce((all, [at, count, added]) => all.toSpliced(at, count, ...added), before);
      for (const [first, last] of seen.linesInView('a', text(after).slice(1)))
        if (first <= last) expect(text(before.slice(hidden))).toContain(text(after.slice(first - 1, last)));
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['a.py', '"Docs."\nimport os\nfrom a import (\n  b,\n)\nX = 1\ndef f(): pass\ndef g(): pass\n', '2-5'],
  ['a.go', 'package a\r\nimport (\r\n\t"os"\r\n)\r\nfunc f() {}\r\nfunc g() {}\r\n', '2-4'],
  ['a.js', "const { a } = require('a');\nimport {\n  b,\n} from 'b';\nfunction f() {}\nfunction g() {}\n", '1-4'],
  ['a.rs', 'use a::b;\n\nfn f() {}\nfn g() {}\n', '1'],
])('the imports of %s come with the first definition that is read, and only then', async (path, text, lines) => {
  const { results } = await play({ [path]: text }, [read(path, { symbols: ['f'] }), read(path, { symbols: ['g'] })]);
  expect(results.map((result) => /\[imports (.*)\]/.exec(result)?.[1])).toEqual([lines, undefined]);
});

test.each([
  ['a.rs', '', 'use a::{\n  b::{c, d},\n  e,\n};\n'],
  ['a.py', '"""\nuse this with care\n"""\n', 'from a import b, \\\n  c\n'],
  ['a.c', '// a\r\n', '#include<a.h>\r\n#include<b.h>\r\n'],
  ['a.js', '', "var a = require('a');\nconst {\n  b,\n} = require('b');\n"],
])('the imports of %s are found whole', (path, before, imports) => {
  expect(importsOf(path, `${before}${imports}\nrest()\n`)).toEqual({
    first: before.split('\n').length,
    lines: imports.trimEnd().split(/\r?\n/),
  });
});

test('a name may have its package before it and its parameters after it', async () => {
  const { results } = await play({ 'a.py': LONG }, [read('a.py', { symbols: ['lib.a.Parser.parse(text)'] })]);
  expect(results[0]).toMatch(/^\[Parser\.parse 3-43\]/);
});

test('an outline that the model has is not sent again', async () => {
  const code = Array.from({ length: 40 }, (_, n) => `def function_${n}():\n${body('a', 9)}`).join('');
  const { results } = await play({ 'a.py': code, 'b.py': code }, [read('a.py'), read('a.py'), read('b.py')]);
  expect(results[1]).toMatch(/^\[Outline.*shown above\.\]$/);
  expect(results[2]).toBe(results[0]);
});

test('a name that only looks like the one asked for is spelt out', async () => {
  const edit = call('edit', { path: '9 AM.txt', old_string: 'a', new_string: 'b' });
  expect((await play({ '9\u202fAM.txt': 'a' }, [edit])).results[0]).toContain('has 9\\u202fAM.txt');
});
