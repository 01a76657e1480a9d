/** What a project or the user has set up for other agents: Claude Code's rules and hooks, and `weft import`. */

import { existsSync } from 'node:fs';
import { Finder } from '../../host/finder.ts';
import { displayPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { reportMisnamed } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule, Loaded } from '../../runtime/feature.ts';
import { hooks } from '../hooks/index.ts';
import type { ClaudeRules } from './claude.ts';
import { homesOf, offerRecord } from './homes.ts';
import { phrase } from './phrases.ts';

/** Other agents' files that weft does not read, so that a user who relies on one is told. */
const NOT_READ =
  `.claude/output-styles .codex/config.toml .codex/hooks.json .codex/rules .cursor/cli.json .cursor/commands
  .cursor/hooks.json .cursorignore .gemini/commands .gemini/settings.json .geminiignore .github/prompts
  .clinerules .windsurfrules .vscode/mcp.json opencode.json`.split(/\s+/);
const READ_IN_ROOT_ALONE = ['.claude/agents', '.claude/commands', '.claude/skills', '.mcp.json', '.cursor/mcp.json'];
const NO_RULES: ClaudeRules = { allow: [], ask: [], deny: [] };

/**
 * The files of other agents in the project that weft does not read. Codex's settings are left out if they name MCP
 * servers, since weft reads those and lists the file among the parts that need trust.
 */
function filesNotRead({ places: { project, cwd, userHome }, settings }: FeatureContext): string[] {
  const find = new Finder();
  const paths = [
    ...(project === userHome ? [] : NOT_READ.flatMap((name) => find.all(project, name))),
    ...(cwd === project ? [] : READ_IN_ROOT_ALONE.flatMap((name) => find.all(cwd, name))),
  ];
  const parts = settings.withheld?.offer.parts ?? settings.trustedParts;
  return paths.map((path) => displayPath(project, path)).filter((part) => !parts.includes(part));
}

function createOtherAgents(context: FeatureContext): Feature {
  let rules = NO_RULES;

  async function load(): Promise<void> {
    const { settings } = context;
    rules = settings.claude.length > 0 ? (await import('./claude.ts')).claudeRules(context) : NO_RULES;
    context.rulebook.setForeign(rules);
    const sources = settings.claude.flatMap(({ path, grants }) =>
      grants?.hooks ? { file: path, hooks: grants.hooks } : [],
    );
    await context
      .feature(hooks)
      .setClaudeHooks(settings.claude.some(({ disablesHooks }) => disablesHooks) ? [] : sources);
    for (const misnamed of settings.misnamed) reportMisnamed(context, misnamed);
    const found = filesNotRead(context);
    if (found.length > 0) context.unused.mention(phrase('others.files', { paths: found.join(', ') }));
  }

  return {
    async start() {
      const { terminal, dialogs } = context;
      if (terminal && dialogs && !existsSync(offerRecord(context)) && Object.values(homesOf(context)).some(existsSync))
        await (await import('./import.ts')).offerImport(context, dialogs);
      await load();
    },
    reload: load,
    // Only ask rules, and rules that name a sub-agent, need work here. The rulebook applies all others.
    vetCall: ({ typedByUser }, prepared) =>
      typedByUser || (prepared.call.name === 'agent' ? rules === NO_RULES : rules.ask.length === 0)
        ? prepared
        : import('./claude.ts').then(({ applyRules }) => applyRules(context, rules, prepared)),
    status: () =>
      context.settings.claude.flatMap(({ path, deny, ask, grants }): Loaded[] =>
        (['deny', 'ask', 'allow'] as const).flatMap((list) => {
          const written = { deny, ask, allow: grants?.allow ?? [] }[list];
          const used = written.filter((one) => rules[list].some(({ text }) => text === one));
          return used.length > 0
            ? { kind: phrase('others.status'), name: list, source: path, detail: used.join(', ') }
            : [];
        }),
      ),
  };
}

export const otherAgents: FeatureModule = {
  create: createOtherAgents,
  subcommands: [
    {
      name: 'import',
      usage: '[--yes]',
      summary: phrase('help.import'),
      flags: { yes: { type: 'boolean', short: 'y' } },
      run: async (invocation) => (await import('./import.ts')).run(invocation),
    },
  ],
};
