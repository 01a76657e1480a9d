/**
 * Clears old tool results long before the window is full, when carrying them costs more than losing the cache does.
 * Every request pays for the whole history, so without this the bill grows with the square of the steps.
 */
import type { Agent, Scope } from '../../core/agent.ts';
import { type Message, promptTokens } from '../../core/messages.ts';
import type { ModelInfo } from '../../core/model.ts';
import { sumTokens } from '../../core/tokens.ts';
import type { Transcript } from '../../core/transcript.ts';
import { locate } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature } from '../../runtime/feature.ts';
import { cleared, POINTER_TOKENS, type SaveOutput } from './clear.ts';
import { commit } from './commit.ts';
import { thresholdOf } from './guard.ts';
import { type SpentResult, spentResults } from './spent-results.ts';
import { tally } from './tally.ts';

/** A shorter history is never touched. It is an estimate, so it lies well above the 50,000 that the manual promises. */
const LEAST_HISTORY_TOKENS = 64_000;
/**
 * Results are cleared only in a batch that saves at least `share` of the history, and at least `warm` tokens while the
 * provider's cache holds, or `expired` tokens once it is lost anyway.
 */
const LEAST_BATCH = { warm: 60_000, expired: 24_000, share: 0.3 };
/** The results must already have cost this many times what it costs to write the cache anew. */
const MARGIN = 2;
/** The history is examined again once it has grown by this much. */
const CHECK_EVERY_TOKENS = 4000;
/** Anthropic's cache lasts five minutes. Others state no fixed time, and are taken to have expired after an hour. */
const CACHE_MINUTES = { anthropic: 5, other: 60 };
const STATE_KEY = 'tidy';

export interface Savings {
  /** The tokens that every request now leaves out. */
  absentTokens: number;
  /** The tokens that were not sent, over all requests so far. */
  tokens: number;
  /** US dollars, after the cost of the lost cache. Zero while the price is unknown. */
  cost: number;
  /** When the model last answered, in milliseconds since 1970. */
  lastReply?: number;
}

const running = new WeakMap<Transcript, Savings>();

export function savingsOf(transcript: Transcript): Savings {
  const savings = running.get(transcript) ?? {
    absentTokens: 0,
    tokens: 0,
    cost: 0,
    ...transcript.state<Savings>(STATE_KEY),
  };
  running.set(transcript, savings);
  return savings;
}

/**
 * `read` is the price of a cached token and `rewrite` the surcharge for caching it again, as shares of the input price.
 */
function cachePrices({ price }: ModelInfo): { read: number; rewrite: number } {
  if (!price?.input) return { read: 0.1, rewrite: 1.15 };
  const read = (price.cacheRead ?? price.input) / price.input;
  return { read, rewrite: (price.cacheWrite || price.input) / price.input - read };
}

function hasCacheExpired({ transcript, model }: Agent): boolean {
  const minutes = CACHE_MINUTES[model.info.protocol === 'anthropic' ? 'anthropic' : 'other'];
  return Date.now() - (savingsOf(transcript).lastReply ?? Infinity) > minutes * 60_000;
}

interface Batch {
  results: Set<Message>;
  savedTokens: number;
  /** The cached tokens that must be cached anew: all that remains after the first cleared result. */
  rewrittenTokens: number;
}

/**
 * Returns a batch only if clearing these results saves many tokens, and clearly more than rewriting the cache costs.
 */
function batchOf(agent: Agent, spent: SpentResult[], historyTokens: number): Batch | undefined {
  const { messages } = agent.transcript;
  const savedTokens = spent.reduce((sum, { tokens }) => sum + tokens - POINTER_TOKENS, 0);
  const cache = hasCacheExpired(agent) ? 'expired' : 'warm';
  if (!spent[0] || savedTokens < Math.max(LEAST_BATCH[cache], historyTokens * LEAST_BATCH.share)) return undefined;
  const following = sumTokens(messages.slice(messages.indexOf(spent[0].result)));
  const rewrittenTokens = cache === 'expired' ? 0 : following - savedTokens;
  const { read, rewrite } = cachePrices(agent.model.info);
  // What they have cost so far is the best guess at what they would go on to cost.
  const paid = spent.reduce((sum, { tokens, requests }) => sum + tokens * requests * read, 0);
  if (paid < MARGIN * rewrittenTokens * rewrite) return undefined;
  return { results: new Set(spent.map(({ result }) => result)), savedTokens, rewrittenTokens };
}

function clearBatch(scope: Scope, { results, savedTokens, rewrittenTokens }: Batch, save: SaveOutput): void {
  const { transcript, model } = scope.agent;
  // A result that cannot be saved to a file stays, because the window is not yet full.
  const replaced = (message: Message): Message => {
    const path = message.role === 'tool' && results.has(message) && save(message.output);
    return path ? cleared(message, () => path, 0) : message;
  };
  const messages = transcript.messages.map(replaced);
  if (messages.every((message, index) => message === transcript.messages[index])) return;
  commit(scope, messages, 'clear');
  const savings = savingsOf(transcript);
  savings.absentTokens += savedTokens;
  savings.cost -= (rewrittenTokens * cachePrices(model.info).rewrite * (model.info.price?.input ?? 0)) / 1e6;
}

export function tidying(
  context: FeatureContext,
  save: SaveOutput,
): Required<Pick<Feature, 'beforeRequest' | 'shapeReply' | 'turnEnd'>> {
  /** The estimated size of each history. A compaction or a rewind makes a new array, which is then counted afresh. */
  const sizes = new WeakMap<readonly Message[], { counted: number; tokens: number; checkedAt: number }>();
  const files = new Map<string, string>();
  const fileOf = (path: string): string =>
    files.get(path) ?? String(files.set(path, locate(context.places, path).path).get(path));

  function sizeOf({ messages }: Transcript): { tokens: number; checkedAt: number } {
    const size = sizes.get(messages) ?? { counted: 0, tokens: 0, checkedAt: 0 };
    sizes.set(messages, size);
    return Object.assign(size, {
      counted: messages.length,
      tokens: size.tokens + sumTokens(messages.slice(size.counted)),
    });
  }

  return {
    beforeRequest(scope) {
      const { agent } = scope;
      const size = sizeOf(agent.transcript);
      if (context.settings.tidy === false || size.tokens < LEAST_HISTORY_TOKENS) return;
      if (size.tokens < size.checkedAt + CHECK_EVERY_TOKENS && !hasCacheExpired(agent)) return;
      size.checkedAt = size.tokens;
      const spent = spentResults(agent.transcript.messages, fileOf);
      const stale = spent.filter((result) => result.stale);
      const batch = batchOf(agent, stale, size.tokens) ?? batchOf(agent, spent, size.tokens);
      if (batch) clearBatch(scope, batch, save);
    },

    shapeReply({ agent: { transcript, model } }, reply) {
      const savings = savingsOf(transcript);
      // Without tidying, a compaction would have kept the request below its threshold anyway.
      const sent = reply.usage ? promptTokens(reply.usage) : tally(transcript).used;
      const spared = Math.max(0, Math.min(savings.absentTokens, thresholdOf(model.info) - sent));
      savings.tokens += spared;
      savings.cost += (spared * cachePrices(model.info).read * (model.info.price?.input ?? 0)) / 1e6;
      savings.lastReply = Date.now();
      return reply;
    },

    turnEnd({ agent: { transcript } }) {
      const savings = savingsOf(transcript);
      if (savings.tokens > 0 || sizeOf(transcript).tokens >= LEAST_HISTORY_TOKENS)
        transcript.setState(STATE_KEY, savings);
    },
  };
}
