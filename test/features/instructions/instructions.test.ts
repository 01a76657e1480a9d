import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startApp } from '../../support/app.ts';
import { call, extendsRequest, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import { asker, userTexts } from '../../support/sessions.ts';
import type { Files } from '../../support/workspace.ts';

test('files join from the outermost to the nearest, in any case and encoding, identical ones once', async () => {
  const project = workspace({
    '~/.weft/AGENTS.md': 'GLOBAL',
    '../claude.md': Buffer.from('\ufeffOUTER 規則', 'utf16le'),
    'AGENTS.md': 'PROJECT\r\nrules\r\n',
    'CLAUDE.md': '\ufeffPROJECT\nrules',
    'app/Tsumugi.MD': 'NEAREST',
    'other/AGENTS.md': 'UNTOUCHED',
  });
  project.commit();
  const scripted = await model();
  await project.run(['-p', 'hi', ...scripted.flags()], { cwd: 'app' });
  expect(scripted.requests[0]?.raw.match(/GLOBAL|OUTER 規則|PROJECT|NEAREST|UNTOUCHED/g)).toEqual([
    'GLOBAL',
    'OUTER 規則',
    'PROJECT',
    'NEAREST',
  ]);
});

test("a subfolder's file is appended on first touch, once", async () => {
  const project = workspace({ 'a/AGENTS.md': 'OUTER', 'a/b/CLAUDE.md': 'INNER', 'a/b/x': '', 'a/b/y': '' });
  const scripted = await model([call('read', { path: 'a/b/x' }), call('read', { path: 'a/b/y' })]);
  const ask = asker(project, scripted);
  await ask('go');
  await ask('again', '-c');
  const marks = scripted.requests.map(({ raw }) => raw.match(/OUTER|INNER/g)?.join());
  expect(marks).toEqual([undefined, 'OUTER,INNER', 'OUTER,INNER', 'OUTER,INNER']);
  expect(extendsRequest(scripted.requests[0]!, scripted.requests[3]!)).toBe(true);
});

test('a link to a secret or out of the project is skipped and named', async () => {
  const project = workspace({ '.env': 'plain secret words', '~/notes': 'private words', 'docs/rules': 'LINKED' });
  symlinkSync('.env', project.path('AGENTS.md'));
  symlinkSync(project.path('~/notes'), project.path('CLAUDE.md'));
  symlinkSync('docs/rules', project.path('TSUMUGI.md'));
  const scripted = await model();
  const run = await asker(project, scripted)('hi');
  expect(run.stderr).toMatch(/Skipped AGENTS\.md.*Skipped CLAUDE\.md/s);
  expect(scripted.requests[0]?.raw.match(/secret words|private words|LINKED/g)).toEqual(['LINKED']);
});

test('a change between resumes arrives once, as an appended message', async () => {
  const project = workspace({ 'AGENTS.md': 'Use tabs.\nUse semicolons.' });
  const scripted = await model();
  const ask = asker(project, scripted);
  await ask('one');
  project.write({ 'AGENTS.md': 'Use tabs.' });
  await ask('two', '-c');
  await ask('three', '-c');
  rmSync(project.path('AGENTS.md'));
  await ask('four', '-c');

  expect(extendsRequest(scripted.requests[0]!, scripted.requests[3]!)).toBe(true);
  const [changed, gone] = [expect.stringMatching(/changed.*Use tabs\.\n</s), expect.stringContaining('None applies')];
  expect(userTexts(scripted.requests[3])).toEqual(['one', changed, 'two', 'three', gone, 'four']);
});

/** The marks, written as `M_NAME`, that each request holds. */
async function marksSent(project: ReturnType<typeof workspace>, script: Step[] = [], ...flags: string[]) {
  const scripted = await model(script);
  const run = await project.run(['-p', 'hi', ...flags, ...scripted.flags()]);
  return { run, marks: scripted.requests.map(({ raw }) => raw.match(/(?<=M_)[A-Z]+/g)?.join(' ') ?? '') };
}

test("other agents' files are sent, each text once, and an override replaces AGENTS.md", async () => {
  const project = workspace({
    '.github/copilot-instructions.md': 'M_COPILOT',
    '.cursorrules': 'M_CURSOR',
    'GEMINI.md': 'M_SAME',
    'AGENTS.md': 'M_REPLACED',
    'AGENTS.override.md': 'M_OVERRIDE',
    '.claude/CLAUDE.md': 'M_SAME',
    'CLAUDE.local.md': 'M_LOCAL',
    '.claude/rules/deep/a.md': 'M_RULE',
    '.cursor/rules/a.mdc': '---\nglobs: *.ts\nalwaysApply: true\n---\nM_ALWAYS',
    '.cursor/rules/b.mdc': '---\ndescription: M_DESCRIPTION\nglobs:\nalwaysApply: false\n---\nM_BODY',
    '.cursor/rules/c.mdc': '---\nalwaysApply: false\n---\nM_MANUAL',
  });
  const { marks, run } = await marksSent(project);
  expect(marks).toEqual(['COPILOT CURSOR OVERRIDE SAME LOCAL ALWAYS DESCRIPTION RULE']);
  expect(run.stderr).toContain('.cursor/rules/c.mdc');
});

test('imports are followed through cycles and links, once each, and never in code or to a secret', async () => {
  const project = workspace({
    'CLAUDE.md':
      'M_TOP\n@docs/style.md\nSee @link.md, `@code.md`, me@code.md and @scope/name.\n```\n@code.md\n```\n@.env @gone.md',
    'docs/style.md': 'M_STYLE (@more\\ words.md). @../CLAUDE.md',
    'docs/more words.md': 'M_MORE @style.md.',
    'code.md': 'M_CODE',
    '.env': 'M_SECRET',
  });
  symlinkSync('docs/style.md', project.path('link.md'));
  const { marks, run } = await marksSent(project);
  expect(marks).toEqual(['TOP STYLE MORE']);
  expect(run.stderr).toMatch(/gone\.md.*Skipped \.env/s);
});

test('an import from outside the project needs trust, also through a link', async () => {
  const project = workspace({ 'CLAUDE.md': '@~/mine.md @inner.md', '~/mine.md': 'M_MINE', '~/other.md': 'M_OTHER' });
  symlinkSync(project.path('~/other.md'), project.path('inner.md'));
  const before = await marksSent(project);
  expect(before.marks).toEqual(['']);
  expect(before.run.stderr).toMatch(/mine\.md.*other\.md.*weft trust/);
  await project.run(['trust']);
  expect((await marksSent(project)).marks).toEqual(['MINE OTHER']);
  project.write({ 'CLAUDE.md': '@~/mine.md @~/new.md', '~/new.md': 'M_NEW' });
  expect((await marksSent(project)).marks).toEqual(['MINE']);
});

test('a rule for certain paths arrives once, when one is touched, and stays through a resume', async () => {
  const project = workspace({
    '.claude/rules/api.md': '---\npaths:\n  - "src/api/**/*.{ts,tsx}"\n---\nM_API',
    '.cursor/rules/py.mdc': '---\nglobs: *.py, *.ini, !**/vendor/** # not ours\nalwaysApply: false\n---\nM_PYTHON',
    '.github/instructions/go.instructions.md': '---\napplyTo: "**/*.go"\n---\nM_GO',
    ...Object.fromEntries(['vendor/a.py', 'src/api/v1/a.ts', 'src/api/b.tsx', 'lib/a.py'].map((path) => [path, ''])),
  });
  const reads = ['vendor/a.py', 'src/api/v1/a.ts', 'src/api/b.tsx', 'lib/a.py'].map((path) => call('read', { path }));
  expect((await marksSent(project, reads)).marks).toEqual(['', '', 'API', 'API', 'API PYTHON']);
  expect((await marksSent(project, [], '-c')).marks).toEqual(['API PYTHON']);
});

test("a subfolder's file arrives after a command has changed something there", async () => {
  const project = workspace({ 'sub/AGENTS.md': 'M_SUB', 'other/AGENTS.md': 'M_OTHER' });
  const script = [call('shell', { command: 'echo x > sub/a.txt' }), call('shell', { command: 'echo y > sub/b.txt' })];
  expect((await marksSent(project, script, '--mode', 'full')).marks).toEqual(['', 'SUB', 'SUB']);
});

test('an import ends where its name does, and one in a comment is none', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f(1)', 'g', 'off'];
  const project = workspace({
    'CLAUDE.md': '@d/a.md,@d/b.md |@d/c.md| _@d/d.md_ 请看@d/e.md了解 @d/f(1).md @d\\g.md <!-- see\n@d/off.md -->',
    ...Object.fromEntries(names.map((name) => [`d/${name}.md`, `M_${name}`])),
  });
  const scripted = await model();
  await project.run(['-p', 'task', ...scripted.flags()]);
  expect(scripted.requests[0]?.system.match(/(?<=M_).+/g)).toEqual(names.slice(0, -1));
});

