import type { Emit } from '../../core/events.ts';

/** Too short to feel in typing. */
const NAP_MS = 10;
/** For a person who only watches, it is enough to wake twice in a frame. */
const LONG_NAP_MS = 45;
const WATCHING_AFTER_MS = 1000;

/**
 * Waking for each delta of a fast model costs more than drawing them all. So the thread sleeps briefly after a batch,
 * and the next deltas gather in the socket. Node has no public way to stop polling just that socket.
 */
export function paceStream(sinceLastKey: () => number): Emit {
  const never = new Int32Array(new SharedArrayBuffer(4));
  let nap: NodeJS.Immediate | undefined;
  const sleep = (): void => {
    nap = undefined;
    // A key that came with this batch has yet to be drawn.
    const quietMs = sinceLastKey();
    if (quietMs > NAP_MS) Atomics.wait(never, 0, 0, quietMs > WATCHING_AFTER_MS ? LONG_NAP_MS : NAP_MS);
  };
  return ({ type }) => {
    if (type === 'text' || type === 'reasoning') nap ??= setImmediate(sleep);
    else {
      clearImmediate(nap);
      nap = undefined;
    }
  };
}
