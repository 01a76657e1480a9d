import { execFileSync } from 'node:child_process';
import { linkSync, readdirSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, model, workspace } from '../../support/index.ts';
import { edit, homeText, shell, storeOf, treeOf, turn } from './helpers.ts';

const manyFiles = (content: (n: number) => string) =>
  Object.fromEntries(Array.from({ length: 220 }, (_, n) => [`src/${n}.txt`, content(n)]));

test('takes back an edit without git, keeps what the user made since, redoes, and tells the model', async () => {
  const project = workspace({ 'a.txt': 'old\n' });
  await turn(project, [edit('a.txt', 'old', 'new'), call('write', { path: 'deep/er/b.txt', content: 'b' })]);
  project.write({ 'mine.csv': '1,2\n' });

  const undo = await project.run(['undo']);
  expect(undo).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/restored +a\.txt\n +removed +deep\/er\/b\.txt/),
  });
  expect(readdirSync(project.cwd)).toEqual(['a.txt', 'mine.csv']);
  expect(project.read('a.txt')).toBe('old\n');
  expect((await project.run(['undo'])).stdout).toBe('Nothing to undo.\n');

  const next = await turn(project, [], ['-c']);
  expect(next.model.requests[0]?.raw).toContain('The user undid your changes to: a.txt');
  await project.run(['redo']);
  expect([project.read('a.txt'), project.read('deep/er/b.txt')]).toEqual(['new\n', 'b']);
});

test('keeps and names what the user changed, during the turn or after it', async () => {
  const project = workspace({ a: 'a1', b: 'b1', c: 'c1', d: 'd1' });
  await turn(project, [
    shell('printf a2 > a; printf b2 > b; printf d2 > d'),
    () => {
      project.write({ b: 'b2 mine', c: 'c2', mine: 'm' });
      return shell('printf " more" >> b');
    },
  ]);
  project.write({ a: 'a3' });

  const { stdout } = await project.run(['undo']);
  expect(['a', 'b', 'c', 'd', 'mine'].map(project.read)).toEqual(['a3', 'b2 mine', 'c2', 'd1', 'm']);
  expect(stdout).toMatch(/kept +a \(changed since\)\n +kept +b/);
});

test('covers what is in an ignored folder if a command names it or git tracks it', async () => {
  const project = workspace({
    '.gitignore': 'out/\n*.log\n',
    'sub/x.log': 'x',
    'out/y': 'y',
    'out/z': 'z',
    'out/t': 't',
  });
  project.commit();
  project.git('add', '-f', 'out/t');
  project.write({ 'clean.sh': 'rm .gitignore out/t' });
  const before = treeOf(project.cwd);
  await turn(project, [shell('cd sub && rm *.log; echo > new.log'), shell(`sh -c 'rm out/y'`), shell('sh clean.sh')]);

  await project.run(['undo', '--yes']);
  expect(treeOf(project.cwd)).toEqual(before);
});

test('restores odd names, empty folders and hard links, and never writes through a link planted since', async () => {
  const project = workspace({ 'dir/f': 'f', one: 'old', '~/elsewhere/keep': 'k' });
  linkSync(project.path('one'), project.path('~/twin'));
  execFileSync('sh', ['-c', `mkdir empty; echo x > "$(printf 'caf\\351\\n.txt')"`], { cwd: project.cwd });
  const { '/dir': _folder, '/dir/f': _file, ...rest } = treeOf(project.cwd);
  await turn(project, [shell('rm -r dir/f empty caf*'), edit('one', 'old', 'new')]);
  rmSync(project.path('dir'), { recursive: true });
  symlinkSync(project.path('~/elsewhere'), project.path('dir'));

  expect((await project.run(['undo'])).stdout).toMatch(/kept +dir\/f/);
  expect(treeOf(project.cwd)).toEqual({ ...rest, '/dir': expect.stringContaining('link') });
  expect([readdirSync(project.path('~/elsewhere')), project.read('~/twin')]).toEqual([['keep'], 'old']);
});

