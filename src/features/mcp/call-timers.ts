/** Ends the calls to one server that stay silent for too long. The client's own timer cannot wait for a person. */

export interface CallTimer {
  /** Fires once the time is up. */
  signal: AbortSignal;
  restart(): void;
  stop(): void;
}

export class CallTimers {
  readonly #running = new Set<NodeJS.Timeout>();
  #openForms = 0;

  start(seconds: number): CallTimer {
    const expiry = new AbortController();
    const timer = setTimeout(() => this.#openForms > 0 || expiry.abort(new Error('Request timed out')), seconds * 1000);
    this.#running.add(timer);
    return {
      signal: expiry.signal,
      restart: () => timer.refresh(),
      stop: () => {
        clearTimeout(timer);
        this.#running.delete(timer);
      },
    };
  }

  /** A form does not say which call it belongs to, so no call ends while one is open, and each then starts its time anew. */
  async pauseFor<T>(form: Promise<T>): Promise<T> {
    this.#openForms++;
    try {
      return await form;
    } finally {
      this.#openForms--;
      for (const timer of this.#running) timer.refresh();
    }
  }
}
