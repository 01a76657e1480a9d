import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';

const skill = (name: string) => `---\ndescription: ${name}\n---\nBody`;
const plugin = (name: string) => `export default { tools: [{ name: '${name}', description: 'x', execute: () => 1 }] };`;

test('deny rules apply from files in any letter case, without trust', async () => {
  const files = {
    '.Claude/Settings.JSON': { permissions: { deny: ['Read(./a)'] } },
    '~/.CLAUDE/settings.json': { permissions: { deny: ['Read(./b)'] } },
    '.Weft/Config.json': { permissions: { deny: ['read(c)'] } },
    '~/.weft/CONFIG.JSON': { permissions: { deny: ['read(d)'] } },
  };
  const { results } = await play(files, [{ calls: [...'abcd'].map((path) => call('read', { path })) }]);
  expect(results).toEqual(
    ['Read(./a)', 'Read(./b)', 'read(c)', 'read(d)'].map((rule) => expect.stringContaining(rule)),
  );
});

test('extensions in any letter case wait for trust, and then load', async () => {
  const project = workspace({
    '.Claude/Skills/a/Skill.MD': skill('M_SKILL'),
    '.weft/Plugins/p.MJS': plugin('M_PLUGIN'),
    '~/.Agents/SKILLS/b/SKILL.md': skill('M_OWN'),
    'Claude.md': 'M_NOTES',
    '.Weft/Memory/a.md': 'M_TEAM',
    '~/.weft/MEMORY/b.md': 'M_SELF',
  });
  const sent = async () => {
    const scripted = await model();
    await project.run(['-p', 'task', ...scripted.flags()]);
    return scripted.requests[0]?.raw.match(/M_[A-Z]+/g)?.sort();
  };
  expect(await sent()).toEqual(['M_NOTES', 'M_OWN', 'M_SELF', 'M_TEAM']);
  await project.run(['trust']);
  expect(await sent()).toEqual(['M_NOTES', 'M_OWN', 'M_PLUGIN', 'M_SELF', 'M_SKILL', 'M_TEAM']);
});

test('a file whose name is slightly off is named, with the name that it needs', async () => {
  const wanted = {
    '.claude/settings.json.txt': '.claude/settings.json',
    '~/.weft/config.jsonc': '~/.weft/config.json',
    'CLAUDE.md.txt': 'CLAUDE.md',
    '.claude/commands/a.md.txt': '.claude/commands/a.md',
    '.claude/skills/b.md': '.claude/skills/b/SKILL.md',
    '.claude/skills/c/SKILLS.md': '.claude/skills/c/SKILL.md',
    '.weft/plugins/d.js.txt': '.weft/plugins/d.js',
  };
  const project = workspace(Object.fromEntries(Object.keys(wanted).map((path) => [path, '{}'])));
  const { stdout } = await project.run(['-p', '/status', '--trust']);
  for (const [path, name] of Object.entries(wanted))
    expect(stdout).toContain(`${path} is not read because of its name. Rename it to ${name}.`);
});

test('a deny rule with a no-break space holds, and one under a misspelt key is named', async () => {
  const files = {
    '.claude/settings.json': { permissions: { deny: ['Bash(git\u00a0push:*)'] } },
    '~/.claude/settings.json': { permissions: { Deny: ['Bash(rm:*)'] } },
  };
  const { run, results } = await play(files, [call('shell', { command: 'git push' })]);
  expect([results[0], run.stderr]).toEqual([
    expect.stringContaining('push:*)'),
    expect.stringContaining('does not use permissions.Deny'),
  ]);
});

test('/status answers in JSON without a provider', async () => {
  const { events, code } = await workspace({ 'AGENTS.md': 'Rules' }).run(['-p', '/status', '--json']);
  expect([code, events[0], events.at(-1).text]).toEqual([
    0,
    expect.objectContaining({ type: 'session', provider: '', model: '' }),
    expect.stringContaining('AGENTS.md'),
  ]);
});
