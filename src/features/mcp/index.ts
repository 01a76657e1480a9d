/** Tools and prompts from MCP servers. */

import { isServerFile } from '../../config/project.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule, SlashCommand } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

function hasServers(context: FeatureContext): boolean {
  const { mcpServers = {}, trustedParts } = context.settings;
  return Object.keys(mcpServers).length > 0 || trustedParts.some(isServerFile);
}

/** Loads the feature once a start or a reload finds a server. Until then `/mcp` only says that there is none. */
function createWhenNeeded(context: FeatureContext): Feature {
  let loaded: Feature | undefined;
  async function load(): Promise<void> {
    if (!hasServers(context)) return;
    loaded = (await import('./feature.ts')).createMcp(context);
    await loaded.start?.();
  }
  const placeholder: SlashCommand = {
    name: 'mcp',
    summary: phrase('help.mcp'),
    whileBusy: true,
    run: () => context.notify(phrase('mcp.none')),
  };
  return {
    start: load,
    reload: () => (loaded ? loaded.reload?.() : load()),
    tools: () => loaded?.tools?.() ?? [],
    shapeCall: (scope, call) => loaded?.shapeCall?.(scope, call) ?? call,
    commands: () => loaded?.commands?.() ?? [placeholder],
    status: () => loaded?.status?.() ?? [],
    close: () => loaded?.close?.(),
  };
}

export const mcp: FeatureModule = {
  create: createWhenNeeded,
  extension: true,
  subcommands: [
    {
      name: 'mcp',
      usage: 'list|add|remove|login|logout',
      summary: phrase('help.mcp'),
      flags: {
        scope: { type: 'string', short: 's' },
        transport: { type: 'string', short: 't' },
        env: { type: 'string', short: 'e', multiple: true },
        header: { type: 'string', short: 'H', multiple: true },
      },
      run: async (invocation) => (await import('./subcommand.ts')).run(invocation),
    },
  ],
};
