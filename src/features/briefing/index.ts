/** Tells the model at the start what it would otherwise spend its first steps on. It runs none of the project's code. */
import { note } from '../../core/messages.ts';
import { isInside } from '../../host/paths.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { isLean } from '../../runtime/prompt.ts';
import { uncommittedChanges } from './changes.ts';
import { projectChecks } from './checks.ts';
import { topicOf } from './topic.ts';

/** The first request waits no longer than this. What is not known by then is left out. */
const TIME_BUDGET_S = 1;

async function briefingFor(context: FeatureContext, request: string, interrupt: AbortSignal): Promise<string> {
  const { places } = context;
  // The home folder is no project, and on macOS a look into its folders makes the system ask for permission.
  if (isInside(places.project, places.userHome)) return '';
  const topic = topicOf(request);
  const inTime = <T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> =>
    withTimeLimit(TIME_BUDGET_S, work, interrupt);
  const parts = await Promise.allSettled([
    inTime((signal) => uncommittedChanges(context, signal)),
    topic && inTime(async (signal) => (await import('./definitions.ts')).likelyDefinitions(context, topic, signal)),
  ]);
  const known = parts.flatMap((part) => (part.status === 'fulfilled' && part.value) || []);
  // Names come from the project, so none of them may close the note.
  return known.join('\n').replace(/<(?=\/?weft>)/g, '&lt;');
}

export const briefing: FeatureModule = {
  create: (context) => ({
    prompt: () => (isLean(context) ? undefined : projectChecks(context)),
    async turnStart({ agent, turn }, prompts) {
      if (agent.parent || agent.transcript.messages.length > 0 || isLean(context)) return;
      const text = await briefingFor(context, prompts.map((prompt) => prompt.text).join('\n'), turn.signal);
      const [first] = prompts;
      if (text && first) agent.inbox.add(note('briefing', text), first);
    },
  }),
};
