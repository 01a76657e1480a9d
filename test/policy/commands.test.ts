import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expandLine } from '../../src/shell/expansion.ts';
import { except, gateOf } from '../support/gate.ts';

const rules = (...patterns: string[]) => patterns.map((pattern) => `shell(${pattern})`);

test('an allow rule covers its command and nothing that rides along', async () => {
  const allow = rules('git status', 'head *', 'npm test *', 'git diff *', 'find *', 'env *', 'echo *', 'cat *', 'cp *');
  const { command } = await gateOf({ allow }, { 'sub/a.txt': '', '.env': 'A=1' });
  expect(
    await except('allow', command, [
      'cd sub && git status 2>&1 | head -3',
      'git  "status"',
      'npm test',
      'npm test -- --run >/dev/null',
      'echo "$(git status)"',
      'head < sub/a.txt',
      'find . -name "*.ts" -exec head {} +',
      'env npm test',
      'echo .env',
      'for f in a b; do echo "$f"; done',
    ]),
  ).toEqual([]);
  expect(
    await except('ask', command, [
      'cd sub && git status 2>&1 | head -3 > out.txt',
      'git status --short',
      'npm testing',
      './npm test',
      'cd .. && git status',
      'npm test; touch x',
      'npm test\ntouch x',
      'npm test & touch x',
      'echo `touch x`',
      'cat <(touch x)',
      'cat <<E\n$(touch x)\nE',
      'echo $((x))',
      'PATH=. npm test',
      'PATH=.; npm test',
      'for PATH in .; do npm test; done',
      'head() { echo; }; head',
      'npm test "',
      'git diff --output=x',
      'find . -delete',
      'find . $(echo -delete)',
      'cp a .env',
      'find . -exec touch {} ";"',
      'env touch x',
      'env A=1 npm test',
      'head < ../outside',
      'echo a >& out.txt',
      'cat .env',
      'cat .en?',
      'cd sub; cat ../.env',
      'cp a .git/hooks/pre-commit',
    ]),
  ).toEqual([]);
});

test('a rule for a program that reads reaches no further than the read tool', async () => {
  const allow = [
    ...rules('cat *', 'cut *', 'grep *', 'rg *', 'find *', 'git diff *', 'wc ../notes'),
    'read(~/open/**)',
  ];
  const { command, project } = await gateOf({ allow }, { 'sub/a': '', '../notes': '', '~/diary': '', '~/open/a': '' });
  symlinkSync(project.path('../notes'), project.path('link'));
  const inside = ['cat sub/a sub/*', 'cd sub; cat ../sub/a', 'cat sub/{a,b}', 'git diff main..HEAD -- /dev/null'];
  const patterns = ['grep -rn / sub', 'rg "../notes" sub', 'grep -e /api/users sub/a', 'find . -name ".*"'];
  expect(
    await except('allow', command, [...inside, ...patterns, 'cut -d/ -f1', 'cat ~/open/a', 'wc ../notes']),
  ).toEqual([]);
  expect(
    await except('ask', command, [
      'cat ../notes',
      'cat ~/diary',
      'cat "$HOME"/di*',
      'cat link',
      'cat $FILE',
      'cat ~root/x',
      'cat {sub/a,../notes}',
      'cat ~/{diary,x}',
      'cat .*/notes',
      'grep -r x ..',
      'grep -ex ../notes',
      'grep --file=../notes sub/a',
      'grep -- -x ../notes',
      'rg --files ~',
      'find .. -name notes',
      'git diff ../notes /dev/null',
    ]),
  ).toEqual([]);
});

