/** Confines commands with the system's own sandbox. Nothing is probed or created before the first confined command. */

import { claim, countClaims } from '../../host/claims.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { SandboxHost } from './layout.ts';
import { tidyMountPoints } from './mount-points.ts';
import { SystemSandbox } from './system-sandbox.ts';

function createSandbox({ places, platform, rulebook, shell }: FeatureContext): Feature {
  const host: SandboxHost = {
    places,
    platform,
    roots: rulebook.roots,
    readable: rulebook.readable,
    claim: () => claim(places.projectData, 'sandbox'),
    isClaimed: () => countClaims(places.projectData, 'sandbox') > 0,
  };
  const system = new SystemSandbox(host);
  return {
    provides: { sandbox: system },
    start: () => tidyMountPoints(host),
    async close() {
      // A job must not outlive the mount points that confine it.
      await shell.stopAll();
      system.close();
    },
  };
}

export const sandbox: FeatureModule = { create: createSandbox };
