import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { ignoreTest, walk } from '../../src/host/walk.ts';
import { requiredWords } from '../../src/tools/search/pattern.ts';
import { call, model, play, workspace } from '../support/index.ts';

const filler = Object.fromEntries(Array.from({ length: 210 }, (_, index) => [`filler/${index}.txt`, 'hay\n']));

test('grep honours ignore files and reads every encoding', async () => {
  const project = workspace({
    ...filler,
    '.gitignore': '\ufeff*.log\r\n!keep.log\r\nbuild/\r\n',
    'sub/.ignore': Buffer.from('\ufeffskipped.txt\r\n', 'utf16le'),
    '.env': 'TOKEN=needle',
    'a.txt': 'one\r\nneedle\r\nthree\r\n',
    '.hidden': 'needle',
    'keep.log': 'needle',
    'drop.log': 'needle',
    'build/out.js': 'needle',
    'sub/skipped.txt': 'needle',
    'node_modules/x/index.js': 'needle',
    'binary.dat': 'needle\0',
    'cp932.txt': iconv.encode('needle 名前はまだありません。どこで生まれたか見当がつきません。', 'cp932'),
    'utf16.txt': Buffer.from('\ufeffneedle 名前', 'utf16le'),
    'utf32.txt': iconv.encode('needle', 'utf32le', { addBOM: true }),
  });
  const calls = [
    call('grep', { pattern: 'needle' }),
    call('grep', { pattern: '名前' }),
    call('grep', { pattern: '^NEED[[:alpha:]]+$', ignore_case: true, glob: 'a.*', context: 1 }),
    call('grep', { pattern: 'needle', path: 'build' }),
    call('grep', { pattern: 'needle', path: 'drop.log' }),
    call('grep', { pattern: 'skipped|absent', path: 'sub', glob: 'sub/.*' }),
    call('grep', { pattern: 'hay' }),
    call('grep', { pattern: 'needle(' }),
  ];
  const scripted = await model([{ calls }]);
  await project.run(['-p', 'search', ...scripted.flags()], { env: { PATH: '' } });
  const results = scripted.results();
  const files = (result = '') => result.split('\n').map((row) => row.split(':')[0]);
  expect(files(results[0])).toEqual(['.hidden', 'a.txt', 'cp932.txt', 'keep.log', 'utf16.txt', 'utf32.txt']);
  expect(files(results[1])).toEqual(['cp932.txt', 'utf16.txt']);
  expect(results.slice(2)).toEqual([
    'a.txt-1-one\na.txt:2:needle\n3-three',
    'build/out.js:1:needle',
    'drop.log:1:needle',
    'sub/.ignore:1:skipped.txt',
    expect.stringMatching(/^(filler.*\n){200}\[Only the first 200 matches/),
    expect.stringContaining('Escape ( )'),
  ]);
});

test('patterns mean what they mean to ripgrep, in any script, and brackets may be part of a name', async () => {
  const page = 'app/(auth)/[...slug]/page.tsx';
  const files = { [page]: 'needle', 'a.ts': 'needle', 'test/b.ts': 'needle', 'c.txt': 'o café\nfunção x-y\n名前 = 1' };
  const searches: [string, object, string][] = [
    ['glob', { pattern: page }, page],
    ['glob', { pattern: '**/(auth)/**/*.[jt]sx' }, page],
    ['glob', { pattern: '[!a]*.ts' }, 'test/b.ts'],
    ['grep', { pattern: 'needle', glob: 'test/' }, 'test/b.ts:1:needle'],
    ['grep', { pattern: 'needle', glob: '*.js,*.tsx' }, `${page}:1:needle`],
    ['grep', { pattern: 'needle', glob: '!{app,test}' }, 'a.ts:1:needle'],
    ['grep', { pattern: '\\bcafé\\b' }, 'c.txt:1:o café'],
    ['grep', { pattern: '\\A\\w+ (?P<x>\\p{L})\\-' }, 'c.txt:2:função x-y'],
    ['grep', { pattern: '\\x{540d}\\p{Han}' }, 'c.txt:3:名前 = 1'],
    ['grep', { pattern: 'é\\nf' }, 'No matches. A match cannot span lines.'],
  ];
  const { results } = await play(files, [{ calls: searches.map(([name, args]) => call(name, args)) }]);
  expect(results).toEqual(searches.map(([, , result]) => result));
});

test('a slow pattern still gives its answer', async () => {
  const { results } = await play({ 'a.txt': `${'a'.repeat(22)}!\naa` }, [call('grep', { pattern: '^(a+)+$' })]);
  expect(results).toEqual(['a.txt:2:aa']);
});

test('the words that rule files out are in every match', () => {
  const pieces = ['a', 'b', 'ab', '1', '|', '(', ')', '(?:', '(?!', '?', '*', '+', '{0,1}', '{2}', '[ab]', '[^a]', '.'];
  const escapes = ['\\.', '\\b', '\\w', '\\x61', '\\u0062', '\\1', '/', '^', '$'];
  const sources = fc.array(fc.constantFrom(...pieces, ...escapes), { minLength: 1, maxLength: 6 });
  const texts = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '1', '.', '/'), maxLength: 6 }), {
    minLength: 20,
  });
  fc.assert(
    fc.property(sources, texts, (source, samples) => {
      let pattern: RegExp;
      try {
        pattern = new RegExp(source.join(''));
      } catch {
        return;
      }
      const words = new RegExp(requiredWords(pattern) ?? '');
      expect(samples.filter((text) => pattern.test(text) && !words.test(text))).toEqual([]);
    }),
    { numRuns: 1500 },
  );
});