test('borrows from git only what it holds byte for byte, runs none of its programs, and outlives a prune', async () => {
  const project = workspace({ ...manyFiles((n) => `file ${n}\n`), 'crlf.txt': 'a\r\nb\r\n', 'rot.txt': 'abc\n' });
  project.write({ '.gitattributes': 'crlf.txt text\nrot.txt filter=rot\n' });
  project.git('init', '-b', 'main');
  project.git('config', 'filter.rot.clean', 'tr a-z n-za-m');
  project.commit();
  for (const key of ['filter.rot.clean', 'filter.rot.smudge', 'core.fsmonitor', 'core.pager'])
    project.git('config', key, `touch ${project.root}/ran`);
  const [before, gitBefore] = [treeOf(project.cwd), treeOf(project.path('.git'))];
  await turn(project, [shell('rm crlf.txt rot.txt src/1.txt')]);
  expect(readdirSync(`${storeOf(project)}/objects`)).toHaveLength(3);
  expect(treeOf(project.path('.git'))).toEqual(gitBefore);
  rmSync(project.path('.git/objects'), { recursive: true });

  await project.run(['undo']);
  expect(treeOf(project.cwd)).toEqual(before);
  expect(project.exists('../ran')).toBe(false);
});

test.each([
  ['index version 4', ['init'], ['update-index', '--index-version', '4']],
  ['SHA-256', ['init', '--object-format=sha256'], ['gc', '-q']],
])('trusts an index of %s only where line endings were not converted', async (_name, init, last) => {
  const project = workspace(manyFiles((n) => (n < 2 ? `${n}\r\n` : `${n}\n`)));
  project.git(...init);
  project.git('-c', 'core.autocrlf=true', 'add', '-A');
  project.git(...last);
  const before = treeOf(project.cwd);
  await turn(project, [shell('true')]);
  expect(readdirSync(`${storeOf(project)}/objects`)).toHaveLength(2);

  expect((await turn(project, [shell('rm -rf .git src')])).stderr).toContain('version control data: .git');
  await project.run(['undo']);
  expect(treeOf(project.cwd)).toEqual(before);
});

test('asks first when HEAD has moved, and leaves the commits alone', async () => {
  const project = workspace({ a: 'old' });
  project.commit();
  await turn(project, [edit('a', 'old', 'new')]);
  project.commit();

  expect(await project.run(['undo'])).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/HEAD.*restored +a.*--yes/s),
  });
  expect(project.read('a')).toBe('new');
  await project.run(['undo', '--yes']);
  expect([project.read('a'), project.git('show', 'HEAD:a')]).toEqual(['old', 'new']);
});

test('says what is too large before the command runs, and never deletes its only copy', async () => {
  const project = workspace({ 'big.bin': '' });
  truncateSync(project.path('big.bin'), 3e9);
  const { stderr } = await turn(project, [shell('mv big.bin moved.bin')]);
  expect(stderr).toMatch(/Undo cannot restore.*big\.bin/);

  expect(await project.run(['undo'])).toMatchObject({ code: 1, stdout: expect.stringContaining('no saved copy') });
  expect(statSync(project.path('moved.bin')).size).toBe(3e9);
});

test('in a home folder it says that it covers only what is named, and copies nothing else', async () => {
  const project = workspace({ '~/notes/a': 'a', '~/photos/b': 'b' });
  const { stderr } = await turn(project, [shell('ls . && rm -r notes')], [], '~');
  expect(stderr).toContain('In a home folder');
  expect(readdirSync(`${storeOf(project)}/objects`)).toHaveLength(1);
  await project.run(['undo'], { cwd: '~' });
  expect(project.read('~/notes/a')).toBe('a');
});

