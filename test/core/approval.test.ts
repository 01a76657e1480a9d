import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { call } from '../support/index.ts';

test('a person gets one question at a time, even from calls that run side by side', async () => {
  let [open, most, asked] = [0, 0, 0];
  const calls = ['a', 'b', 'c'].map((name) => call('read', { path: `../${name}` }));
  const { app, events } = await startApp(
    [{ calls }],
    {},
    {
      async approve() {
        asked++;
        most = Math.max(most, ++open);
        await expect.poll(() => events.filter(({ type }) => type === 'tool_start').length).toBe(3);
        await setImmediate();
        open--;
        return { choice: 'once' };
      },
    },
  );
  await app.send('go');
  expect({ asked, most }).toEqual({ asked: 3, most: 1 });
});