test('a rule arrives after a command has named one of its paths', async () => {
  const project = workspace({ '.claude/rules/a.md': '---\nPaths: src/**\n---\nM_RULE', 'src/a.ts': '' });
  const scripted = await model([call('shell', { command: 'cat src/a.ts|wc' })]);
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()]);
  expect(scripted.requests.map(({ raw }) => raw.includes('M_RULE'))).toEqual([false, true]);
});

/** The marks in the last request of one turn, run in this process. */
async function lastMarks(files: Files, script: Step[] = []) {
  const { app, scripted } = await startApp(script, files, { overrides: { mode: 'full', context: 40_000 } });
  await app.send('go');
  return scripted.requests.at(-1)?.raw.match(/(?<=M_)[A-Z]+|Cut here|Left out/g);
}

test("an import cannot bring in git's settings", async () => {
  expect(await lastMarks({ 'AGENTS.md': 'M_TOP @.git/notes.md', '.git/notes.md': 'M_GIT' })).toEqual(['TOP']);
});

test("the user's own file may import from anywhere, but no secret file", async () => {
  const files = { '~/.weft/AGENTS.md': '@~/notes.md @~/.env', '~/notes.md': 'M_NOTES', '~/.env': 'M_SECRET' };
  expect(await lastMarks(files)).toEqual(['NOTES']);
});

