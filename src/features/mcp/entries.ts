/** What `/mcp` and `weft mcp` share. */

import { join } from 'node:path';
import { masked } from '../../config/mask.ts';
import { isForeignServers, isProjectSettings, isServerFile } from '../../config/project.ts';
import { readServerFile } from '../../config/server-files.ts';
import { userSettingsPath } from '../../config/settings.ts';
import { createQueue } from '../../core/abort.ts';
import { WeftError } from '../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { causeOf, skipping } from '../../runtime/extensions.ts';
import { pinEntry } from '../trust/index.ts';
import { resolveConfig } from './config.ts';
import type { McpHost } from './connection.ts';
import { phrase } from './phrases.ts';
import type { Server } from './server.ts';

export function mcpHost(context: FeatureContext): McpHost {
  const { places, platform, http, childEnv } = context;
  // Forms are shown one after another, so that their questions do not mix.
  const inOrder = createQueue();
  return {
    project: places.project,
    home: places.home,
    platform,
    http,
    childEnv,
    roots: context.rulebook.roots,
    elicit: (server, form, signal) =>
      inOrder(async () => (await import('./elicitation.ts')).elicit(context, server, form, signal)),
    pin: (entry) => pinEntry(context, entry),
  };
}

/** The entries in those of the project's parts that are files of servers. The first of a name wins. */
export async function projectEntries(context: FeatureContext, parts: string[]): Promise<JsonObject> {
  const entries: JsonObject = {};
  for (const part of parts.filter(isServerFile).reverse()) {
    const path = join(context.places.project, part);
    try {
      const { servers, otherKeys } = await readServerFile(path);
      Object.assign(entries, servers);
      if (otherKeys.length > 0)
        context.unused.mention(phrase('mcp.otherKeys', { path: part, keys: otherKeys.join(', ') }));
    } catch (error) {
      skipping(context)(path, error);
    }
  }
  return entries;
}

/**
 * The entries that may run. One in `.mcp.json` replaces the user's of the same name whole, and so inherits no secret.
 * One that was written for Cursor or Codex gives way to any other.
 */
export async function serverEntries(context: FeatureContext): Promise<JsonObject> {
  const { mcpServers, trustedParts, claude } = context.settings;
  const [foreign, shared] = [
    trustedParts.filter(isForeignServers),
    trustedParts.filter((part) => !isForeignServers(part)),
  ];
  const enabled = async (parts: string[]): Promise<JsonObject> =>
    Object.fromEntries(
      Object.entries(await projectEntries(context, parts)).filter(
        ([name]) => !claude.some(({ disabledServers }) => disabledServers.includes(name)),
      ),
    );
  const entries = { ...(await enabled(foreign)), ...mcpServers, ...(await enabled(shared)) };
  return Object.fromEntries(Object.entries(entries).filter(([, entry]) => !(isJsonObject(entry) && entry.disabled)));
}

export const holdsServer = async (file: string, name: string): Promise<boolean> =>
  Object.hasOwn((await readServerFile(file)).servers, name);

/** The file whose entry of that name is the one that runs. Nothing for a server that an editor gave. */
export async function sourceOf({ places, settings }: FeatureContext, name: string): Promise<string | undefined> {
  const files = (wanted: (part: string) => boolean): string[] =>
    settings.trustedParts.filter(wanted).map((part) => join(places.project, part));
  const shared = files((part) => isServerFile(part) && !isForeignServers(part));
  for (const file of [...shared, ...files(isProjectSettings), userSettingsPath(places), ...files(isForeignServers)])
    if (await holdsServer(file, name).catch(() => false)) return file;
  return undefined;
}

/** The command or the address as written, without any key in it. */
function targetOf(entry: unknown): string {
  const { url, command, args } = (isJsonObject(entry) ? masked(entry) : {}) as JsonObject;
  return [url ?? command, args].flat().join(' ').trim();
}

export function stateOf({ state, error, tools, prompts }: Server): Phrase {
  if (state === 'ready') return phrase('mcp.ready', { tools: tools.length, prompts: prompts.length });
  return state === 'starting' ? phrase('mcp.starting') : phrase('mcp.failed', { cause: causeOf(error) });
}

export function statusLine(context: FeatureContext, name: string, entry: unknown, state: Phrase): string {
  return context.mask(context.t(phrase('mcp.status', { name, target: targetOf(entry), state })));
}

export async function changeLogin(
  context: FeatureContext,
  action: 'login' | 'logout',
  name: string,
  signal?: AbortSignal,
): Promise<void> {
  const entries = await serverEntries(context);
  if (!Object.hasOwn(entries, name)) throw new WeftError(phrase('mcp.unknown', { name }), 'usage');
  const { url, ...config } = resolveConfig(entries[name], mcpHost(context));
  if (!url || config.oauth?.grant === 'client_credentials') return context.notify(phrase('mcp.noLogin', { name }));
  if (action === 'logout') {
    (await import('./oauth.ts')).credentialStore(context.places.home, url).remove();
    return context.notify(phrase('mcp.loggedOut', { name }));
  }
  const prompt = {
    show: (address: string) => context.notify(phrase('mcp.openAddress', { address })),
    page: context.t(phrase('mcp.backToTerminal')),
  };
  const { logIn } = await import('./login.ts');
  const loggedIn = await logIn({ ...config, url }, mcpHost(context), prompt, signal).catch((error: unknown) => {
    throw new WeftError(phrase('extension.failed', { name, cause: causeOf(error) }));
  });
  context.notify(phrase(loggedIn ? 'mcp.loggedIn' : 'mcp.noLogin', { name }));
}
