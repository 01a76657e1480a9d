/** Runs the hooks of one event, and gathers their answers. */

import type { Scope } from '../../core/agent.ts';
import { type JsonObject, note } from '../../core/messages.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { causeOf, skipping } from '../../runtime/extensions.ts';
import { coverChanges } from '../undo/index.ts';
import { type Hook, type HookAnswer, type HookInput, isOutsideTurn } from './hook.ts';
import { phrase } from './phrases.ts';

const DEFAULT_TIMEOUT_S = 60;

export interface Outcome extends Pick<HookAnswer, 'block' | 'feedback' | 'ask' | 'stop'> {
  /** The call's arguments, if a hook has changed them. */
  args?: JsonObject;
  /** The name of a hook that gave no answer. */
  broken?: string;
}

export type Fire = (scope: Scope, event: HookInput) => Promise<Outcome>;

/** Passes what hooks said to the model, as notes in its inbox. */
export function tell({ agent }: Scope, ...texts: (string | undefined)[]): void {
  for (const text of texts) if (text) agent.inbox.add(note('hook', `Hook: ${agent.fit(text)}`));
}

/** Returns the function that runs the hooks one after another, until one blocks. */
export function hookRunner(context: FeatureContext, hooks: () => Hook[]): Fire {
  const skip = skipping(context);
  const named = new Set<string>();

  async function run(hook: Hook, input: HookInput, signal?: AbortSignal): Promise<HookAnswer> {
    await hook.check?.(signal);
    const limited = (): Promise<HookAnswer> =>
      withTimeLimit(hook.seconds ?? DEFAULT_TIMEOUT_S, (stop) => hook.run(input, stop), signal);
    const answer = await (isOutsideTurn(hook.event) ? limited() : coverChanges(context, hook.name, limited));
    if (answer.message) context.notify(phrase('hook.says', { text: answer.message }));
    for (const what of answer.ignored ?? []) {
      if (!named.has(hook.name + what))
        context.notify(phrase('hook.notHonoured', { file: hook.name, what }), 'warning');
      named.add(hook.name + what);
    }
    return answer;
  }

  return async (scope, event) => {
    const { agent, turn, typedByUser } = scope;
    const own = { cwd: context.places.cwd, session: agent.transcript.id, ...(agent.parent && { agent: agent.id }) };
    const outcome: Outcome = {};
    for (const hook of typedByUser ? [] : hooks()) {
      const input = { ...event, ...own, ...(outcome.args && { args: outcome.args }) };
      try {
        if (hook.event !== input.event || (await hook.applies?.(input)) === false) continue;
        if (hook.background) {
          run(hook, input).then(
            ({ feedback, block }) => tell(scope, feedback, block),
            (error: unknown) => skip(hook.name, error),
          );
          continue;
        }
        const answer = await run(hook, input, turn.signal);
        outcome.feedback = [outcome.feedback, answer.feedback].filter(Boolean).join('\n');
        outcome.args = answer.args ?? outcome.args;
        for (const key of ['block', 'ask', 'stop'] as const)
          if (answer[key] !== undefined) outcome[key] = agent.fit(answer[key] || hook.name);
      } catch (error) {
        if (turn.signal.aborted) break;
        outcome.broken = hook.name;
        const failure = phrase('extension.failed', { name: hook.name, cause: causeOf(error) });
        if (hook.blocksOnFailure) outcome.block = agent.fit(context.t(failure));
        else skip(hook.name, error);
      }
      if (outcome.block || outcome.stop || turn.signal.aborted) break;
    }
    return outcome;
  };
}
