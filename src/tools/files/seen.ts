/** Remembers what each conversation has been shown of each file, so that no write replaces unseen content. */

import type { Message } from '../../core/messages.ts';
import type { Transcript } from '../../core/transcript.ts';

const MAX_REMEMBERED_CHARS = 8_000_000;

interface Sighting {
  text: string;
  /** Lines shown, as inclusive ranges, until they cover the file. */
  ranges: [number, number][] | 'all';
  /** The reply whose call showed it. That reply's other calls were made without seeing it. */
  shownAfter?: Message;
}

export class Seen {
  readonly #files = new Map<string, Sighting>();
  readonly #transcript: Transcript;
  #chars = 0;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  /** The file's content when the model last saw all of it. */
  whole(path: string): string | undefined {
    const sighting = this.#files.get(path);
    const pending = sighting?.shownAfter && sighting.shownAfter === this.#latestReply();
    return sighting?.ranges === 'all' && !pending ? sighting.text : undefined;
  }

  edited(path: string, before: string, after: string): void {
    const sighting = this.#files.get(path);
    if (sighting?.ranges === 'all' && sighting.text === before) this.#remember(path, { ...sighting, text: after });
  }

  wrote(path: string, text: string): void {
    this.#remember(path, { text, ranges: 'all' });
  }

  showAll(path: string, text: string): void {
    this.#remember(path, { text, ranges: 'all', shownAfter: this.#latestReply() });
  }

  showLines(path: string, text: string, range: [number, number], total: number): void {
    const earlier = this.#files.get(path);
    const before = earlier?.text === text ? earlier.ranges : [];
    if (before === 'all') return;
    const ranges = [...before, range].sort(([a], [b]) => a - b);
    const covered = ranges.reduce(
      (through, [first, last]) => (first <= through + 1 ? Math.max(through, last) : through),
      0,
    );
    this.#remember(path, { text, ranges: covered >= total ? 'all' : ranges, shownAfter: this.#latestReply() });
  }

  #latestReply(): Message | undefined {
    return this.#transcript.messages.findLast(({ role }) => role === 'assistant');
  }

  #remember(path: string, sighting: Sighting): void {
    this.#chars += sighting.text.length - (this.#files.get(path)?.text.length ?? 0);
    this.#files.delete(path);
    this.#files.set(path, sighting);
    // A file that is forgotten only has to be read again.
    for (const [oldest, { text }] of this.#files) {
      if (this.#chars <= MAX_REMEMBERED_CHARS || oldest === path) break;
      this.#files.delete(oldest);
      this.#chars -= text.length;
    }
  }
}

const byTranscript = new WeakMap<Transcript, Seen>();

export function seenBy(transcript: Transcript): Seen {
  const seen = byTranscript.get(transcript) ?? new Seen(transcript);
  byTranscript.set(transcript, seen);
  return seen;
}
