/** The user's hooks: the functions that plugins export, followed by the commands in the settings. */

import { skipping } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { Hook } from './hook.ts';
import { runHooks } from './run.ts';

export { functionHook, type Hook } from './hook.ts';

interface HooksFeature extends Feature {
  /** Replaces the hooks that plugins gave before. */
  setPluginHooks(hooks: Hook[]): void;
}

export const hooks: FeatureModule<HooksFeature> = {
  create(context) {
    let fromPlugins: Hook[] = [];
    let fromSettings: Hook[] = [];
    async function load(): Promise<void> {
      const { settings, shell, places } = context;
      fromSettings = settings.hooks
        ? (await import('./shell.ts')).shellHooks(settings.hooks, shell, places.project)
        : [];
    }
    return {
      ...runHooks(() => [...fromPlugins, ...fromSettings], context.places.cwd, skipping(context)),
      start: load,
      reload: load,
      setPluginHooks(given) {
        fromPlugins = given;
      },
    };
  },
};
