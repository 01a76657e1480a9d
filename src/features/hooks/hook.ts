import { WeftError } from '../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import { phrase } from './phrases.ts';

export const HOOK_EVENTS = ['beforeTool', 'afterTool', 'prompt', 'turnStart', 'turnEnd'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** What a hook is told. The fields beyond these depend on the event. */
export interface HookInput extends JsonObject {
  event: HookEvent;
  tool?: string;
  args?: JsonObject;
  /** The files that the call reads or writes. */
  paths?: string[];
}

export interface HookAnswer {
  /** Why the call or the prompt must not go on, or the turn must not end. */
  block?: string;
  /** For the model. */
  feedback?: string;
}

export interface Hook {
  event: HookEvent;
  /** How people know it: its command or its file. */
  name: string;
  seconds?: number;
  applies?(input: HookInput): boolean;
  /** Throws if the hook itself is broken. */
  run(input: HookInput, signal: AbortSignal): Promise<HookAnswer>;
}

const ANSWER_KEYS = ['block', 'feedback', 'decision', 'hookSpecificOutput', 'continue'];

/** The answer in an object of weft's form or Claude Code's. Nothing for any other value. */
export function readAnswer(event: HookEvent, value: unknown): HookAnswer | undefined {
  if (!isJsonObject(value) || !ANSWER_KEYS.some((key) => key in value)) return undefined;
  const fields: JsonObject = { ...value, ...(value.hookSpecificOutput as JsonObject) };
  const { block, feedback = fields.additionalContext } = fields;
  const blocks =
    block ||
    ['block', 'deny', 'ask'].includes(String(fields.permissionDecision ?? fields.decision)) ||
    (fields.continue === false && event !== 'turnEnd');
  const reason = typeof block === 'string' ? block : (fields.permissionDecisionReason ?? fields.reason);
  return {
    block: blocks ? String(reason ?? fields.stopReason ?? '') : undefined,
    feedback: feedback ? String(feedback) : undefined,
  };
}

/** A plugin's function returns nothing, text for the model, or an answer. */
export function functionHook(name: string, key: string, hook: unknown): Hook {
  const event = HOOK_EVENTS.find((known) => known === key);
  if (!event || typeof hook !== 'function')
    throw new WeftError(phrase('hook.unknownEvent', { key, events: HOOK_EVENTS.join(', ') }));
  return {
    event,
    name,
    async run(input, signal) {
      const value: unknown = await hook(structuredClone(input), { signal });
      const answer = typeof value === 'string' ? { feedback: value } : readAnswer(event, value);
      // An object such as `{ deny: true }` was meant to have an effect.
      if (!answer && isJsonObject(value) && Object.keys(value).length > 0)
        throw new WeftError(phrase('plugin.badResult', { name: key, form: '{ block, feedback }' }));
      return answer ?? {};
    },
  };
}
