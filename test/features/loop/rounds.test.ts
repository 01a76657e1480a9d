import { expect, test } from 'vitest';
import { type LoopRequest, runLoop } from '../../../src/features/loop/run.ts';
import { startApp } from '../../support/app.ts';
import { call } from '../../support/index.ts';

const TOKEN = 'h4Tz8Wq1Nc6Xv3Bm9Ld2';
const FULL = { overrides: { mode: 'full' } } as const;
const write = (path: string) => call('write', { path, content: 'x' });

test('six rounds that change files and fail alike end as blocked', async () => {
  const script = Array.from({ length: 7 }, (_, round) => [write(`f${round}`), 'Done.']).flat();
  const { app, scripted } = await startApp(script, {}, FULL);
  const { cause } = await runLoop(app, { goal: 'g', until: 'false' });
  expect([cause, scripted.requests.length]).toEqual(['blocked', 12]);
});

test('a loop that passes after a call was refused ends as denied', async () => {
  const { app } = await startApp([write('f')]);
  expect((await runLoop(app, { goal: 'g', until: 'true' })).result.status).toBe('denied');
});

test.each<Partial<LoopRequest>>([{}, { attempts: '2' }])('a loop with %j does not start in plan mode', async (more) => {
  const { app, scripted } = await startApp([], {}, { overrides: { mode: 'plan' } });
  await expect(runLoop(app, { goal: 'g', until: 'true', ...more })).rejects.toMatchObject({
    phrase: { code: 'loop.inPlanMode' },
  });
  expect(scripted.requests).toEqual([]);
});

test('a switch to plan mode during a round ends the loop before its check runs', async () => {
  const { app, project } = await startApp(() => {
    app.setMode('plan');
    return 'Done.';
  });
  const { result } = await runLoop(app, { goal: 'g', until: 'touch ran' });
  expect([result.status, project.exists('ran')]).toEqual(['limit', false]);
});

test('a secret in the check is masked in the report', async () => {
  const { app } = await startApp([], {}, { env: { DEPLOY_TOKEN: TOKEN } });
  expect((await runLoop(app, { goal: 'g', until: `true ${TOKEN}` })).report).toContain('`true [secret:');
});

test('a later step that breaks the check of an earlier one fails the loop', async () => {
  const files = { a: '', 'spec.md': '- [ ] one. Check: `test -f a`\n- [ ] two. Check: `true`' };
  const { app } = await startApp(['One.', call('shell', { command: 'rm a' })], files, FULL);
  const { result, report } = await runLoop(app, { goal: '', spec: 'spec.md', 'max-rounds': '2' });
  expect([result.status, report]).toEqual(['limit', expect.stringContaining('`test -f a` failed')]);
});

test('a step whose calls were all refused is not done', async () => {
  const { app } = await startApp([write('f')], { 'spec.md': '- [ ] one\n- [ ] two' });
  const { report } = await runLoop(app, { goal: '', spec: 'spec.md', 'max-rounds': '1' });
  expect(report).toContain('Your calls were refused');
});

test('another spec starts a new loop, though an earlier one is unfinished', async () => {
  const { app } = await startApp([], { 'a.md': '- [ ] first', 'b.md': '- [ ] second' });
  await runLoop(app, { goal: '', spec: 'a.md', until: 'false', 'max-rounds': '1' });
  expect((await runLoop(app, { goal: '', spec: 'b.md', until: 'true' })).report).toContain('done: second');
});

test('a blocked step gets another try when its loop is resumed', async () => {
  const { app } = await startApp(['BLOCKED', 'BLOCKED', 'BLOCKED'], { 'spec.md': '- [ ] one' });
  expect((await runLoop(app, { goal: '', spec: 'spec.md', until: 'true' })).cause).toBe('blocked');
  expect((await runLoop(app, { goal: '' })).report).toContain('done: one');
});
