import type { Emit } from '../../core/events.ts';

/** Too short to feel in typing. */
const NAP_MS = 10;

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
    if (sinceLastKey() > NAP_MS) Atomics.wait(never, 0, 0, NAP_MS);
  };
  return ({ type }) => {
    if (type === 'text' || type === 'reasoning') nap ??= setImmediate(sleep);
    else {
      clearImmediate(nap);
      nap = undefined;
    }
  };
}
