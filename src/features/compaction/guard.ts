/** Keeps every request within the window: checks before each, caps its output, and recovers from an overflow. */
import type { Agent, Scope } from '../../core/agent.ts';
import { WeftError } from '../../core/errors.ts';
import type { Hooks } from '../../core/hooks.ts';
import { note } from '../../core/messages.ts';
import type { Model, ModelInfo } from '../../core/model.ts';
import { messageTokens, prefixTokens, sumTokens } from '../../core/tokens.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { SaveOutput } from './clear.ts';
import type { Compaction } from './compact.ts';
import { isReply, isRequest } from './layout.ts';
import { phrase } from './phrases.ts';
import { tally } from './tally.ts';

const LEAST_OUTPUT = 256;
/** After a first overflow the history may still take this many tokens, so that a useful summary fits. */
const LEAST_HISTORY = 4000;
const MAX_USELESS_COMPACTIONS = 2;
const MAX_OVERFLOWS = 3;
/** How OpenAI, vLLM, Anthropic, Gemini, xAI and llama.cpp name the limit in an overflow error. */
const STATED_WINDOW = /(?:maximum (?:context|prompt) length is |tokens > |tokens allowed \(|context size \()(\d+)/i;

/** The windows that a server's refusals have shown to be smaller than the configured ones. */
const statedWindows = new WeakMap<ModelInfo, number>();

interface Attempts {
  /** A compaction has happened, and the provider has not yet reported the size of a request since. */
  awaitsReport: boolean;
  /** How many compactions in a row have left the request above the threshold. */
  uselessCompactions: number;
  /** How often the provider has refused the current request as too large. */
  overflows: number;
}

export interface Summariser {
  model(agent: Agent): Model;
  /** Whether another model takes over if the request for a summary fails. */
  canSwitch?(agent: Agent): boolean;
  save: SaveOutput;
}

export function windowOf(info: ModelInfo): number {
  return statedWindows.get(info) ?? info.window;
}

/** Something on the way to the model has refused a request of this many tokens, so later ones stay below it. */
export function limitWindow({ model: { info }, transcript }: Agent, tokens: number): void {
  const least = 2 * prefixTokens(transcript.prefix) + LEAST_HISTORY;
  statedWindows.set(info, Math.min(windowOf(info), Math.max(tokens, least)));
}

/** The size of request that triggers a compaction: 90% of the window, after room for the reply is taken off. */
export function thresholdOf(info: ModelInfo): number {
  const window = windowOf(info);
  return Math.floor((window - Math.min(info.maxOutput, window / 4)) * 0.9);
}

export async function compactNow(
  scope: Scope,
  summariser: Summariser,
  options: Partial<Compaction> = {},
): Promise<boolean> {
  const { compact } = await import('./compact.ts');
  const model = summariser.model(scope.agent);
  const threshold = thresholdOf(scope.agent.model.info);
  return compact(scope, { threshold, model, window: windowOf(model.info), save: summariser.save, ...options });
}

/**
 * Throws if the prompt, or one message of the user, is too large for any compaction to help. Such a message is removed,
 * or every later request would fail too.
 */
function refuseWhatCannotFit({ transcript, model }: Agent): void {
  const window = windowOf(model.info);
  const fixed = prefixTokens(transcript.prefix);
  const room = window - LEAST_OUTPUT - fixed;
  if (room <= 0) throw new WeftError(phrase('context.tinyWindow', { tokens: fixed, window }), 'usage');
  const { messages } = transcript;
  const unsent = messages.slice(messages.findLastIndex(isReply) + 1);
  const oversized = unsent.filter(isRequest).filter((message) => messageTokens(message) > room);
  if (oversized.length === 0) return;
  const withdrawn = note('withdrawn', 'A message from the user was too large and was left out.');
  transcript.replace(messages.map((message) => (oversized.some((large) => large === message) ? withdrawn : message)));
  throw new WeftError(phrase('context.tooLarge', { tokens: sumTokens(oversized), room, window }), 'usage');
}

export function contextGuard(summariser: Summariser): Hooks {
  const byTranscript = new WeakMap<Transcript, Attempts>();
  const attemptsOf = ({ transcript }: Agent): Attempts => {
    const attempts = byTranscript.get(transcript) ?? { awaitsReport: false, uselessCompactions: 0, overflows: 0 };
    byTranscript.set(transcript, attempts);
    return attempts;
  };

  return {
    turnStart({ agent }) {
      attemptsOf(agent).overflows = 0;
    },

    async beforeRequest(scope) {
      const { agent } = scope;
      const { used, firstReport } = tally(agent.transcript);
      const threshold = thresholdOf(agent.model.info);
      const attempts = attemptsOf(agent);
      if (attempts.awaitsReport && firstReport !== undefined) {
        attempts.uselessCompactions = firstReport >= threshold ? attempts.uselessCompactions + 1 : 0;
        attempts.awaitsReport = false;
      }
      if (used < threshold) return;

      refuseWhatCannotFit(agent);
      if (attempts.uselessCompactions >= MAX_USELESS_COMPACTIONS) {
        attempts.uselessCompactions = 0;
        throw new WeftError(phrase('context.stuck', { tokens: used, threshold }), 'limit');
      }
      // After an overflow `recover` has already compacted, and only the provider can say whether that was enough.
      if (
        attempts.overflows === 0 &&
        (await compactNow(scope, summariser, { impatient: summariser.canSwitch?.(agent) }))
      )
        attempts.awaitsReport = true;
    },

    shapeRequest({ agent }, request) {
      const { info } = agent.model;
      const left = Math.max(LEAST_OUTPUT, Math.floor(windowOf(info) - tally(agent.transcript).used * 1.05));
      return left < (request.maxOutput ?? info.maxOutput) ? { ...request, maxOutput: left } : request;
    },

    shapeReply({ agent }, reply) {
      attemptsOf(agent).overflows = 0;
      return reply;
    },

    async recover(scope, { fault }) {
      const { agent } = scope;
      const { info } = agent.model;
      if (fault.failure !== 'overflow') return false;
      const overflows = ++attemptsOf(agent).overflows;
      if (overflows > MAX_OVERFLOWS) return false;
      const fixed = prefixTokens(agent.transcript.prefix);
      const stated = Number(STATED_WINDOW.exec(fault.detail)?.[1]);
      const learnt = stated < windowOf(info) && stated > fixed + 4 * LEAST_OUTPUT;
      if (learnt) {
        statedWindows.set(info, stated);
        // The server counts the output limit against the window, so it is lowered to leave room for errors of the
        // estimate.
        info.maxOutput = Math.min(info.maxOutput, Math.floor(stated / 4));
      }
      refuseWhatCannotFit(agent);
      // The provider refused this much history, so the threshold is lowered to it, whatever weft's own count says.
      const history = sumTokens(agent.transcript.messages);
      const threshold = Math.min(thresholdOf(info), fixed + Math.max(history, LEAST_HISTORY / overflows ** 2));
      return (await compactNow(scope, summariser, { threshold })) || learnt;
    },
  };
}
