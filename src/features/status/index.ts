/** `/status`: all that this weft has loaded, from where, and what it has found and does not use. */

import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

export const status: FeatureModule = {
  create(context) {
    const report = async (): Promise<string> => (await import('./report.ts')).statusReport(context);
    return {
      commands: () => [
        {
          name: 'status',
          summary: phrase('status.command'),
          whileBusy: true,
          givesWay: true,
          withoutModel: true,
          expand: async () => ({ answer: await report() }),
          run: async () => context.show(await report()),
        },
      ],
    };
  },
};
