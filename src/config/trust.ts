/** The user's decision about a project, kept under `$WEFT_HOME` with the digests of what it was about. */
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn } from '../host/files.ts';
import type { Places } from '../host/paths.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../host/private-files.ts';
import { readRecord } from '../host/records.ts';
import type { Offer } from './project.ts';

interface Decision {
  version: 1;
  project: string;
  /** Digests by part. */
  trusted: Record<string, string>;
  declined: Record<string, string>;
}

export interface Withheld {
  offer: Offer;
  /** The parts that are new or have changed. */
  parts: string[];
  /** `changed` since it was trusted; `declined` when the user asked not to hear of this content again. */
  state: 'new' | 'changed' | 'declined';
}

/** A copy of a project has its decision beside its files, so that the two are removed together. */
const decisionPath = ({ projectData, project, origin }: Places): string =>
  join(origin ? dirname(project) : projectData, 'trust.json');

/** A record that is damaged, of another version or about another folder grants nothing. */
function readDecision(places: Places): Pick<Decision, 'trusted' | 'declined'> | undefined {
  const { project, trusted, declined } = readRecord<Decision>(decisionPath(places), 1);
  return project === places.project && trusted && declined ? { trusted, declined } : undefined;
}

export async function findWithheld(places: Places, offer: Offer): Promise<Withheld | undefined> {
  const decision = readDecision(places);
  if (!decision) return { offer, parts: offer.parts, state: 'new' };
  const { digestOffer, runsOf } = await import('./digest.ts');
  const digests = await digestOffer(places.project, offer).catch(() => undefined);
  const matches = (stored: Record<string, string>, part: string): boolean =>
    digests !== undefined &&
    stored[part] === digests[part] &&
    [undefined, digests[runsOf(part)]].includes(stored[runsOf(part)]);
  const parts = offer.parts.filter((part) => !matches(decision.trusted, part));
  // A record of 0.1.0 gains the digests that it lacks, so that the next change is noticed.
  const lacking = offer.parts
    .map((part) => (parts.includes(part) ? '' : runsOf(part)))
    .filter((key) => digests?.[key] && !decision.trusted[key]);
  if (lacking.length > 0) {
    const added = Object.fromEntries(lacking.map((key) => [key, digests?.[key] ?? '']));
    await saveDecision(places, { ...decision, trusted: { ...decision.trusted, ...added } }).catch(() => {});
  }
  if (parts.length === 0) return undefined;
  if (parts.every((part) => matches(decision.declined, part))) return { offer, parts, state: 'declined' };
  return { offer, parts, state: Object.keys(decision.trusted).length > 0 ? 'changed' : 'new' };
}

/** `digests` should date from before the question, so that a change made while it was open is not covered. */
export async function recordDecision(
  places: Places,
  answer: 'trusted' | 'declined',
  digests: Record<string, string>,
): Promise<void> {
  const trusted = readDecision(places)?.trusted ?? {};
  await saveDecision(places, { trusted, declined: {}, [answer]: digests });
}

async function saveDecision(places: Places, answers: Pick<Decision, 'trusted' | 'declined'>): Promise<void> {
  const decision: Decision = { version: 1, project: places.project, ...answers };
  makePrivateFolder(dirname(decisionPath(places)));
  (await import('./storage.bundle.ts')).writeAtomically(decisionPath(places), JSON.stringify(decision), {
    mode: PRIVATE_FILE,
  });
}

export function revokeTrust(places: Places): void {
  const copies = join(places.projectData, 'worktrees');
  for (const name of namesIn(copies).filter((one) => !one.startsWith('.')))
    rmSync(join(copies, name, 'trust.json'), { force: true });
  rmSync(decisionPath(places), { force: true });
}
