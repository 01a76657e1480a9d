import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillTemplate, type Template } from '../../../src/features/markdown-commands/template.ts';
import { splitWords } from '../../../src/runtime/extensions.ts';
import { expandTask } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';
import { model, workspace } from '../../support/index.ts';

const fillArguments = (body: string, argument: string, more: Partial<Template> = {}) =>
  fillTemplate({ body, first: 1, ...more }, argument).join('');

test('a Markdown command in a subfolder takes arguments', async () => {
  const project = workspace({ '~/.weft/commands/git/Fix.MD': 'Fix $1 as "$2" for $5.00. All: $ARGUMENTS' });
  const scripted = await model();
  await project.run(['-p', `/git:fix #7 "a $1 $& b"`, ...scripted.flags()]);
  expect(scripted.requests[0]?.items.at(-1)).toMatchObject({
    text: 'Fix #7 as "a $1 $& b" for $5.00. All: #7 "a $1 $& b"',
  });
});

test('an argument arrives unchanged, with or without a placeholder', () => {
  const argument = fc.array(fc.oneof(fc.string(), fc.constantFrom('$1', '$&', '$ARGUMENTS')), { minLength: 1 });
  fc.assert(
    fc.property(argument, (parts) => {
      const text = `x${parts.join('')}`;
      expect(fillArguments('<$ARGUMENTS>', text)).toBe(`<${text}>`);
      expect(fillArguments('Do', text)).toBe(`Do\n\n${text}`);
    }),
  );
});

test('quoted words come back as they were', () => {
  fc.assert(
    fc.property(fc.array(fc.string().filter((word) => !word.includes('"'))), (words) => {
      expect(splitWords(words.map((word) => `"${word}"`).join(' '))).toEqual(words);
    }),
  );
  expect(splitWords(`don't stop a="b c" it's`)).toEqual(["don't", 'stop', 'a=b c', "it's"]);
});

test.each([
  ['$0 is the first word under .claude', '~/.claude/commands/c.md', 'A=$0 B=$1', 'A=one B=two'],
  ['$1 is the first word elsewhere', '~/.weft/commands/c.md', 'A=$1 B=$2 C=$0', 'A=one B=two C=$0'],
  [
    'words may have names',
    '~/.claude/commands/c.md',
    '---\narguments: [from, to]\n---\n$from>$to $HOME',
    'one>two $HOME',
  ],
])('%s', async (_name, path, body, text) => {
  const [project, scripted] = [workspace({ [path]: body }), await model()];
  await project.run(['-p', '/c one two', ...scripted.flags()]);
  expect(scripted.requests[0]?.items.at(-1)).toMatchObject({ text });
});

test('a placeholder with nothing to fill it stays as written', () => {
  expect(fillArguments('$1, $2, ${3:-three} and \\$1', 'a')).toBe('a, $2, three and $1');
  expect(fillArguments('All: $ARGUMENTS', '')).toBe('All: $ARGUMENTS');
});

test.each([
  "Run awk '{print $2}' on it",
  "```sh\nps | awk '{print $1, $2}'\n```",
  'Use <Box padding="$4" />',
  '```tsx\n<Box gap="$1" margin="$2" />\n```',
  'Scripts start with `cd "$(dirname "$0")"` and pass on `"$@"`',
])('the code in a skill is unchanged, and the argument arrives: %s', (body) => {
  for (const first of [0, 1] as const)
    for (const argument of ['one', 'a b c d e f'])
      expect(fillArguments(body, argument, { first })).toBe(`${body}\n\n${argument}`);
});

test('code in a file that takes arguments is filled, except for its own variables', () => {
  const body = '`gh issue view $1 | awk \'{print $1}\'` `p="$4"`';
  expect(fillArguments(body, '7 b c d', { takesArguments: true })).toBe(
    '`gh issue view 7 | awk \'{print $1}\'` `p="$4"`\n\n7 b c d',
  );
});

test('an argument stays text in an inline command, however the placeholder is quoted', () => {
  const word = fc.string({ minLength: 1 }).filter((text) => !text.includes('"'));
  fc.assert(
    fc.property(word, (text) => {
      const [piece] = fillTemplate({ body: '!`printf %s/ $1 "$1" \'$1\'`', first: 1 }, `"${text}"`);
      expect(execFileSync('sh', ['-c', (piece as { command: string }).command], { encoding: 'utf8' })).toBe(
        `${text}/`.repeat(3),
      );
    }),
    { numRuns: 25 },
  );
});

