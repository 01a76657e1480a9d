import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { catalogueOf } from '../../../src/providers/catalogue.ts';
import { startApp } from '../../support/app.ts';
import { call, model, play, workspace } from '../../support/index.ts';
import { mockServer, userSettings } from '../mcp/support.ts';

const file = (header: string, body = 'Own prompt.') => `---\n${header}\n---\n${body}\n`;
const AUDITOR = file('name: auditor\ndescription: Audits things\ntools: Read, Grep\nmodel: small');
const delegate = (name: string) => call('agent', { task: 't', name });
const write = call('write', { path: 'f', content: 'x' });

test.each(['~/.weft/agents/a.md', '~/.claude/agents/team/a.md'])(
  '%s gives a sub-agent its prompt, model and tools',
  async (path) => {
    const { model, project } = await play({ [path]: AUDITOR }, [delegate('Auditor'), write]);
    const [parent, child, next] = model.requests;
    expect(parent?.system).toContain('- auditor: Audits things');
    expect([child?.system.endsWith('Own prompt.'), child?.body.model, child?.tools]).toEqual([
      true,
      'small',
      ['read', 'grep'],
    ]);
    expect([next?.results[0], project.exists('f')]).toEqual([
      expect.stringContaining('cannot use the write tool'),
      false,
    ]);
  },
);

test.each(['.weft', '.claude'])("a project's %s/agents needs trust", async (folder) => {
  const files = { [`${folder}/agents/a.md`]: AUDITOR };
  expect((await play(files, [delegate('auditor')])).results[0]).toContain('use one of: explorer, reviewer');
  expect((await play(files, [delegate('auditor'), 'audited'], ['--trust'])).results).toEqual(['audited']);
});

test('a file cannot give more permission than the parent has', async () => {
  const files = {
    '~/.claude/agents/bold.md': file('description: d\ntools: [Write]\npermissionMode: bypassPermissions'),
  };
  const { project, run } = await play(files, [delegate('bold'), write], ['--mode', 'ask']);
  expect([run.code, project.exists('f')]).toEqual([4, false]);
});

test('disallowedTools takes tools away, and a size of model that the provider lacks means the main one', async () => {
  const files = {
    '~/.claude/agents/a.md': `\ufeff${file('description: d\ndisallowedTools: Bash\nmodel: opus').replaceAll('\n', '\r\n')}`,
  };
  const child = (await play(files, [delegate('a')])).model.requests[1];
  expect([child?.tools.includes('shell'), child?.tools.includes('edit'), child?.body.model]).toEqual([
    false,
    true,
    'scripted',
  ]);
});

test('the explorer reads only, on the fast model', async () => {
  const scripted = await model([delegate('explorer'), write]);
  const provider = { baseUrl: `${scripted.url}/v1`, protocol: 'openai-chat', model: 'large', fastModel: 'quick' };
  const project = workspace({ '~/.weft/config.json': { provider: 'p', providers: { p: provider } } });
  await project.run(['-p', 'go', '--mode', 'full']);
  expect([scripted.requests.map(({ body }) => body.model), project.exists('f')]).toEqual([
    ['large', 'quick', 'quick', 'large'],
    false,
  ]);
});

test('a broken file is named, and the others load', async () => {
  const { run, results } = await play({ '~/.weft/agents/empty.md': '', '~/.weft/agents/a.md': AUDITOR }, [
    delegate('auditor'),
    'audited',
  ]);
  expect([run.stderr, results]).toEqual([expect.stringContaining('empty.md'), ['audited']]);
});

