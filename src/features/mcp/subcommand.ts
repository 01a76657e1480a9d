import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { MCP_SERVERS } from '../../config/project.ts';
import { userSettingsPath } from '../../config/settings.ts';
import { type SettingChange, updateSettings } from '../../config/update.ts';
import { badValue, isWebAddress, parseChoice } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import { Finder } from '../../host/finder.ts';
import { printLine } from '../../host/stdio.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { changeLogin, holdsServer, mcpHost, projectEntries, serverEntries, stateOf, statusLine } from './entries.ts';
import { phrase } from './phrases.ts';
import { Pool } from './pool.ts';

const USAGE = [
  'weft mcp list | remove NAME | login NAME | logout NAME',
  'weft mcp add NAME [--scope project] [--env KEY=VALUE] -- COMMAND [ARGUMENTS]',
  'weft mcp add NAME URL [--scope project] [--header "Name: value"]',
].join('\n  ');

function usageError(): WeftError {
  return new WeftError(phrase('extension.usage', { usage: USAGE }), 'usage');
}

function pairs(invocation: Invocation, flag: string, form: RegExp, example: string): JsonObject | undefined {
  const entries = invocation.list(flag).map((text) => {
    const [, key, value] = form.exec(text) ?? [];
    // The error does not quote the text, because it may be a secret.
    if (!key) throw badValue(`--${flag}`, '…', example);
    return [key, value];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The files that `--scope` allows, the user's first. */
function filesOf({ places }: FeatureContext, invocation: Invocation): string[] {
  const files = { user: userSettingsPath(places), project: new Finder().one(places.project, MCP_SERVERS) };
  const scope = invocation.text('scope');
  return scope ? [files[parseChoice('--scope', scope, ['user', 'project'])]] : Object.values(files);
}

async function add(
  context: FeatureContext,
  invocation: Invocation,
  name: string,
  [target, ...rest]: string[],
): Promise<void> {
  const [file = ''] = filesOf(context, invocation);
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.test(name)) throw badValue('NAME', name, 'docs, my-server');
  if (await holdsServer(file, name)) throw new WeftError(phrase('mcp.exists', { name, file }), 'usage');
  const remote = isWebAddress(target ?? '');
  const [env, headers] = [
    pairs(invocation, 'env', /^(\w+)=(.*)$/s, 'KEY=VALUE'),
    pairs(invocation, 'header', /^([\w-]+) *[:=] *(.*)$/, '"Name: value"'),
  ];
  const transports = remote ? ['http', 'sse'] : ['stdio'];
  const type = parseChoice('--transport', invocation.text('transport') ?? transports[0] ?? '', transports);
  if (!target || (remote ? rest.length > 0 || env : headers)) throw usageError();
  // The user's servers run in every project, where a relative name would be that project's file.
  const anchor = (word: string): string =>
    file === userSettingsPath(context.places) && existsSync(word) && statSync(word).isFile() ? resolve(word) : word;
  const entry = remote
    ? { type, url: target, headers }
    : { command: /[\\/]/.test(target) ? anchor(target) : target, args: rest.map(anchor), env };
  await updateSettings(file, [[['mcpServers', name], entry]]);
  printLine(context.t(phrase('mcp.added', { name, file })));
}

async function remove(context: FeatureContext, invocation: Invocation, name: string): Promise<void> {
  // As when they run, the project's entry comes before the user's.
  for (const file of filesOf(context, invocation).reverse()) {
    if (!(await holdsServer(file, name))) continue;
    // A file that was written for VS Code lists its entries under `servers`.
    const removals = ['mcpServers', 'servers'].map((key): SettingChange => [[key, name], undefined]);
    await updateSettings(file, removals);
    return printLine(context.t(phrase('mcp.removed', { name, file })));
  }
  throw new WeftError(phrase('mcp.unknown', { name }), 'usage');
}

async function list(context: FeatureContext): Promise<void> {
  const pool = new Pool(mcpHost(context), () => {});
  await pool.use(await serverEntries(context));
  await pool.settle(({ startupWait }) => Math.max(startupWait, 5));
  const idle = (entries: JsonObject, code: 'mcp.disabled' | 'mcp.untrusted'): string[] =>
    Object.entries(entries)
      .filter(([name]) => !pool.servers.some((server) => server.name === name))
      .map(([name, entry]) => statusLine(context, name, entry, phrase(code)));
  const { mcpServers = {}, trustedParts, withheld } = context.settings;
  const untrusted = withheld?.offer.parts.filter((part) => !trustedParts.includes(part)) ?? [];
  const lines = [
    ...pool.servers.map((server) => statusLine(context, server.name, server.entry, stateOf(server))),
    ...idle({ ...mcpServers, ...(await projectEntries(context, trustedParts)) }, 'mcp.disabled'),
    ...idle(await projectEntries(context, untrusted), 'mcp.untrusted'),
  ];
  printLine(lines.join('\n') || context.t(phrase('mcp.none')));
  await pool.use({});
}

export async function run(invocation: Invocation): Promise<number> {
  const context = await invocation.open();
  invocation.reportProgress(context);
  const [action = 'list', name, ...rest] = invocation.words;
  if (action === 'list' && !name) await list(context);
  else if (action === 'add' && name) await add(context, invocation, name, rest);
  else if (!name || rest.length > 0) throw usageError();
  else if (action === 'remove') await remove(context, invocation, name);
  else if (action === 'login' || action === 'logout') await changeLogin(context, action, name);
  else throw usageError();
  return EXIT.done;
}
