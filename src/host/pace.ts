/** Lets the keyboard, the screen and an interrupt in during long synchronous work. */

const YIELD_EVERY_MS = 8;

/** Returns a function to call often. Whenever a pause is due, that gives a promise to await. */
export function breather(signal: AbortSignal | undefined): () => Promise<void> | undefined {
  let yielded = Date.now();
  const pause = async (): Promise<void> => {
    await new Promise(setImmediate);
    signal?.throwIfAborted();
    yielded = Date.now();
  };
  return () => (Date.now() - yielded > YIELD_EVERY_MS ? pause() : undefined);
}

/** Calls `visit` for each item, with pauses. */
export async function paced<T>(items: Iterable<T>, visit: (item: T) => void, signal?: AbortSignal): Promise<void> {
  const breathe = breather(signal);
  for (const item of items) {
    visit(item);
    const pause = breathe();
    if (pause) await pause;
  }
}
