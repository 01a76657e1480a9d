import { WeftError } from '../../core/errors.ts';
import { type Awaitable, isJsonObject, type JsonObject } from '../../core/messages.ts';
import { phrase } from './phrases.ts';

export const HOOK_EVENTS = ['beforeTool', 'afterTool', 'prompt', 'turnStart', 'turnEnd'] as const;
/** Only hooks in Claude Code's form have the further events. */
export type HookEvent = (typeof HOOK_EVENTS)[number] | 'sessionStart' | 'sessionEnd' | 'notification' | 'subagentEnd';

/** Whether the event belongs to no turn, so that its hooks can change nothing in one. */
export const isOutsideTurn = (event: HookEvent): boolean => event === 'sessionEnd' || event === 'notification';

/** What a hook is told. The fields beyond these depend on the event. */
export interface HookInput extends JsonObject {
  event: HookEvent;
  /** What a matcher selects, where there is no tool. */
  source?: string;
  /** The id of the call. */
  id?: string;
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
  /** Why a person must approve the call. */
  ask?: string;
  /** Why the turn must end. */
  stop?: string;
  /** For the user. */
  message?: string;
  /** The arguments that the call runs with instead. */
  args?: JsonObject;
  /** The parts of the answer that weft cannot honour. */
  ignored?: string[];
}

export interface Hook {
  event: HookEvent;
  /** How people know it: its command or its file. */
  name: string;
  /** The settings file that it is written in, where that is known. */
  source?: string;
  seconds?: number;
  /** The turn does not wait for it, so it can only give feedback. */
  background?: boolean;
  blocksOnFailure?: boolean;
  applies?(input: HookInput): Awaitable<boolean>;
  /** Throws if the hook's code is no longer what was trusted. It may ask the user, so it has no time limit. */
  check?(signal?: AbortSignal): Promise<void>;
  /** Throws if the hook itself is broken. */
  run(input: HookInput, signal: AbortSignal): Promise<HookAnswer>;
}

const ANSWER_KEYS = [
  'block',
  'feedback',
  'decision',
  'permissionDecision',
  'hookSpecificOutput',
  'continue',
  'systemMessage',
];
const DETAIL_KEYS = [
  'hookEventName',
  'permissionDecision',
  'permissionDecisionReason',
  'additionalContext',
  'updatedInput',
];
const DECISIONS = ['block', 'deny', 'ask', 'defer', 'allow', 'approve'];

/** The answer in an object of weft's form or Claude Code's. Nothing for any other value. */
export function readAnswer(event: HookEvent, value: unknown): HookAnswer | undefined {
  if (!isJsonObject(value) || !ANSWER_KEYS.some((key) => key in value)) return undefined;
  const details = isJsonObject(value.hookSpecificOutput) ? value.hookSpecificOutput : {};
  const fields: JsonObject = { ...value, ...details };
  const { block, feedback = fields.additionalContext, systemMessage, updatedInput } = fields;
  const decision = String(fields.permissionDecision ?? fields.decision ?? '');
  if (decision && !DECISIONS.includes(decision)) throw new WeftError(phrase('hook.badAnswer', { answer: decision }));
  const reason = typeof block === 'string' ? block : String(fields.permissionDecisionReason ?? fields.reason ?? '');
  const grants = event === 'beforeTool' && (decision === 'allow' || decision === 'approve');
  return {
    block: block || decision === 'block' || decision === 'deny' ? reason : undefined,
    ask: decision === 'ask' || decision === 'defer' ? reason : undefined,
    stop: fields.continue === false ? String(fields.stopReason ?? reason) : undefined,
    feedback: feedback ? String(feedback) : undefined,
    message: systemMessage ? String(systemMessage) : undefined,
    args: isJsonObject(updatedInput) ? updatedInput : undefined,
    ignored: [...(grants ? [decision] : []), ...Object.keys(details).filter((key) => !DETAIL_KEYS.includes(key))],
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
