/** How one layer of settings goes on top of another. */
import { isJsonObject } from '../core/messages.ts';
import { NO_CREDENTIALS, originOf } from '../providers/endpoint.ts';
import { serviceNamed } from '../providers/services.ts';
import type { Settings } from './settings.ts';

/** Objects merge by key and lists add up. */
function merge(base: unknown, layer: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(layer)) return [...base, ...layer];
  if (!isJsonObject(base) || !isJsonObject(layer)) return layer ?? base;
  const keys = new Set([...Object.keys(base), ...Object.keys(layer)]);
  return Object.fromEntries([...keys].map((key) => [key, merge(base[key], layer[key])]));
}

/** Whether two base URLs of a provider name different hosts. No URL stands for the service's own. */
export function movesHost(provider: string, from: string | undefined, to: string | undefined): boolean {
  const usual = serviceNamed(provider)?.baseUrl;
  return originOf(from ?? usual) !== originOf(to ?? usual);
}

/**
 * If the layer gives a provider or the search another host, the credentials of the old host are dropped. For the same
 * reason, an MCP server's entry is replaced whole rather than merged.
 */
export function applyLayer(settings: Settings, layer: Partial<Settings>): Settings {
  const providers = { ...settings.providers };
  for (const [name, { baseUrl }] of Object.entries(layer.providers ?? {})) {
    const before = providers[name];
    if (before && baseUrl && movesHost(name, before.baseUrl, baseUrl))
      providers[name] = { ...before, ...NO_CREDENTIALS };
  }
  let { search } = settings;
  if (layer.search?.provider && layer.search.provider !== search?.provider) search = undefined;
  else if (layer.search?.baseUrl && originOf(layer.search.baseUrl) !== originOf(search?.baseUrl))
    search = { provider: search?.provider };
  const merged = merge({ ...settings, providers, search }, layer) as Settings;
  return layer.mcpServers ? { ...merged, mcpServers: { ...settings.mcpServers, ...layer.mcpServers } } : merged;
}
