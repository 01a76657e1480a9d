/** Decides whether a failed request is sent again, and when. */
import { sleep } from '../core/abort.ts';
import { isServerError, ProviderError, type ProviderFailure, type ProviderFault } from '../core/errors.ts';
import type { StreamEvent } from '../core/model.ts';

/** The retries for a failure that is not waited out. A server that was never there seldom appears within seconds. */
const RETRIES: Partial<Record<ProviderFailure, number>> = { unreachable: 2, unfinished: 2 };
const USUAL_RETRIES = 5;
const BRIEF_RETRIES = 2;
const LONGEST_BRIEF_DELAY_MS = 5000;
const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
const BUSY_STATUSES = [429, 503, 529];

export interface Patience {
  /** For how long an outage is waited out. */
  seconds: number;
  /** Whether the provider has answered in this run, which shows that its address and key are right. */
  hasAnswered(): boolean;
  /** Only a few short retries are made, because the caller has another model or another request to try. */
  brief?: boolean;
  /**
   * A server error that outlasts the usual retries is thrown as `suspect`, so that the caller can look for its cause.
   */
  wary?: boolean;
}

function isOutage({ failure, status = 0, retryAfterMs }: ProviderFault, patience: Patience): boolean {
  if (failure === 'unfinished') return false;
  return patience.hasAnswered() || BUSY_STATUSES.includes(status) || retryAfterMs !== undefined;
}

/** Returns the wait before the next attempt, or nothing if it is time to give up. */
function nextDelayMs(fault: ProviderFault, retries: number, leftMs: number, patience: Patience): number | undefined {
  const backoffMs = Math.round(Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** retries) * (1 - Math.random() / 4));
  // After the usual retries there is a least wait, or a server that keeps sending `Retry-After: 0` would be flooded.
  const floorMs = retries < USUAL_RETRIES ? 0 : FIRST_DELAY_MS;
  const delayMs = Math.max(floorMs, fault.retryAfterMs ?? Math.min(backoffMs, leftMs));
  if (leftMs <= 0 || (fault.retryAfterMs ?? 0) > leftMs) return undefined;
  if (patience.brief) return retries < BRIEF_RETRIES && delayMs <= LONGEST_BRIEF_DELAY_MS ? delayMs : undefined;
  return isOutage(fault, patience) || retries < (RETRIES[fault.failure] ?? USUAL_RETRIES) ? delayMs : undefined;
}

export async function withRetries<T>(
  attempt: () => Promise<T>,
  patience: Patience,
  signal: AbortSignal,
  listen: (event: StreamEvent) => void,
): Promise<T> {
  let deadline: number | undefined;
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof ProviderError) || !error.fault.retryable) throw error;
      deadline ??= performance.now() + patience.seconds * 1000;
      const delayMs = nextDelayMs(error.fault, retries, Math.floor(deadline - performance.now()), patience);
      if (delayMs === undefined) throw error;
      if (patience.wary && retries >= USUAL_RETRIES && isServerError(error.fault) && patience.hasAnswered())
        throw new ProviderError(error.phrase, { ...error.fault, suspect: true });
      listen({ type: 'retry', error: error.fault.detail, delayMs });
      await sleep(delayMs, signal);
    }
  }
}
