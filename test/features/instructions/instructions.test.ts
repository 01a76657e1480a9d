import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, extendsRequest, model, workspace } from '../../support/index.ts';
import { asker, userTexts } from '../../support/sessions.ts';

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
