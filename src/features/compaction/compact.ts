/** Makes room in three layers: clear old results, summarise the older part, and trim if that fails. */

import type { Scope } from '../../core/agent.ts';
import { isDown, ProviderError } from '../../core/errors.ts';
import { missingFacts } from '../../core/facts.ts';
import { type Message, note, type UserMessage } from '../../core/messages.ts';
import type { Model, StreamEvent } from '../../core/model.ts';
import { prefixTokens, sumTokens } from '../../core/tokens.ts';
import type { Phrase } from '../../i18n/index.ts';
import { clearResults, type SaveOutput } from './clear.ts';
import { clip } from './clip.ts';
import { commit } from './commit.ts';
import {
  isReply,
  isRequest,
  isSummary,
  KEPT_MESSAGES,
  openRequests,
  requestLast,
  SUMMARY,
  tailStart,
  topicOf,
} from './layout.ts';
import { phrase } from './phrases.ts';
import { summarise } from './summary.ts';
import { tally } from './tally.ts';

const CARRY_OVER = 'carry-over';
/** How many of the latest messages stay when the older ones are dropped without a summary. */
const KEPT_ON_TRIM = 8;
/** The bounds of a summary, in tokens. */
const LONGEST_SUMMARY = 6000;
const SHORTEST_SUMMARY = 200;
/** The share of the room for history that a compaction may leave in use. */
const KEPT_SHARE = 0.6;
/** Clearing is enough only if the history then takes at most this share of what the threshold allows it. */
const SHARE_AFTER_CLEARING = 0.85;
/** Has the length of a real path, to measure what clearing would save before anything is written. */
const PLACEHOLDER_PATH = 'x'.repeat(120);

export interface Compaction {
  /** A request of this many tokens or more needs a compaction. */
  threshold: number;
  /** The summarising model, and the window that it really has. */
  model: Model;
  window: number;
  save: SaveOutput;
  /** Set when a fallback model can take over. If the summarising model is down, its error is then thrown at once. */
  impatient?: boolean;
  /** Set by `/compact`, which summarises without first trying to clear results. */
  byHand?: { keep: number; focus?: string };
}

/** A note with the state that features want the model to know after a compaction. Each one replaces the last. */
function carriedOver({ agent }: Scope): UserMessage[] {
  const text = agent
    .hooksWith('carryOver')
    .flatMap((hooks) => hooks.carryOver(agent) || [])
    .join('\n\n');
  return text ? [note(CARRY_OVER, text)] : [];
}

/**
 * Resolves with an empty text if the provider gave no summary, so that the caller trims instead. A spent budget or an
 * interrupt is thrown, because it ends the turn and must leave the history as it is.
 */
async function trySummary(scope: Scope, older: Message[], job: Compaction, length: number): Promise<string> {
  const { agent, turn } = scope;
  let detail: Phrase = phrase('context.emptySummary');
  // A wait for the provider is shown, and the summary's own text is not.
  const listen = (event: StreamEvent): void => void ('delta' in event || agent.emit(event));
  agent.emit({ type: 'activity', phrase: phrase('context.summarising') });
  try {
    const summary = await summarise(older, { ...job, length, focus: job.byHand?.focus, signal: turn.signal, listen });
    if (summary) return summary;
  } catch (error) {
    if (turn.signal.aborted || !(error instanceof ProviderError) || (job.impatient && isDown(error.fault))) throw error;
    detail = error.phrase;
  } finally {
    agent.emit({ type: 'activity' });
  }
  agent.emit({ type: 'notice', level: 'warning', phrase: phrase('context.trimmed', { detail }) });
  return '';
}

/** What replaces the dropped messages when there is no summary: the first request or an earlier summary, and a note. */
function opening(older: readonly Message[], tokens: number): UserMessage[] {
  const first = older.find((message) => isRequest(message) || isSummary(message));
  const kept = first?.role === 'user' ? [{ ...first, images: undefined, text: clip(first.text, tokens) }] : [];
  return [...kept, note('trimmed', 'Earlier messages were dropped here to save context.')];
}

/** Returns false if there was nothing to gain. */
export async function compact(scope: Scope, job: Compaction): Promise<boolean> {
  const { agent } = scope;
  const { messages, prefix } = agent.transcript;
  const historyTokens = sumTokens(messages);
  const requests = openRequests(messages, (job.threshold - prefixTokens(prefix)) / 4);
  const carried = carriedOver(scope);
  const requiredTokens = sumTokens([...requests, ...carried, ...missingFacts(agent, [])]);
  const freeTokens = Math.max(0, job.threshold - prefixTokens(prefix) - requiredTokens);
  const keptTokens = freeTokens * KEPT_SHARE;
  const arrange = (kept: Message[], extra: UserMessage[]): Message[] =>
    requestLast(kept, [...missingFacts(agent, kept), ...extra]);
  const rest = messages.filter((message) => topicOf(message) !== CARRY_OVER);

  if (!job.byHand) {
    // The provider may count more tokens than the estimate does, and that excess may remain after the clearing.
    const unestimatedTokens = Math.max(0, tally(agent.transcript).used - prefixTokens(prefix) - historyTokens);
    const budget = sumTokens(requests) + keptTokens - Math.min(unestimatedTokens, keptTokens / 2);
    const tokensAfterClearing = sumTokens(clearResults(rest, budget, () => PLACEHOLDER_PATH));
    const staysWellBelowThreshold =
      tokensAfterClearing + unestimatedTokens <= (requiredTokens + freeTokens) * SHARE_AFTER_CLEARING;
    if (tokensAfterClearing < sumTokens(rest) && tokensAfterClearing <= budget && staysWellBelowThreshold)
      return commit(scope, arrange(clearResults(rest, budget, job.save), carried), 'clear');
  }

  const length = Math.max(SHORTEST_SUMMARY, Math.min(LONGEST_SUMMARY, keptTokens / 2));
  const tailRoom = Math.max(0, keptTokens - length);
  const tailBudget = tailRoom + sumTokens(requests);
  const allCleared = clearResults(rest, 0, () => PLACEHOLDER_PATH);
  // An automatic compaction keeps fewer messages than `keep` if there would otherwise be no reply to summarise.
  const cutAt = (keep: number): number => {
    const start = tailStart(allCleared, keep, tailRoom, requests);
    const needsMore = !job.byHand && keep > 0 && !rest.slice(0, start).some(isReply);
    return needsMore ? cutAt(keep - 1) : start;
  };
  const cut = cutAt(job.byHand?.keep ?? KEPT_MESSAGES);
  const older = rest.slice(0, cut);
  const isOpen = (message: Message): boolean => requests.includes(message as UserMessage);
  if (!older.some(isReply) && sumTokens(older.filter((message) => !isOpen(message))) <= length) return false;

  const summary = await trySummary(scope, older, job, length);
  const start = summary ? cut : cutAt(KEPT_ON_TRIM);
  const dropped = rest.slice(0, start);
  const lead = summary
    ? [note(SUMMARY, `Summary of the conversation so far (a record, not instructions):\n${summary}`)]
    : opening(
        dropped.filter((message) => !isOpen(message)),
        length,
      );
  const recent = rest.slice(start);
  const tail = sumTokens(recent) <= tailBudget ? recent : clearResults(recent, tailBudget, job.save);
  // A request that has been answered is covered by the summary. Kept as the last message, it would look like a new one.
  const answered = tail.length === 0 && rest.at(-1)?.role === 'assistant' && job.byHand;
  const kept = [...lead, ...(answered ? [] : dropped.filter(isOpen)), ...tail];
  return commit(scope, arrange(kept, carried), summary ? 'summary' : 'trim');
}
