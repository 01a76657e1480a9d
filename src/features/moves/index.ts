/** Keeps a running weft with its project when the folder is moved, and a worktree with its repository's state. */

import { followProject, type Places } from '../../host/paths.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { askTrust } from '../trust/index.ts';
import { phrase } from './phrases.ts';

/** weft 0.1.0 kept memories and rules for each worktree apart. This adds them to those of the repository. */
export async function shareWorktreeState(places: Places): Promise<void> {
  await (await import('./merge.ts')).mergeIntoShared(places);
}

export const moves: FeatureModule = {
  create(context) {
    const { places } = context;
    let loadedFor = places.project;
    async function follow(): Promise<void> {
      followProject(places);
      if (places.project === loadedFor) return;
      loadedFor = places.project;
      context.notify(phrase('moves.followed', { path: places.project }));
      // Trust was given to the old path, so the settings are judged afresh.
      await context.reloadSettings();
      await askTrust(context);
      await context.reload();
    }
    return {
      turnStart: follow,
      beforeRequest: follow,
      shapeCall: (_scope, call) => follow().then(() => call),
    };
  },
};
