/** Decides where a history may be cut, and in what order the messages that are kept go to the model. */
import type { Message, UserMessage } from '../../core/messages.ts';
import { messageTokens } from '../../core/tokens.ts';

/** How many of the latest messages a summary leaves as they are. */
export const KEPT_MESSAGES = 6;

/** The topic of the note that holds a summary. Stored sessions mark their summaries by it. */
export const SUMMARY = 'summary';

/** Whether the user wrote the message, rather than weft. */
export const isRequest = (message: Message): message is UserMessage => message.role === 'user' && !message.note;
export const topicOf = (message: Message | undefined): string | undefined =>
  message?.role === 'user' ? message.note : undefined;
export const isSummary = (message: Message): boolean => topicOf(message) === SUMMARY;
const isAttachment = (message: Message | undefined): boolean => message?.role === 'user' && message.attached === true;
export const isReply = (message: Message): boolean => message.role === 'assistant';

/** The user's latest message and, as far as `budget` allows, the earlier ones that have had no final answer. */
export function openRequests(messages: readonly Message[], budget: number): UserMessage[] {
  const requests: UserMessage[] = [];
  let room = budget;
  for (const message of messages.slice(0, messages.findLastIndex(isRequest) + 1).reverse()) {
    if (message.role === 'assistant' && message.stop === 'end' && !message.parts.some(({ type }) => type === 'call'))
      break;
    if (!isRequest(message)) continue;
    if (requests.length > 0) room -= messageTokens(message);
    if (requests.length === 0 || room >= 0) requests.unshift(message);
  }
  return requests;
}

/**
 * Where the last `count` messages begin, or fewer if they exceed `budget`. Notes are not counted, `free` messages
 * cost nothing, and the cut never parts a call from its result.
 */
export function tailStart(
  messages: readonly Message[],
  count: number,
  budget: number,
  free: readonly Message[],
): number {
  let start = messages.length;
  let [taken, room, insideStep] = [0, budget, false];
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index] as Message;
    if (taken >= count && !insideStep) break;
    if (!free.includes(message)) room -= messageTokens(message);
    if (room < 0 && !free.includes(message)) break;
    if (!topicOf(message)) taken++;
    if (message.role !== 'user') insideStep = message.role === 'tool';
    if (!insideStep) start = index;
  }
  // What was attached to a request stays with it.
  for (; isAttachment(messages[start - 1]); start--) {
    room -= messageTokens(messages[start - 1] as Message);
    if (room < 0) break;
  }
  return start;
}

/** Moves later notes, and `extra`, ahead of the latest request, so that it stays the latest user message. */
export function requestLast(messages: readonly Message[], extra: readonly UserMessage[]): Message[] {
  const latest = messages.findLastIndex(isRequest);
  if (latest < 0) return [...messages, ...extra];
  const notes: Message[] = [];
  const work: Message[] = [];
  // A note that directly follows a reply, such as the result of a loop's check, stays in place, because a history must
  // not end with a reply.
  for (const message of messages.slice(latest))
    (topicOf(message) && work.at(-1)?.role !== 'assistant' ? notes : work).push(message);
  return [...messages.slice(0, latest), ...notes, ...extra, ...work];
}
