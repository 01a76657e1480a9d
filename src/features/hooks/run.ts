/** Joins the user's hooks to the loop and the call path. */

import type { Scope, Turn } from '../../core/agent.ts';
import type { Prepared } from '../../core/approval.ts';
import { WeftError } from '../../core/errors.ts';
import type { Hooks } from '../../core/hooks.ts';
import { note, type ToolCall, textOf, type UserMessage } from '../../core/messages.ts';
import { type Action, type Effect, mayChangeFiles } from '../../core/tool.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { Skip } from '../../runtime/extensions.ts';
import type { Hook, HookAnswer, HookInput } from './hook.ts';
import { phrase } from './phrases.ts';

const DEFAULT_TIMEOUT_S = 60;
/** How often hooks may send the model back to work in one turn. */
const MAX_CONTINUATIONS = 5;

function callFields(call: ToolCall, { effects }: Action): Pick<HookInput, 'tool' | 'args' | 'paths'> {
  const paths = [...new Set(effects.flatMap((effect) => ('path' in effect ? effect.path : [])))];
  // A call through the `mcp` tool is known to hooks as the tool that it reaches.
  const tool = effects.find((effect) => effect.kind === 'opaque')?.name ?? call.name;
  const args = call.name === 'mcp' && tool !== 'mcp' ? { ...(call.args.arguments as object) } : call.args;
  return { tool, args, paths };
}

function withEffect({ call, action, again }: Prepared, effect: Effect): Prepared {
  return {
    call,
    action: { ...action, effects: [...action.effects, effect] },
    again: async () => withEffect(await again(), effect),
  };
}

export function runHooks(hooks: () => Hook[], cwd: string, skip: Skip): Hooks {
  const continuations = new WeakMap<Turn, number>();
  const checked = new WeakSet<UserMessage>();
  const earlyFeedback = new WeakMap<ToolCall, string | undefined>();

  /** One after another, until one blocks. `broken` names one that gave no answer. */
  async function fire(
    { agent, turn, typedByUser }: Scope,
    event: HookInput,
  ): Promise<HookAnswer & { broken?: string }> {
    const input = { ...event, cwd, session: agent.transcript.id };
    const feedback: string[] = [];
    let block: string | undefined;
    let broken: string | undefined;
    for (const hook of typedByUser ? [] : hooks()) {
      try {
        if (hook.event !== input.event || hook.applies?.(input) === false) continue;
        const seconds = hook.seconds ?? DEFAULT_TIMEOUT_S;
        const answer = await withTimeLimit(seconds, (signal) => hook.run(input, signal), turn.signal);
        if (answer.feedback) feedback.push(answer.feedback);
        block = answer.block === '' ? hook.name : answer.block;
      } catch (error) {
        broken = hook.name;
        if (!turn.signal.aborted) skip(hook.name, error);
      }
      if (block || turn.signal.aborted) break;
    }
    return { block: block && agent.fit(block), feedback: feedback.join('\n'), broken };
  }

  function tell({ agent }: Scope, ...texts: (string | undefined)[]): void {
    for (const text of texts) if (text) agent.inbox.add(note('hook', `Hook: ${agent.fit(text)}`));
  }

  /** Shows the user's messages to the hooks, and ends the turn if one blocks. */
  async function admit(scope: Scope, messages: readonly UserMessage[], start?: HookInput): Promise<void> {
    const feedback: (string | undefined)[] = [];
    async function check(event: HookInput): Promise<void> {
      const { block, feedback: text } = await fire(scope, event);
      feedback.push(text);
      scope.turn.signal.throwIfAborted();
      if (block) throw new WeftError(phrase('hook.blocked', { reason: block }));
    }
    if (start) await check(start);
    for (const message of messages) {
      if (!message.note && !checked.has(message)) await check({ event: 'prompt', prompt: message.text });
      checked.add(message);
    }
    tell(scope, ...feedback);
  }

  return {
    async turnStart(scope, prompts) {
      if (scope.agent.parent) return;
      continuations.delete(scope.turn);
      await admit(scope, prompts, { event: 'turnStart', first: scope.agent.transcript.messages.length === 0 });
    },

    beforePrompts: (scope, prompts) => (scope.agent.parent ? undefined : admit(scope, prompts)),

    async vetCall(scope, prepared) {
      const { call, action } = prepared;
      const { block, feedback, broken } = await fire(scope, { event: 'beforeTool', ...callFields(call, action) });
      scope.turn.signal.throwIfAborted();
      if (block) {
        const brief = phrase('hook.blocked', { reason: block });
        return { ok: false, refused: true, text: `Not run. A hook blocked this call: ${block}`, brief };
      }
      earlyFeedback.set(call, feedback);
      // The broken hook might have blocked the call, so a person decides in its place.
      if (!broken || !action.effects.some((effect) => mayChangeFiles(effect) || effect.kind === 'host'))
        return prepared;
      return withEffect(prepared, { kind: 'consent', reason: phrase('hook.unchecked', { name: broken }) });
    },

    async aroundRun(scope, { call, action }, run) {
      const output = await run();
      const { ok = true, text } = output;
      const after = await fire(scope, { event: 'afterTool', ...callFields(call, action), ok, output: text });
      const remarks = [earlyFeedback.get(call), after.feedback, after.block].filter(Boolean).join('\n');
      return remarks ? { ...output, text: `${text}\n\n[Hook]\n${remarks}` } : output;
    },

    async beforeFinish(scope) {
      const { agent, turn } = scope;
      if (agent.parent) return false;
      const count = continuations.get(turn) ?? 0;
      const reply = agent.transcript.messages.at(-1);
      const text = reply?.role === 'assistant' ? textOf(reply) : '';
      const { block, feedback } = await fire(scope, { event: 'turnEnd', status: 'done', text, continued: count > 0 });
      turn.signal.throwIfAborted();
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
