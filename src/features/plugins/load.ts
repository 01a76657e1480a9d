import { AsyncLocalStorage } from 'node:async_hooks';
import { pathToFileURL } from 'node:url';
import { WeftError } from '../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import type { Model } from '../../core/model.ts';
import type { Tool } from '../../core/tool.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { Skip } from '../../runtime/extensions.ts';
import { importPlugin } from './import.ts';
import { phrase } from './phrases.ts';
import { modelFromPlugin, type PluginProvider } from './provider.ts';
import { type PluginTool, toolFromPlugin } from './tool.ts';

const LOAD_LIMIT_S = 4;
/** The plugin that started the current work, which an error's stack often does not show. */
const origin = new AsyncLocalStorage<string>();

export interface PluginCommand {
  name: string;
  description?: string;
  usage?: string;
  /** Returns text to show, or `{ prompt }` to send to the model. */
  execute(argument: string, context: { signal: AbortSignal }): unknown;
}

export interface Plugin {
  path: string;
  tools: Tool[];
  commands: PluginCommand[];
  /** Functions by the name of their event. */
  hooks: [event: string, hook: unknown][];
  providers: { name: string; open(model: string | undefined): Model }[];
}

function traced(path: string, owner: unknown, work: unknown): unknown {
  return typeof work === 'function' ? (...args: unknown[]) => origin.run(path, () => work.apply(owner, args)) : work;
}

/** A list, or an object by name. `run` and `handler` may stand for the method, and a function for a whole entry. */
function listOf<T>(path: string, exported: JsonObject, key: string, method: string): T[] {
  const given = exported[key] ?? [];
  const wrong = (): WeftError => new WeftError(phrase('plugin.badList', { key, method }));
  if (typeof given !== 'object') throw wrong();
  return Object.entries(given).map(([index, item]) => {
    const entry = typeof item === 'function' ? { [method]: item } : item;
    const name = entry?.name ?? (Array.isArray(given) ? undefined : index);
    const work = entry?.[method] ?? entry?.run ?? entry?.handler;
    if (typeof name !== 'string' || typeof work !== 'function') throw wrong();
    return { ...entry, name, [method]: traced(path, entry, work) };
  });
}

function pluginOf(path: string, exported: unknown): Plugin {
  if (!(isJsonObject(exported) && ['tools', 'commands', 'hooks', 'providers'].some((key) => key in exported)))
    throw new WeftError(phrase('plugin.empty'));
  const hooks = exported.hooks ?? {};
  return {
    path,
    tools: listOf<PluginTool>(path, exported, 'tools', 'execute').map(toolFromPlugin),
    commands: listOf(path, exported, 'commands', 'execute'),
    hooks: Object.entries(isJsonObject(hooks) ? hooks : { '*': hooks }).map(([key, hook]) => [
      key,
      traced(path, hooks, hook),
    ]),
    providers: listOf<PluginProvider>(path, exported, 'providers', 'reply').map((provider) => ({
      name: provider.name,
      open: (model) => modelFromPlugin(provider, model),
    })),
  };
}

export async function loadPlugins(paths: string[], skip: Skip): Promise<Plugin[]> {
  const load = async (path: string): Promise<Plugin[]> => {
    try {
      return [pluginOf(path, await withTimeLimit(LOAD_LIMIT_S, () => origin.run(path, importPlugin, path)))];
    } catch (error) {
      skip(path, error);
      return [];
    }
  };
  return (await Promise.all(paths.map(load))).flat();
}

/** Keeps an error from a plugin's timer or forgotten promise from ending the session. Returns the way to stop. */
export function catchStrayErrors(paths: string[], skip: Skip): () => void {
  if (process.hasUncaughtExceptionCaptureCallback()) return () => {};
  const stop = (): void => process.setUncaughtExceptionCaptureCallback(null);
  process.setUncaughtExceptionCaptureCallback((error) => {
    const stack = String(error?.stack);
    const culprit =
      origin.getStore() ?? paths.find((path) => stack.includes(path) || stack.includes(pathToFileURL(path).href));
    if (culprit) return skip(culprit, error);
    stop();
    setImmediate(() => {
      throw error;
    });
  });
  return stop;
}
