import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutNoise } from '../../src/tools/output/noise.ts';
import { printsFile } from '../../src/tools/output/prints-file.ts';
import { call, play } from '../support/index.ts';

const times = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => line(n));
/** The result of a program that prints this text. */
async function printed(text: string, command = 'node print.cjs') {
  const files = { out: text, 'print.cjs': "process.stdout.write(require('fs').readFileSync('out'))" };
  return (await play(files, [call('shell', { command })])).results[0]!;
}
const FRAMES = `${times(2000, (n) => `Downloading ${n + 1} of 2000`).join('\r')}\ndone\n`;

test('of many progress frames the last is sent, and the whole output stays on disk', async () => {
  const [text, path] = (await printed(FRAMES)).split(/\n\[Left out: progress\. All is in (.*)\]$/);
  expect(text).toBe('Downloading 2000 of 2000\ndone');
  expect(readFileSync(path!, 'utf8')).toBe(FRAMES);
});

test('a failure in the middle of a long test log is sent', async () => {
  const passes = times(3000, (n) => `tests/test_a.py::test_case_${n} PASSED [ 50%]`);
  const result = await printed([...passes, 'E   assert 1 == 2', ...passes, '1 failed, 6000 passed'].join('\n'));
  expect(result).toMatch(/^E {3}assert 1 == 2\n1 failed, 6000 passed\n\[Left out: 6000 lines of passing tests\./);
});

test('a command that prints a file loses no line', async () => {
  const text = times(100, (n) => `✓ item ${n}`).join('\n');
  expect(await printed(text, 'cat out')).toBe(text);
});

test('a long output is cut between characters', async () => {
  for (const text of [`a${'𠮷'.repeat(100_000)}`, `${'𠮷'.repeat(100_000)}a`])
    expect(await printed(text)).not.toContain('\ufffd');
});

test.each([
  ['sed -n 1,90p a.log', true],
  ['git -C sub show HEAD:a', true],
  ['make && head -n 5 < a.log', true],
  ['cat 2024', true],
  [`python3 -c "print(open('a').read())"`, true],
  ['unzip -p a.zip b', true],
  ['while read l; do echo "$l"; done < a', true],
  ['curl -o a localhost/a', false],
  ['python3 -m pytest', false],
  ['npm test 2>&1 | tail -n 200', false],
  ['pytest | grep -v skipped', false],
  ['sed -i s/a/b/ a.py && pytest', false],
  ['cat >> test_a.py <<EOF\nx\nEOF\npytest', false],
])('%s prints a file: %s', async (command, expected) => {
  expect(await printsFile(command, 'posix')).toBe(expected);
});

const NOISE: Record<string, (n: number) => string> = {
  dots: (n) => `${'.'.repeat(70)} [ ${n}%]`,
  pytest: (n) => `tests/test_${n}.py ......     [ ${n}%]`,
  jest: (n) => `    ✓ throws an error for case ${n} (3 ms)`,
  go: (n) => `=== RUN   Test${n}\n--- PASS: Test${n} (0.00s)`,
  cargo: (n) => `test parser::case_${n} ... ok`,
  tap: (n) => `# Subtest: case\nok ${n} - case\n  ---\n  duration_ms: 0.4\n  ...`,
  googletest: (n) => `[ RUN      ] A.b${n}\n[       OK ] A.b${n} (0 ms)`,
  ctest: (n) => `    Start ${n}: t${n}\n${n}/30 Test #${n}: t${n} ......   Passed    0.01 sec`,
  xdist: (n) => `[gw${n % 2}] [ ${n}%] PASSED a.py::t${n}`,
  bun: (n) => `(pass) math > adds ${n} [0.${n}ms]`,
  deno: (n) => `adds ${n} ... ok (${n}ms)`,
  swift: (n) => `Test Case 'A.test${n}' started at 10:00\nTest Case 'A.test${n}' passed (0.001 seconds)`,
  zig: (n) => `${n}/30 test.${'abc'[n % 3]}...OK`,
  rules: () => `${'='.repeat(60)}\n\n`,
};

test.each(Object.entries(NOISE))('the lines of %s are dropped', (_, line) => {
  expect(withoutNoise(['start', ...times(30, line), 'end'].join('\n')).text.replace(/\n+/g, ' ')).toBe('start end');
});

test.each([
  (n: number) => `   Compiling crate${n} v1.0.0`,
  (n: number) => `[${n}/29] Building f${n}.o`,
  (n: number) => `copied ${n * 3}% so far`,
  (n: number) => `#5 ${n}.05MB / 30.00MB`,
  (n: number) => `${'⠋⠙⠹'[n % 3]} Resolving packages`,
])('of a stretch of progress the last line stays', (line) =>
  expect(withoutNoise(times(30, line).join('\n')).text).toBe(line(29)),
);

test('a repeated line is sent once, with its count', () => {
  expect(withoutNoise('warning: old\n'.repeat(50)).text).toBe('warning: old\n[The same line 49 more times]');
});

test('lines that repeat in a cycle are sent once, and the whole can be put together again', () => {
  const runs = fc.array(fc.tuple(fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 4 }), fc.nat(7)));
  fc.assert(
    fc.property(runs, (cycles) => {
      const lines = cycles.flatMap(([cycle, count]) => times(count, () => '').flatMap(() => cycle));
      const restored: string[] = [];
      for (const line of withoutNoise(lines.join('\n')).text.split('\n').filter(Boolean)) {
        const [, size = 1, count] = /^\[The same (?:line|(\d+) lines) (\d+) more times\]$/.exec(line) ?? [];
        const cycle = restored.slice(-size);
        restored.push(...(count ? times(+count, () => '').flatMap(() => cycle) : [line]));
      }
      expect(restored).toEqual(lines);
    }),
  );
  expect(withoutNoise('at f\nat g\n'.repeat(50)).text).toBe('at f\nat g\n[The same 2 lines 49 more times]');
});

