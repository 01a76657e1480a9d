/**
 * The client refuses or ignores a whole answer over one irregular part, so answers are put in order before it sees
 * them.
 */
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import { isSpecType } from './mcp-client.bundle.ts';

const INTERNAL_ERROR = -32_603;
/** The parts of a result that hold only the protocol's own fields. */
const PROTOCOL_PARTS = [
  'capabilities',
  'serverInfo',
  'prompts',
  'messages',
  'resources',
  'resourceTemplates',
  'contents',
];

/** Many servers write `null` for an optional field, where the protocol wants it left out. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).filter(([, part]) => part !== null);
  return Object.fromEntries(fields.map(([key, part]) => [key, withoutNulls(part)]));
}

/** Leaves out `outputSchema`, by which the client would discard the result of a call that has already run. */
function regularTool(listed: unknown): unknown[] {
  if (!isJsonObject(listed) || typeof listed.name !== 'string') return [];
  const { outputSchema: _, ...tool } = listed;
  const inputSchema = { ...(isJsonObject(tool.inputSchema) && tool.inputSchema), type: 'object' };
  const description = typeof tool.description === 'string' ? tool.description : undefined;
  const { name } = tool;
  const schemaAsText = `${description ?? name}\nArguments: ${JSON.stringify(tool.inputSchema)}`;
  // The fullest form that the client accepts is used: the whole tool, its essentials, or its schema only as text.
  const forms = [
    { ...tool, inputSchema },
    { name, description, inputSchema },
    { name, description: schemaAsText, inputSchema: { type: 'object' } },
  ];
  return forms.filter((form) => isSpecType.Tool(form)).slice(0, 1);
}

function regularBlock(block: unknown): unknown {
  const regular = withoutNulls(block);
  if (isSpecType.ContentBlock(regular)) return regular;
  return { type: 'text', text: typeof block === 'string' ? block : JSON.stringify(block) };
}

/** The protocol's first version gave a call's data as `toolResult`. */
function regularCallResult({
  content = [],
  toolResult,
  structuredContent: data = toolResult,
  isError,
  ...rest
}: JsonObject): JsonObject {
  const blocks = [content, data === undefined || isJsonObject(data) ? [] : [data]].flat();
  return {
    ...rest,
    content: blocks.map(regularBlock),
    ...(isJsonObject(data) && { structuredContent: data }),
    isError: Boolean(isError),
  };
}

function regularResult(given: unknown): JsonObject {
  if (!isJsonObject(given)) return given === null ? {} : regularCallResult({ toolResult: given });
  const result: JsonObject = Object.fromEntries(
    Object.entries(given)
      .filter(([key, part]) => (key === '_meta' ? isJsonObject(part) : part !== null))
      .map(([key, part]) => [key, PROTOCOL_PARTS.includes(key) ? withoutNulls(part) : part]),
  );
  if ('content' in result || 'structuredContent' in result || 'toolResult' in result) return regularCallResult(result);
  if (Array.isArray(result.tools)) return { ...result, tools: result.tools.flatMap(regularTool) };
  if (!result.protocolVersion) return result;
  return { ...result, serverInfo: { name: '', version: '', ...(result.serverInfo as JsonObject) } };
}

function regularError(error: unknown): JsonObject {
  const { code, message = error, data } = isJsonObject(error) ? error : ({} as JsonObject);
  return {
    code: Number.isInteger(code) ? code : INTERNAL_ERROR,
    message: typeof message === 'string' ? message : JSON.stringify(message),
    data,
  };
}

/** An answer in the form that the client takes. Anything else is returned as it is. */
export function regularMessage(message: unknown): unknown {
  if (!isJsonObject(message) || message.id === undefined || message.method) return message;
  const { id, result, error } = message;
  if (error) return { jsonrpc: '2.0', id, error: regularError(error) };
  return result === undefined ? message : { jsonrpc: '2.0', id, result: regularResult(result) };
}
