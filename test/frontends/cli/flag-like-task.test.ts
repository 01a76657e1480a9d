import { expect, test } from 'vitest';
import { model, workspace } from '../../support/index.ts';

test.each(['- fix the test', '--help is broken', '-修复测试', '---\ntitle: x'])(
  '%j is a task, not flags',
  async (task) => {
    const scripted = await model();
    const run = await workspace().run(['-p', task, ...scripted.flags()]);
    expect(run).toMatchObject({ code: 0, stdout: 'done\n' });
    expect(scripted.requests[0]?.items.at(-1)).toMatchObject({ text: task });
  },
);

test('a one-word task that is taken for flags fails', async () => {
  expect(await workspace().run(['-p', '-hover'])).toMatchObject({ code: 2, stdout: '' });
});
