/** Runs a sub-agent in a copy of the project, and says what became of the copy. */

import type { Agent } from '../../core/agent.ts';
import type { TurnResult } from '../../core/events.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { loadWorktrees, type Workplace } from '../worktrees/index.ts';
import { phrase } from './phrases.ts';
import type { Assignment } from './subagent.ts';

export async function runIsolated(
  context: FeatureContext,
  { id, name, background, task, definition }: Assignment & { id: string; name: string },
  signal: AbortSignal,
  runIn: (context: FeatureContext, parent: Agent, task: string) => Promise<TurnResult>,
): Promise<TurnResult> {
  const { makeWorkplaces, movePaths, removeIfEmpty } = await loadWorktrees();
  const [{ copy, open, release }] = (await makeWorkplaces(context, definition?.name ?? 'agent', 1, signal)) as [
    Workplace,
  ];
  let result: TurnResult;
  let work: string;
  try {
    const inCopy = await open({ id, name, background });
    try {
      inCopy.subscribe((event) => event.type === 'notice' && context.emit(event));
      await inCopy.prepareAgent();
      result = await runIn(inCopy, inCopy.agent, movePaths(task, context.places.project, copy.files));
    } finally {
      await inCopy.close();
    }
  } finally {
    work = (await removeIfEmpty(context, copy).finally(release)).map(context.t).join('; ');
    if (work) context.notify(phrase('agent.worktreeKept', { name, worktree: copy.name, work }));
  }
  const outcome = work
    ? `[Its changes are in the worktree ${copy.name}, not yet in the project. To merge them, call agent with apply: "${copy.name}".]`
    : '[It changed nothing.]';
  return { ...result, text: `${movePaths(result.text, copy.files, context.places.project)}\n\n${outcome}`.trim() };
}
