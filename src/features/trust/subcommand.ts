import { digestOffer } from '../../config/digest.ts';
import { inspectProject } from '../../config/project.ts';
import { recordDecision, revokeTrust } from '../../config/trust.ts';
import { WeftError } from '../../core/errors.ts';
import { printLine } from '../../host/stdio.ts';
import { EXIT, type Invocation } from '../../runtime/subcommand.ts';
import { describeOffer } from './offer-text.ts';
import { phrase } from './phrases.ts';
import { readUnreviewed, saveUnreviewed } from './unreviewed.ts';

export async function run(invocation: Invocation): Promise<number> {
  const { places, settings, t } = await invocation.open();
  // `weft trust status` or `weft trust ../other` must not end up trusting this folder.
  if (invocation.words.length > 0) throw new WeftError(phrase('trust.usage'), 'usage');
  const path = places.project;
  if (invocation.has('revoke')) {
    revokeTrust(places);
    printLine(t(phrase('trust.revoked', { path })));
    return EXIT.done;
  }
  const offer = await inspectProject(places, settings);
  if (offer.problem) throw offer.problem;
  const files = Object.keys(readUnreviewed(places)).join(', ');
  if (offer.parts.length === 0 && !files) {
    printLine(t(phrase('trust.nothing', { path })));
    return EXIT.done;
  }
  const digests = await digestOffer(path, offer);
  if (offer.parts.length > 0) printLine(await describeOffer(path, offer, settings.lang));
  if (files) printLine(t(phrase('trust.unreviewed', { files })));
  if (invocation.has('show')) return EXIT.done;
  await recordDecision(places, 'trusted', digests);
  saveUnreviewed(places, {});
  printLine(t(phrase('trust.granted', { path })));
  return EXIT.done;
}
