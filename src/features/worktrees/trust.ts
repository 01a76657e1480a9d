import { loadSettings } from '../../config/settings.ts';
import { recordDecision } from '../../config/trust.ts';
import { findPlaces } from '../../host/paths.ts';
import type { Copy, Host } from './copies.ts';

/** Gives a fresh copy the user's decisions about its project. Whatever changes in the copy later needs trust again. */
export async function carryTrust({ places, platform: { env } }: Host, { files }: Copy): Promise<void> {
  const own = findPlaces(files, { ...env, WEFT_HOME: places.home });
  const offer = (await loadSettings(own, env, {})).withheld?.offer;
  if (!offer) return;
  const { digestOffer, runsOf } = await import('../../config/digest.ts');
  const digests = await digestOffer(files, offer);
  // The project is judged last, so that a change made to it before the copy was taken is not carried as trusted.
  const { trustedParts, withheld } = await loadSettings(places, env, {});
  const decided = { trusted: trustedParts, declined: withheld?.state === 'declined' ? withheld.parts : [] };
  for (const answer of ['trusted', 'declined'] as const) {
    const keys = decided[answer].flatMap((part) => [part, runsOf(part)]);
    const carried = Object.entries(digests).filter(([key]) => keys.includes(key));
    if (carried.length > 0) await recordDecision(own, answer, Object.fromEntries(carried));
  }
}
