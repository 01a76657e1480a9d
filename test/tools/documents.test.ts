import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOf, editableText, withEditedCells } from '../../src/tools/documents/notebook.ts';
import { call, play } from '../support/index.ts';
import { pdf } from '../support/pdf.ts';

const PLOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const code = (source: string[], outputs: object[]) => ({ cell_type: 'code', id: 'a', outputs, source });
const NOTEBOOK = `${JSON.stringify(
  {
    cells: [
      { cell_type: 'markdown', source: '# Title' },
      code(['x = "a"\n', 'plot(x)'], [{ data: { 'image/png': PLOT, 'text/plain': ['<Figure>'] } }]),
      code(['1 / 0'], [{ output_type: 'error', ename: 'Zero', evalue: 'no', traceback: ['\x1b[31mat 1\x1b[0m'] }]),
    ],
    metadata: { scale: 'ONE' },
    nbformat: 4,
    nbformat_minor: 5,
  },
  null,
  1,
).replace('"ONE"', '1.0')}\n`;
const edit = (old_string: string, new_string: string) => call('edit', { path: 'a.ipynb', old_string, new_string });

test('a notebook is read as cells, and a plot is sent only when its cell is read alone', async () => {
  const { results, model } = await play({ 'a.ipynb': NOTEBOOK }, [
    call('read', { path: 'a.ipynb' }),
    call('read', { path: 'a.ipynb', offset: 2, limit: 1 }),
  ]);
  expect(results[0]).toContain(
    '[cell 1: markdown]\n# Title\n[cell 2: code]\nx = "a"\nplot(x)\n[output: plot, image/png; for all of it, read offset=2 limit=1]\n<Figure>\n[cell 3: code]\n1 / 0\n[output]\nat 1\nZero: no\n',
  );
  expect(model.requests.slice(1).map(({ raw }) => raw.includes(PLOT))).toEqual([false, true]);
});

test('a picture pasted into a cell and the frames of a progress bar are sent only with that cell alone', async () => {
  const picture = `![a](data:image/png;base64,${'QUJD'.repeat(500)})`;
  const cells = [{ cell_type: 'markdown', source: picture }, code(['fit()'], [{ text: ['\r1%', '\r50%', '\r100%'] }])];
  const read = (more = {}) => call('read', { path: 'a.ipynb', ...more });
  const { results } = await play({ 'a.ipynb': { cells } }, [read(), read({ limit: 1 })]);
  expect(results[0]).toContain('base64,[2000 characters left out; for all of it, read offset=1 limit=1])');
  expect(results[0]).toContain('[output; for all of it, read offset=2 limit=1]\n100%\n');
  expect(results[1]).toContain(picture);
});

test.each(['\n', '\r\n'])('an edit of a cell changes only its source (%j)', async (ending) => {
  const saved = (text: string) => text.replaceAll('\n', ending);
  const { project } = await play({ 'a.ipynb': saved(NOTEBOOK) }, [edit('x = "a"\nplot(x)', 'x = "b"\nshow(x)')]);
  expect(project.read('a.ipynb')).toBe(saved(NOTEBOOK.replace('\\"a\\"', '\\"b\\"').replace('plot(x)', 'show(x)')));
});

test('cells are added and removed by their headings, and metadata is edited as JSON', async () => {
  const { project } = await play({ 'a.ipynb': NOTEBOOK }, [
    edit('# Title', '# Title\n[cell: code]\nimport os'),
    edit('[cell 4: code]\n1 / 0\n', ''),
    edit('"scale": 1.0', '"scale": 2'),
  ]);
  expect(JSON.parse(project.read('a.ipynb'))).toMatchObject({
    cells: [
      { source: '# Title' },
      { cell_type: 'code', id: expect.any(String), execution_count: null, outputs: [], source: ['import os'] },
      JSON.parse(NOTEBOOK).cells[1],
    ],
    metadata: { scale: 2 },
  });
});

test('cells that are not edited keep their JSON, whatever their text', () => {
  const source = fc.string({ unit: fc.constantFrom('a', '\n', '\r', '"', '\\', '名', '[cell: raw]') });
  fc.assert(
    fc.property(fc.array(source, { minLength: 1 }), fc.nat(2), (sources, indent) => {
      const json = JSON.stringify({ cells: sources.map((one) => code([one], [])) }, null, indent);
      const cells = cellsOf(json)!;
      const text = editableText(cells);
      if (text) expect(withEditedCells(json, cells, text)).toBe(json);
    }),
  );
});

test('a PDF may have stray text before its signature, and its pages are sent once', async () => {
  const read = call('read', { path: 'a.pdf' });
  const { results } = await play({ 'a.pdf': `\r\n${pdf(...Array(30).fill('Some words'))}` }, [read, read]);
  expect(results).toEqual([expect.stringContaining('[page 30]\nSome words'), '[These pages: unchanged, shown above.]']);
});

test.each([
  ['UniGB-UCS2-H', 'GB1', '5e745ea6', '年度'],
  ['90ms-RKSJ-H', 'Japan1', '944e8e9f', '年次'],
  ['Identity-H', 'Japan1', '034b034d', 'あい'],
])('a PDF whose font names the character map %s keeps its text', async (map, ordering, codes, text) => {
  const system = `<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>`;
  const glyphs = `<</Type/Font/Subtype/CIDFontType0/BaseFont/F/CIDSystemInfo${system}/FontDescriptor<</FontName/F>>>>`;
  const file = pdf('x'.repeat(codes.length))
    .replace(/\(x+\)/, `<${codes}>`)
    .replace('Type1/BaseFont/Helvetica', `Type0/BaseFont/F/Encoding/${map}/DescendantFonts[${glyphs}]`);
  const { results } = await play({ 'a.pdf': file }, [call('read', { path: 'a.pdf' })]);
  expect(results).toEqual([`[page 1]\n${text}`]);
});

test('a PDF is read as text by page, and a damaged one is named as such', async () => {
  const { results } = await play({ 'a.pdf': pdf('First words', '', 'Last words'), 'b.pdf': '%PDF-1.4 broken' }, [
    call('read', { path: 'a.pdf', limit: 2 }),
    call('read', { path: 'a.pdf', offset: 3 }),
    call('read', { path: 'b.pdf' }),
  ]);
  expect(results).toEqual([
    expect.stringMatching(
      /^\[page 1\]\nFirst words\n\[page 2\]\n\(No text.*\n\[Pages 1-2 of 3. Continue with offset=3/,
    ),
    '[page 3]\nLast words',
    expect.stringContaining('b.pdf could not be read as a PDF'),
  ]);
});

test('a line that is too long is cut between characters', async () => {
  const files = { a: `a${'𠮷'.repeat(100_000)}`, b: '𠮷'.repeat(100_000) };
  const { results } = await play(files, [call('read', { path: 'a' }), call('read', { path: 'b' })]);
  for (const result of results) expect(result).toMatch(/^1\ta?(𠮷)+\n\[Line 1 is too long/u);
});
