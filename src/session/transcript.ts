import { type Message, mapStrings } from '../core/messages.ts';
import type { Prefix } from '../core/model.ts';
import type { Transcript } from '../core/transcript.ts';
import { type Change, emptyProjection, type Projection, project } from './entries.ts';

/** Images and signatures are not text, and a provider refuses signed reasoning that has been changed. */
function masked(message: Message, mask: (text: string) => string): Message {
  if (message.role === 'assistant') {
    const parts = message.parts.map((part) => {
      if (!part.replay) return mapStrings(part, mask);
      const signed = part.type === 'reasoning' && /signature|encrypted/.test(JSON.stringify(part.replay));
      return signed ? part : { ...mapStrings({ ...part, replay: {} }, mask), replay: part.replay };
    });
    return { ...message, parts };
  }
  const { images, ...rest } = message;
  return { ...mapStrings(rest, mask), ...(images && { images }) };
}

/** A conversation that lives only in memory, as a sub-agent's does. Secrets are masked on the way in. */
export class MemoryTranscript implements Transcript {
  readonly id: string;
  protected projection: Projection = emptyProjection();
  readonly #mask: (text: string) => string;

  constructor(id: string, mask: (text: string) => string) {
    this.id = id;
    this.#mask = mask;
  }

  get prefix(): Prefix | undefined {
    return this.projection.prefix;
  }

  get messages(): readonly Message[] {
    return this.projection.messages;
  }

  setPrefix(prefix: Prefix): void {
    this.record({ type: 'prefix', prefix: mapStrings(prefix, this.#mask) });
  }

  append(message: Message): void {
    this.record({ type: 'message', message: masked(message, this.#mask) });
  }

  replace(messages: Message[]): void {
    const state = Object.fromEntries(this.projection.state);
    const kept = messages.map((message) => masked(message, this.#mask));
    this.record({ type: 'compaction', messages: kept, prefix: this.prefix, state });
  }

  /** Masks what was stored before it was known to be secret. The log stays as it is. */
  maskAgain(): void {
    const { prefix, messages } = this.projection;
    this.projection.prefix = prefix && mapStrings(prefix, this.#mask);
    this.projection.messages = messages.map((message) => masked(message, this.#mask));
  }

  state<T>(key: string): T | undefined {
    return this.projection.state.get(key) as T | undefined;
  }

  setState(key: string, value: unknown): void {
    this.record({ type: 'state', key, value: mapStrings(value, this.#mask) });
  }

  protected record(change: Change): void {
    project(this.projection, change);
  }
}
