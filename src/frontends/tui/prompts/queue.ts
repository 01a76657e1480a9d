/** Shows one prompt at a time, and keeps keys that were meant for the draft from answering it. */

import { uptimeMs } from '../../../core/clock.ts';
import type { Phrase } from '../../../i18n/index.ts';
import type { Draft } from '../input/draft.ts';
import type { Look } from '../input/draft-layout.ts';
import { phrase } from '../phrases.ts';
import type { Key } from '../screen/keyboard.ts';
import type { Terminal } from '../screen/terminal.ts';
import { dim } from '../style.ts';
import { wrap } from '../text.ts';

/** How long nothing must have been typed, with the prompt in view, before a key can answer it. */
export const QUIET_MS = 750;
/** A letter that more text follows within this time began a word. */
const WORD_MS = 400;

export interface Prompt {
  /** Prints what the person must see first. */
  introduce?(): void;
  rows(look: Look): string[];
  /** What the key would do, if anything. */
  action(key: Key): (() => void) | undefined;
  /** It has just been drawn, at first or after another prompt. */
  shown?(): void;
  /** The keys to name under the input. */
  hint?(): Phrase;
  /** The answer that this key gives by itself, in a prompt that otherwise takes text. */
  shortcut?(key: Key): (() => void) | undefined;
  /** Takes the draft's place once the prompt has the focus. Without one the prompt sees each key before the draft. */
  field?: Draft;
  secret?: boolean;
  /** It opened by itself, so the person may be typing something else. */
  openedByAgent: boolean;
}

export class PromptQueue {
  readonly #terminal: Terminal;
  readonly #draft: Draft;
  readonly #prompts: Prompt[] = [];
  #quietSince = 0;
  #focused = false;
  /** The last key went to a dialog, so one that follows at once continues the same exchange. */
  #answering = false;
  /** If more text follows, the key goes to the picker as text. */
  #held: { key: Key; timer: NodeJS.Timeout; confirm(): void; picker: Prompt } | undefined;

  constructor(terminal: Terminal, draft: Draft) {
    this.#terminal = terminal;
    this.#draft = draft;
  }

  /** Since the last key came or the last prompt opened. */
  get quietMs(): number {
    return uptimeMs() - this.#quietSince;
  }

  get current(): Prompt | undefined {
    return this.#prompts[0];
  }

  /** The text to show at the caret, if not the draft. */
  get field(): Draft | undefined {
    return this.#focused || !this.#draft.text ? this.current?.field : undefined;
  }

  rows(look: Look): string[] {
    const rows = this.current?.rows(look) ?? [];
    if (this.#focused || !this.#draft.text || !this.current?.field) return rows;
    return [...rows, ...wrap(look.t(phrase('prompt.tabFirst')), look.width).map(dim)];
  }

  /** Resolves with what the prompt passes to `settle`, or with nothing when the signal fires. */
  ask<T>(create: (settle: (answer?: T) => void) => Prompt, signal?: AbortSignal): Promise<T | undefined> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve(undefined);
      const cancel = (): void => settle();
      const settle = (answer?: T): void => {
        signal?.removeEventListener('abort', cancel);
        const index = this.#prompts.indexOf(prompt);
        if (index >= 0) this.#prompts.splice(index, 1);
        resolve(answer);
        if (index === 0) this.#showFirst();
      };
      const prompt = create(settle);
      signal?.addEventListener('abort', cancel);
      // What the person opened comes before a question that waits, which they may be about to settle with it.
      const place = prompt.openedByAgent || this.current?.field ? this.#prompts.length : 0;
      this.#prompts.splice(place, 0, prompt);
      if (place === 0) this.#showFirst();
    });
  }

  /** Returns false if the key belongs to the draft. */
  press(key: Key): boolean {
    // Enter from habit does not make a message of the answer.
    if (this.#held && key.name === 'enter') {
      this.#held.confirm();
      return true;
    }
    const quiet = this.quietMs >= QUIET_MS;
    this.#quietSince = uptimeMs();
    this.#release();
    this.#answering = false;
    const prompt = this.current;
    if (!prompt) return false;

    if (prompt.field) {
      this.#focused ||= ['up', 'down', 'tab'].includes(key.name) || (quiet && !this.#draft.text);
      if (!this.#focused) return false;
      this.#answering = true;
      const shortcut = quiet ? prompt.shortcut?.(key) : undefined;
      if (shortcut) this.#hold(key, shortcut, prompt);
      else prompt.action(key)?.();
      return true;
    }
    const action = prompt.action(key);
    action?.();
    return action !== undefined;
  }

  #hold(key: Key, answer: () => void, picker: Prompt): void {
    const confirm = (): void => {
      clearTimeout(timer);
      this.#held = undefined;
      answer();
    };
    const timer = setTimeout(confirm, WORD_MS);
    this.#held = { key, timer, confirm, picker };
  }

  #release(): void {
    if (!this.#held) return;
    clearTimeout(this.#held.timer);
    const { key, picker } = this.#held;
    this.#held = undefined;
    picker.action(key)?.();
  }

  #showFirst(): void {
    this.#release();
    const prompt = this.current;
    const followsOn = this.#answering && this.quietMs < QUIET_MS;
    // A secret must never land in the draft, where it would show.
    this.#focused = prompt?.field !== undefined && (!prompt.openedByAgent || followsOn || prompt.secret === true);
    prompt?.introduce?.();
    this.#terminal.draw();
    if (!prompt) return;
    if (prompt.openedByAgent && !this.#focused) this.#terminal.ring();
    this.#quietSince = uptimeMs();
    prompt.shown?.();
  }
}