test.each([
  String,
  (n: number) => `Checking account ${n}: balance ${n * 7}`,
  (n: number) => `2027/01/${n} 12:00:${n} GET /a 200`,
  (n: number) => `cpu${n} ${n >> 3}%`,
  (n: number) => `row ${n}: ${n * n}`,
  (n: number) => `src/${'abc'[n % 3]}.py   ${n}%`,
])('data is not taken for noise', (line) => {
  const text = times(50, line).join('\n');
  expect(withoutNoise(text).text).toBe(text);
});

test('no failure, warning or total is ever dropped, wherever it stands', () => {
  const important = [
    '....F..... [ 40%]',
    'not ok 7 - adds',
    '--- FAIL: TestAdd (0.00s)',
    '  ✗ adds',
    '[3/9] warning: unused variable',
    'Downloading x failed',
    '✓ 12 tests passed',
    '✓ built in 300ms',
    'ok  \tpkg/parser\t0.1s',
    'test result: ok. 3 passed; 0 failed',
    'Tests: 1 failed, 9 passed, 10 total',
  ];
  const noise = fc
    .tuple(
      fc.constantFrom(...Object.values(NOISE), (n: number) => `[${n}/29] Building f${n}.o`),
      fc.nat(20),
    )
    .map(([line, count]) => times(count, line).join('\n'));
  fc.assert(
    fc.property(fc.array(fc.oneof(noise, fc.constantFrom(...important))), (pieces) => {
      const { text } = withoutNoise(pieces.join('\n'));
      expect(pieces.filter((piece) => important.includes(piece) && !text.includes(piece))).toEqual([]);
    }),
  );
});

test('what a failure quotes stays exact among dropped passes', () => {
  const quoted = [`E   - ${'-'.repeat(20)}`, `      ${'='.repeat(20)}`, 'PASS 1 of the compiler', '....'].join('\n');
  expect(withoutNoise([...times(30, (n) => `a.py::t${n} PASSED`), quoted].join('\n')).text).toBe(quoted);
});

test('the start of the test that prints, crashes or hangs stays', () => {
  const { text } = withoutNoise([...times(30, NOISE.go!), '=== RUN   TestLast', 'panic: nil'].join('\n'));
  expect(text).toBe('=== RUN   TestLast\npanic: nil');
});

test('one long line of dots keeps its failures', () => {
  expect(withoutNoise(`${'.'.repeat(3000)}F${'.'.repeat(200)}`).text).toBe('[3000 dots]F[200 dots]');
});

test.each(['\b'.repeat(9), '\x1b[2K\x1b[1G'])('frames parted by %j are dropped too', async (separator) => {
  expect(await printed(times(300, (n) => `item ${1000 + n}`).join(separator))).toMatch(/^item 1299\n\[Left out/);
});

test('advice that a compiler repeats is given once, and every warning stays', () => {
  const warning = (n: number) => `warning: odd name\n --> a.rs:${n}`;
  const advice = (name: string) => `   = help: try this:\n           ${name}`;
  const output = [warning(1), advice('a'), warning(2), advice('a'), warning(3), advice('b')];
  expect(withoutNoise(output.join('\n')).text).toBe(output.toSpliced(3, 1).join('\n'));
});

test('each error keeps its notes, also when they are the same', () => {
  const error = (n: number) => `error[E0308]: mismatched types\n --> a.rs:${n}\n   = note: expected u8, found u16`;
  const output = ['warning: odd name', error(1), error(2), error(3)].join('\n');
  expect(withoutNoise(output).text).toBe(output);
});
