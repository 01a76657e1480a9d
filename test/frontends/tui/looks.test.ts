import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerColourQueries } from '../../../scripts/photograph.ts';
import { unstyled, widthOf } from '../../../src/frontends/tui/text.ts';
import { diffOf, drawDiff } from '../../../src/frontends/tui/transcript/diff.ts';
import { failureOf, tailOf } from '../../../src/frontends/tui/transcript/output.ts';
import { translator } from '../../../src/i18n/index.ts';
import { call } from '../../support/index.ts';
import type { TestTerminal } from '../../support/pty.ts';
import { openTerminal } from '../../support/terminal.ts';
import { numbered, session } from './support.ts';

const FULL = ['--mode', 'full'];
const shell = (command: string) => call('shell', { command });
const edit = call('edit', { path: 'a.ts', old_string: '100', new_string: '500' });
const files = { 'a.ts': '// limits\nconst limit = 100;\n' };

/** The cell at the start of `word`, in the first row that holds `row`. */
function cellAt({ emulator }: TestTerminal, row: string, word: string) {
  const { active } = emulator.buffer;
  const lines = Array.from({ length: active.length }, (_, y) => active.getLine(y)!);
  const line = lines.find((one) => one.translateToString().includes(row))!;
  return line.getCell(line.translateToString().indexOf(word))!;
}

async function afterEdit(env: Record<string, string>, shade?: 'light') {
  const { terminal } = await session([edit, 'Finished.'], { files, flags: FULL, env });
  if (shade) {
    await expect.poll(terminal.raw).toContain('\x1b]11;?');
    answerColourQueries(terminal.emulator, shade, terminal.type);
    await new Promise<void>((resolve) => terminal.emulator.write('\x1b]11;?\x07', resolve));
  }
  terminal.send('go');
  await terminal.waitFor('Finished.');
  return (word: string, row = '= 500') => cellAt(terminal, row, word);
}

test('a diff has tinted rows, syntax colours, marked words and dim context', async () => {
  const cell = await afterEdit({ COLORTERM: 'truecolor' });
  const backgrounds = [cell('limit'), cell('500'), cell('limit', '= 100')].map((one) => one.getBgColor());
  expect(new Set(backgrounds).size).toBe(3);
  expect(Math.max(...backgrounds)).toBeLessThan(0x800000);
  expect(cell('const').getFgColor()).not.toBe(cell('limit').getFgColor());
  expect(cell('limits', '// limits').isDim()).toBeTruthy();
});

test('a terminal that reports a light background gets light tints', async () => {
  expect((await afterEdit({ COLORTERM: 'truecolor' }, 'light'))('limit').getBgColor()).toBeGreaterThan(0xc00000);
});

test('with 16 colours a diff is red and green, with no tint', async () => {
  const cell = await afterEdit({ TERM: 'xterm' });
  expect([cell('limit').getFgColor(), cell('limit').isBgDefault(), !!cell('500').isInverse()]).toEqual([2, true, true]);
});

test('a wrapped diff keeps its gutter and every character', () => {
  const line = fc.array(fc.constantFrom('a', 'word ', '語', '😀', '"', '('), {
    minLength: 1,
    maxLength: 60,
    size: 'max',
  });
  fc.assert(
    fc.property(line, line, fc.integer({ min: 12, max: 40 }), (old, fresh, width) => {
      const [before, after] = [`-${old.join('')}\n`, `+${fresh.join('')}\n`];
      const rows = drawDiff(diffOf({ type: 'change', path: 'a.ts', before, after }), { width, t: translator('en') });
      const side = (sign: string) => rows.map(unstyled).flatMap((row) => (row[3] === sign ? row.slice(5) : []));
      expect([`${side('-').join('')}\n`, `${side('+').join('')}\n`]).toEqual([before, after]);
      expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(width);
    }),
  );
});

test('a diff wraps between words also on a line with wide characters', () => {
  const diff = diffOf({ type: 'change', path: 'a.ts', after: 'greet("你好", firstName, lastName)\n' });
  const rows = drawDiff(diff, { width: 35, t: translator('en') }).map((row) => unstyled(row).trimEnd());
  expect(rows).toEqual([' 1 + greet("你好", firstName,', '   + lastName)']);
});

