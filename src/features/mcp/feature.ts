import { WeftError } from '../../core/errors.ts';
import { commandName } from '../../host/markdown-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { causeOf, promptCommand, skipping } from '../../runtime/extensions.ts';
import type { Feature, SlashCommand } from '../../runtime/feature.ts';
import { isLean } from '../../runtime/prompt.ts';
import { changeLogin, mcpHost, serverEntries, sourceOf, stateOf, statusLine } from './entries.ts';
import { GATEWAY, gatewayTool } from './gateway.ts';
import { phrase } from './phrases.ts';
import { Pool } from './pool.ts';
import { promptText, promptUsage } from './prompts.ts';
import type { Server } from './server.ts';

/** Loading the client blocks the thread briefly, so it is put off to let the terminal open first. */
const TERMINAL_HEAD_START_MS = 250;
const ACTIONS = ['tools', 'restart', 'login', 'logout'] as const;
const USAGE = `[${ACTIONS.join('|')} NAME]`;

function manageCommand(context: FeatureContext, pool: Pool, begin: () => Promise<void>): SlashCommand {
  const show = (lines: string[]): void => context.show(lines.join('\n'));
  const status = (server: Server): string => statusLine(context, server.name, server.entry, stateOf(server));
  return {
    name: 'mcp',
    usage: USAGE,
    summary: phrase('help.mcp'),
    whileBusy: true,
    complete: () => ACTIONS.flatMap((action) => pool.servers.map(({ name }) => `${action} ${name}`)),
    async run(argument) {
      await begin();
      const [, word = '', name = ''] = /^(\S*)\s*(.*)$/s.exec(argument.trim()) ?? [];
      if (word === '' || word === 'list')
        return show(pool.servers.length > 0 ? pool.servers.map(status) : [context.t(phrase('mcp.none'))]);
      const action = ACTIONS.find((known) => known === word);
      if (!action || !name) throw new WeftError(phrase('extension.usage', { usage: `/mcp ${USAGE}` }), 'usage');
      const server = pool.servers.find((candidate) => candidate.name === name);
      if (!server) throw new WeftError(phrase('mcp.unknown', { name }), 'usage');
      if (action === 'tools') {
        const tools = [...pool.catalogue.values()].filter((tool) => tool.server === server);
        return show([status(server), ...tools.map((tool) => `${tool.name}  ${tool.description.split('\n')[0]}`)]);
      }
      await context.agent.work(async ({ signal }) => {
        try {
          if (action !== 'restart') await changeLogin(context, action, name, signal);
        } catch (error) {
          if (signal.aborted) return;
          throw error;
        }
        await server.close();
        server.connect().catch(() => {});
        await pool.settle((other) => (other === server ? other.startupWait : 0), signal);
      });
      show([status(server)]);
    },
  };
}

function promptCommands(context: FeatureContext, server: Server): SlashCommand[] {
  return server.prompts.map((prompt) => {
    const name = commandName(`mcp__${server.name}__${prompt.name}`);
    const command = { name, summary: prompt.description ?? prompt.name, usage: promptUsage(prompt) };
    return promptCommand(context, command, (argument, { signal }) =>
      promptText(server, prompt, argument, signal).catch((error: unknown) => {
        if (error instanceof WeftError) throw error;
        throw new WeftError(phrase('extension.failed', { name, cause: causeOf(error) }));
      }),
    );
  });
}

export function createMcp(context: FeatureContext): Feature {
  const skip = skipping(context);
  const pool = new Pool(mcpHost(context), (name, error) => skip(`MCP ${name}`, error));
  let timer: NodeJS.Timeout | undefined;
  let begun: Promise<void> | undefined;
  let waited: Promise<void> | undefined;
  const begin = (): Promise<void> => (begun ??= serverEntries(context).then((entries) => pool.use(entries)));

  async function waitBriefly(): Promise<void> {
    await begin();
    for (const { name } of await pool.settle(({ startupWait }) => startupWait))
      context.notify(phrase('mcp.slow', { name }), 'warning');
  }
  let roots = context.rulebook.roots().join();
  const ready = (): Promise<void> => (waited ??= waitBriefly());

  return {
    start() {
      timer = setTimeout(begin, context.terminal ? TERMINAL_HEAD_START_MS : 0);
    },
    reload() {
      begun = undefined;
      waited = undefined;
      return begin();
    },
    async tools() {
      await ready();
      if (roots !== context.rulebook.roots().join()) for (const server of pool.servers) server.announceRoots();
      roots = context.rulebook.roots().join();
      if (pool.servers.length === 0) return [];
      return [...(isLean(context) ? [] : pool.direct()), gatewayTool(pool)];
    },
    /**
     * A model often calls a tool that it has found through the gateway by its own name, so that call is sent through
     * it.
     */
    shapeCall: ({ agent: { tools } }, call) =>
      call.name.startsWith('mcp__') && call.malformed === undefined && !tools.has(call.name) && tools.has(GATEWAY)
        ? { ...call, name: GATEWAY, args: { tool: call.name, arguments: call.args } }
        : call,
    async commands() {
      // A terminal asks for the commands again later, so it need not wait for the servers.
      if (!context.terminal) await ready();
      return [
        manageCommand(context, pool, begin),
        ...pool.servers.flatMap((server) => promptCommands(context, server)),
      ];
    },
    async status() {
      await ready();
      const kind = phrase('mcp.heading');
      return Promise.all(
        pool.servers.map(async (server) => ({
          kind,
          name: server.name,
          source: await sourceOf(context, server.name),
          detail: stateOf(server),
        })),
      );
    },
    async close() {
      clearTimeout(timer);
      await begun;
      begun = Promise.resolve();
      await pool.use({});
    },
  };
}
