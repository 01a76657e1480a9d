import type { FeatureContext } from '../../runtime/context.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

export function reportWithheld(context: FeatureContext): void {
  const { withheld } = context.settings;
  if (!withheld || (withheld.state === 'declined' && context.dialogs)) return;
  const parts = withheld.parts.join(', ');
  context.notify(phrase(withheld.state === 'changed' ? 'trust.ignoredChanged' : 'trust.ignored', { parts }), 'warning');
  if (withheld.offer.problem) context.notify(withheld.offer.problem.phrase, 'warning');
}

/** Call it before the features start. Asks only if the project brings something that is not trusted yet. */
export async function askTrust(context: FeatureContext): Promise<void> {
  const { withheld } = context.settings;
  const { dialogs } = context;
  if (dialogs && withheld && withheld.state !== 'declined')
    await (await import('../trust/question.ts')).promptForTrust(context, dialogs, withheld);
}

export const trust: FeatureModule = {
  create: (context) => ({ start: () => reportWithheld(context), reload: () => reportWithheld(context) }),
  subcommands: [
    {
      name: 'trust',
      usage: '[--show|--revoke]',
      summary: phrase('help.trust'),
      flags: { revoke: { type: 'boolean' }, show: { type: 'boolean' } },
      run: async (invocation) => (await import('./subcommand.ts')).run(invocation),
    },
  ],
};