test('ignore files leave the same files as they do for git', async () => {
  const files = ['a.js', 'lib/a.js', 'sub/a.log', 'sub/lib/a.js', 'sub/lib/a.log', 'sub/lib/lib/b.js'];
  const project = workspace(Object.fromEntries(files.map((name) => [name, ''])));
  project.git('init');
  const rule = fc.tuple(
    fc.constantFrom('', '!'),
    fc.constantFrom('lib/', '/lib', '*.log', 'a.*', 'lib/*', '*', '*/', '**/lib/a.js', '[ab].j?', 'a\\.js ', '#a.js'),
  );
  const rules = fc.array(rule, { maxLength: 3 }).map((lines) => lines.map((line) => line.join('')).join('\n'));
  await fc.assert(
    fc.asyncProperty(rules, rules, async (outer, inner) => {
      project.write({ '.gitignore': outer, 'sub/.gitignore': inner });
      const expected = project.git('ls-files', '-o', '--exclude-standard').split('\n').filter(Boolean);
      const walked: string[] = [];
      await walk(project.cwd, { project: project.cwd }, ({ path, dirent, ignored }) => {
        if (!ignored && dirent.isFile()) walked.push(path);
        return true;
      });
      expect(walked.sort()).toEqual(expected.sort());
      const isIgnored = ignoreTest(project.cwd, project.cwd);
      expect(files.filter((path) => !isIgnored(path))).toEqual(files.filter((path) => expected.includes(path)));
    }),
    { numRuns: 80, examples: [['lib/\n*.log', '!lib/']] },
  );
});

test('a pattern that backtracks without end can be interrupted', async () => {
  const project = workspace({ 'a.txt': `${'a'.repeat(60)}!` });
  const scripted = await model([call('grep', { pattern: '(a+)+$' })]);
  const running = project.start(['-p', 'search', ...scripted.flags()]);
  await expect.poll(() => running.output.stderr).toContain('grep');
  running.child.kill('SIGINT');
  expect((await running.done).code).toBe(130);
});

