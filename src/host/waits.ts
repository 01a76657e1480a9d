/** The calls that are waiting for a command. Their time limits stand still while a person answers a question. */

import { uptimeMs } from '../core/clock.ts';
import type { Awaitable } from '../core/messages.ts';

const LOOK_MS = 50;

export type WaitEnding = 'ended' | 'ready' | 'timeout' | 'interrupted' | 'released';

export interface Wait {
  end: Promise<unknown>;
  seconds: number;
  signal: AbortSignal;
  /** Asked many times a second whether the wait has what it was for. */
  isReady?(): Awaitable<boolean>;
  /** The person may end the wait and leave the command running. */
  releasable?: boolean;
}

export class Waits {
  readonly #releases = new Set<() => void>();
  #questions = 0;

  get canRelease(): boolean {
    return this.#releases.size > 0;
  }

  /** Ends the waits that allow it, while their commands run on. */
  release(): void {
    for (const release of this.#releases) release();
  }

  async whileAsking<T>(ask: () => Promise<T>): Promise<T> {
    this.#questions++;
    try {
      return await ask();
    } finally {
      this.#questions--;
    }
  }

  wait({ end, seconds, signal, isReady, releasable }: Wait): Promise<WaitEnding> {
    let isOver = false;
    let cleanUp = (): void => {};
    return new Promise<WaitEnding>((resolve, reject) => {
      const release = (): void => resolve('released');
      let leftMs = seconds * 1000;
      let lookedAt = uptimeMs();
      let timer: NodeJS.Timeout;
      const look = async (): Promise<void> => {
        const passedMs = uptimeMs() - lookedAt;
        lookedAt += passedMs;
        if (this.#questions === 0) {
          leftMs -= passedMs;
          if (await isReady?.()) return resolve('ready');
          if (leftMs <= 0) return resolve('timeout');
        }
        lookLater();
      };
      const lookLater = (): void => {
        if (!isOver) timer = setTimeout(() => look().catch(reject), LOOK_MS);
      };
      lookLater();
      const interrupt = (): void => resolve('interrupted');
      signal.addEventListener('abort', interrupt);
      if (signal.aborted) interrupt();
      if (releasable) this.#releases.add(release);
      end.then(() => resolve('ended'), reject);
      cleanUp = () => {
        isOver = true;
        clearTimeout(timer);
        signal.removeEventListener('abort', interrupt);
        this.#releases.delete(release);
      };
    }).finally(() => cleanUp());
  }
}
