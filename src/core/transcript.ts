import type { Message } from './messages.ts';
import type { Prefix } from './model.ts';

export interface Transcript {
  readonly id: string;
  /** Unset until the first turn. */
  readonly prefix: Prefix | undefined;
  /** What the model is sent. */
  readonly messages: readonly Message[];
  setPrefix(prefix: Prefix): void;
  append(message: Message): void;
  /** Compaction: later requests start from these messages. The log keeps the earlier ones. */
  replace(messages: Message[]): void;
  /** A feature's JSON state, which follows resume, fork and rewind, and is never sent. */
  state<T>(key: string): T | undefined;
  setState(key: string, value: unknown): void;
}
