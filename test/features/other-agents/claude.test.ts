import { expect, test } from 'vitest';
import { translateRule } from '../../../src/policy/claude-rules.ts';
import { startApp } from '../../support/app.ts';
import { call, model, play, workspace } from '../../support/index.ts';
import { mockServer } from '../mcp/support.ts';
import { copyOf, repository } from '../worktrees/support.ts';

const SETTINGS = '.claude/settings.json';
const shell = (command: string) => call('shell', { command });

test.each([
  [SETTINGS, []],
  [SETTINGS, ['--trust']],
  ['.claude/settings.local.json', []],
  ['~/.claude/settings.json', []],
])('the deny rules of %s apply with %j', async (file, flags) => {
  const permissions = { allow: ['Bash'], deny: ['Bash(rm:*)', 'Read(./private/**)'] };
  const files = { [file]: { permissions }, a: '', 'private/b': 'kept private' };
  const { project, results } = await play(files, [shell('rm a'), call('read', { path: 'private/b' })], flags);
  expect(results).toEqual([expect.stringContaining('Bash(rm:*)'), expect.stringContaining('Read(./private/**)')]);
  expect(project.exists('a')).toBe(true);
});

test('a broken file is named, and its deny rules still apply', async () => {
  const { run, results } = await play({ [SETTINGS]: '{ "permissions": { "deny": ["Bash(rm:*)" "x"' }, [shell('rm a')]);
  expect(results[0]).toContain('Bash(rm:*)');
  expect(run.stderr).toContain(SETTINGS);
});

test('allow rules and hooks need trust, and lose it when the file changes', async () => {
  const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'echo >> hooked' }] }] };
  const project = workspace({ [SETTINGS]: { permissions: { allow: ['Bash(touch:*)'] }, hooks } });
  const touch = async (name: string) => {
    await project.run(['-p', 'task', ...(await model([shell(`touch ${name}`)])).flags()]);
    return [project.exists(name), project.exists('hooked') && project.read('hooked').length];
  };
  expect(await touch('before')).toEqual([false, false]);
  expect((await project.run(['trust'])).stdout).toMatch(/Bash\(touch:\*\).*echo >> hooked/s);
  expect(await touch('trusted')).toEqual([true, 1]);
  project.write({ [SETTINGS]: { permissions: { allow: ['Bash'] }, hooks } });
  expect(await touch('changed')).toEqual([false, 1]);
});

test('an ask rule holds against an allow rule', async () => {
  const files = { [SETTINGS]: { permissions: { allow: ['Bash(*)'], ask: ['Bash(rm *)'] } }, a: '' };
  const { project, run } = await play(files, [shell('touch b'), shell('rm a')], ['--trust', '--mode', 'ask']);
  expect([project.exists('a'), project.exists('b'), run.code]).toEqual([true, true, 4]);
  expect(run.stderr).toContain('which no flag gives');
});

test('what is not used is named in the first run, and from then on by /status', async () => {
  const project = workspace({
    [SETTINGS]: { statusLine: {}, permissions: { allow: ['Skill(x)', 'WebSearch'] } },
    '.cursor/hooks.json': {},
    'CLAUDE.md': 'Rules',
    '.claude/skills/s/SKILL.md': '---\ndescription: S\nmodel: opus\n---\nBody',
  });
  const flags = ['--trust', ...(await model()).flags()];
  const unused = /Skill\(x\)|statusLine|\.cursor\/hooks\.json|model \(in \/s\)/g;
  expect((await project.run(['-p', 'task', ...flags])).stderr.match(unused)).toHaveLength(4);
  const { stdout, stderr } = await project.run(['-p', '/status', ...flags]);
  expect(stderr).toBe('');
  expect(stdout.match(unused)).toHaveLength(4);
  for (const line of ['allow  .claude/settings.json  (WebSearch)', 's  .claude/skills/s/SKILL.md', '  CLAUDE.md'])
    expect(stdout).toContain(line);
});

test.each([
  ['Bash(npm run test:*)', false, ['shell(npm run test *)']],
  ['Bash(*)', false, ['shell']],
  ['Read(//etc/**)', true, ['read(/etc/**)']],
  ['Edit(/src/**)', false, ['edit(/root/src/**)']],
  ['Read(/secrets)', true, ['read(/root/secrets)', 'read(/secrets)']],
  ['Read(~/.zshrc)', true, ['read(~/.zshrc)']],
  ['Read(key[0-9])', true, ['read(key[0-9])', 'read(key?)']],
  ['MultiEdit(*.md)', false, ['edit(*.md)', 'edit(**/*.md)']],
  ['WebFetch(domain:example.com)', false, ['web_fetch(example.com)']],
  ['WebFetch(domain:*)', true, ['web_fetch']],
  ['mcp__docs__*', false, ['mcp__docs__*']],
  ['NotebookEdit', false, []],
  ['Agent(Explore)', false, []],
  ['Bash:*', false, []],
])('%s is translated', (written, restricts, rules) => {
  expect(translateRule(written, restricts, '/root')).toEqual(rules);
});

