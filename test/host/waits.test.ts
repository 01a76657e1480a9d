import { expect, test } from 'vitest';
import { Waits } from '../../src/host/waits.ts';

const unending = { end: new Promise(() => {}), seconds: 0, signal: new AbortController().signal };

test('an interruption that came before the wait ends it', async () => {
  expect(await new Waits().wait({ ...unending, signal: AbortSignal.abort() })).toBe('interrupted');
});

test('only a wait that allows it is sent to the background', async () => {
  const waits = new Waits();
  const endings = [true, false].map((releasable) => waits.wait({ ...unending, releasable }));
  waits.release();
  expect(await Promise.all(endings)).toEqual(['released', 'timeout']);
});

test('a wait that has ended is no longer offered for the background', async () => {
  const waits = new Waits();
  await waits.wait({ ...unending, end: Promise.resolve(), releasable: true });
  expect(waits.canRelease).toBe(false);
});
