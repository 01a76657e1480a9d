import { untilAborted } from '../core/abort.ts';
import { WeftError } from '../core/errors.ts';
import type { Awaitable } from '../core/messages.ts';
import { phrase } from './phrases.ts';

export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Rejects once the time is up or `outer` fires, whether or not `work` heeds the signal that it gets. */
export async function withTimeLimit<T>(
  seconds: number,
  work: (signal: AbortSignal) => Awaitable<T>,
  outer?: AbortSignal,
): Promise<T> {
  outer?.throwIfAborted();
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(outer?.reason);
  const expire = (): void => stop.abort(new WeftError(phrase('extension.timeout', { seconds })));
  const timer = setTimeout(expire, Math.min(seconds * 1000, LONGEST_TIMER_MS));
  outer?.addEventListener('abort', interrupt);
  try {
    return await untilAborted(work(stop.signal), stop.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', interrupt);
  }
}
