/** `weft review` and `/review`: a fresh read-only sub-agent's findings on the project's changes. */

import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

const load = (): Promise<typeof import('./run.ts')> => import('./run.ts');

export const review: FeatureModule = {
  create: (context) => ({
    commands: () => [
      {
        name: 'review',
        usage: '[BASE]',
        summary: phrase('help.review'),
        givesWay: true,
        expand: async (base) => ({ answer: await (await load()).reviewAsText(context, base) }),
        run: async (base) => (await load()).reviewCommand(context, base),
      },
    ],
  }),
  subcommands: [
    {
      name: 'review',
      usage: '[BASE]',
      summary: phrase('help.review'),
      run: (invocation) =>
        invocation.runHeadless(async (context) => (await load()).runReview(context, invocation.words.join(' ')), {
          stdin: false,
        }),
    },
  ],
};
