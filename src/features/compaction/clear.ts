/** The first way to make room: old tool results are saved to files, and replaced by pointers to them. */
import { lastAnswered, type Message, type ToolMessage } from '../../core/messages.ts';
import { messageTokens, sumTokens } from '../../core/tokens.ts';
import { clip } from './clip.ts';

const KEPT_RESULTS = 6;
/** A result this small costs little more than its pointer would. */
export const SMALL_TOKENS = 100;
/** The approximate size of the line that says where a cleared result was saved. */
export const POINTER_TOKENS = 60;

/** Returns the path of the copy; nothing if it could not be written. */
export type SaveOutput = (text: string) => string | undefined;

/** Saves the result's text, and returns the result with only a pointer to the copy and an excerpt of that size. */
export function cleared({ images: _, ...result }: ToolMessage, save: SaveOutput, excerptTokens: number): ToolMessage {
  const path = save(result.output);
  const pointer = `[Result cleared to save context. ${path ? `It is in ${path}` : 'It could not be saved.'}]`;
  return { ...result, output: excerptTokens > 0 ? `${clip(result.output, excerptTokens)}\n${pointer}` : pointer };
}

/**
 * Keeps the newest results as far as `budget` tokens allow. A result that the model has not seen yet keeps at least an
 * excerpt.
 */
export function clearResults(messages: readonly Message[], budget: number, save: SaveOutput): Message[] {
  const results = messages.filter((message) => message.role === 'tool');
  const large = results.filter((result) => messageTokens(result) > SMALL_TOKENS);
  const newest = results.slice(-KEPT_RESULTS);
  const lastStep = messages.slice(lastAnswered(messages) + 1);
  const unseen = large.filter((result) => lastStep.includes(result));

  let room = budget - (sumTokens(messages) - sumTokens(large)) - large.length * POINTER_TOKENS;
  // The results to clear, each with the size of the excerpt that it keeps. One that is taken out of the map stays
  // whole.
  const excerpts = new Map<Message, number>(large.map((result) => [result, 0]));
  // The unseen results share the room equally. The smallest go first, so that what they leave goes to the larger ones.
  const bySize = unseen.toSorted((a, b) => messageTokens(a) - messageTokens(b));
  for (const [index, result] of bySize.entries()) {
    const share = Math.max(SMALL_TOKENS, room / (bySize.length - index));
    if (messageTokens(result) <= share) excerpts.delete(result);
    else excerpts.set(result, share);
    room -= Math.min(share, messageTokens(result));
  }
  for (const result of newest.toReversed()) {
    if (excerpts.get(result) !== 0 || messageTokens(result) > room) continue;
    excerpts.delete(result);
    room -= messageTokens(result);
  }

  return messages.map((message) => {
    const excerpt = excerpts.get(message);
    return message.role === 'tool' && excerpt !== undefined ? cleared(message, save, excerpt) : message;
  });
}
