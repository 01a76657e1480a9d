/** Joins the user's hooks to the loop and the call path. */

import type { Agent, Scope, Turn } from '../../core/agent.ts';
import type { Prepared } from '../../core/approval.ts';
import { WeftError } from '../../core/errors.ts';
import type { Hooks } from '../../core/hooks.ts';
import { type JsonObject, type ToolCall, textOf, type UserMessage } from '../../core/messages.ts';
import { type Action, type Effect, mayChangeFiles } from '../../core/tool.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { type Fire, tell } from './fire.ts';
import type { HookInput } from './hook.ts';
import { phrase } from './phrases.ts';

/** How often hooks may send the model back to work in one turn. */
const MAX_CONTINUATIONS = 5;

function callFields(call: ToolCall, { effects }: Action): Pick<HookInput, 'id' | 'tool' | 'args' | 'paths'> {
  const paths = [...new Set(effects.flatMap((effect) => ('path' in effect ? effect.path : [])))];
  // A call through the `mcp` tool is known to hooks as the tool that it reaches.
  const tool = effects.find((effect) => effect.kind === 'opaque')?.name ?? call.name;
  const args = call.name === 'mcp' && tool !== 'mcp' ? { ...(call.args.arguments as object) } : call.args;
  return { id: call.id, tool, args, paths };
}

/** A sub-agent's name without its number. Claude Code calls one that has no definition `general-purpose`. */
function kindOf({ name = '' }: Agent): string {
  return name.replace(/ \d+$/, '').replace(/^agent$/, 'general-purpose');
}

export function withEffect(prepared: Prepared, effect: Effect): Prepared {
  const { action, again } = prepared;
  return {
    ...prepared,
    action: { ...action, effects: [...action.effects, effect] },
    again: async (args) => withEffect(await again(args), effect),
  };
}

function withArguments({ call, action, again }: Prepared, args: JsonObject): Promise<Prepared> {
  return again(callFields(call, action).tool === call.name ? args : { ...call.args, arguments: args });
}

export function runHooks(context: FeatureContext, fire: Fire): Hooks {
  const continuations = new WeakMap<Turn, number>();
  /** Why a hook has ended the turn, which stops before its next request. */
  const stops = new WeakMap<Turn, string>();
  const checked = new WeakSet<UserMessage>();
  const earlyFeedback = new WeakMap<ToolCall, string | undefined>();
  let session: string | undefined;
  let compacted = false;
  context.subscribe((event) => {
    compacted ||= event.type === 'compaction' && event.method !== 'clear';
  });

  /** Shows the user's messages to the hooks, and ends the turn if one blocks. */
  async function admit(scope: Scope, messages: readonly UserMessage[], starts: HookInput[] = []): Promise<void> {
    const feedback: (string | undefined)[] = [];
    async function check(event: HookInput): Promise<void> {
      const { stop, block = stop, feedback: text } = await fire(scope, event);
      feedback.push(text);
      scope.turn.signal.throwIfAborted();
      if (block) throw new WeftError(phrase('hook.blocked', { reason: block }));
    }
    for (const start of starts) await check(start);
    for (const message of messages) {
      if (!message.note && !checked.has(message)) await check({ event: 'prompt', prompt: message.text });
      checked.add(message);
    }
    tell(scope, ...feedback);
  }

  /** The event for a compaction that hooks have not heard of yet. Fire it before the inbox is delivered. */
  function afterCompaction(): HookInput[] {
    const events: HookInput[] = compacted ? [{ event: 'sessionStart', source: 'compact' }] : [];
    compacted = false;
    return events;
  }

  function throwIfStopped({ turn }: Scope): void {
    const reason = stops.get(turn);
    if (reason) throw new WeftError(phrase('hook.stopped', { reason }));
  }

  return {
    async turnStart(scope, prompts) {
      const { parent, transcript } = scope.agent;
      if (parent) return;
      continuations.delete(scope.turn);
      stops.delete(scope.turn);
      const first = transcript.messages.length === 0;
      const source = !first ? 'resume' : session ? 'clear' : 'startup';
      const opening: HookInput[] = session === transcript.id ? [] : [{ event: 'sessionStart', source }];
      session = transcript.id;
      await admit(scope, prompts, [...opening, ...afterCompaction(), { event: 'turnStart', first }]);
    },

    beforePrompts: (scope, prompts) => (scope.agent.parent ? undefined : admit(scope, prompts)),

    beforeRequest: throwIfStopped,

    async afterCalls(scope) {
      throwIfStopped(scope);
      if (compacted && !scope.agent.parent) await admit(scope, [], afterCompaction());
    },

    async vetCall(scope, asked) {
      const outcome = await fire(scope, { event: 'beforeTool', ...callFields(asked.call, asked.action) });
      const { stop = stops.get(scope.turn), block = stop, ask, args, feedback, broken } = outcome;
      scope.turn.signal.throwIfAborted();
      if (stop) stops.set(scope.turn, stop);
      if (block) {
        const brief = phrase('hook.blocked', { reason: block });
        return { ok: false, refused: true, text: `Not run. A hook blocked this call: ${block}`, brief };
      }
      const prepared = args ? await withArguments(asked, args) : asked;
      earlyFeedback.set(prepared.call, feedback);
      if (ask)
        return withEffect(prepared, { kind: 'consent', reason: phrase('hook.asks', { reason: ask }), always: true });
      // The broken hook might have blocked the call, so a person decides in its place.
      if (!broken || !prepared.action.effects.some((effect) => mayChangeFiles(effect) || effect.kind === 'host'))
        return prepared;
      return withEffect(prepared, { kind: 'consent', reason: phrase('hook.unchecked', { name: broken }) });
    },

    async aroundRun(scope, { call, action }, run) {
      const output = await run();
      const { ok = true, text } = output;
      const after = await fire(scope, { event: 'afterTool', ...callFields(call, action), ok, output: text });
      if (after.stop) stops.set(scope.turn, after.stop);
      const remarks = [earlyFeedback.get(call), after.feedback, after.block].filter(Boolean).join('\n');
      return remarks ? { ...output, text: `${text}\n\n[Hook]\n${remarks}` } : output;
    },

    async beforeFinish(scope) {
      const { agent, turn } = scope;
      const count = continuations.get(turn) ?? 0;
      const reply = agent.transcript.messages.at(-1);
      const text = reply?.role === 'assistant' ? textOf(reply) : '';
      const ending = { status: 'done', text, continued: count > 0 };
      const { block, feedback, stop } = await fire(
        scope,
        agent.parent ? { event: 'subagentEnd', source: kindOf(agent), ...ending } : { event: 'turnEnd', ...ending },
      );
      turn.signal.throwIfAborted();
      if (stop) return false;
      tell(scope, feedback, block);
      if (!block) return false;
      if (count === MAX_CONTINUATIONS) throw new WeftError(phrase('hook.stillBlocks', { reason: block }), 'limit');
      continuations.set(turn, count + 1);
      agent.emit({ type: 'notice', level: 'info', phrase: phrase('hook.continues', { reason: block }) });
      return true;
    },

    async turnEnd(scope, { status, text }) {
      const told = continuations.get(scope.turn) === MAX_CONTINUATIONS;
      if (scope.agent.parent || told || (status !== 'error' && status !== 'limit')) return;
      const { block, feedback } = await fire(scope, { event: 'turnEnd', status, text, continued: false });
      tell(scope, feedback, block);
    },
  };
}
