import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, linkSync, lstatSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { png } from '../support/images.ts';
import { call, model, play, workspace } from '../support/index.ts';

const edit = (path: string, old_string: string, new_string: string) => call('edit', { path, old_string, new_string });
const read = (path: string, more = {}) => call('read', { path, ...more });
const write = (path: string, content: string) => call('write', { path, content });
const PNG = png();

test('an edit keeps legacy encodings, and refuses what they cannot hold', async () => {
  const gbk = Buffer.from(iconv.encode('# 配置\nn = 1\n', 'gbk'));
  // ED40 and FA5C are the same character, so re-encoding the whole file would change this line.
  const alias = Buffer.concat([iconv.encode('; 旧字体の例です ', 'cp932'), Buffer.from([0xed, 0x40, 0x0a])]);
  const { project, results } = await play(
    { 'ja.ini': Buffer.concat([iconv.encode('名前=表\n', 'cp932'), alias]), 'zh.py': gbk },
    [
      edit('ja.ini', '名前=表', '名前=表\n色=赤'),
      edit('ja.ini', '赤', '赤🙂'),
      read('zh.py'),
      edit('zh.py', 'n = 1', 'n = 2'),
    ],
  );
  expect(project.bytes('ja.ini')).toEqual(Buffer.concat([iconv.encode('名前=表\n色=赤\n', 'cp932'), alias]));
  expect(results[1]).toContain('not encodable');
  expect(results[2]).toContain('配置');
  expect([...project.bytes('zh.py')].filter((byte, index) => byte !== gbk[index])).toHaveLength(1);
});

test.each([
  ['C.UTF-8', '© 2020, £5', 'latin1'],
  ['zh_CN.UTF-8', '名前=表', 'cp932'],
])('under %s, a short file of %s in %s is recognised', async (LANG, text, encoding) => {
  const scripted = await model([read('a')]);
  await workspace({ a: iconv.encode(text, encoding) }).run(['-p', 'x', ...scripted.flags()], { env: { LANG } });
  expect(scripted.results()).toEqual([`1\t${text}`]);
});

test('edit and write keep a byte order mark, UTF-16, CRLF and damaged bytes', async () => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const damaged = (word: string) =>
    Buffer.concat([Buffer.from('日本語のテキストです'), Buffer.from([0xff]), Buffer.from(`\n${word}\n`)]);
  const { project, results } = await play(
    { wide: utf16('один\r\ntwo\r\n'), marked: '\ufeffa\r\nb\r\n', damaged: damaged('古い') },
    [
      read('wide'),
      edit('wide', 'two', 'два\n三'),
      read('marked'),
      write('marked', 'a\nc\nd\n'),
      edit('damaged', '古い', '新しい'),
    ],
  );
  expect(results[0]).toBe('1\tодин\n2\ttwo');
  expect(project.bytes('wide')).toEqual(utf16('один\r\nдва\r\n三\r\n'));
  expect(project.read('marked')).toBe('\ufeffa\r\nc\r\nd\r\n');
  expect(project.bytes('damaged')).toEqual(damaged('新しい'));
});

test('an edit keeps the mode and both kinds of link', async () => {
  const project = workspace({ 'run.sh': 'echo old\n' });
  chmodSync(project.path('run.sh'), 0o751);
  symlinkSync('run.sh', project.path('soft'));
  linkSync(project.path('run.sh'), project.path('hard'));
  await project.run(['-p', 'x', '--mode', 'edit', ...(await model([edit('soft', 'old', 'newer')])).flags()]);
  expect(project.read('hard')).toBe('echo newer\n');
  expect(lstatSync(project.path('soft')).isSymbolicLink()).toBe(true);
  expect(statSync(project.path('run.sh')).mode & 0o777).toBe(0o751);
});

