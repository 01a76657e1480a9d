/** JavaScript files of the user's that add tools, slash commands, hooks and providers. */

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import { mapStrings } from '../../core/messages.ts';
import type { Tool } from '../../core/tool.ts';
import { serviceNamed } from '../../providers/services.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { causeOf, extensionFolders, reportMisnamed, skipping } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { functionHook, hooks } from '../hooks/index.ts';
import { commandFromPlugin } from './command.ts';
import type { Plugin } from './load.ts';
import { phrase } from './phrases.ts';

function createPlugins(context: FeatureContext): Feature {
  const skip = skipping(context);
  let loaded: Plugin[] = [];
  let tools: Tool[] | undefined;
  let providers: string[] = [];
  let stopCatching = (): void => {};

  function orSkip<T>(name: string, find: () => T[]): T[] {
    try {
      return find();
    } catch (error) {
      skip(name, error);
      return [];
    }
  }

  function pluginFiles(): string[] {
    const paths = extensionFolders(context, 'plugins').flatMap((folder) =>
      orSkip(folder, () => readdirSync(folder).sort())
        // Scripts, except hidden files, helpers that start with `_`, and `.d.ts`. An added `.txt` is reported below.
        .filter((name) => /^[^._].*(?<!\.d)\.(m?[jt]s|cjs)(\.txt)?$/i.test(name))
        .map((name) => join(folder, name)),
    );
    return paths.filter((path) => {
      const wanted = path.replace(/\.txt$/i, '');
      if (wanted !== path) reportMisnamed(context, { path, wanted });
      return wanted === path;
    });
  }

  /** Returns whether the name is free, and reports the plugin if it is not. */
  function isFree(taken: boolean, path: string, name: string): boolean {
    if (taken) skip(path, new WeftError(phrase('plugin.nameTaken', { name })));
    return !taken;
  }

  function addProviders(): void {
    const { custom } = context.models;
    for (const name of providers) custom.delete(name);
    providers = [];
    for (const { path, providers: offered } of loaded) {
      for (const { name, open } of offered) {
        if (!isFree(Boolean(serviceNamed(name)) || custom.has(name), path, name)) continue;
        custom.set(name, (model) => ({ main: open(model), fast: open(model) }));
        providers.push(name);
      }
    }
  }

  async function load(): Promise<void> {
    const paths = pluginFiles();
    stopCatching();
    loaded = [];
    if (paths.length > 0) {
      const { catchStrayErrors, loadPlugins } = await import('./load.ts');
      stopCatching = catchStrayErrors(paths, (path, error) =>
        context.unused.warn(mapStrings(phrase('plugin.strayError', { path, cause: causeOf(error) }), context.mask)),
      );
      loaded = await loadPlugins(context, paths, skip);
    }
    tools = undefined;
    const fromPlugins = loaded.flatMap(({ path, hooks: functions }) =>
      functions.flatMap(([key, hook]) => orSkip(path, () => [functionHook(path, key, hook)])),
    );
    context.feature(hooks).setPluginHooks(fromPlugins);
    addProviders();
    const { provider = '', id: model } = context.connected?.main.info ?? {};
    if (providers.includes(provider)) await context.connect({ provider, model });
  }

  async function ownTools(): Promise<Tool[]> {
    const others = await context.builtInTools();
    const taken = new Set(['mcp', ...others.map(({ name }) => name)]);
    return loaded.flatMap(({ path, tools: offered }) =>
      offered.filter(({ name }) => isFree(taken.has(name), path, name) && taken.add(name)),
    );
  }

  return {
    start: load,
    reload: load,
    tools: async () => (tools ??= await ownTools()),
    commands: () => loaded.flatMap(({ commands }) => commands.map((command) => commandFromPlugin(context, command))),
    status: () => loaded.map(({ path }) => ({ kind: phrase('plugin.heading'), source: path })),
    close: () => stopCatching(),
  };
}

export const plugins: FeatureModule = { create: createPlugins, extension: true };

export { toolFromPlugin } from './tool.ts';
