import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Dialogs } from '../../../src/core/dialogs.ts';
import { offerImport } from '../../../src/features/other-agents/import.ts';
import { startApp } from '../../support/app.ts';
import { model, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import type { Files } from '../../support/workspace.ts';

const LOGIN = 'invented-login-4711';
const HOMES = {
  '~/.claude/CLAUDE.md': 'M_CLAUDE @more.md',
  '~/.claude/more.md': 'M_MORE',
  '~/.claude/rules/a.md': 'M_RULE',
  '~/.claude/settings.json': { permissions: { allow: ['Bash(npm test:*)'] }, env: { ANTHROPIC_API_KEY: LOGIN } },
  '~/.claude/.credentials.json': { token: LOGIN },
  '~/.claude.json': {
    primaryApiKey: LOGIN,
    mcpServers: { one: { command: 'one', args: ['--token', 'invented-server-key'], disabled: true } },
  },
  '~/.codex/AGENTS.md': 'M_CODEX',
  '~/.codex/auth.json': { OPENAI_API_KEY: LOGIN },
  '~/.codex/config.toml':
    '[mcp_servers.two]\nurl = "https://two.example/mcp"\nbearer_token_env_var = "TWO"\nenabled = false\ndisabled_tools = ["drop"]\n',
  '~/.codex/rules/default.rules': [
    'prefix_rule(pattern = ["cargo", ["test", "build"]], decision = "allow")',
    'prefix_rule(pattern = ["git"])',
    'prefix_rule(pattern = ["git", "push"], decision = "prompt")',
    'prefix_rule(\n  decision = "forbidden",\n  pattern = ["sudo"],\n)',
  ].join('\n'),
  '~/.cursor/mcp.json': { mcpServers: { three: { command: 'three', disabled: true } } },
  '~/.cursor/cli-config.json': { permissions: { deny: ['Shell(rm)'] } },
  '~/.gemini/GEMINI.md': 'M_GEMINI',
  '~/.gemini/settings.json': {
    mcpServers: { four: { httpUrl: 'https://four.example', headers: { Key: '$FOUR' }, disabled: true } },
  },
};

async function marks(project: ReturnType<typeof workspace>) {
  const scripted = await model();
  await project.run(['-p', 'task', ...scripted.flags()]);
  return scripted.requests[0]?.raw.match(/(?<=M_)[A-Z]+/g)?.sort() ?? [];
}

test('with nobody to answer, the import shows what it found without keys, and copies nothing', async () => {
  const project = workspace(HOMES);
  const { stdout, code } = await project.run(['import']);
  expect(stdout).toMatch(/CLAUDE\.md.*npm test.*server one.*server two.*server three.*server four/s);
  expect(stdout).not.toMatch(/invented-/);
  expect([code, project.exists('~/.weft/config.json'), await marks(project)]).toEqual([0, false, []]);
});

test('instructions, rules and servers are copied, and no login is', async () => {
  const project = workspace(HOMES);
  const { stdout } = await project.run(['import', '--yes']);
  expect(await marks(project)).toEqual(['CLAUDE', 'CODEX', 'GEMINI', 'MORE', 'RULE']);
  expect(JSON.parse(project.read('~/.weft/config.json'))).toEqual({
    permissions: {
      allow: ['shell(npm test *)', 'shell(cargo test *)', 'shell(cargo build *)'],
      deny: ['shell(sudo *)', 'shell(rm *)', 'shell(rm:*)'],
    },
    mcpServers: {
      one: { command: 'one', args: ['--token', 'invented-server-key'], disabled: true },
      two: {
        url: 'https://two.example/mcp',
        headers: { Authorization: 'Bearer ${TWO}' },
        disabled: true,
        disabledTools: ['drop'],
      },
      three: { command: 'three', args: [], disabled: true },
      four: { url: 'https://four.example', headers: { Key: '${FOUR}' }, disabled: true },
    },
  });
  expect(stdout).toContain('not copied: ask shell(git push *), allow shell(git *)');
  const stored = (readdirSync(project.home, { recursive: true }) as string[]).map((name) => join(project.home, name));
  expect(stored.filter((path) => statSync(path).isFile() && readFileSync(path).includes(LOGIN))).toEqual([]);
});

test("a second import offers nothing, and the user's own settings stay", async () => {
  const own = '// Mine\n{ "mcpServers": { "one": { "command": "mine" } } }';
  const project = workspace({ ...HOMES, '~/.weft/config.json': own });
  await project.run(['import', '--yes']);
  const after = project.read('~/.weft/config.json');
  expect(after).toMatch(/\/\/ Mine.*"command": "mine"/s);
  expect((await project.run(['import', '--yes'])).stdout).toMatch(/server one is not copied.*Nothing new/s);
  expect(project.read('~/.weft/config.json')).toBe(after);
});

test('only what is picked is copied, and a broken file is named', async () => {
  const project = workspace({
    '~/.codex/AGENTS.md': 'M_CODEX',
    '~/.codex/config.toml': '[',
    '~/.gemini/GEMINI.md': 'M_GEMINI',
  });
  const { stdout } = await project.run(['import'], { stdin: '3\n2\n1\n' });
  expect(stdout).toContain('Skipped ~/.codex/config.toml');
  expect(await marks(project)).toEqual(['GEMINI']);
});

test('the first run in a terminal makes the offer, and later ones do not', async () => {
  const [project, scripted] = [workspace({ '~/.codex/AGENTS.md': 'M_CODEX' }), await model(['First.', 'Second.'])];
  const first = openTerminal(project, ['hello', ...scripted.flags()]);
  await first.waitFor('Copy this from your other agents?');
  await first.answer('y\r');
  await first.waitFor('First.');
  expect(scripted.requests[0]?.system).toContain('M_CODEX');
  project.write({ '~/.gemini/GEMINI.md': 'M_GEMINI' });
  await openTerminal(project, ['hello', ...scripted.flags()]).waitFor('Second.');
});

test('instructions are found in any case, behind an empty override, and in the settings of Codex', async () => {
  const project = workspace({
    '~/.claude/claude.md': 'M_CLAUDE',
    '~/.codex/AGENTS.override.md': '',
    '~/.codex/AGENTS.md': 'M_CODEX',
    '~/.codex/config.toml': '\ufeffdeveloper_instructions = "M_CONFIG"\r\n',
  });
  await project.run(['import', '--yes']);
  expect(await marks(project)).toEqual(['CLAUDE', 'CODEX', 'CONFIG']);
});

test('what Gemini CLI has switched off stays off, and what cannot be copied is named', async () => {
  const project = workspace({
    '~/.gemini/commands/a.toml': '',
    '~/.gemini/settings.json': {
      tools: { exclude: ['web_fetch'] },
      mcp: { excluded: ['off'] },
      mcpServers: { off: { command: 'off' }, hollow: {} },
    },
  });
  expect((await project.run(['import', '--yes'])).stdout).toMatch(/not copied: hollow.*not copied: commands/s);
  expect(JSON.parse(project.read('~/.weft/config.json'))).toEqual({
    permissions: { deny: ['web_fetch'] },
    mcpServers: { off: { command: 'off', args: [], disabled: true } },
  });
});

/** Makes the offer of the first run, and gives these answers in turn. */
async function offered(files: Files, ...answers: unknown[]) {
  const { app, project } = await startApp([], files);
  await offerImport(app, { choose: async () => answers.shift() } as unknown as Dialogs);
  return project;
}

test('leaving the questions half-way copies nothing', async () => {
  const project = await offered({ '~/.codex/AGENTS.md': 'One', '~/.gemini/GEMINI.md': 'Two' }, 'some', true, undefined);
  expect(project.exists('~/.weft/rules')).toBe(false);
});

test('instructions that were copied and then edited are not replaced', async () => {
  const project = await offered({ '~/.codex/AGENTS.md': 'Theirs', '~/.weft/rules/codex.md': 'Edited' }, 'all');
  expect(project.read('~/.weft/rules/codex.md')).toBe('Edited');
});

test('an import that cannot copy everything exits 1', async () => {
  const project = workspace({ '~/.codex/AGENTS.md': 'Theirs', '~/.weft/rules': 'A file in the way' });
  expect((await project.run(['import', '--yes'])).code).toBe(1);
});