test('a long message shows its start and its end, and its attachment follows it', async () => {
  const { terminal } = await session(['Finished.'], { files });
  terminal.send(`${numbered('log', 400).join('\n')}\nwhy does @a.ts fail?`);
  await terminal.waitFor('Finished.');
  expect(terminal.text()).toMatch(/› log-000\n.*… 388 more.*why does @a\.ts fail\?\n\n● read a\.ts/s);
  expect(terminal.text()).not.toContain('log-020');
});

test('a resumed conversation shows the failure of the job that woke the agent', async () => {
  const command = 'until [ -e go ]; do sleep 0.02; done; echo $((6 * 7)) problems; exit 3';
  const script = [call('shell', { command, background: true }), 'Started.', 'Noticed.'];
  const { terminal, project, model } = await session(script, { flags: FULL });
  terminal.send('go');
  await terminal.waitFor('◆');
  project.write({ go: '' });
  await terminal.waitFor(/Noticed.*◆/s);
  const resumed = openTerminal(project, [...model.flags(), '-c']);
  await resumed.waitFor('Noticed.');
  expect(resumed.text()).toMatch(/Job 1 has failed.*42 problems.*Noticed/s);
});

test('output without a final line break shows, and remarks for the model do not', async () => {
  const { terminal } = await session([{ calls: [shell('printf hi'), shell('true'), shell('exit 3')] }, 'Finished.'], {
    flags: FULL,
  });
  terminal.send('go');
  await terminal.waitFor('Finished.');
  expect(terminal.text()).toMatch(/printf hi {2}exit 0\n {2}│ hi\n/);
  expect(terminal.text()).not.toMatch(/\[exit code|no output/);
});

test('a folded failure shows the assertion, not the footer', async () => {
  const report = [
    'start',
    'FAIL adds numbers',
    'AssertionError: 3 is not 4',
    '    at sum.js:2:1',
    ...'abcdefghi',
    'Took 2 s',
  ];
  const { terminal } = await session([shell('cat report; false'), 'Finished.'], {
    flags: FULL,
    files: { report: report.join('\n') },
  });
  terminal.send('go');
  await terminal.waitFor('Finished.');
  expect(terminal.text()).toMatch(/│ FAIL adds numbers\n {2}│ AssertionError: 3 is not 4\n/);
  expect(terminal.text()).not.toContain('Took 2 s');
});

test.each([
  ['go test -v', ['=== RUN   TestB', '    b_test.go:12: got 5, want 4', '--- FAIL: TestB (0.00s)'], 'got 5, want 4'],
  ['Maven', ['[ERROR] Failures:', '[ERROR]   AppTest.adds:14 expected: <4> but was: <5>'], 'but was: <5>'],
  ['PHPUnit', ['1) CartTest::testTotal', 'Failed asserting that 4 is identical to 5.'], 'that 4 is identical'],
  ['ExUnit', ['  1) test total (CartTest)', '     Assertion with == failed', '     left:  4'], 'left:  4'],
  ['C', ["t: t.c:9: main: Assertion `total() == 5' failed."], 'total() == 5'],
  ['ESLint', ['a.js', "  3:7  error  'x' is never used  no-unused-vars", '', '✖ 1 problem'], 'never used'],
  ['Jest', ['  expect(received).toEqual(expected)', ...numbered('    same', 9), '-   5,', '+   4,'], '-   5,\n+   4,'],
  ['a script', ['FAIL: the total is 12, not 10'], 'the total is 12'],
])('the failure that %s reports is found among other lines', (_, report, wanted) => {
  const { lines } = failureOf([...numbered('before', 10), ...report, ...numbered('footer', 10)]);
  expect(lines.join('\n')).toContain(wanted);
});

test('a passing test or a quoted line that names an error is not taken for the failure', () => {
  const lines = ['✓ throws AssertionError', 'raises AssertionError ... ok', '  throw new AssertionError(obj);', '  ^'];
  expect(failureOf([...lines, ...lines, 'AssertionError: 1 == 2']).lines).toEqual(['AssertionError: 1 == 2']);
});

test('a full-screen program is folded to the top of its screen', () => {
  const screen = ['[Screen; cursor at row 1, column 1]', 'pick a', 'pick b', '', '# Rebase', '~', '~', '~'];
  expect(tailOf(screen).lines).toEqual(['pick a', 'pick b', '# Rebase']);
});

test('the error for a malformed command stays off the screen', async () => {
  const { terminal } = await session([call('shell', {}), 'Finished.']);
  terminal.send('go');
  await terminal.waitFor('✗ shell  invalid call\n\nFinished.');
});

test('a resumed conversation shows that a turn was interrupted, and has its name in the title', async () => {
  const { terminal, project, model } = await session([{ text: 'Half of it', fault: 'hang' }]);
  terminal.send('go');
  await terminal.waitFor('Half of it');
  terminal.press('escape');
  await terminal.waitFor('Interrupted.');
  terminal.send('/rename halves');
  await terminal.waitFor('called halves');
  terminal.press('ctrl+d');
  await terminal.exited;
  const resumed = openTerminal(project, [...model.flags(), '-c']);
  await resumed.waitFor('Half of it\n\n! Interrupted.');
  await expect.poll(resumed.raw).toContain(']2;halves · weft');
});

test("a sub-agent's report shows its start", async () => {
  const script = [call('agent', { task: 'look' }), 'The gist.\ntwo\nthree\nfour\nfive\nThe end.', 'Finished.'];
  const { terminal } = await session(script, { flags: FULL });
  terminal.send('go');
  await terminal.waitFor('Finished.');
  expect(terminal.text()).toContain('│ The gist.');
  expect(terminal.text()).not.toContain('The end.');
});

test('a command lists its files, a turn ends with its totals, and a resumed conversation looks the same', async () => {
  const script = [{ calls: [edit, shell("echo x > b.txt; printf 'Step 1\\rStep 2\\r\\ndone\\n'")] }, 'Finished.'];
  const { terminal, project, model } = await session(script, { files, flags: FULL });
  const conversation = (one: TestTerminal) => /› go.*◆ .*?\n/s.exec(one.text())?.[0];
  terminal.send('go');
  await terminal.waitFor(/│ Step 2\n {2}│ done\n {2}\+ b\.txt\n.*◆ 2 files \+2 −1 · \d/s);
  const resumed = openTerminal(project, [...model.flags(), '-c']);
  await resumed.waitFor('◆');
  expect(conversation(resumed)).toBe(conversation(terminal));
});

test('the title shows the task and that weft waits, and a path is a link', async () => {
  const { terminal, project } = await session([edit, 'Finished.'], { files });
  const titles: string[] = [];
  terminal.emulator.onTitleChange((title) => titles.push(title));
  terminal.send('raise the limit');
  await expect.poll(() => titles.at(-1)).toBe('? Waiting for you: raise the limit · weft');
  await terminal.answer('\r');
  await expect.poll(() => titles.at(-1)).toBe('raise the limit · weft');
  await terminal.waitFor('Finished.');
  expect(terminal.raw()).toContain(`\x1b]8;;file://${project.path('a.ts')}\x1b\\a.ts`);
  expect(terminal.text().match(/= 500/g)).toHaveLength(1);
  terminal.send('/rename limits');
  await expect.poll(() => titles.at(-1)).toBe('limits · weft');
});

test("a resumed conversation shows the user's own command, with a progress bar in its last state", async () => {
  const { terminal, project, model } = await session(['Finished.']);
  terminal.send("!printf 'Rebasing (1/2)\\rRebased it all.\\nsecond line\\n'");
  await terminal.waitFor('exit 0');
  terminal.send('go');
  await terminal.waitFor('◆');
  const resumed = openTerminal(project, [...model.flags(), '-c']);
  await resumed.waitFor(/exit 0\nRebased it all\.\nsecond line\n\n› go/);
});
