/**
 * Remembers what each conversation has been shown of each file, so that no write replaces unseen content and no text
 * is sent twice. Whatever it remembers counts only while the message that showed it is still in the conversation.
 */

import { diffHunks } from '../../core/diff.ts';
import { callsOf, type Message } from '../../core/messages.ts';
import type { Transcript } from '../../core/transcript.ts';

/** The first and the last line, counted from 1. */
export type Range = [first: number, last: number];

/** Recognises the message that holds something. A compaction copies messages, so their identity cannot be used. */
export type Evidence = (message: Message) => boolean;

interface Showing {
  ranges: Range[];
  evidence: Evidence;
  /** The reply whose call showed them. */
  reply?: Message;
}

interface Sighting {
  /** The version of the file that the ranges refer to. */
  text: string;
  showings: Showing[];
  /** The last version that the model knew in full, and all the messages that it knew it from. */
  whole?: { text: string; from: Evidence[] };
}

const MAX_REMEMBERED_CHARS = 8_000_000;

/** Recognises the result of a call, or the attachment made of it, as long as it holds all of `text`. */
export function resultWith(callId: string, text: string, mask: (text: string) => string): Evidence {
  const holdsText = (content: string): boolean => content.includes(text) || content.includes(mask(text));
  return (message) =>
    message.role === 'tool'
      ? message.callId === callId && holdsText(message.output)
      : message.role === 'user' && message.attached === true && holdsText(message.text);
}

/** Sorted, and with ranges that overlap or touch made one. */
export function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [first, last] of ranges.toSorted(([a], [b]) => a - b)) {
    const previous = result.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else result.push([first, last]);
  }
  return result;
}

/** Follows lines into a new version. The lines around a change are dropped too, so that a deletion can be seen. */
function carryOver(showings: Showing[], before: string, after: string): Showing[] {
  const unchanged: { first: number; last: number; shift: number }[] = [];
  let [first, shift] = [1, 0];
  for (const { oldStart, lines } of diffHunks(before, after)) {
    const count = (marks: string): number => lines.filter((line) => marks.includes(line[0] ?? ' ')).length;
    unchanged.push({ first, last: oldStart - 1, shift });
    [first, shift] = [oldStart + count(' -'), shift + count('+') - count('-')];
  }
  unchanged.push({ first, last: Infinity, shift });
  const moved = ([from, to]: Range): Range[] =>
    unchanged
      .map((run): Range => [Math.max(from, run.first) + run.shift, Math.min(to, run.last) + run.shift])
      .filter(([start, end]) => start <= end);
  return showings.map((showing) => ({ ...showing, ranges: showing.ranges.flatMap(moved) }));
}

function charsOf(sighting: Sighting | undefined): number {
  return (sighting?.text.length ?? 0) + (sighting?.whole?.text.length ?? 0);
}

export class Seen {
  readonly #files = new Map<string, Sighting>();
  /** The latest outline, pages or cells that were shown of each file. */
  readonly #views = new Map<string, { text: string; evidence: Evidence }>();
  readonly #transcript: Transcript;
  #chars = 0;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  /** The file's content when the model last saw all of it, if the model had that in view when it made its latest reply. */
  whole(path: string): string | undefined {
    const { messages } = this.#transcript;
    const inView = messages.slice(0, messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    const known = this.#files.get(path)?.whole;
    return known?.from.every((evidence) => inView.findLast(evidence)) ? known.text : undefined;
  }

  /** The lines of this version of the file that earlier results hold. */
  linesInView(path: string, text: string): Range[] {
    return merged(this.#inView(this.#sighting(path, text).showings).flatMap(({ ranges }) => ranges));
  }

  /** Where the model finds this outline, or these pages or cells: in an earlier result, or else in the `fresh` one. */
  showView(path: string, text: string, fresh: Evidence): Evidence {
    const earlier = this.#views.get(path);
    if (earlier?.text === text && this.#transcript.messages.findLast(earlier.evidence)) return earlier.evidence;
    this.#views.set(path, { text, evidence: fresh });
    return fresh;
  }

  edited(path: string, before: string, after: string): void {
    const sighting = this.#files.get(path);
    if (sighting?.whole?.text !== before) return;
    this.#remember(path, { ...sighting, whole: { text: after, from: [...sighting.whole.from, this.#latestReply()] } });
  }

  wrote(path: string, text: string): void {
    this.showAll(path, text, this.#latestReply());
  }

  /** The model is shown all of the file, but not as its lines. */
  showAll(path: string, text: string, evidence: Evidence): void {
    this.#remember(path, { text, showings: [], whole: { text, from: [evidence] } });
  }

  /** The model is shown how the file differs from the version that it knew in full. */
  showChange(path: string, text: string, evidence: Evidence): void {
    const sighting = this.#files.get(path);
    if (sighting?.whole)
      this.#remember(path, { ...sighting, whole: { text, from: [...sighting.whole.from, evidence] } });
  }

  showLines(path: string, text: string, total: number, showing: Showing): void {
    const sighting = this.#sighting(path, text);
    const coversAll = (some: Showing[]): boolean => {
      const [first, last] = merged(some.flatMap(({ ranges }) => ranges))[0] ?? [1, 0];
      return first === 1 && last >= total;
    };
    // The other results of the same reply may not be in the conversation yet, but they will be.
    const reply = this.#replyMessage();
    const fresh = { ...showing, reply };
    const usable = sighting.showings.filter((one) => one.reply === reply || this.#inView([one]).length > 0);
    const showings = [...usable, fresh];
    const enough = [[fresh], showings].find(coversAll);
    const whole = enough ? { text, from: enough.map(({ evidence }) => evidence) } : sighting.whole;
    this.#remember(path, { text, showings, whole });
  }

  #inView(showings: Showing[]): Showing[] {
    return showings.filter(({ evidence }) => this.#transcript.messages.findLast(evidence));
  }

  /** What is remembered of the file, with its ranges brought up to this version. */
  #sighting(path: string, text: string): Sighting {
    const known = this.#files.get(path) ?? { text, showings: [] };
    if (known.text === text) return known;
    const showings = known.showings.length > 0 ? carryOver(known.showings, known.text, text) : [];
    return this.#remember(path, { ...known, text, showings });
  }

  #replyMessage(): Message | undefined {
    return this.#transcript.messages.findLast(({ role }) => role === 'assistant');
  }

  /** Recognises the reply whose calls are running. */
  #latestReply(): Evidence {
    const reply = this.#replyMessage();
    const calls = reply?.role === 'assistant' ? callsOf(reply) : [];
    const isCopy = (others: typeof calls): boolean =>
      others[0]?.id === calls[0]?.id && JSON.stringify(others) === JSON.stringify(calls);
    return (message) => message === reply || (message.role === 'assistant' && isCopy(callsOf(message)));
  }

  #remember(path: string, sighting: Sighting): Sighting {
    this.#chars += charsOf(sighting) - charsOf(this.#files.get(path));
    this.#files.delete(path);
    this.#files.set(path, sighting);
    // A file that is forgotten only has to be read again.
    for (const [oldest, forgotten] of this.#files) {
      if (this.#chars <= MAX_REMEMBERED_CHARS || oldest === path) break;
      this.#files.delete(oldest);
      this.#chars -= charsOf(forgotten);
    }
    return sighting;
  }
}

const byTranscript = new WeakMap<Transcript, Seen>();

export function seenBy(transcript: Transcript): Seen {
  const seen = byTranscript.get(transcript) ?? new Seen(transcript);
  byTranscript.set(transcript, seen);
  return seen;
}
