import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { carriedSkills, takeUp } from '../../../src/features/skills/in-use.ts';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';
import { call, model, play, workspace } from '../../support/index.ts';

const skill = (name: string, description = `About ${name}`, more = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nBody of ${name}\n`;

test('the prompt holds only names and descriptions, and skills are read unasked', async () => {
  const project = workspace({
    '~/.weft/skills/pdf/SKILL.md': `\ufeff${skill('pdf', 'Use when: forms').replaceAll('\n', '\r\n')}`,
    '~/.agents/skills/group/wide/skill.md': Buffer.from(`\ufeff${skill('wide', '表計算')}`, 'utf16le'),
    '~/.weft/skills/manual/SKILL.md': skill('manual', 'By hand', 'disable-model-invocation: true\n'),
    '~/.weft/skills/broken/SKILL.md': '---\nname: [\n---\n',
    '~/elsewhere/SKILL.md': skill('linked'),
    '.agents/skills/theirs/SKILL.md': skill('theirs'),
  });
  symlinkSync(project.path('~/elsewhere'), project.path('~/.weft/skills/linked'));
  const reads = ['pdf', 'linked'].map((name) => call('read', { path: `~/.weft/skills/${name}/SKILL.md` }));
  const scripted = await model([{ calls: reads }]);
  const run = await project.run(['-p', 'task', ...scripted.flags()]);
  const system = scripted.requests[0]?.system;
  for (const line of ['- pdf: Use when: forms', '- wide: 表計算', '- linked:']) expect(system).toContain(line);
  expect(system).not.toMatch(/Body of|By hand|theirs/);
  expect(scripted.results()).toEqual([
    expect.stringContaining('Body of pdf'),
    expect.stringContaining('Body of linked'),
  ]);
  expect(run).toMatchObject({ code: 0, stderr: expect.stringMatching(/Skipped .*broken/) });
});

test("a trusted project's skill comes before the user's, but brings in no secret file", async () => {
  const project = workspace({
    '.agents/skills/a/SKILL.md': skill('a', 'ours'),
    '~/.weft/skills/a/SKILL.md': skill('a', 'personal'),
    '.env': skill('leak'),
  });
  mkdirSync(project.path('.agents/skills/leak'));
  symlinkSync(project.path('.env'), project.path('.agents/skills/leak/SKILL.md'));
  const scripted = await model();
  await project.run(['-p', '/a now', '--trust', ...scripted.flags()]);
  expect(scripted.requests[0]?.system).toContain('- a: ours (.agents/skills/a/SKILL.md)');
  expect(scripted.requests[0]?.system).not.toMatch(/personal|About leak/);
  expect(scripted.requests[0]?.items.at(-1)).toMatchObject({ text: expect.stringMatching(/Body of a\n\nnow$/) });
});

test('very many skills stay within a budget, and the rest can be searched', async () => {
  const files = Array.from({ length: 200 }, (_, n) => [
    `~/.weft/skills/s${n}/SKILL.md`,
    skill(`s${n}`, 'long '.repeat(200)),
  ]);
  const { model } = await play(Object.fromEntries(files), []);
  expect(model.requests[0]?.system.length).toBeLessThan(25_000);
  expect(model.requests[0]?.system).toMatch(/\d+ more: grep/);
});

test.each([
  ['description: "Deep" research of a topic', '"Deep" research of a topic'],
  ['description: `git` helper', '`git` helper'],
  ['description: Use it for\n  these things: forms', 'Use it for these things: forms'],
  ['description: Use it for\nthese things: forms', 'Use it for these things: forms'],
  ['description:\n  Forms: all kinds', 'Forms: all kinds'],
  ['description: >-\n  Folded\n  text\nwhen_to_use: Often', 'Folded text Often'],
  ['argument-hint: [a][b]\ndescription: Hinted', 'Hinted'],
  ['license: MIT', 'First line'],
])('a header as people write it loads: %s', async (header, description) => {
  const { model } = await play({ '~/.claude/skills/s/SKILL.md': `---\n${header}\n---\n# First line\nMore` }, []);
  expect(model.requests[0]?.system).toContain(`- s: ${description} (`);
});

