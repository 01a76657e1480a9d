/** Confines commands with the system's own sandbox. Nothing is probed or created before the first confined command. */

import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import type { Sandbox } from '../../host/shell-runner.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { policyOf } from '../../runtime/rulebook.ts';
import type { SandboxHost } from './layout.ts';
import { phrase } from './phrases.ts';
import type { Confiner } from './probe.ts';
import { Reporter } from './reporter.ts';
import type { SandboxSession } from './session.ts';

/**
 * Nothing can be mounted on a link, so a command could put something else in its place. Another agent's folder is often a
 * link, and what it holds needs the user's trust anyway, so there it is enough that the link is put back.
 */
function linkProblem({ places, platform }: FeatureContext): Phrase | undefined {
  const isLink = (name: string): unknown =>
    lstatSync(join(places.project, name), { throwIfNoEntry: false })?.isSymbolicLink();
  const name = platform.os === 'linux' && ['.git', '.weft', '.mcp.json'].find(isLink);
  return name ? phrase('sandbox.link', { name }) : undefined;
}

function createSandbox(context: FeatureContext): Feature {
  const host: SandboxHost = { ...policyOf(context), platform: context.platform };
  const reporter = new Reporter(context);
  let probing: Promise<Confiner | { problem: Phrase }> | undefined;
  let session: SandboxSession | undefined;

  const probed = (): NonNullable<typeof probing> => {
    probing ??= import('./probe.ts').then(({ probe }) => probe(host));
    return probing;
  };
  const sandbox: Sandbox = {
    async problem(confinement) {
      const confiner = await probed();
      if ('problem' in confiner) return confiner.problem;
      return confinement === 'project' ? linkProblem(context) : undefined;
    },
    async wrap(launch, confinement, purpose) {
      const problem = await sandbox.problem(confinement);
      if (problem) throw new WeftError(problem);
      const [confiner, { SandboxSession }] = await Promise.all([probed(), import('./session.ts')]);
      session ??= new SandboxSession(context, host, confiner as Confiner, reporter);
      return session.wrap(launch, confinement === 'project', purpose);
    },
    explain: (result, confinement) => session?.hint(result, confinement === 'project'),
  };

  return {
    provides: { sandbox },
    aroundRun(scope, { action: { effects }, confinement }, run) {
      if (!session && confinement === 'none') return run();
      return reporter.around(scope, async () => {
        if (confinement === 'none') await session?.makeWayFor(effects);
        if (effects.some(({ kind }) => kind === 'host')) await session?.settle(true);
        const began = Date.now();
        const output = await run();
        if (confinement === 'project') session?.callEnded(began);
        await session?.settle(false);
        return output;
      });
    },
    async close() {
      // The jobs get their chance to end by themselves before the sandbox takes them with it.
      await context.shell.stopAll();
      await session?.close();
    },
  };
}

export const sandbox: FeatureModule = { create: createSandbox };