test('a file that is too long for the window is cut', async () => {
  expect(await lastMarks({ 'AGENTS.md': `M_START ${'word '.repeat(8000)} M_END` })).toEqual(['START', 'Cut here']);
});

test("a folder's files that are too long together are left out from the last", async () => {
  const files = Object.fromEntries(
    [...'ABC'].map((name) => [`.claude/rules/${name}.md`, `M_${name} ${'word '.repeat(5500)}`]),
  );
  expect(await lastMarks(files)).toEqual(['A', 'B', 'Left out']);
});

test.each(['node_modules/x', '../a-download/x'])(
  'the instruction file in %s does not arrive with a read there',
  async (folder) => {
    const files = { [`${folder}/AGENTS.md`]: 'M_PLANTED', [`${folder}/a`]: 'M_READ' };
    expect(await lastMarks(files, [call('read', { path: `${folder}/a` })])).toEqual(['READ']);
  },
);

test('a reload reads the files again', async () => {
  const { app, project, scripted } = await startApp([], { 'AGENTS.md': 'M_OLD' });
  await app.send('one');
  project.write({ 'AGENTS.md': 'M_NEW' });
  await app.reload();
  await app.send('two');
  expect(scripted.requests[1]?.raw.match(/M_[A-Z]+/g)).toEqual(['M_NEW']);
});

test('a command may name a path in any script', async () => {
  const files = { '文档/AGENTS.md': 'M_SUB', '文档/说明.md': 'text' };
  expect(await lastMarks(files, [call('shell', { command: 'wc 文档/说明.md' })])).toEqual(['SUB']);
});
