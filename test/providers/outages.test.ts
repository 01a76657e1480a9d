import { afterEach, expect, test, vi } from 'vitest';
import { isServerError, ProviderError, type ProviderFault } from '../../src/core/errors.ts';
import { phrase } from '../../src/core/phrases.ts';
import { withRetries } from '../../src/providers/retry.ts';
import { serve } from '../features/mcp/support.ts';
import { client } from './support.ts';

afterEach(() => vi.useRealTimers());

/** Fails in this way for `seconds` of a fake clock. Resolves with whether it got through, and when it ended. */
async function outage(
  seconds: number,
  fault: Partial<ProviderFault>,
  answered: boolean,
  signal = new AbortController().signal,
) {
  vi.useFakeTimers();
  const attempt = async () => {
    if (performance.now() < seconds * 1000)
      throw new ProviderError(phrase('model.empty'), { failure: 'busy', detail: '', retryable: true, ...fault });
    return true;
  };
  const ending = withRetries(attempt, { seconds: 900, hasAnswered: () => answered }, signal, () => {}).catch(
    () => false,
  );
  await vi.runAllTimersAsync();
  return { recovered: await ending, seconds: performance.now() / 1000 };
}

test.each([
  ['a server that has answered and is gone', { failure: 'unreachable' }, true],
  ['a server that has answered and fails', { status: 502 }, true],
  ['a server that says it is busy', { status: 529 }, false],
  ['a server that keeps naming a short wait', { status: 429, retryAfterMs: 1000 }, false],
] as const)('ten minutes of %s are waited out', async (_, fault, answered) => {
  const { recovered, seconds } = await outage(600, fault, answered);
  expect(recovered).toBe(true);
  expect(seconds).toBeLessThanOrEqual(630);
});

test('the wait ends after retryFor', async () => {
  expect(await outage(Infinity, { status: 503 }, true)).toEqual({ recovered: false, seconds: 900 });
});

test.each([
  ['an address that never answered', { failure: 'unreachable' }],
  ['a wait that is longer than retryFor', { status: 429, retryAfterMs: 3_600_000 }],
] as const)('%s fails at once', async (_, fault) => {
  const { recovered, seconds } = await outage(600, fault, false);
  expect(recovered).toBe(false);
  expect(seconds).toBeLessThan(2);
});

test.each([': keep-alive\n\n', 'data: {"type":"ping"}\n\n', 'event: heartbeat\ndata: {}\n\n'])(
  'a stream of nothing but %j times out',
  async (filler) => {
    const url = await serve((_request, response) => {
      const beat = setInterval(() => response.write(filler), 5);
      response.on('close', () => clearInterval(beat));
    });
    await expect(client('anthropic', url, {}, 0.1).ask(undefined, { impatient: true })).rejects.toThrow('sent nothing');
  },
);

test('a connection that is closed without an answer may be the fault of the request', async () => {
  const url = await serve((request) => request.socket.destroy());
  const { fault } = await client('groq', url)
    .ask(undefined, { impatient: true })
    .catch((error) => error);
  expect(isServerError(fault)).toBe(true);
});

/** The waits before each retry of a server that always asks for this wait, and answers the eighth attempt. */
async function waits(retryAfterMs: number, brief = false) {
  vi.useFakeTimers();
  const delays: number[] = [];
  const attempt = async () => {
    if (delays.length < 7)
      throw new ProviderError(phrase('model.empty'), { failure: 'busy', detail: '', retryable: true, retryAfterMs });
  };
  const patience = { seconds: 900, hasAnswered: () => true, brief };
  const note = (event: any) => delays.push(event.delayMs);
  await Promise.allSettled([
    withRetries(attempt, patience, new AbortController().signal, note),
    vi.runAllTimersAsync(),
  ]);
  return delays;
}

test('a server that keeps asking for no wait is not flooded', async () => {
  expect(await waits(0)).toEqual([0, 0, 0, 0, 0, 500, 500]);
});

test('with another model at hand, a long wait is not begun', async () => {
  expect(await waits(60_000, true)).toEqual([]);
});
