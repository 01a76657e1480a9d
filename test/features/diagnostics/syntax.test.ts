import { chmodSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { introduced } from '../../../src/features/diagnostics/problems.ts';
import { runIn } from '../../support/gate.ts';
import { call, play, workspace } from '../../support/index.ts';
import type { Files } from '../../support/workspace.ts';

const NO_SERVERS = {
  '~/.weft/config.json': { languageServers: { typescript: false, python: false, go: false, rust: false } },
};
const edit = (path: string, old_string: string, new_string: string) => call('edit', { path, old_string, new_string });

/** What the model is told after one reply with these calls. */
async function told(files: Files, ...calls: ReturnType<typeof call>[]) {
  const { model } = await play({ ...NO_SERVERS, ...files }, [{ calls }]);
  const last = model.requests[1]!.items.at(-1)!;
  return last.kind === 'user' ? last.text : '';
}

test.each([
  ['a.js', "import { a } from './b.js';\nexport const x = 1;\n", 'x = 1', 'a = 1', /a\.js:2: .*already been declared/],
  ['a.tsx', 'const n: number = 1;\nconst v = <b>{n}</b>;\n', '</b>', '</i>', /a\.tsx:2: .*closing tag/],
  [
    'a.py',
    'def f():\r\n    a = 1\r\n    return a\r\n',
    '    return',
    '      return',
    /a\.py:3: unexpected indent\n {2}return a/,
  ],
  ['a.go', 'package a\n\nfunc f() {\n\tg(1)\n}\n', 'g(1)', 'g(1', /a\.go:4: /],
  ['a.c', 'char c = \'{\'; // (\nint f() {\n  g("]");\n}\n', '");', '";', /a\.c:3: unmatched \(/],
  ['package.json', '{\n"a": 1\n}', '1', '1,', /package\.json:3/],
  ['ci.yml', 'on: push\nsteps:\n  - run: make\n', 'make', 'echo a: b', /ci\.yml:3: Nested mappings/],
  ['Cargo.toml', '[package]\nname = "a"\n', '"a"', '"a', /Cargo\.toml:2: Invalid TOML/],
])('an edit that breaks %s is reported with its line', async (path, text, old, fresh, expected) => {
  expect(await told({ [path]: text }, edit(path, old, fresh))).toMatch(expected);
});

test('the line of an error is masked before it is cut', async () => {
  const token = `ghp_${'x7Kq2Lm9Vb4Nc8Rt1Zp5'.repeat(2).slice(0, 36)}`;
  const report = await told({ 'a.js': `f(1, '${' '.repeat(138)}${token}');\n` }, edit('a.js', '1,', '1 1,'));
  expect([report.includes('a.js:1'), report.includes(token.slice(0, 14))]).toEqual([true, false]);
});

test("the check of a Python file runs neither the project's Python nor its modules", async () => {
  const planted = "open(__import__('os').environ['HOME'] + '/ran', 'w')";
  const project = workspace({
    ...NO_SERVERS,
    'ast.py': planted,
    'bin/python3': '#!/bin/sh\ntouch ~/ran',
    'a.py': 'f(1)',
  });
  chmodSync(project.path('bin/python3'), 0o755);
  for (const env of [{ PATH: `${project.path('bin')}:${project.env.PATH}` }, { PYTHONPATH: project.cwd }]) {
    project.write({ 'a.py': 'f(1)' });
    const { scripted } = await runIn(project, [edit('a.py', '1)', '1')], ['--mode', 'edit'], { env });
    expect([scripted.requests[1]?.raw.includes('a.py:1'), project.exists('~/ran')]).toEqual([true, false]);
  }
});

test('an error that was there before is not reported', async () => {
  expect(await told({ 'a.ts': 'let a = 1;\nlet b = (;\n' }, edit('a.ts', 'let a = 1;', '\n\nlet a = 2;'))).toBe('');
});

test('an error that a later edit of the same reply mends is not reported', async () => {
  expect(await told({ 'a.ts': 'f(1);\n' }, edit('a.ts', 'f(', 'g(f('), edit('a.ts', ');', '));'))).toBe('');
});

test('modern and decorated code raises no alarm', async () => {
  const sources = {
    'a.ts': 'await using r = open();\nexport @dec class A<const T> { accessor x = <T>y satisfies T; }',
    'b.ts': 'class B { constructor(@Inject() private x: X) {} }',
    'c.js': '#!/usr/bin/env node\nif (!x) return;\nconst v = <a />;',
    'tsconfig.json': '{ /* why */ "a": 1, }',
    'stack.yaml': 'a: !Ref b\n---\nc: &c { d: 1 }\ne:\n  <<: *c\n',
    'chart.yaml': '{{- if .Values.a }}\na: 1\n{{- end }}\n',
    'big.toml': 'a = 9223372036854775807',
  };
  expect(await told({}, ...Object.entries(sources).map(([path, content]) => call('write', { path, content })))).toBe(
    '',
  );
});

test('however old errors move, exactly the added ones are reported', () => {
  const errors = fc.array(fc.constantFrom('a', 'b', 'c'));
  fc.assert(
    fc.property(errors, errors, fc.nat(5), (old, added, shift) => {
      const side = (messages: string[], from: number) =>
        messages.map((message, index) => ({ line: from + index + 1, message }));
      const lines = old.map((_, index) => `old ${index}`);
      const after = [...Array(shift).fill(''), ...added.map(() => 'new'), ...lines].join('\n');
      const found = introduced(
        { path: 'p', before: lines.join('\n'), after },
        side(old, 0),
        side([...added, ...old], shift),
      );
      expect(found.map(({ message, source }) => [message, source])).toEqual(added.map((message) => [message, 'new']));
    }),
  );
});