test('glob lists the newest first, and list marks what it does not enter', async () => {
  const project = workspace({
    '.gitignore': 'dist/\n',
    'src/old.ts': '',
    'src/deep/new.ts': 'abc',
    'dist/built.ts': '',
    'cafe\u0301.md': '',
  });
  utimesSync(project.path('src/old.ts'), 1000, 1000);
  symlinkSync('..', project.path('src/up'));
  execFileSync('mkfifo', [project.path('src/pipe')]);
  const calls = [
    call('glob', { pattern: '*.ts' }),
    call('glob', { pattern: 'src/*.ts' }),
    call('glob', { pattern: 'café.*' }),
    call('list', { path: 'src', depth: 3 }),
    call('list', { depth: 2 }),
    call('list', { path: 'absent' }),
    call('grep', { pattern: 'abc', path: 'src/pipe' }),
    call('grep', { pattern: 'abc' }),
  ];
  const scripted = await model([{ calls }]);
  await project.run(['-p', 'look', ...scripted.flags()]);
  expect(scripted.results()).toEqual([
    'src/deep/new.ts\nsrc/old.ts',
    'src/old.ts',
    'cafe\u0301.md',
    'deep/\ndeep/new.ts 3 B\nold.ts 0 B\npipe 0 B\nup -> ..',
    expect.stringContaining('dist/ (ignored)\nsrc/'),
    expect.stringContaining('absent'),
    expect.stringContaining('not a regular file'),
    'src/deep/new.ts:1:abc',
  ]);
});

test('a pattern that leaves the project needs approval', async () => {
  const { run, results } = await play(
    { '../outside.txt': 'x' },
    [call('glob', { pattern: '../*.txt' })],
    ['--mode', 'ask'],
  );
  expect(run.code).toBe(4);
  expect(results[0]).not.toContain('outside.txt');
});

test.each([
  { '~/.config/git/ignore': '*.bak' },
  { '~/.gitconfig': '[core]\n\texcludesFile = ~/ignored # mine', '~/ignored': '*.bak' },
])("search heeds git's global ignore file, given %j", async (files) => {
  const project = workspace({ ...files, 'a.bak': 'needle', 'b.txt': 'needle' });
  project.git('init');
  const scripted = await model([call('grep', { pattern: 'needle' })]);
  await project.run(['-p', 'task', ...scripted.flags()]);
  expect(scripted.results()).toEqual(['b.txt:1:needle']);
});

test("in a linked worktree, search skips what the repository's info/exclude lists", async () => {
  const project = workspace({ 'a.txt': 'needle' });
  project.commit();
  project.git('worktree', 'add', '../linked');
  project.write({ '.git/info/exclude': 'scratch/\n', '../linked/scratch/b.txt': 'needle' });
  const scripted = await model([call('glob', { pattern: '*.txt' })]);
  await project.run(['-p', 'task', ...scripted.flags()], { cwd: '../linked' });
  expect(scripted.results()).toEqual(['a.txt']);
});

test('a search that finds nothing names the linked and ignored places that it passed over', async () => {
  const project = workspace({ '.gitignore': 'out/', 'out/a.txt': 'needle', '../shared/a.txt': 'needle', 'src/b': '' });
  symlinkSync('../shared', project.path('lib'));
  symlinkSync('src', project.path('covered'));
  const scripted = await model([
    call('grep', { pattern: 'needle' }),
    call('glob', { pattern: 'a.txt' }),
    call('grep', { pattern: 'needle', path: 'lib' }),
  ]);
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()]);
  const passed = 'Not searched, unless given as path: linked lib; ignored out/.';
  expect(scripted.results()).toEqual([
    `No matches. ${passed}`,
    `No files match. ${passed}`,
    expect.stringContaining('a.txt:1:needle'),
  ]);
});

test('a file that git tracks is searched although a rule ignores it', async () => {
  const project = workspace({ 'out/kept.txt': 'needle', 'gone.log': 'needle' });
  project.commit();
  project.write({ '.gitignore': 'out/\n*.log', 'out/built.txt': 'needle' });
  rmSync(project.path('gone.log'));
  const scripted = await model([call('grep', { pattern: 'needle' }), call('glob', { pattern: '*.{txt,log}' })]);
  await project.run(['-p', 'task', ...scripted.flags()]);
  expect(scripted.results()).toEqual(['out/kept.txt:1:needle', 'out/kept.txt']);
});

