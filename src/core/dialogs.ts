import type { View } from './tool.ts';

export interface Option<T> {
  label: string;
  detail?: string;
  value: T;
  /** Chooses it after a pause in typing. A `y` also takes Enter if the question came in the middle of work. */
  key?: 'y' | 'n';
}

export interface Choice<T> {
  title: string;
  /** Shown in full above the options. */
  body?: View;
  options: Option<T>[];
  /** Selected at first. */
  current?: T;
  /** Makes an answer of text that matches no option. */
  typed?(text: string): T;
}

export interface TextQuestion {
  title: string;
  /** Never echoed or kept in the input history. */
  secret?: boolean;
  initial?: string;
}

/** Questions for a person, already translated. `undefined` means cancelled, by the person or the signal. */
export interface Dialogs {
  /** Set where `input` can only show its question, and the person answers in their next message. */
  answersLater?: true;
  show(view: View): void;
  choose<T>(choice: Choice<T>, signal?: AbortSignal): Promise<T | undefined>;
  input(question: TextQuestion, signal?: AbortSignal): Promise<string | undefined>;
  /** Opens the text in the person's editor. */
  edit(text: string): Promise<string | undefined>;
}
