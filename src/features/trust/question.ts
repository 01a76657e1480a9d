import { digestOffer } from '../../config/digest.ts';
import { recordDecision, type Withheld } from '../../config/trust.ts';
import type { Dialogs } from '../../core/dialogs.ts';
import { phraseOf } from '../../core/errors.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { describeOffer } from './offer-text.ts';
import { phrase } from './phrases.ts';
import type { Pins } from './pin.ts';

export async function promptForTrust(
  context: FeatureContext,
  dialogs: Dialogs,
  { offer, parts, state }: Withheld,
  pins: Pins,
): Promise<void> {
  const { places, t } = context;
  // Broken settings cannot be trusted; the notice at the start names their fault.
  if (offer.problem) return;
  try {
    const digests = await digestOffer(places.project, offer);
    const lead =
      state === 'changed'
        ? t(phrase('trust.changed', { parts: parts.join(', ') }))
        : t(phrase('trust.intro', { path: places.project }));
    const answer = await dialogs.choose<'trusted' | 'later' | 'declined'>({
      title: t(phrase('trust.question')),
      body: { type: 'text', text: `${lead}\n\n${await describeOffer(places.project, offer, context.settings.lang)}` },
      options: [
        { label: t(phrase('trust.later')), value: 'later', key: 'n' },
        { label: t(phrase('trust.yes')), value: 'trusted', key: 'y' },
        { label: t(phrase('trust.never')), value: 'declined' },
      ],
      current: 'later',
    });
    if (answer === undefined || answer === 'later') return;
    await recordDecision(places, answer, digests);
    if (answer === 'trusted') pins.acceptAll();
  } catch (error) {
    return dialogs.show({ type: 'text', text: context.t(phraseOf(error)) });
  }
  await context.reloadSettings();
}
