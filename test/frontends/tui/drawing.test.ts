import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Draft } from '../../../src/frontends/tui/input/draft.ts';
import { drawDraft } from '../../../src/frontends/tui/input/draft-layout.ts';
import { LiveScreen } from '../../../src/frontends/tui/screen/live-screen.ts';
import { unstyled, widthOf } from '../../../src/frontends/tui/text.ts';
import { drawMarkdown, MarkdownStream } from '../../../src/frontends/tui/transcript/markdown.ts';
import { translator } from '../../../src/i18n/index.ts';

const joined = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 80, size: 'max' }).map((parts) => parts.join(''));
const plain = (text: string, width: number) => drawMarkdown(text, width).map(unstyled);

test('Markdown is drawn the same however it is cut into deltas', () => {
  const marks = [
    '**',
    '*',
    '`',
    '_',
    '[',
    '](url)',
    '\n',
    '\r\n',
    '\n- ',
    '\n# ',
    '\n```js\n',
    '\n```\n',
    '\n|a|\n|-|\n',
  ];
  const words = ['word ', 'word ', 'longer-word ', 'and then some more ', '日本語。', '\x1b[2J'];
  fc.assert(
    fc.property(joined(...marks, ...words, ...words), fc.integer({ min: 1, max: 9 }), (text, size) => {
      const lines: string[] = [];
      const stream = new MarkdownStream(
        (finished) => lines.push(...finished),
        () => 20,
      );
      for (let at = 0; at < text.length; at += size) {
        stream.push(text.slice(at, at + size));
        stream.tail();
      }
      stream.end();
      expect(lines.map(unstyled)).toEqual(plain(text, 20));
      expect(unstyled(lines.join(''))).not.toContain('\x1b');
    }),
  );
});

test('highlighting never changes code', () => {
  const code = joined('"', "'", '`a', '/*', '*/', '//', '#', '${', '}', 'if ', '1', '\t', '\n', '<b>', '\\', '"""');
  fc.assert(
    fc.property(code, fc.constantFrom('ts', 'py', 'sh', 'html', 'yaml', 'constructor'), (text, language) => {
      expect(plain(`~~~${language}\n${text}\n~~~`, 40).slice(1, -1).join('\n')).toBe(text);
    }),
  );
});

test('a table is aligned by cells, and becomes records where it cannot fit', () => {
  const table = '| Name | Count |\n|---|--:|\n| 日本語 | 7 |\n| a longer name | 1234 |';
  expect(plain(table, 40)).toEqual([
    'Name           Count',
    '─────────────  ─────',
    '日本語             7',
    'a longer name   1234',
  ]);
  expect(plain(table, 16).slice(0, 3)).toEqual(['Name: 日本語', 'Count: 7', '']);
  expect(plain('这是**「重点」**内容', 40)).toEqual(['这是「重点」内容']);
});

test('no keys break a character or push the draft out of its rows', () => {
  const typed = fc.constantFrom('a', ' ', '語', '😀', 'e\u0301', '\t').map((text) => ({ name: 'text', text }));
  const names = 'left right backspace delete ctrl+j ctrl+w ctrl+u ctrl+k ctrl+y ctrl+t alt+b alt+d ctrl+-'.split(' ');
  const pressed = fc.constantFrom(...names).map((name) => ({ name, text: '' }));
  fc.assert(
    fc.property(fc.array(fc.oneof(typed, typed, pressed), { maxLength: 80, size: 'max' }), (keys) => {
      const draft = new Draft();
      for (const key of keys) draft.press(key);
      const { rows, caret } = drawDraft(draft, { width: 12, t: translator('en') });
      expect(draft.value.replace(/[a \t\n語]|😀|e\u0301/gu, '')).toBe('');
      expect(Math.max(caret.column, ...rows.map(widthOf))).toBeLessThanOrEqual(12);
      expect(rows[caret.row]).toBeDefined();
    }),
  );
});

test('after any frames the terminal holds each finished line once, followed by the last frame', async () => {
  const rows = (maxLength: number, ...extra: string[]) =>
    fc.array(fc.constantFrom('', 'a', 'ab', 'abc', '語', ...extra), { maxLength });
  const step = fc.record({
    finished: rows(12, 'wraps-around-twice-over'),
    tail: rows(3),
    notes: rows(3),
    menu: rows(2),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1 }), async (steps) => {
      const terminal = new xterm.Terminal({ cols: 10, rows: 10, convertEol: true, allowProposedApi: true });
      const screen = new LiveScreen();
      const frames = steps.map(({ finished, tail, notes, menu }) => {
        const frame = { tail, foot: [...notes, '>', ...menu], caret: { row: notes.length, column: 1 } };
        return screen.draw(finished, frame, { columns: 10, rows: 10 });
      });
      await new Promise<void>((resolve) => terminal.write(frames.join(''), resolve));

      const buffer = terminal.buffer.active;
      const shown = Array.from({ length: buffer.length }, (_, y) => buffer.getLine(y)!.translateToString(true));
      const { tail, notes, menu } = steps.at(-1)!;
      const history = steps.flatMap(({ finished }) => finished.flatMap((line) => line.match(/.{1,10}/g) ?? ''));
      expect(shown.join('\n').trimEnd()).toBe([...history, ...tail, ...notes, '>', ...menu].join('\n').trimEnd());
      expect(shown[buffer.baseY + buffer.cursorY]).toBe('>');
    }),
  );
});

test('prose keeps paths, arithmetic, addresses and indented code as written', () => {
  const address = `https://example.com/${'long/'.repeat(20)}`;
  const code = `    call(*a, *b, ${'argument, '.repeat(9)})`;
  for (const line of ['C:\\src\\_old\\*.txt', 'src/__init__.py or __main__', '2**3**4 and a*b*c', address, code])
    expect(plain(line, 39)).toEqual([line]);
  expect(plain(`- see ${address}`, 39)).toEqual(['• see', `  ${address}`]);
  expect(plain('snake\\_case, **bold**, 日本**語**\n> > - deep', 39)).toEqual([
    'snake_case, bold, 日本語',
    '│ │ • deep',
  ]);
});
