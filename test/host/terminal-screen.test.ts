import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TerminalScreen } from '../../src/host/terminal-screen.ts';

const open = () => new TerminalScreen({ rows: 4, columns: 10 });
const draw = async (screen: TerminalScreen, text: string) =>
  (await screen.write(Buffer.from(text))) + (await screen.flush());

test('every line is read once and whole, however it wraps and scrolls, and whenever it is read', async () => {
  const line = fc
    .array(fc.constantFrom('a', 'b c', '語'), { minLength: 1, maxLength: 30 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(line, fc.boolean(), fc.nat()), { maxLength: 10 }), async (steps) => {
      const screen = open();
      let read = '';
      for (const [text, readsNow, at] of steps) {
        const bytes = Buffer.from(`${text}\r\n`);
        for (const piece of [bytes.subarray(0, at % bytes.length), bytes.subarray(at % bytes.length)])
          read += await screen.write(piece);
        if (readsNow) read += await screen.flush();
      }
      expect(read + (await screen.flush())).toBe(steps.map(([text]) => `${text}\n`).join(''));
    }),
    { numRuns: 60 },
  );
});

test('a redrawn line is read in its last form, from the first line that changed', async () => {
  const screen = open();
  expect(await draw(screen, 'pick:\r\n> a\r\n  b\r\n1%\r99%')).toBe('pick:\n> a\n  b\n99%\n');
  expect(await draw(screen, '\r\x1b[2A  a\r\n> b')).toBe('  a\n> b\n99%\n');
});

test('a full-screen program is read as its screen, when that has changed', async () => {
  const screen = open();
  await draw(screen, 'before\r\n');
  expect(await draw(screen, '\x1b[?1049h\x1b[?1h\x1b[2;3Hhello')).toBe(
    '[Screen; cursor at row 2, column 8]\n\n  hello\n',
  );
  expect([await screen.flush(), screen.keysFor('\x1b[A\n')]).toEqual(['', '\x1bOA\r']);
  expect(await draw(screen, '\x1b[?1049lafter')).toBe('after\n');
});