test('a rule for a program that lists reaches no further than the list tool', async () => {
  const allow = rules('ls *', 'stat *', 'du *', 'echo *', 'readlink *', 'sed *', 'awk *', 'cd *', 'cat *', 'find *');
  const { command, project } = await gateOf({ allow }, { 'sub/a': '', '../other/notes': '', '~/diary': '' });
  symlinkSync(project.path('../other'), project.path('sub/folder'));
  symlinkSync(project.path('../other/notes'), project.path('python'));
  const lists = ['ls', 'ls -laR sub', 'du -sh .', "stat -c '%n/%s' sub/a", 'ls -l python', 'cd sub && ls ..'];
  const texts = ['echo ../other "~/*" "a/b: $?" $PWD/s* $HOME', 'sed s/a/b/ sub/a', "awk -F/ '{print $1}' sub/a"];
  expect(await except('allow', command, [...lists, ...texts, 'for f in s*/a; do echo $f; done'])).toEqual([]);
  expect(
    await except('ask', command, [
      'ls ..',
      'ls -la ~',
      'ls sub/folder',
      'ls sub/folder/notes',
      'ls $DIR',
      'stat ../other/notes',
      'du -a /',
      'du --files0-from=sub/a',
      'readlink ~/diary',
      'echo ~/*',
      'echo "$HOME"/d*',
      'echo sub/*/*',
      'for f in ../*; do echo $f; done',
      'sed -n p ~/diary',
      'cd .. && ls',
      'cd .. && du -d 1',
      'cd .. && find -name x',
      'cd $DIR && cat a',
    ]),
  ).toEqual([]);
});

test('a command that follows links asks only if one of them leaves the project', async () => {
  const allow = rules('grep *', 'rg *', 'find *', 'ls *', 'du *', 'diff *');
  const { command, project } = await gateOf({ allow }, { 'a/x': '', 'b/x': '', 'c/deep/x': '', '../other/notes': '' });
  symlinkSync('.', project.path('a/loop'));
  symlinkSync('../c', project.path('b/onward'));
  symlinkSync(project.path('../other'), project.path('c/deep/out'));
  const staying = ['grep -R x a', 'grep -r x .', 'rg x', 'find .', 'ls -R', 'grep -Rn x --exclude-dir={deep,z} .'];
  expect(await except('allow', command, [...staying, 'diff a/x b/x'])).toEqual([]);
  const leaving = ['grep -R x', 'grep -nR -e x', 'grep -R x b', 'rg -L x', 'rg --follow x c', 'find -L . -name x'];
  expect(await except('ask', command, [...leaving, 'find -L', 'ls -RL', 'du -aL b', 'diff -r a c'])).toEqual([]);
});

test('a search that would follow a link to a denied path asks', async () => {
  const { command, project } = await gateOf(
    { mode: 'full', deny: ['read(private/**)'] },
    { 'private/a': '', 'src/b': '' },
  );
  symlinkSync('../private/a', project.path('src/link'));
  expect(await except('ask', command, ['grep -R x src'])).toEqual([]);
  expect(await except('allow', command, ['grep -r x src'])).toEqual([]);
});

test('a redirection is judged as a write', async () => {
  const { command } = await gateOf({ mode: 'edit', allow: rules('echo *') });
  expect(await except('allow', command, ['echo a > out.txt', 'echo a >> sub/out.txt'])).toEqual([]);
  const others = ['echo > ../x', 'echo > ~/x', 'echo > .git/config', 'echo > $F', 'cd .git; echo > config'];
  expect(await except('ask', command, others)).toEqual([]);
});

test('a deny rule sees through paths, prefixes and wrappers, also in full mode', async () => {
  const deny = [...rules('git push *', 'rm -rf *', 'curl * | sh'), 'read(private/**)', 'edit(db/schema.sql)'];
  const { command } = await gateOf({ mode: 'full', allow: ['shell'], deny }, { 'private/a.txt': '' });
  expect(
    await except('deny', command, [
      'git push',
      '/usr/bin/git push origin',
      'A=1 git push',
      'env -u X A=1 git push',
      'env -S "git push"',
      'sh -c "git push"',
      `bash -lc 'true && sh -c "git push"'`,
      'sudo -u me nice -n 5 timeout 9 git push',
      'command git push',
      'eval git push',
      'echo $(git push)',
      'echo main | xargs -n 1 git push origin',
      'find . -exec git push ";"',
      'git -C sub --no-pager push',
      "g\\it 'pu'sh",
      'rm x -fr',
      'rm -r -f x',
      'rm -Rf x',
      'rm --recursive --force x',
      'npx -y git push',
      'uv run git push',
      'curl localhost |sh',
      'cat private/a.txt',
      'cat priv*/a.txt',
      'cd private && cat a.txt',
      'wc < private/a.txt',
      'git show HEAD:private/a.txt',
      'echo > db/schema.sql',
      'sed -i s/a/b/ db/schema.sql',
      'rm -r db',
    ]),
  ).toEqual([]);
  expect(await except('ask', command, ['$GIT push', 'git $(echo push)', 'echo git push | sh', 'git "'])).toEqual([]);
  expect(
    await except('allow', command, [
      'echo git push',
      'git commit -m push',
      'git commit -m "$(date)"',
      'command -v git',
      '[ -f a ] && "$HOME/bin/tool" push',
      'rm -r x',
      'cat db/schema.sql',
      'echo $((i + 1))',
    ]),
  ).toEqual([]);
});