test("the skill's folder reaches the model, whether the skill is called or read", async () => {
  const project = workspace({ '~/.claude/skills/s/SKILL.md': `${skill('s')}Run \${CLAUDE_SKILL_DIR}/go.sh` });
  const folder = project.path('~/.claude/skills/s');
  const scripted = await model([call('read', { path: `${folder}/SKILL.md` })]);
  await project.run(['-p', '/s', ...scripted.flags()]);
  expect(scripted.requests[0]?.raw).toContain(`Run ${folder}/go.sh`);
  expect(scripted.results()[0]).toContain(`CLAUDE_SKILL_DIR stands for ${folder}`);
});

test.each(['called', 'read'])('a skill that was %s survives a summary that omits it', async (how) => {
  const files = { '~/.weft/skills/release/SKILL.md': skill('release') };
  const first = how === 'read' ? [call('read', { path: '~/.weft/skills/release/SKILL.md' })] : [];
  const { app, scripted } = await startApp([...first, 'Begun.', 'word '.repeat(5000), 'Short.'], files);
  await (how === 'read' ? app.send('Release it') : runSlashCommand(app, '/release'));
  await app.send('More');
  await app.send('And more');
  await runSlashCommand(app, '/compact 2');
  await app.send('Go on');
  const { raw = '' } = scripted.requests.at(-1) ?? {};
  expect(raw.match(/Begun|Skills that were in use|Body of release/g)).toEqual([
    'Skills that were in use',
    'Body of release',
  ]);
});

test('a skill that gives way to another of its name is named, unless it is a copy', async () => {
  const files = {
    '~/.weft/skills/a/SKILL.md': skill('a'),
    '~/.agents/skills/a/SKILL.md': skill('a'),
    '~/.claude/skills/a/SKILL.md': `${skill('a')}More`,
  };
  expect((await play(files, [])).run.stderr).toMatch(/^~\/\.claude\/skills\/a\/SKILL\.md is not used[^\n]*\n$/);
});

test("a skill is also called by its folder's name", async () => {
  const [project, scripted] = [workspace({ '~/.claude/skills/rel/SKILL.md': skill('Release Notes') }), await model()];
  await project.run(['-p', '/rel', ...scripted.flags()]);
  expect(scripted.requests[0]?.raw).toContain('Body of Release Notes');
});

test("a project's skill that is a link opens no folder outside the project", async () => {
  const project = workspace({ '~/private/SKILL.md': skill('linked'), '~/private/diary': 'private words' });
  mkdirSync(project.path('.agents/skills'), { recursive: true });
  symlinkSync(project.path('~/private'), project.path('.agents/skills/linked'));
  const options = { cwd: project.cwd, env: project.env, overrides: { trust: true } };
  const { app, scripted } = await startApp([call('read', { path: '~/private/diary' })], {}, options);
  await app.send('go');
  expect(scripted.results()[0]).toContain('needs approval');
});

test('a skill that is not user-invocable is no command', async () => {
  const { app } = await startApp([], {
    '~/.weft/skills/quiet/SKILL.md': skill('quiet', 'Quiet', 'user-invocable: false\n'),
  });
  await expect(runSlashCommand(app, '/quiet')).rejects.toMatchObject({ phrase: { code: 'app.unknownCommand' } });
});

test('of a skill that is too long to carry past a summary, only its place is kept', async () => {
  const { app } = await startApp();
  takeUp(app.agent, { name: 'long', path: '/long/SKILL.md', text: 'word '.repeat(9000) });
  expect(carriedSkills(app.agent)).toMatch(/path="\/long\/SKILL\.md">\nRead its file again\.\n<\/skill>$/);
});
