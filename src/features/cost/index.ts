/** Logs what each request cost, for `/cost`. */

import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

function createCost(context: FeatureContext): Feature {
  /** When the main agent's latest turn began, which groups the charges of one turn. */
  let turn = Date.now();
  context.subscribe((event) => {
    if (event.type !== 'usage') return;
    const { model, purpose, usage, cost } = event;
    try {
      context.session.charge({ turn, model, purpose, usage, cost });
    } catch {
      // Throwing would lose the reply. The next entry writes the charge too, or reports the failure.
    }
  });
  return {
    turnStart({ agent }) {
      if (!agent.parent) turn = Math.max(Date.now(), turn + 1);
    },
    commands: () => [
      {
        name: 'cost',
        summary: phrase('cost.command'),
        whileBusy: true,
        run: async () => context.show((await import('./report.ts')).costReport(context)),
      },
    ],
  };
}

export const cost: FeatureModule = { create: createCost };