test('a turn that was killed in the middle of a command can be undone', async () => {
  const project = workspace({ a: 'old', b: 'b' });
  const before = treeOf(project.cwd);
  const scripted = await model([edit('a', 'old', 'new'), shell('rm b; echo c > c; echo more >> a; kill -9 $PPID')]);
  expect((await project.run(['-p', 'task', ...scripted.flags(), '--mode', 'full'])).code).toBeNull();
  expect(project.exists('c')).toBe(true);

  await project.run(['undo']);
  expect(treeOf(project.cwd)).toEqual(before);
});

test('a secret file that a killed command deleted comes back, and one that it left alone is not kept', async () => {
  const project = workspace({ '.env': 'A=deleted-value\n', id_rsa: 'untouched-value' });
  const scripted = await model([shell('rm .env; kill -9 $PPID')]);
  await project.run(['-p', 'task', ...scripted.flags(), '--mode', 'full']);

  await project.run(['undo']);
  expect([project.read('.env'), homeText(project).includes('untouched-value')]).toEqual(['A=deleted-value\n', false]);
});

test('a large repository is not copied, whatever git does to its files, unless a command prunes it', async () => {
  const project = workspace(manyFiles((n) => `file ${n}\n`));
  project.commit();
  await turn(project, [shell('echo more >> src/1.txt'), shell('git checkout src/1.txt'), shell('touch src/2.txt')]);
  expect(readdirSync(`${storeOf(project)}/objects`)).toHaveLength(2);

  project.write({ 'src/3.txt': 'only staged' });
  project.git('add', '-A');
  await turn(project, [shell('git reset -q --hard && git gc -q --prune=now')]);
  await project.run(['undo', '--yes']);
  expect(project.read('src/3.txt')).toBe('only staged');
});

test('stops relying on a repository that the user has replaced between two commands', async () => {
  const project = workspace(manyFiles((n) => `file ${n}\n`));
  project.commit();
  await turn(project, [
    shell('true'),
    () => {
      rmSync(project.path('.git'), { recursive: true });
      project.git('init');
      return shell('rm src/1.txt');
    },
  ]);
  await project.run(['undo', '--yes']);
  expect(project.read('src/1.txt')).toBe('file 1\n');
});

test('never deletes a file that was moved in, and waits to restore one whose place holds files of the user', async () => {
  const project = workspace({ a: 'a', '~/data.csv': 'only copy' });
  const { stderr } = await turn(project, [shell('mv ~/data.csv .'), shell('cp -p a b; rm a; mkdir a')]);
  expect(stderr).toMatch(/leave these in place.*: data\.csv\n/);
  project.write({ 'a/mine': 'mine' });
  expect((await project.run(['undo'])).code).toBe(1);
  expect([project.read('a/mine'), project.read('data.csv'), project.exists('b')]).toEqual(['mine', 'only copy', false]);

  rmSync(project.path('a/mine'));
  expect(await project.run(['undo'])).toMatchObject({ code: 1, stdout: expect.stringMatching(/skipped +data\.csv/) });
  expect([project.read('a'), project.read('data.csv')]).toEqual(['a', 'only copy']);
});

test('the store is private, and drops old turns with their copies', async () => {
  const project = workspace({ a: 'one' });
  await turn(project, [shell('echo two > a')]);
  const store = storeOf(project);
  const longAgo = new Date(Date.now() - 40 * 24 * 3600_000);
  for (const name of readdirSync(store, { recursive: true }) as string[]) {
    const stats = statSync(`${store}/${name}`);
    expect(stats.mode & 0o077).toBe(0);
    utimesSync(`${store}/${name}`, longAgo, longAgo);
  }
  project.write({ [`${store}/tally.json`]: JSON.stringify({ cleaned: longAgo.getTime(), grown: 0 }) });

  await turn(project, [edit('a', 'two', 'three')]);
  expect([readdirSync(`${store}/turns`).length, readdirSync(`${store}/objects`).length]).toEqual([1, 2]);
  await project.run(['undo']);
  expect(project.read('a')).toBe('two\n');
});
