import { AsyncLocalStorage } from 'node:async_hooks';
import { pathToFileURL } from 'node:url';
import { WeftError } from '../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import type { Model } from '../../core/model.ts';
import type { Tool } from '../../core/tool.ts';
import { readText } from '../../host/files.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Skip } from '../../runtime/extensions.ts';
import { type CodeCheck, pinLateCode } from '../trust/index.ts';
import { importPlugin } from './import.ts';
import { phrase } from './phrases.ts';
import { modelFromPlugin, type PluginProvider } from './provider.ts';
import type { Reach } from './reach.ts';
import { type PluginTool, toolFromPlugin } from './tool.ts';

const LOAD_LIMIT_S = 4;
/** The plugin that started the current work, which an error's stack often does not show. */
const origin = new AsyncLocalStorage<string>();

export interface PluginCommand {
  name: string;
  description?: string;
  usage?: string;
  /** Returns text to show, or `{ prompt }` to send to the model. */
  execute(argument: string, context: Reach): unknown;
}

export interface Plugin {
  path: string;
  tools: Tool[];
  commands: PluginCommand[];
  /** Functions by the name of their event. */
  hooks: [event: string, hook: unknown][];
  providers: { name: string; open(model: string | undefined): Model }[];
}

/** A plugin's file, and the check of the code that it loads or starts only once it is called. */
interface Source {
  path: string;
  check: CodeCheck | undefined;
}

/** Wraps a plugin's function so that its errors are traced to the plugin, and the trust check runs before each call. */
function traced({ path, check }: Source, owner: unknown, work: unknown): unknown {
  if (typeof work !== 'function') return work;
  const run = (...args: unknown[]): unknown => origin.run(path, () => work.apply(owner, args));
  return check ? (...args: unknown[]) => check().then(() => run(...args)) : run;
}

/** A list, or an object by name. `run` and `handler` may stand for the method, and a function for a whole entry. */
function listOf<T>(source: Source, exported: JsonObject, key: string, method: string): T[] {
  const given = exported[key] ?? [];
  const wrong = (): WeftError => new WeftError(phrase('plugin.badList', { key, method }));
  if (typeof given !== 'object') throw wrong();
  return Object.entries(given).map(([index, item]) => {
    const entry = typeof item === 'function' ? { [method]: item } : item;
    const name = entry?.name ?? (Array.isArray(given) ? undefined : index);
    const work = entry?.[method] ?? entry?.run ?? entry?.handler;
    if (typeof name !== 'string' || typeof work !== 'function') throw wrong();
    return { ...entry, name, [method]: traced(source, entry, work) };
  });
}

function pluginOf(context: FeatureContext, source: Source, exported: unknown): Plugin {
  if (!(isJsonObject(exported) && ['tools', 'commands', 'hooks', 'providers'].some((key) => key in exported)))
    throw new WeftError(phrase('plugin.empty'));
  const hooks = exported.hooks ?? {};
  return {
    path: source.path,
    tools: listOf<PluginTool>(source, exported, 'tools', 'execute').map((tool) => toolFromPlugin(context, tool)),
    commands: listOf(source, exported, 'commands', 'execute'),
    hooks: Object.entries(isJsonObject(hooks) ? hooks : { '*': hooks }).map(([key, hook]) => [
      key,
      traced(source, hooks, hook),
    ]),
    providers: listOf<PluginProvider>(source, exported, 'providers', 'reply').map((provider) => ({
      name: provider.name,
      open: (model) => modelFromPlugin(provider, model),
    })),
  };
}

export async function loadPlugins(context: FeatureContext, paths: string[], skip: Skip): Promise<Plugin[]> {
  const load = async (path: string): Promise<Plugin[]> => {
    try {
      const source = { path, check: await pinLateCode(context, path) };
      return [pluginOf(context, source, await withTimeLimit(LOAD_LIMIT_S, () => origin.run(path, importPlugin, path)))];
    } catch (error) {
      skip(path, error);
      // If the broken plugin has a `beforeTool` hook, one that always fails takes its place, so that a person approves
      // the calls it would have checked.
      const guards = (await readText(path).catch(() => ''))?.includes('beforeTool');
      return guards
        ? [pluginOf(context, { path, check: undefined }, { hooks: { beforeTool: () => Promise.reject(error) } })]
        : [];
    }
  };
  return (await Promise.all(paths.map(load))).flat();
}

/** The sessions that have plugins. One process may hold several, as an editor's does, but has one handler of errors. */
const catchers = new Set<{ paths: string[]; report: Skip }>();

function onStrayError(error: Error): void {
  const stack = String(error?.stack);
  const known = [...catchers].flatMap(({ paths }) => paths);
  const culprit =
    origin.getStore() ?? known.find((path) => stack.includes(path) || stack.includes(pathToFileURL(path).href));
  if (culprit) {
    for (const { paths, report } of catchers) if (paths.includes(culprit)) report(culprit, error);
    return;
  }
  process.setUncaughtExceptionCaptureCallback(null);
  setImmediate(() => {
    throw error;
  });
}

let refusesExits = false;

/** A plugin, or a library in it, that calls `process.exit` would end the work midway, perhaps with the code for success. */
function refuseExits(): void {
  if (refusesExits) return;
  refusesExits = true;
  const exit = process.exit.bind(process);
  process.exit = (code) => {
    if (origin.getStore()) throw new WeftError(phrase('plugin.exits'));
    return exit(code);
  };
}

/**
 * Keeps an error from a plugin's timer or forgotten promise from ending the process. The returned function stops the
 * reports. The handler stays, because a timer outlives the session that loaded its plugin.
 */
export function catchStrayErrors(paths: string[], report: Skip): () => void {
  const catcher = { paths, report };
  catchers.add(catcher);
  refuseExits();
  if (!process.hasUncaughtExceptionCaptureCallback()) process.setUncaughtExceptionCaptureCallback(onStrayError);
  return () => catchers.delete(catcher);
}
