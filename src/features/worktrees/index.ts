/** Copies of the project to work in: `weft -w`, `weft worktrees` and `/worktree`. */

import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

export type { Copy } from './copies.ts';
export type { Merge } from './merge.ts';
export type { Workplace } from './workplaces.ts';

/** What other features and the command line do with copies. */
export const loadWorktrees = (): Promise<typeof import('./library.ts')> => import('./library.ts');

const USAGE = 'list|diff|apply|resolve|remove [NAME]';

export const worktrees: FeatureModule = {
  create: (context) => ({
    ...(context.places.origin && {
      async aroundRun(_scope, { action }, run) {
        const paths = action.effects.flatMap((effect) => (effect.kind === 'write' ? effect.path : []));
        if (paths.length > 0) (await import('./copies.ts')).noteWrites(context.places, paths);
        return run();
      },
    }),
    commands: () => [
      {
        name: 'worktree',
        usage: USAGE,
        summary: phrase('help.worktrees'),
        givesWay: true,
        complete: async () => (await import('./slash.ts')).completions(context),
        run: async (argument) => (await import('./slash.ts')).worktreeCommand(context, argument),
      },
    ],
  }),
  subcommands: [
    {
      name: 'worktrees',
      usage: `${USAGE} [--yes]`,
      summary: phrase('help.worktrees'),
      flags: { yes: { type: 'boolean', short: 'y' }, force: { type: 'boolean', short: 'f' } },
      run: async (invocation) => (await import('./subcommand.ts')).run(invocation),
    },
  ],
};
