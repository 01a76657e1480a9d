import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

export const doctor: FeatureModule = {
  subcommands: [
    {
      name: 'doctor',
      usage: '[--live [provider]]',
      flags: { live: { type: 'boolean' } },
      summary: phrase('help.doctor'),
      run: async (invocation) => (await import('./subcommand.ts')).run(invocation),
    },
  ],
};