async function inline(argument: string, ...flags: string[]) {
  const project = workspace({ '~/.claude/commands/c.md': 'State: !`touch made; echo out$((1+1))` $ARGUMENTS' });
  const scripted = await model();
  const run = await project.run(['-p', `/c ${argument}`, ...flags, ...scripted.flags()]);
  return { project, run, sent: scripted.requests[0]?.raw };
}

test('an inline command that is allowed is replaced by its output, and one in the argument is not run', async () => {
  const { project, sent } = await inline('!`touch other`', '--mode', 'full');
  expect(sent).toContain('State: out2');
  expect(project.exists('other')).toBe(false);
});

test('an inline command that nobody can approve does not run, and the exit code says so', async () => {
  const { project, run, sent } = await inline('');
  expect([project.exists('made'), run.code]).toEqual([false, 4]);
  expect(sent).not.toContain('out2');
});

test("a command whose name is a built-in one's is named", async () => {
  const project = workspace({ '~/.claude/commands/help.md': 'Help me' });
  const run = await project.run(['-p', '/status', ...(await model()).flags()]);
  expect(run.stderr).toContain('~/.claude/commands/help.md is not used');
});

test.each([
  'Fix $ARGUMENTS\n```sql\nSELECT * FROM t WHERE id = $1\n```',
  'Fix $ARGUMENTS, then `run "$@"`',
  'Fix it\n```sh\ngreet() { echo "$1"; }\n```',
  'Fix it\n```sh\ncd "$(dirname "$0")"\n```',
])("a command's script keeps its own variables: %j", (body) => {
  const filled = body.includes('$ARGUMENTS') ? body.replace('$ARGUMENTS', 'a b') : `${body}\n\na b`;
  expect(fillArguments(body, 'a b', { first: 0, takesArguments: true })).toBe(filled);
});

test('commands are found in CLAUDE_CONFIG_DIR, and count from $0 there', async () => {
  const [project, scripted] = [workspace({ '~/work/commands/c.md': 'A=$0' }), await model()];
  await project.run(['-p', '/c one', ...scripted.flags()], { env: { CLAUDE_CONFIG_DIR: project.path('~/work') } });
  expect(scripted.requests[0]?.items.at(-1)).toMatchObject({ text: 'A=one' });
});

test.each([
  '```sql\nSELECT * FROM t WHERE id = $1\n```',
  "Swap them with `text.replace(/(a)(b)/, '$2$1')`",
  'The plan costs $5/month, and the padding is $4',
  'Write `` !`date` `` to include the date',
])("a file of Claude Code's that takes arguments keeps what is no placeholder: %s", (body) => {
  const argument = 'a b c d e f';
  expect(fillArguments(body, argument, { first: 0, takesArguments: true })).toBe(`${body}\n\n${argument}`);
});

test("a project's command that is a link to a secret file is not offered", async () => {
  const project = workspace({ '.env': 'private words', '.weft/commands/own-plain.md': 'Text' });
  symlinkSync(project.path('.env'), project.path('.weft/commands/own-leak.md'));
  const { app } = await startApp([], {}, { cwd: project.cwd, env: project.env, overrides: { trust: true } });
  expect((await app.slashCommands()).map(({ name }) => name).filter((name) => name.startsWith('own-'))).toEqual([
    'own-plain',
  ]);
});

test("a folder's name stays text in an inline command", () => {
  const variables = { CLAUDE_SKILL_DIR: '/my skills; b' };
  expect(fillTemplate({ body: '!`ls ${CLAUDE_SKILL_DIR}`', first: 1, variables }, '')).toEqual([
    { command: "ls '/my skills; b'" },
  ]);
});

test('an inline command that was refused counts against one turn only', async () => {
  const { app } = await startApp([], { '~/.weft/commands/c.md': 'State: !`touch made`' });
  const first = await app.send(String(await expandTask(app, '/c')));
  expect([first.status, (await app.send('more')).status]).toEqual(['denied', 'done']);
});
