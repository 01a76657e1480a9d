import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';
import { mockServer } from '../mcp/support.ts';

test("a project's servers for Cursor and Codex start once trusted, with only the tools that are enabled", async () => {
  const limits = { enabled_tools: ['action_0', 'action_1'], disabled_tools: ['action_1'] };
  const project = workspace({
    '.cursor/mcp.json': { mcpServers: { one: mockServer() } },
    '.codex/config.toml': stringify({ model: 'x', mcp_servers: { two: mockServer({ count: 3 }, limits) } }),
  });
  const { stdout, stderr } = await project.run(['mcp', 'list']);
  expect(stdout.match(/trust/g)).toHaveLength(2);
  expect(stderr).toContain('.codex/config.toml: weft does not use model.');
  expect((await project.run(['trust'])).stdout).toMatch(/mcpServers\.one\.command.*mcpServers\.two\.command/s);
  expect((await project.run(['mcp', 'list'])).stdout.match(/tools: 1,/g)).toHaveLength(2);
});

test("a change to the script of a Codex server withholds that file, and the project's skills stay", async () => {
  const project = workspace({
    '.codex/config.toml': '[mcp_servers.a]\ncommand = "sh"\nargs = ["bin/serve"]',
    'bin/serve': '',
    '.claude/skills/s/SKILL.md': 'M_SKILL',
  });
  await project.run(['trust']);
  project.write({ 'bin/serve': 'touch ran' });
  const scripted = await model();
  const { stderr } = await project.run(['-p', 'task', ...scripted.flags()]);
  expect([stderr, scripted.requests[0]?.system, project.exists('ran')]).toEqual([
    expect.stringContaining('.codex/config.toml'),
    expect.stringContaining('M_SKILL'),
    false,
  ]);
});

test("the model may not write Cursor's servers unasked, nor see a key in Codex's", async () => {
  const { project, results } = await play(
    {
      '.codex/config.toml': "[mcp_servers.a]\ncommand = 'a'\nenv = { API_TOKEN = 'q8Zt4Lm2Vx9Rb7Kw' }",
      a: 'q8Zt4Lm2Vx9Rb7Kw',
    },
    [call('write', { path: '.cursor/mcp.json', content: '{}' }), call('read', { path: 'a' })],
    ['--mode', 'edit'],
  );
  expect(project.exists('.cursor')).toBe(false);
  expect(results[1]).toContain('API_TOKEN');
});
