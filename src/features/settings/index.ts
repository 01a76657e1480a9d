import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

export const settings: FeatureModule = {
  subcommands: [
    {
      name: 'config',
      usage: 'get|set|unset|list|path',
      summary: phrase('help.config'),
      run: async (invocation) => (await import('./subcommand.ts')).run(invocation),
    },
  ],
};
