/** A server's tools and resources as weft's tools. */

import { isDeepStrictEqual } from 'node:util';
import type { Tool as Listed } from '@modelcontextprotocol/client';
import { messageOf } from '../../core/errors.ts';
import { type JsonObject, parseJson } from '../../core/messages.ts';
import { type CallContext, objectSchema, type Tool, type ToolOutput } from '../../core/tool.ts';
import { sha256 } from '../../host/sha256.ts';
import { describeArguments } from '../../runtime/extensions.ts';
import { readContent, resourceBlocks } from './content.ts';
import { isPortable } from './schema.ts';
import type { Server } from './server.ts';

const LONGEST_NAME = 64;
/** The fields that the protocol allows on any result. */
const PROTOCOL_FIELDS = ['_meta', 'resultType', 'ttlMs', 'cacheScope'];

export interface McpTool extends Tool {
  server: Server;
  /** Whether it may be offered as a tool of its own. Any other is reached through the gateway. */
  plain: boolean;
}

type Call = (args: JsonObject, context: CallContext) => Promise<ToolOutput>;

/** Valid for every provider. A hash keeps apart the names that would otherwise be cut, lost or the same. */
export function toolName(server: string, tool: string, taken: Pick<Set<string>, 'has'>): string {
  const exact = `mcp__${server}__${tool}`;
  const name = exact.replace(/[^\w-]/g, '_');
  if (name.length <= LONGEST_NAME && !/[^ -~]/.test(exact) && !taken.has(name)) return name;
  const hash = sha256(`${server}\0${tool}`).slice(0, 8);
  return `${name.slice(0, LONGEST_NAME - hash.length - 1)}_${hash}`;
}

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'u'));
  } catch {
    return false;
  }
}

/** A pattern in another language's dialect is left for the server to enforce. */
function parametersOf({ $schema, ...schema }: JsonObject): JsonObject {
  const keep = (key: string, value: unknown): unknown =>
    key === 'pattern' && typeof value === 'string' && !isPattern(value) ? undefined : value;
  return JSON.parse(JSON.stringify({ ...objectSchema({}), ...schema }, keep));
}

/** Whether the text is the data, or the one value that the data wraps. */
function repeats(text: string, data: unknown): boolean {
  const values = Object.values(data as JsonObject);
  const forms = values.length === 1 ? [data, ...values] : [data];
  return forms.some((form) => form === text || isDeepStrictEqual(form, parseJson(text)));
}

function callOf(server: Server, { name }: Listed): Call {
  return async (args, { agent, turn, progress }) => {
    const { content, structuredContent, isError, ...rest } = await server.request(
      (client, options) => client.callTool({ name, arguments: args }, options),
      turn.signal,
      (step) => progress(`${step.message ?? `${step.progress}/${step.total ?? '?'}`}\n`),
    );
    const { text, images } = await readContent(content, agent.model.info.images);
    // Some servers put their data in fields of their own.
    const others = Object.entries(rest).filter(([key]) => !PROTOCOL_FIELDS.includes(key));
    const data = structuredContent ?? (others.length > 0 && Object.fromEntries(others));
    // Many servers give the same data as text too, and others only a summary of it.
    const isNew = data && !content.some((block) => block.type === 'text' && repeats(block.text, data));
    return { ok: !isError, text: [text, isNew && JSON.stringify(data)].filter(Boolean).join('\n'), images };
  };
}

/** The data that a server has added to its error. Only such an error has a number as its code. */
function detailsOf(error: unknown): string {
  const { code, data } = (error ?? {}) as JsonObject;
  return typeof code === 'number' && data ? `\n${JSON.stringify(data)}` : '';
}

function resourcesOf(server: Server): Call {
  return ({ uri }, { agent, turn }) =>
    server.request(async (client, options) => {
      if (typeof uri === 'string')
        return readContent(resourceBlocks(await client.readResource({ uri }, options)), agent.model.info.images);
      const [{ resources }, templates] = await Promise.all([
        client.listResources(undefined, options),
        client.listResourceTemplates(undefined, options).catch(() => undefined),
      ]);
      const lines = [...resources, ...(templates?.resourceTemplates ?? [])].map(
        (item) => `${'uri' in item ? item.uri : item.uriTemplate}: ${item.description ?? item.name}`,
      );
      return { text: lines.join('\n') };
    }, turn.signal);
}

/** Every tool of every server, by name. */
export function catalogueOf(servers: Server[]): Map<string, McpTool> {
  const tools = new Map<string, McpTool>();
  const add = (server: Server, listed: Listed, call: Call, direct: boolean): void => {
    const name = toolName(server.name, listed.name, tools);
    const parameters = parametersOf(listed.inputSchema);
    tools.set(name, {
      server,
      name,
      parameters,
      description: listed.description || listed.title || listed.name,
      plain: direct && isPortable(parameters),
      prepare: (args, context) => ({
        effects: [{ kind: 'opaque', name, access: 'unknown' }],
        ...describeArguments(args),
        run: () =>
          call(args, context).catch((error: unknown) => {
            throw new Error(`MCP server ${server.name}: ${messageOf(error)}${detailsOf(error)}`);
          }),
      }),
    });
  };
  for (const server of servers) {
    for (const listed of server.tools) add(server, listed, callOf(server, listed), true);
    const resources: Listed = {
      name: 'resources',
      description: `Read a resource of ${server.name} by its uri, or list them.`,
      inputSchema: { type: 'object', properties: { uri: { type: 'string' } } },
    };
    if (server.hasResources) add(server, resources, resourcesOf(server), false);
  }
  return tools;
}
