/** Reads the MCP servers of a file: one of weft's settings, a `.mcp.json`, Cursor's `mcp.json` or Codex's `config.toml`. */
import { getNodeValue } from 'jsonc-parser';
import { messageOf, WeftError } from '../core/errors.ts';
import { isJsonObject, type JsonObject } from '../core/messages.ts';
import { readText } from '../host/files.ts';
import { codexServer, objectIn } from './foreign-servers.ts';
import { parseSyntax } from './json-syntax.ts';
import { phrase } from './phrases.ts';

export interface ServerFile {
  /** The entries by name, in weft's form. */
  servers: JsonObject;
  /** The keys that mean nothing in weft. */
  otherKeys: string[];
}

const invalid = (file: string, line: number, detail: string): WeftError =>
  new WeftError(phrase('settings.invalid', { file, line, detail: `${detail}.` }), 'usage');

export async function readToml(path: string, text: string): Promise<JsonObject> {
  const { parseToml } = await import('./toml.bundle.ts');
  try {
    return parseToml(text);
  } catch (error) {
    // After its first line, the parser's message quotes the file, which may hold a key.
    throw invalid(path, (error as { line?: number }).line ?? 1, messageOf(error).replace(/\n.*/s, ''));
  }
}

const keysInEntries = (entries: JsonObject, keys: string[]): string[] =>
  Object.entries(entries).flatMap(([name, entry]) =>
    keys.flatMap((key) => (key in objectIn(entry) ? `${name}.${key}` : [])),
  );

/** An entry with neither a command nor an address only adjusts a server in the user's own Codex settings. */
function codexServers({ mcp_servers, ...others }: JsonObject): ServerFile {
  const entries = Object.entries(objectIn(mcp_servers)).map(([name, entry]) => [name, objectIn(entry)] as const);
  const whole = entries.filter(([, { command, url }]) => command ?? url);
  return {
    // The round trip drops the keys that have no value.
    servers: JSON.parse(JSON.stringify(Object.fromEntries(whole.map(([name, entry]) => [name, codexServer(entry)])))),
    otherKeys: [
      ...Object.keys(others),
      ...entries.filter((entry) => !whole.includes(entry)).map(([name]) => `mcp_servers.${name}`),
      ...keysInEntries(Object.fromEntries(whole), ['bearer_token', 'oauth']),
    ],
  };
}

export async function readServerFile(path: string): Promise<ServerFile> {
  const text = (await readText(path)) ?? '';
  if (/\.toml$/i.test(path)) return codexServers(await readToml(path, text));
  const tree = parseSyntax(text, path);
  const file: unknown = tree ? getNodeValue(tree) : {};
  const { $schema, servers: given = {}, mcpServers: servers = given, ...others } = objectIn(file);
  if (!isJsonObject(file) || !isJsonObject(servers)) throw invalid(path, 1, 'mcpServers');
  return { servers, otherKeys: [...Object.keys(others), ...keysInEntries(servers, ['envFile', 'headersHelper'])] };
}