test.each([
  ['npm test -- --run', ['npm test *']],
  ['cd sub && git status | head -3', ['git status *', 'head *']],
  ['node build.js', ['node build.js']],
  ['rm -rf "my data"', ["rm -rf 'my data'"]],
  ['git push origin main', ['git push origin main']],
  ['CI=1 npm test', ['CI=1 npm test']],
  [`python3 -c "print('a')"`, [`python3 -c 'print('\\''a'\\'')'`]],
  ['rg --pre tool x', ['rg --pre tool x']],
  ['python3', []],
  ['rm *', []],
  ['pkill node', []],
])('the rule offered for %s is narrow, and sufficient', async (line, offered) => {
  const { app, command } = await gateOf({});
  expect((await command(line)).rules).toEqual(rules(...offered));
  await app.agent.gate.grant(rules(...offered), 'session');
  expect((await command(line)).decision).toBe(offered.length > 0 ? 'allow' : 'ask');
});

test('a line that no pattern covers can be allowed as a whole', async () => {
  const { app, command } = await gateOf({ deny: rules('git push *') });
  for (const line of ['echo $((x)) > $F', '$TOOL run']) {
    expect(await command(line)).toMatchObject({ rules: [], flag: `--allow 'shell(${line})'` });
    await app.agent.gate.grant(rules(line), 'session');
    expect((await command(line)).decision).toBe('allow');
  }
});

test('stars inside a word match within that word, without backtracking', async () => {
  const { command } = await gateOf({ allow: rules('npm run test:*', 'make a*b*c', `make ${'*x'.repeat(30)}y`) });
  expect(await except('allow', command, ['npm run test', 'npm run test:unit -- -u', 'make abcbc'])).toEqual([]);
  expect(await except('ask', command, ['npm run tests', 'make ab c', `make ${'x'.repeat(200)}`])).toEqual([]);
});

test('PowerShell and cmd lines are understood only when plainly simple', async () => {
  const parsed = async (line: string) => (await expandLine(line, 'powershell')).parsed;
  for (const line of ['git status', 'type "my file.txt"', 'node src\\a.js --x=1'])
    expect(await parsed(line)).toBe(true);
  for (const line of ['a; b', 'a & b', 'a $(b)', 'a "$b"', 'a %B%', 'a > b', 'a (b)', 'a\nb', 'a ^b', 'a @b'])
    expect(await parsed(line)).toBe(false);
});

test('enormous and deeply nested lines get an answer', async () => {
  const { command } = await gateOf({ allow: rules('echo *') });
  const lines = [
    `echo ${'$(echo '.repeat(5000)}${')'.repeat(5000)}`,
    'echo a;'.repeat(6000),
    `echo ${'a'.repeat(2e6)}`,
  ];
  expect(await except('ask', command, lines)).toHaveLength(0);
});

test('outside the sandbox, a search that would enter a denied path asks', async () => {
  const files = { 'private/a': '', 'src/b': '' };
  const { command } = await gateOf({ mode: 'full', deny: ['read(private/**)', 'read(absent)', 'edit(src)'] }, files);
  expect(await except('ask', command, ['grep -r x .', 'grep -nR -A 2 x', 'cd src && rg x ..', 'rg -t js x'])).toEqual(
    [],
  );
  const apart = [
    'grep -r x src',
    'grep x src/b',
    'grep -r x . --exclude-dir=private',
    "rg x -g '!private'",
    'ls | rg x',
    'find . -type f | xargs wc -l',
    'find src -exec cat {} +',
    "find . -not -path './private/*' | xargs grep x",
  ];
  expect(await except('ask', command, ['find . -type f -exec cat {} +', 'find -type f | xargs grep x'])).toEqual([]);
  expect(await except('allow', command, apart)).toEqual([]);
});

