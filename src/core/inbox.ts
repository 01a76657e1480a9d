import type { UserMessage } from './messages.ts';

/** The messages that wait to enter a conversation before its next request: the user's prompts, and weft's notes. */
export class Inbox {
  /** Each waiting message, with the prompt that it belongs to, if any. */
  readonly #waiting = new Map<UserMessage, UserMessage | undefined>();
  readonly #waking = new Set<UserMessage>();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get prompts(): UserMessage[] {
    return [...this.#waiting.keys()].filter((message) => !message.note);
  }

  /** A note that belongs to a prompt counts only while that prompt waits too. */
  get notes(): UserMessage[] {
    return [...this.#waiting].flatMap(([message, prompt]) =>
      message.note && (!prompt || this.#waiting.has(prompt)) ? message : [],
    );
  }

  /** Whether a note waits that is worth a turn of its own. */
  get wakes(): boolean {
    return this.#waking.size > 0;
  }

  /** Adds a note that the agent must answer: a running turn does not finish before it, and an idle agent starts one. */
  wake(note: UserMessage): void {
    this.#waking.add(note);
    this.add(note);
  }

  /** Leaves the notes for the next turn, whenever that comes. */
  letSleep(): void {
    this.#waking.clear();
  }

  /** A note that is added for a `prompt`, such as an attached file, is withdrawn together with it. */
  add(message: UserMessage, prompt?: UserMessage): void {
    this.#waiting.set(message, prompt);
    this.#changed();
  }

  /** Removes a message and the notes that belong to it. Returns false if the message was not waiting. */
  remove(message: UserMessage): boolean {
    for (const [note, prompt] of this.#waiting) if (prompt === message) this.#waiting.delete(note);
    this.#waking.delete(message);
    const waited = this.#waiting.delete(message);
    if (waited) this.#changed();
    return waited;
  }

  clear(): void {
    this.#waiting.clear();
    this.#waking.clear();
    this.#changed();
  }
}
