/** The one fixed tool that finds and calls every other, so that neither many tools nor late ones change the prompt. */
import { checkArguments } from '../../core/arguments.ts';
import { CallError, messageOf } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import { defineTool, objectSchema, type Tool } from '../../core/tool.ts';
import { describeArguments } from '../../runtime/extensions.ts';
import type { Pool } from './pool.ts';
import { isPortable } from './schema.ts';
import { describeMatches, nameTools, rankTools } from './search.ts';
import type { McpTool } from './tools.ts';

export const GATEWAY = 'mcp';
/** How long a call that finds nothing waits for servers that are still starting. */
const LATE_WAIT_S = 10;

function absences({ servers }: Pool): string[] {
  return servers.flatMap(({ name, state, error }) =>
    state === 'ready' ? [] : `Server ${name}: ${state === 'starting' ? 'still starting' : messageOf(error)}`,
  );
}

async function search(pool: Pool, query: string, signal: AbortSignal): Promise<string> {
  const all = (): McpTool[] => [...pool.catalogue.values()];
  let matches = rankTools(all(), query);
  if (matches.length === 0) {
    await pool.settle(() => LATE_WAIT_S, signal);
    matches = rankTools(all(), query);
  }
  const found =
    matches.length > 0 ? describeMatches(matches) : `${query ? 'No match. ' : ''}Tools: ${nameTools(all()) || 'none'}`;
  return [found, ...absences(pool)].join('\n\n');
}

/** By its full name, or by the server's own name for it where only one server has that. */
function lookUp({ catalogue }: Pool, name: string): McpTool | undefined {
  if (catalogue.has(name)) return catalogue.get(name);
  const candidates = [...catalogue.values()].filter((tool) => tool.name.endsWith(`__${name}`));
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** An irregular schema, which the validator may misread or be unable to read, is left for the server to enforce. */
function checkedIfPossible(tool: McpTool, args: JsonObject): JsonObject {
  try {
    return isPortable(tool.parameters) ? checkArguments(tool, { args }) : args;
  } catch (error) {
    if (error instanceof CallError) throw error;
    return args;
  }
}

export function gatewayTool(pool: Pool): Tool {
  const servers = pool.servers.map(({ name }) => name).join(', ');
  return defineTool<{ query?: string; tool?: string; arguments?: JsonObject }>({
    name: GATEWAY,
    description: `Find and call further tools and resources of the MCP servers (${servers.slice(0, 300)}). Search with query, then call with tool and arguments.`,
    parameters: objectSchema({
      query: { type: 'string', description: 'Keywords; empty lists all' },
      tool: { type: 'string' },
      arguments: { type: 'object', additionalProperties: true },
    }),
    async prepare({ query = '', tool: name, arguments: given = {} }, context) {
      const { signal } = context.turn;
      if (!name) return { effects: [], subject: query, run: async () => ({ text: await search(pool, query, signal) }) };
      if (!lookUp(pool, name)) await pool.settle(() => LATE_WAIT_S, signal);
      const tool = lookUp(pool, name);
      if (!tool) {
        const nearest = nameTools(rankTools([...pool.catalogue.values()], name), 5) || 'none';
        throw new Error([`No MCP tool is named ${name}. Nearest: ${nearest}.`, ...absences(pool)].join('\n'));
      }
      const args = checkedIfPossible(tool, given);
      return { ...(await tool.prepare(args, context)), ...describeArguments(args, tool.name) };
    },
  });
}