test('in a large repository too, a tracked file is searched although a rule ignores it', async () => {
  const kept = [':odd.log', 'a/b/c.tmp', 'a/out/kept.txt', 'excluded'];
  const project = workspace(Object.fromEntries([...kept, 'a/layout.txt'].map((name) => [name, 'needle'])));
  project.commit();
  const input = Array.from(
    { length: 9000 },
    (_, n) => `100644 ${'1'.repeat(40)}\tsource/of/the/program/file-${n}.txt\n`,
  );
  execFileSync('git', ['update-index', '--index-info'], { cwd: project.cwd, input: input.join('') });
  project.write({
    '.gitignore': 'out/\n*.log',
    'a/.gitignore': '*.tmp',
    '.git/info/exclude': 'excluded',
    'b.log': 'needle',
  });
  const search = (path: string) => call('grep', { pattern: 'needle', path, show: 'files' });
  const afterAdding = () => {
    project.git('add', '-f', 'b.log');
    return search('.');
  };
  const scripted = await model([search('a'), search('.'), afterAdding]);
  await project.run(['-p', 'task', ...scripted.flags()]);
  const all = [...kept, 'a/layout.txt'].sort();
  expect(scripted.results()).toEqual(
    [all.slice(1, -1), all, [...all, 'b.log'].sort()].map((paths) => paths.join('\n')),
  );
});

test('a large tree gives the same results with ripgrep as without it', async () => {
  const project = workspace({
    ...Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`a/${index}.txt`, ''])),
    'z/y/tracked.log': 'needle',
  });
  project.commit();
  const hidden = ['out/a', 'z/y/a.log', 'z/y/excluded', 'z/y/skipped', 'z/node_modules/a', 'z/.env'];
  project.write({
    ...Object.fromEntries([...hidden, 'z/.dot', 'z/y/b.tmp', 'z/y/-kept.log'].map((name) => [name, 'a Needle.'])),
    '.gitignore': '*.log\nout/\n*.{tmp,bak}',
    '.git/info/exclude': 'excluded',
    'z/y/.ignore': Buffer.from('\ufeffskipped', 'utf16le'),
    'z/.ignore': '!-kept.log',
    'z/binary': 'needle\0',
    'z/late-nul': `${'hay\n'.repeat(3000)}\0\nneedle`,
    'z/utf16.txt': Buffer.from('\ufeffneedle', 'utf16le'),
    'z/utf32.txt': iconv.encode('needle', 'utf32le', { addBOM: true }),
    'z/cp932.txt': iconv.encode('needle 名前はまだありません。どこで生まれたか見当がつきません。', 'cp932'),
  });
  const [git, rg] = ['git', 'rg'].map((name) => execFileSync('which', [name], { encoding: 'utf8' }).trim());
  project.write({
    '~/with/rg': `#!/bin/sh\necho >> '${project.path('~/runs')}'\nexec ${rg} "$@"\n`,
    '~/without/a': '',
  });
  chmodSync(project.path('~/with/rg'), 0o755);
  symlinkSync(git!, project.path('~/without/git'));
  const searches = [
    { pattern: 'NEEDLE', ignore_case: true },
    { pattern: 'Needle\\.|ne+dle', glob: '*.{txt,log}' },
  ];
  async function results(...folders: string[]) {
    const scripted = await model(searches.map((args) => call('grep', { ...args, show: 'files' })));
    await project.run(['-p', 'task', ...scripted.flags()], { env: { PATH: folders.map(project.path).join(':') } });
    return scripted.results();
  }
  const own = await results('~/without');
  expect(own[0]?.split('\n')).toEqual(
    ['.dot', 'cp932.txt', 'late-nul', 'utf16.txt', 'utf32.txt', 'y/-kept.log', 'y/b.tmp', 'y/tracked.log'].map(
      (name) => `z/${name}`,
    ),
  );
  expect(await results('~/with', '~/without')).toEqual(own);
  expect(project.read('~/runs')).toBe('\n\n');
});