test('write replaces only content that the model has seen', async () => {
  const project = workspace({ 'a.txt': 'one\n', 'b.txt': 'one\n', 'unread.txt': 'mine\n', 'long.txt': '1\n2\n3\n' });
  const scripted = await model([
    { calls: [read('a.txt'), read('b.txt'), read('long.txt', { limit: 2 })] },
    () => {
      appendFileSync(project.path('a.txt'), 'added by hand\n');
      utimesSync(project.path('b.txt'), 1, 1);
      return {
        calls: ['a.txt', 'b.txt', 'unread.txt', 'long.txt', 'new/deep/c.txt'].map((path) => write(path, 'two\n')),
      };
    },
  ]);
  await project.run(['-p', 'x', '--mode', 'edit', ...scripted.flags()]);
  expect(scripted.results()[3]).toContain('+added by hand');
  expect(['a.txt', 'b.txt', 'unread.txt', 'long.txt', 'new/deep/c.txt'].map(project.read)).toEqual([
    'one\nadded by hand\n',
    'two\n',
    'mine\n',
    '1\n2\n3\n',
    'two\n',
  ]);
});

test('a read counts only once its result has reached the model', async () => {
  const { project, results } = await play({ a: 'mine\n', b: 'one\rtwo\r' }, [
    { calls: [read('a'), write('a', 'blind\n'), read('b'), edit('b', 'two', '2')] },
    write('b', 'one\n2\nthree\n'),
  ]);
  expect(results[2]).toBe('1\tone\n2\ttwo');
  expect(['a', 'b'].map(project.read)).toEqual(['mine\n', 'one\r2\rthree\r']);
});

test('read answers at once for pictures, binaries, pipes, folders and near misses', async () => {
  const project = workspace({ 'a.png': PNG, 'a.bin': Buffer.alloc(9), 'src/Main.ts': '', empty: '' });
  execFileSync('mkfifo', [project.path('pipe')]);
  const scripted = await model([
    { calls: ['a.png', 'a.bin', 'pipe', '/dev/zero', 'src', 'src/main.js', 'empty'].map((path) => read(path)) },
  ]);
  await project.run(['-p', 'x', '--mode', 'full', ...scripted.flags()]);
  const expected = ['image/png', 'binary', 'pipe', 'device', 'folder', 'Main.ts', 'is empty'];
  expect(scripted.results()).toEqual(expected.map((word) => expect.stringContaining(word)));
});

test.each(['openai-chat', 'anthropic', 'openai-responses', 'gemini', 'ollama'] as const)(
  'pictures reach the model over %s',
  async (protocol) => {
    const project = workspace({ 'a.png': PNG, 'b.png': Buffer.concat([PNG, PNG]) });
    const scripted = await model([read('b.png')]);
    await project.run(['-p', 'compare @a.png, please', ...scripted.flags(protocol)]);
    expect(scripted.requests[0]?.raw).toContain(PNG.toString('base64'));
    expect(scripted.requests[1]?.raw).toContain(project.bytes('b.png').toString('base64'));
  },
);

test('a model without vision gets a notice instead of a picture', async () => {
  const { model, run } = await play(
    { 'a.png': PNG, '~/.weft/config.json': { providers: { openai: { images: false } } } },
    [read('a.png')],
  );
  expect(model.requests[1]?.raw).not.toContain(PNG.toString('base64'));
  expect(run.stderr).toContain('does not take images');
});

test('a large file is read in pages, and a long line in part', async () => {
  const late = iconv.encode(`${'plain text\n'.repeat(500_000)}名前=表です\n`, 'cp932');
  const lines = Array.from({ length: 500_000 }, (_, index) => `línea ${index + 1}`);
  const { results } = await play({ big: lines.join('\n'), minified: 'x'.repeat(300_000), late }, [
    {
      calls: [
        read('big'),
        read('big', { offset: 499_999 }),
        read('big', { offset: 600_000 }),
        read('minified'),
        read('late', { offset: 500_001 }),
      ],
    },
  ]);
  expect(results[0]).toMatch(/^1\tlínea 1\n.*Continue with offset=\d+\.\]$/s);
  expect(results[1]).toBe('499999\tlínea 499999\n500000\tlínea 500000');
  expect(results[4]).toBe('500001\t名前=表です');
  expect(results[2]).toContain('only 500000 lines');
  expect(results[3]).toMatch(/^1\tx{1000,45000}\n\[Line 1 is too long/);
});

test('a large image whose only line break is in its signature is still known as an image', async () => {
  const padded = Buffer.concat([Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')], 51_000_000);
  const { results } = await play({ 'a.png': padded }, [call('read', { path: 'a.png' })]);
  expect(results[0]).toMatch(/image\/png.*over the limit/);
});
