import { expect, onTestFinished, test, vi } from 'vitest';
import { resolveEndpoint } from '../../src/providers/endpoint.ts';
import { exchange } from '../../src/providers/exchange.ts';
import { protocol } from '../../src/providers/protocols/openai-chat.ts';

test.each([20, 31, 900])('a silent server is given up after an idleTimeout of exactly %i s', async (idleSeconds) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const neverAnswers = ({ signal }: { signal: AbortSignal }) =>
    new Promise((_, reject) => signal.addEventListener('abort', reject));
  const failed = vi.fn();
  exchange({
    http: { send: neverAnswers } as never,
    endpoint: resolveEndpoint('llamacpp', {}, { env: {} }),
    path: '/chat/completions',
    body: [],
    protocol,
    idleSeconds,
    signal: new AbortController().signal,
    listen() {},
    onEvent() {},
    afterEvents() {},
    received: () => 0,
  }).catch(failed);
  await vi.advanceTimersByTimeAsync(idleSeconds * 1000 - 100);
  expect(failed).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(200);
  expect(failed.mock.calls[0]?.[0].fault.failure).toBe('dropped');
});
