/** Choosing a provider and a model, and the wizard that sets them up. */

import type { FeatureContext } from '../../runtime/context.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import type { Subcommand } from '../../runtime/subcommand.ts';
import type { ModelOption } from './inventory.ts';
import { phrase } from './phrases.ts';

export { connectOrSetUp } from './connect.ts';

export type { ModelOption } from './inventory.ts';

export const logIn: Subcommand['run'] = async (invocation) => (await import('./login-subcommand.ts')).run(invocation);
export const modelOptions = async (context: FeatureContext): Promise<ModelOption[]> =>
  (await import('./inventory.ts')).modelOptions(context);

export const modelSetup: FeatureModule = {
  create: (context) => ({ commands: async () => (await import('./commands.ts')).modelCommands(context) }),
  subcommands: [
    {
      name: 'login',
      usage: '[provider]',
      summary: phrase('help.login'),
      run: logIn,
    },
    {
      name: 'logout',
      usage: '[provider]',
      summary: phrase('help.logout'),
      run: async (invocation) => (await import('./logout-subcommand.ts')).run(invocation),
    },
    {
      name: 'providers',
      summary: phrase('help.providers'),
      run: async (invocation) => (await import('./providers-subcommand.ts')).run(invocation),
    },
    {
      name: 'models',
      usage: '[provider]',
      summary: phrase('help.models'),
      run: async (invocation) => (await import('./models-subcommand.ts')).run(invocation),
    },
  ],
};