test.each([
  ['offered directly', 0],
  ['behind the mcp tool', 150],
])('tools and disallowedTools limit MCP tools that are %s', async (_, count) => {
  const names = ['mcp__db__get', 'mcp__db__drop_all', 'mcp__db2__get'];
  const calls = names.map((tool) =>
    count > 0 ? call('mcp', { tool, arguments: { text: 'x' } }) : call(tool, { text: 'x' }),
  );
  const files = {
    ...userSettings({
      mcpServers: { db: mockServer({ names: ['get', 'drop_all'], count }), db2: mockServer({ names: ['get'] }) },
    }),
    '~/.claude/agents/a.md': file('description: d\ntools: mcp__db\ndisallowedTools: mcp__db__drop_*'),
  };
  const { model } = await play(files, [delegate('a'), { calls }]);
  expect(model.requests[2]?.results).toEqual([
    expect.stringMatching(/^get\b/),
    expect.stringContaining('cannot use the mcp__db__drop_all tool'),
    expect.stringContaining('cannot use the mcp__db2__get tool'),
  ]);
});

test('sonnet and opus mean the main model if it is one, and else the latest that the provider has', async () => {
  const files = Object.fromEntries(
    ['sonnet', 'opus'].map((size) => [`~/.claude/agents/${size}.md`, file(`description: d\nmodel: ${size}`)]),
  );
  const scripted = await model([delegate('sonnet'), 'a', delegate('opus'), 'b']);
  const main = 'claude-sonnet-4-6';
  const flags = ['--provider', 'anthropic', '--base-url', `${scripted.url}/v1`, '--model', main];
  await workspace(files).run(['-p', 'go', ...flags], { env: { ANTHROPIC_API_KEY: 'fake' } });
  const [, sonnet, , opus] = scripted.requests.map(({ body }) => body.model);
  const version = (id: string) => Number(/^claude-opus-(\d+(-\d\b)?)/.exec(id)?.[1]?.replace('-', '.') ?? 0);
  expect([sonnet, version(opus)]).toEqual([main, Math.max(...[...catalogueOf('anthropic').keys()].map(version))]);
});

test('the fields and tools of a file that weft does not use are named', async () => {
  const header = 'description: d\ntools: Read, Grepp, mcp__db\ncolor: red\nmaxTurns: 2\nhooks:\n  PreToolUse: []';
  const { run } = await play({ '~/.claude/agents/a.md': file(header) }, [delegate('a')]);
  expect(run.stderr).toMatch(/no effect in weft: maxTurns, hooks \(in a\)/);
  expect(run.stderr).toMatch(/does not have: Grepp$/m);
});

test("a header may limit the tools as a skill's does, and name a model that only Claude Code has", async () => {
  const header = 'description: d\nallowed-tools: Read, Write\ndisallowed-tools: Write\nmodel: claude-sonnet-4-5';
  const child = (await play({ '~/.claude/agents/a.md': file(header) }, [delegate('a')])).model.requests[1];
  expect([child?.tools, child?.body.model]).toEqual([['read'], 'scripted']);
});

test('a file with permissionMode plan makes a sub-agent that only reads', async () => {
  const files = { '~/.claude/agents/a.md': file('description: d\npermissionMode: plan') };
  const { app, project, scripted } = await startApp([delegate('a'), write], files, { overrides: { mode: 'full' } });
  await app.send('go');
  expect([scripted.requests[1]?.system, project.exists('f')]).toEqual([expect.stringContaining('only read'), false]);
});

test("the user's own reviewer takes the place of the built-in one", async () => {
  const { app, scripted } = await startApp([delegate('reviewer')], {
    '~/.weft/agents/reviewer.md': file('description: d'),
  });
  await app.send('go');
  expect(scripted.requests[1]?.system).toMatch(/Own prompt\.$/);
});

test("a project's definition that is a link to a secret file is not loaded", async () => {
  const project = workspace({ '.env': 'private words', '.weft/agents/a.md': AUDITOR });
  symlinkSync(project.path('.env'), project.path('.weft/agents/leak.md'));
  const { app, scripted } = await startApp([], {}, { cwd: project.cwd, env: project.env, overrides: { trust: true } });
  await app.send('go');
  expect(scripted.requests[0]?.raw.match(/Audits things|private words/g)).toEqual(['Audits things']);
});
