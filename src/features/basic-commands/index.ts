import type { FeatureModule } from '../../runtime/feature.ts';

/** `/help`, `/reload`, `/clear`, `/new` and `/quit`. */
export const basicCommands: FeatureModule = {
  create: (context) => ({ commands: async () => (await import('./commands.ts')).commandsOf(context) }),
};
