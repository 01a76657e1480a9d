/** Copies in which other agents of this process work: attempts and isolated sub-agents. */

import { newId } from '../../host/private-files.ts';
import type { FeatureContext, OpenedContext } from '../../runtime/context.ts';
import { type Copy, cwdIn, holdCopy } from './copies.ts';
import { createCopy, freshName, surveyProject } from './create.ts';
import { phrase } from './phrases.ts';
import { namePaths, removeIfEmpty } from './status.ts';

export interface Workplace {
  copy: Copy;
  /** Starts a weft in the copy. The caller closes it. */
  open(agent: { id: string; name?: string; background?: boolean }): Promise<OpenedContext>;
  /** Lets others remove the copy. */
  release(): void;
}

export async function startIn(
  context: FeatureContext,
  copy: Copy,
  agent: Parameters<Workplace['open']>[0] = { id: newId(), name: copy.name },
): Promise<OpenedContext> {
  const opened = await context.openBeside(cwdIn(context.places, copy.files), agent);
  try {
    await opened.start();
    return opened;
  } catch (error) {
    await opened.close();
    throw error;
  }
}

/** Makes `count` copies, or none if one fails. Several share one name and are numbered, such as `attempt-k3f9-2`. */
export async function makeWorkplaces(
  context: FeatureContext,
  stem: string,
  count: number,
  signal: AbortSignal,
): Promise<Workplace[]> {
  const survey = await surveyProject(context, count, signal);
  const shared = freshName(context, stem);
  const made: Workplace[] = [];
  try {
    while (made.length < count) {
      const name = count > 1 ? `${shared}-${made.length + 1}` : shared;
      const release = holdCopy(context.places, name);
      const { copy, unreadable } = await createCopy(context, name, survey, signal).catch((error: unknown) => {
        release();
        throw error;
      });
      if (unreadable.length > 0 && made.length === 0)
        context.notify(phrase('worktree.unreadable', { paths: namePaths(unreadable) }), 'warning');
      made.push({ copy, release, open: (agent) => startIn(context, copy, agent) });
    }
    return made;
  } catch (error) {
    for (const { copy, release } of made) await removeIfEmpty(context, copy).finally(release);
    throw error;
  }
}
