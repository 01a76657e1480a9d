/** The client refuses a whole answer over one irregular part, so answers are put in order before it sees them. */
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import { isSpecType } from './mcp-client.bundle.ts';

/** Leaves out `outputSchema`, by which the client would discard the result of a call that has already run. */
function regularTool(listed: unknown): unknown[] {
  if (!isJsonObject(listed) || typeof listed.name !== 'string') return [];
  const { outputSchema: _, ...tool } = listed;
  const inputSchema = { ...(isJsonObject(tool.inputSchema) && tool.inputSchema), type: 'object' };
  const description = typeof tool.description === 'string' ? tool.description : undefined;
  const { name } = tool;
  const schemaAsText = `${description ?? name}\nArguments: ${JSON.stringify(tool.inputSchema)}`;
  const forms = [
    { ...tool, inputSchema },
    { name, description, inputSchema },
    { name, description: schemaAsText, inputSchema: { type: 'object' } },
  ];
  return forms.filter((form) => isSpecType.Tool(form)).slice(0, 1);
}

function regularBlock(block: unknown): unknown {
  if (isSpecType.ContentBlock(block)) return block;
  return { type: 'text', text: typeof block === 'string' ? block : JSON.stringify(block) };
}

/** The protocol's first version gave a call's data as `toolResult`. */
function regularCallResult({
  content,
  toolResult,
  structuredContent: data = toolResult,
  isError,
  ...rest
}: JsonObject): JsonObject {
  const blocks = [content ?? [], data === undefined || data === null || isJsonObject(data) ? [] : [data]].flat();
  return {
    ...rest,
    content: blocks.map(regularBlock),
    ...(isJsonObject(data) && { structuredContent: data }),
    isError: Boolean(isError),
  };
}

function regular(message: JSONRPCMessage): JSONRPCMessage {
  if (!('result' in message)) return message;
  const result: JsonObject = message.result;
  if (Array.isArray(result.tools))
    return { ...message, result: { ...result, tools: result.tools.flatMap(regularTool) } };
  return 'content' in result || 'structuredContent' in result || 'toolResult' in result
    ? { ...message, result: regularCallResult(result) }
    : message;
}

/** Call it once the client has connected, since connecting sets the handler that this wraps. */
export function tolerateIrregularities(link: Pick<Transport, 'onmessage'>): void {
  const deliver = link.onmessage;
  link.onmessage = (message, extra) => deliver?.(regular(message), extra);
}
