/** The user's hooks: the functions that plugins export, the commands in the settings, and those in other agents' files. */

import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { ClaudeHookSource } from './claude-hooks.ts';
import { hookRunner } from './fire.ts';
import type { Hook } from './hook.ts';
import { runOccasions } from './occasions.ts';
import { phrase } from './phrases.ts';
import { runHooks } from './run.ts';

export type { ClaudeHookSource } from './claude-hooks.ts';
export { ownToolName } from './claude-input.ts';
export { functionHook, type Hook } from './hook.ts';
export { withEffect } from './run.ts';

interface HooksFeature extends Feature {
  /** Replaces the hooks that plugins gave before. */
  setPluginHooks(hooks: Hook[]): void;
  /** Replaces the hooks from Claude Code's own files. Call it in `start` and `reload`, and only with trusted files. */
  setClaudeHooks(sources: ClaudeHookSource[]): Promise<void>;
}

export const hooks: FeatureModule<HooksFeature> = {
  create(context) {
    let fromPlugins: Hook[] = [];
    let fromFiles: Hook[] = [];
    let foreign: ClaudeHookSource[] = [];
    let started = false;
    async function load(): Promise<void> {
      started = true;
      const sources = [{ file: 'config.json', hooks: context.settings.hooks, isOwn: true }, ...foreign].filter(
        ({ hooks }) => hooks,
      );
      if (sources.length === 0) fromFiles = [];
      else {
        const [{ commandHooks }, { claudeHooks }] = await Promise.all([
          import('./commands.ts'),
          import('./claude-hooks.ts'),
        ]);
        fromFiles = [...(await commandHooks(context)), ...(await claudeHooks(context, sources))];
      }
    }
    const fire = hookRunner(context, () => [...fromPlugins, ...fromFiles]);
    return {
      ...runHooks(context, fire),
      ...runOccasions(context, fire, (event) => fromFiles.some((hook) => hook.event === event)),
      start: load,
      reload: load,
      status: () =>
        [...fromPlugins, ...fromFiles].map(({ event, name, source }) => ({
          kind: phrase('hook.heading'),
          name: event,
          source,
          detail: name,
        })),
      setPluginHooks(given) {
        fromPlugins = given;
      },
      async setClaudeHooks(sources) {
        const same = JSON.stringify(sources) === JSON.stringify(foreign);
        foreign = sources;
        if (started && !same) await load();
      },
    };
  },
};