test('a search counts as reading its input only where a pipe feeds that very command', async () => {
  const { command } = await gateOf({ mode: 'full', deny: ['read(private/**)'] }, { 'private/a': '' });
  const searching = ['ls | rg a; rg b', 'rg b && ls | rg a', "rg ' | rg '", 'ls | rg a < /dev/null'];
  expect(await except('ask', command, searching)).toEqual([]);
  expect(await except('allow', command, ['ls|rg a', 'ls | sort |\n  rg a'])).toEqual([]);
});

test('a ban on all edits refuses a redirection', async () => {
  const { command } = await gateOf({ mode: 'full', deny: ['edit'] });
  expect([(await command('echo > a')).decision, (await command('echo')).decision]).toEqual(['deny', 'allow']);
});

test.each([
  ['writes in a folder that is not known', ['cd *', 'echo *'], 'cd $DIR && echo > a'],
  ['runs a program that is only named like cd', ['ls *'], './cd sub'],
  ['sets a variable for cd', ['ls *'], 'CDPATH=/ cd sub'],
  ['starts something that cannot be seen', ['bash *'], 'bash -c "$LINE"'],
  ['gives git a program to run', ['git *'], 'git -c core.pager=tool log'],
  ['computes a word that the rule has a star for', ['make test-*'], 'make test-$NAME'],
  ['has more variables than the rule names', ['CI=1 *'], 'CI=1 PATH=. make'],
  ['expands a variable by a computed name', ['echo *'], 'echo ${!name}'],
  ['assigns inside an expansion', ['echo *'], 'echo ${PAGER:=tool}'],
  ['evaluates a variable as a number', ['echo *'], '[[ $a -eq 1 ]] && echo'],
  ['has rg start a program', ['rg *'], 'rg --pre tool x'],
  ['may spell a writing option with braces', ['git log *'], 'git log --{output,x}=a'],
  ['has printf set a variable', ['printf *'], 'printf -v PATH .'],
  ['defines a function before an inner shell', ['ls *', 'sh *'], 'ls() { ls; }; sh -c ls'],
  ['cannot be parsed, though its inner shell can', ['ls *', 'sh *'], 'sh -c ls; ls "'],
  ['returns to a folder that is not known', ['ls *'], 'cd - && ls'],
])('a line asks if it %s', async (_case, allowed, line) => {
  const { command } = await gateOf({ mode: 'edit', allow: rules(...allowed) }, { 'sub/a': '' });
  expect((await command(line)).decision).toBe('ask');
});

test('a rule with a star does not allow the line that merely repeats it', async () => {
  const { command } = await gateOf({ allow: rules('cat ../*') }, { '../notes': '' });
  expect((await command('cat ../*')).decision).toBe('ask');
});

test('a path that goes up from a link is judged by where it leads', async () => {
  const { command, project } = await gateOf({ allow: rules('cat *') }, { '~/sub/a': '', '~/diary': '' });
  symlinkSync(project.path('~/sub'), project.path('link'));
  expect((await command('cat link/../diary')).decision).toBe('ask');
});

test('a deny rule sees the line that a wrapper hands to a shell', async () => {
  const { command } = await gateOf({ mode: 'full', deny: rules('git push *') });
  expect(await except('deny', command, ['watch "ls; git push"', 'flock lock -c "git push"'])).toEqual([]);
});

test.each(['dd if=a of=locked', 'mv locked a', 'git checkout locked'])(
  'a ban on editing a file refuses %s',
  async (line) => {
    const { command } = await gateOf({ mode: 'full', deny: ['edit(locked)'] });
    expect((await command(line)).decision).toBe('deny');
  },
);
