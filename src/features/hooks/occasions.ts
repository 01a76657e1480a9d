/**
 * The hooks that run outside a turn's work: when a person is needed, and when a session ends. Their answers change
 * nothing.
 */

import type { Scope } from '../../core/agent.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature } from '../../runtime/feature.ts';
import type { Fire } from './fire.ts';
import type { HookEvent, HookInput } from './hook.ts';
import { phrase } from './phrases.ts';

/** How long after a turn the person counts as away. */
const IDLE_MS = 60_000;
/** All the hooks of a session's end together may delay it by this much. */
const LONGEST_END_MS = 60_000;

type Occasions = Required<Pick<Feature, 'onApproval' | 'close'>>;

export function runOccasions(context: FeatureContext, fire: Fire, has: (event: HookEvent) => boolean): Occasions {
  const closed = new AbortController();
  let idle: NodeJS.Timeout | undefined;
  /** The session that has had a turn, as it is told to hooks. */
  let begun: { session_id: string; transcript_path: string } | undefined;
  let ending: Promise<unknown> | undefined;

  const scopeOf = (signal: AbortSignal): Scope => ({
    agent: context.agent,
    turn: { signal, maxSteps: 0, steps: 0, denied: [] },
  });
  const notify = (source: string, message: string): void =>
    void fire(scopeOf(closed.signal), { event: 'notification', source, notification_type: source, message });

  function end(reason: string): void {
    const input: HookInput | undefined = begun && { event: 'sessionEnd', source: reason, reason, ...begun };
    begun = undefined;
    if (input && has('sessionEnd'))
      ending = Promise.all([ending, fire(scopeOf(AbortSignal.timeout(LONGEST_END_MS)), input)]);
  }

  context.subscribe((event) => {
    const { session, dialogs, t } = context;
    if (event.type === 'turn_start') {
      clearTimeout(idle);
      begun = { session_id: session.id, transcript_path: session.path };
    } else if (event.type === 'turn_end' && dialogs && has('notification'))
      idle = setTimeout(() => notify('idle_prompt', t(phrase('hook.idle'))), IDLE_MS).unref();
    else if (event.type === 'tool_call' && event.name === 'ask' && dialogs)
      notify('permission_prompt', t(phrase('hook.idle')));
    else if (event.type === 'session_changed' && session.id !== begun?.session_id)
      end(session.messages.length > 0 ? 'resume' : 'clear');
  });

  return {
    onApproval(items) {
      const tools = [...new Set(items.map(({ call }) => call.name))].join(', ');
      notify('permission_prompt', context.t(phrase('hook.needsApproval', { tools })));
    },
    async close() {
      clearTimeout(idle);
      closed.abort();
      end(context.terminal ? 'prompt_input_exit' : 'other');
      await ending;
    },
  };
}