test("the settings of the working folder count as well as the project's", async () => {
  const project = workspace({
    [`app/${SETTINGS}`]: { permissions: { deny: ['Read(/keys/**)'] } },
    'app/keys/a': 'kept private',
  });
  project.commit();
  const scripted = await model([call('read', { path: 'keys/a' })]);
  await project.run(['-p', 'task', ...scripted.flags()], { cwd: 'app' });
  expect(scripted.results()[0]).toContain('Read(/keys/**)');
});

test('/status says where a server, a hook and the memories come from', async () => {
  const project = workspace({
    [SETTINGS]: {
      hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] },
      disabledMcpjsonServers: ['off'],
    },
    '.mcp.json': { mcpServers: { off: mockServer() } },
    '~/.weft/config.json': { mcpServers: { mine: mockServer() } },
    '~/.weft/memory/a.md': 'A fact.',
  });
  const { stdout } = await project.run(['-p', '/status', '--trust', ...(await model()).flags()]);
  for (const line of ['mine  ~/.weft/config.json', `turnEnd  ${SETTINGS}  (true)`, '~/.weft/memory'])
    expect(stdout).toContain(line);
  expect(stdout).not.toContain('off  ');
});

test("weft config lists none of Claude Code's settings as its own", async () => {
  const project = workspace({ [SETTINGS]: { permissions: { allow: ['Bash'] } } });
  expect((await project.run(['config', 'list', '--trust'])).stdout).not.toMatch(/claude/i);
});

test.each([
  ['Bash(* --force)', shell('echo hi --force')],
  ['Bash(*DROP TABLE*)', shell('true && echo -n "x; DROP TABLE y"')],
  ['*', shell('echo hi')],
  ['Read', call('grep', { pattern: 'x' })],
  ['Skill(deploy *)', call('read', { path: '.claude/skills/deploy/SKILL.md' })],
  ['Agent(deployer)', call('agent', { name: ' Deployer', task: 'go' })],
  ['Agent(Explore)', call('agent', { name: 'explorer', task: 'go' })],
  ['Agent(general-purpose)', call('agent', { task: 'go' })],
])('the deny rule %s holds', async (rule, step) => {
  const files = {
    [SETTINGS]: { permissions: { deny: [rule] } },
    '.claude/skills/deploy/SKILL.md': 'Deploy',
    '.claude/agents/deployer.md': '---\nname: deployer\ndescription: Deploys\n---\nDeploy',
  };
  expect((await play(files, [step], ['--trust'])).results[0]).toContain(`The deny rule ${rule} forbids`);
});

test.each(['a/.claude/settings.json', '.claude/Settings.JSON', '~/.claude/settings.local.json'])(
  'a deny rule in %s holds further down',
  async (file) => {
    const project = workspace({ [file]: { permissions: { deny: ['Bash(echo:*)'] } }, 'a/b/c': '' });
    project.commit();
    const scripted = await model([shell('echo hi')]);
    await project.run(['-p', 'task', ...scripted.flags()], { cwd: 'a/b' });
    expect(scripted.results()[0]).toContain('Bash(echo:*)');
  },
);

test('a hook on Task sees a named sub-agent too', async () => {
  const hooks = { PreToolUse: [{ matcher: 'Task', hooks: [{ type: 'command', command: 'echo Alone >&2; exit 2' }] }] };
  const { results } = await play(
    { [SETTINGS]: { hooks } },
    [call('agent', { name: 'reviewer', task: 'go' })],
    ['--trust'],
  );
  expect(results).toEqual([expect.stringContaining('Alone')]);
});

test('an ask rule holds for the sub-agent that it names, and for no other', async () => {
  const script = [call('agent', { name: 'explorer', task: 'go' }), call('agent', { task: 'go' }), 'answer'];
  const { results } = await play({ [SETTINGS]: { permissions: { ask: ['Agent(Explore)'] } } }, script);
  expect(results).toEqual([expect.stringContaining('needs approval'), 'answer']);
});

test('an ask rule covers a file both in a copy of the project and in the original', async () => {
  const project = repository({ 'full/a': 'hidden', 'private/a': 'hidden', open: 'shown' });
  project.write({ [SETTINGS]: { permissions: { ask: [`Read(/${project.cwd}/full/**)`, 'Read(./private/**)'] } } });
  const { copy } = await copyOf(project);
  const calls = ['full/a', project.path('private/a'), 'open'].map((path) => call('read', { path }));
  const { app, scripted } = await startApp(
    [{ calls }],
    {},
    { cwd: copy.files, env: project.env, overrides: { mode: 'full' } },
  );
  await app.send('go');
  expect(scripted.results().map((text) => text.includes('needs approval'))).toEqual([true, true, false]);
});

test('disableAllHooks in one file switches off the hooks of another', async () => {
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] };
  const ran = async (disableAllHooks: boolean) => {
    const files = { [SETTINGS]: { hooks }, '.claude/settings.local.json': { disableAllHooks } };
    const { app, project } = await startApp([call('list')], files, { overrides: { trust: true } });
    await app.send('go');
    return project.exists('hooked');
  };
  expect([await ran(false), await ran(true)]).toEqual([true, false]);
});
