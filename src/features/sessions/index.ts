/** Stored conversations: resuming, forking, exporting and listing them. */

import { existsSync } from 'node:fs';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { pruneOutputs } from '../../session/store.ts';
import { phrase } from './phrases.ts';
import { rememberSetup } from './resume.ts';

export { openSession, pickSession } from './resume.ts';

function createSessions(context: FeatureContext): Feature {
  return {
    turnStart: () => rememberSetup(context),
    beforeRequest: () => rememberSetup(context),
    facts: ({ transcript }): Record<string, string> =>
      transcript.state('moved') ? { folder: `The working folder is now ${context.places.cwd}.` } : {},
    commands: async () => (await import('./commands.ts')).sessionCommands(context),
    close() {
      rememberSetup(context);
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
