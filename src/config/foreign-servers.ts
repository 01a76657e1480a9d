/** Turns another agent's entry for an MCP server into weft's. Only known keys are taken, so no stored login is. */
import { isJsonObject, type JsonObject, mapStrings } from '../core/messages.ts';

export const objectIn = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
export const textsIn = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);

function textMap(values: JsonObject): Record<string, string> | undefined {
  const entries = Object.entries(values).map(([name, value]) => [name, String(value)]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const variable = (name: unknown): string => `\${${name}}`;

/** The form of Claude Code and Cursor, which is also weft's. */
export function plainServer({ type, command, args, env, cwd, url, headers, disabled }: JsonObject): JsonObject {
  const target = url
    ? { url, headers: textMap(objectIn(headers)) }
    : { command, args: textsIn(args), env: textMap(objectIn(env)), cwd };
  return { type, ...target, disabled: disabled === true || undefined };
}

export function codexServer(entry: JsonObject): JsonObject {
  const token = entry.bearer_token_env_var;
  const passed = textsIn(entry.env_vars).map((name) => [name, variable(`${name}:-`)]);
  const server = plainServer({
    ...entry,
    env: { ...Object.fromEntries(passed), ...objectIn(entry.env) },
    headers: {
      ...objectIn(entry.http_headers),
      ...mapStrings(objectIn(entry.env_http_headers), variable),
      ...(token !== undefined && { Authorization: `Bearer ${variable(token)}` }),
    },
    disabled: entry.enabled === false,
  });
  const { enabled_tools: enabledTools, disabled_tools: disabledTools, tool_timeout_sec: toolTimeout } = entry;
  return { ...server, enabledTools, disabledTools, toolTimeout };
}

/** Gemini CLI also expands `$NAME` without braces. */
export function geminiServer({ httpUrl, ...entry }: JsonObject): JsonObject {
  const braced = (values: unknown): JsonObject =>
    mapStrings(objectIn(values), (text) => text.replace(/\$([A-Z_][A-Z\d_]*)\b/g, (_all, name) => variable(name)));
  const server = plainServer({
    ...entry,
    url: httpUrl ?? entry.url,
    env: braced(entry.env),
    headers: braced(entry.headers),
  });
  return { ...server, enabledTools: entry.includeTools, disabledTools: entry.excludeTools };
}
