/** Stored conversations: resuming, forking, exporting and listing them. */

import { existsSync } from 'node:fs';
import { WeftError } from '../../core/errors.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { pruneOutputs } from '../../session/store.ts';
import { nameOf, removeName, setName } from './names.ts';
import { phrase } from './phrases.ts';
import { rememberSetup } from './resume.ts';

export { nameOf, sessionNamed } from './names.ts';
export { openSession, pickSession } from './resume.ts';

function createSessions(context: FeatureContext): Feature {
  let { name } = context.overrides;
  return {
    start() {
      if (name && context.overrides.noSession) throw new WeftError(phrase('session.unsaved'), 'usage');
    },
    turnStart() {
      rememberSetup(context);
      if (name) setName(context.places.projectData, context.session.id, name);
      name = undefined;
    },
    status() {
      const given = nameOf(context.places.projectData, context.session.id) ?? name;
      return given ? [{ kind: phrase('session.nameHeading'), name: given }] : [];
    },
    beforeRequest: () => rememberSetup(context),
    facts: ({ transcript }): Record<string, string> =>
      transcript.state('moved') ? { folder: `The working folder is now ${context.places.cwd}.` } : {},
    commands: async () => (await import('./commands.ts')).sessionCommands(context),
    close() {
      rememberSetup(context);
      if (!context.session.started) removeName(context.places.projectData, context.session.id);
      // Only a session that saved outputs has made the store grow, so the others skip the check.
      if (existsSync(context.session.outputsFolder)) pruneOutputs(context.places.home);
    },
  };
}

export const sessions: FeatureModule = {
  create: createSessions,
  subcommands: [
    {
      name: 'sessions',
      usage: 'list|export|delete',
      summary: phrase('help.sessions'),
      run: async (invocation) => (await import('./subcommand.ts')).run(invocation),
    },
  ],
};
