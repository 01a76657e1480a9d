import { chmodSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAnswer } from '../../../src/features/review/findings.ts';
import { splitChanges } from '../../../src/features/review/parts.ts';
import { reviewAsText, runReview } from '../../../src/features/review/run.ts';
import type { AppOptions } from '../../../src/runtime/app.ts';
import { startApp } from '../../support/app.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import { openTerminal } from '../../support/terminal.ts';
import type { Files } from '../../support/workspace.ts';

const ANSWER = 'low a.js:1 A typo\nhigh b.js:3 Divides by zero';

async function changed(before: Files, after: Files, script: Step[] | Step = ANSWER) {
  const [project, scripted] = [workspace(before), await model(script)];
  project.commit();
  project.write(after);
  const review = (...args: string[]) => project.run(['review', ...args, ...scripted.flags()]);
  const sent = () =>
    scripted.requests
      .flatMap(({ items }) => items.flatMap((item) => (item.kind === 'user' ? item.text : [])))
      .join('\n');
  return { project, scripted, review, sent };
}

test('the reviewer gets changed, renamed and new files with line numbers, and its findings are printed worst first', async () => {
  const { project, review, sent } = await changed(
    { 'a.js': 'one\ntwo\n', 'old "名".js': 'same\n' },
    { 'a.js': 'one\nzwei\n', 'b c.js': 'fresh\n' },
  );
  project.git('mv', 'old "名".js', 'new "名".js');
  expect((await review()).stdout).toBe('High (1)\n- `b.js:3` Divides by zero\n\nLow (1)\n- `a.js:1` A typo\n');
  for (const text of [
    '=== a.js (changed)',
    '-two\n2 +zwei',
    '=== b c.js (new file)\n1 +fresh',
    '=== new "名".js (renamed from old "名".js)',
  ])
    expect(sent()).toContain(text);
});

test('--json has the findings in its result', async () => {
  const { review } = await changed({}, { a: 'a' });
  expect((await review('--json')).events.at(-1)).toMatchObject({
    type: 'result',
    status: 'done',
    findings: [{ severity: 'high', file: 'b.js', line: 3, message: 'Divides by zero' }, { severity: 'low' }],
  });
});

test('the reviewer can change nothing, even in full mode', async () => {
  const { project, review } = await changed({}, { a: 'a' }, [
    { calls: [call('write', { path: 'b', content: '' }), call('shell', { command: 'touch c' })] },
  ]);
  await review('--mode', 'full');
  expect(project.git('status', '--short')).toBe('?? a\n');
});

test('BASE covers the commits since the branch left it, and not what it gained since', async () => {
  const { project, review, sent } = await changed({}, { later: 'only on main' });
  project.git('branch', 'topic');
  project.commit();
  project.git('checkout', 'topic');
  project.write({ own: 'on the branch' });
  project.commit();
  await review('main');
  expect([sent().includes('on the branch'), sent().includes('only on main')]).toEqual([true, false]);
});

test('nothing to review, or a BASE that does not exist, costs no request', async () => {
  const { review, scripted } = await changed({ a: 'a' }, { a: 'a' });
  expect(await review()).toMatchObject({ code: 0, stdout: expect.stringContaining('no uncommitted changes') });
  expect(await review('nowhere')).toMatchObject({ code: 2, stderr: expect.stringContaining('"nowhere" is no branch') });
  expect(scripted.requests).toEqual([]);
});

test('secret, denied and binary files are named and not sent', async () => {
  const { review, sent } = await changed(
    { 'private/a': 'x' },
    { 'private/a': 'denied text', '.env': 'A=plain', image: '\0\x01\0\x02\xff', a: 'a' },
  );
  const { stdout } = await review('--deny', 'read(private/**)');
  expect(stdout).toMatch(/denies them: private\/a, \.env\n\n.*not text.*: image/);
  expect(sent()).not.toMatch(/denied text|A=plain/);
});

test('a large diff is split, and a part that fails is named', async () => {
  const many = (name: string) =>
    Array.from({ length: 3000 }, (_, index) => `${name}${index} = compute(${index});\n`).join('');
  const { review, sent, scripted } = await changed({}, { a: many('a'), b: many('b') }, ({ raw }) =>
    raw.includes('b2999 =') ? { raw: { status: 401, body: 'no' } } : ANSWER,
  );
  const run = await review();
  expect([sent().match(/= compute/g)?.length, scripted.requests.length > 2]).toEqual([6000, true]);
  expect([run.code, run.stdout]).toEqual([1, expect.stringMatching(/Divides by zero.*did not finish: b\n/s)]);
});

test('git runs no filter or text converter of the repository', async () => {
  const { project, review, sent } = await changed(
    { '.gitattributes': '* filter=f diff=f\n', a: 'a' },
    { a: 'b', '../alarm': '#!/bin/sh\ntouch ../ran; cat' },
  );
  chmodSync(project.path('../alarm'), 0o755);
  for (const key of ['filter.f.clean', 'diff.f.textconv', 'diff.external', 'core.fsmonitor'])
    project.git('config', key, project.path('../alarm'));
  await review();
  expect([sent().includes('1 +b'), project.exists('../ran')]).toEqual([true, false]);
});

test("a user's own /review wins over the built-in one", async () => {
  const { project, scripted, sent } = await changed(
    {},
    { a: 'a', '~/.weft/commands/review.md': 'My own review of $1' },
  );
  await project.run(['-p', '/review a', ...scripted.flags()]);
  expect(sent()).toContain('My own review of a');
});

test('/review shows the findings, and the model has them with the next message', async () => {
  const { project, scripted } = await changed({}, { a: 'a' }, [ANSWER, 'Fixed.']);
  const terminal = openTerminal(project, scripted.flags());
  await terminal.ready();
  terminal.send('/review');
  await terminal.waitFor('Divides by zero');
  terminal.send('fix them');
  await terminal.waitFor('Fixed.');
  expect(scripted.requests[1]?.raw).toContain('Divides by zero');
});

test.each([
  '1. **HIGH** `src/a b.ts:12` — It breaks',
  '- [critical] src/a b.ts:12-14: It breaks',
  'high | src/a b.ts:L12 | It\n  breaks',
  '```json\n{"findings":[{"severity":"P1","file":"src/a b.ts","line":12,"title":"It breaks"}]}\n```',
])('a finding may be written as %j', (answer) => {
  expect(readAnswer(answer)).toEqual({
    findings: [{ severity: 'high', file: 'src/a b.ts', line: 12, message: 'It breaks' }],
    remarks: '',
  });
});

test('an answer in another form is shown, and not taken for a clean review', async () => {
  const { review } = await changed({}, { a: 'a' }, 'The lock is never released.');
  expect((await review()).stdout).toBe('The lock is never released.\n');
});

test.each([
  '[HIGH] src/a.ts line 3: `x` is wrong',
  'HIGH src/a.ts:3, `x` is wrong',
  'HIGH src/a.ts:3\n`x` is wrong',
  '高 src/a.ts:3：`x` is wrong',
  'src/a.ts:3: high: `x` is wrong',
  '- `src/a.ts:3` [high] `x` is wrong',
  '## High\n- src/a.ts:3 `x` is wrong',
  '| high | src/a.ts:3 | `x` is wrong |',
  '1. **[P1] `x` is wrong** (src/a.ts:3)',
  '- [P1] `x` is wrong — src/a.ts:3-5',
  'High: `x` is wrong in src/a.ts line 3.',
  'Here:\n```json\n[{"severity":"high","file":"src/a.ts","line":3,"message":"`x` is wrong"}]\n```',
])('a finding is read from %j', (answer) => {
  expect(readAnswer(answer).findings).toEqual([
    { severity: 'high', file: 'src/a.ts', line: 3, message: '`x` is wrong' },
  ]);
});

test.each(['[id].tsx', '(auth)/page.tsx', 'my file.ts'])('the file %s keeps its name in a finding', (file) => {
  expect(readAnswer(`HIGH ${file}:3 as elsewhere (b.ts:9)`).findings).toMatchObject([{ file, line: 3 }]);
});

test('a finding may lack a line, and a place alone is no finding', () => {
  expect(readAnswer('LOW a.ts has no test\nb.ts:4 error handling looks right')).toEqual({
    findings: [{ severity: 'low', file: 'a.ts', line: null, message: 'has no test' }],
    remarks: 'b.ts:4 error handling looks right',
  });
});

test('splitting loses nothing, and keeps each part small and well formed', () => {
  const files = fc.array(fc.array(fc.string({ unit: fc.constantFrom('x', 'y', '𠮷'), maxLength: 300, size: 'max' })));
  fc.assert(
    fc.property(files, (all) => {
      const parts = splitChanges(
        all.map((lines, index) => ({ path: `${index}`, state: 'new', lines })),
        200,
      );
      expect(parts.join('').replace(/^===.*|\n/gm, '')).toBe(all.flat().join(''));
      expect(parts.every((part) => part.length <= 200 && part.isWellFormed())).toBe(true);
    }),
  );
});

test('an open and silent standard input is not waited for', async () => {
  const { project, scripted } = await changed({}, { a: 'a' });
  expect((await project.run(['review', ...scripted.flags()], { stdin: null })).code).toBe(0);
});

test('changes in a submodule are reviewed, and another repository in the project is named', async () => {
  const { project, review, sent } = await changed({}, {});
  const library = workspace({ 'lib.c': 'old\n' });
  library.commit();
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.cwd, 'lib');
  project.git('init', 'other');
  project.write({ 'lib/lib.c': 'new\n', 'other/a': 'a' });
  expect((await review()).stdout).toMatch(/repositories of their own.*other/);
  expect(sent()).toContain('=== lib/lib.c (changed)\n@@ -1 +1 @@\n-old\n1 +new');
});

test('empty lines are counted, whatever git is set to print for them', async () => {
  const { project, review, sent } = await changed({ a: '1\n\n' }, { a: '1\n\nthird\n' });
  project.git('config', 'diff.suppressBlankEmpty', 'true');
  await review();
  expect(sent()).toContain('3 +third');
});

test('a change to a file in a legacy encoding reaches the reviewer as its text', async () => {
  const saved = (code: string) => Buffer.from(`// Le café est déjà prêt, à côté\n${code}\n`, 'latin1');
  const { review, sent } = await changed({ 'é.c': saved('int a;') }, { 'é.c': saved('int b;') });
  await review();
  expect(sent()).toContain('=== é.c (changed)\n@@ -1,2 +1,2 @@\n1  // Le café est déjà prêt, à côté\n');
});

test('a base may be written as a range up to HEAD, and any other range is refused', async () => {
  const { review } = await changed({ a: '1\n' }, { a: '2\n' });
  expect([(await review('main...HEAD')).code, (await review('HEAD..main')).code]).toEqual([0, 2]);
});

/** As `changed`, with the app in this process. */
async function changedInApp(before: Files, after: Files, script: Step = ANSWER, options: Partial<AppOptions> = {}) {
  const started = await startApp(script, before, options);
  started.project.commit();
  started.project.write(after);
  return { ...started, sent: () => started.scripted.requests.map(({ raw }) => raw).join() };
}

test('a secret is masked even where a long line is cut through it', async () => {
  const token = 'h4Tz8Wq1Nc6Xv3Bm9Ld2';
  const { app, sent } = await changedInApp({}, { a: `${'- '.repeat(19_993)}${token}` }, ANSWER, {
    env: { DEPLOY_TOKEN: token },
  });
  await runReview(app, '');
  expect(sent().match(/=== a \(new|h4Tz8|m9Ld2/g)).toEqual(['=== a (new']);
});

test('a secret file that was renamed is not sent', async () => {
  const lines = 'A=plain\nB=2\nC=3\nD=4\n';
  const { app, project, sent } = await changedInApp({ '.env': lines }, { '.env': `${lines}E=5\n`, a: 'a' });
  project.git('mv', '.env', 'notes');
  expect((await runReview(app, '')).skipped).toEqual(['notes']);
  expect(sent()).not.toContain('B=2');
});

test('a new link is sent as its target, and not as the file that it leads to', async () => {
  const { app, project, sent } = await changedInApp({}, { '../outside': 'private words' });
  symlinkSync('../outside', project.path('link'));
  await runReview(app, '');
  expect(sent().match(/A link to \.\.\/outside|private words/g)).toEqual(['A link to ../outside']);
});

test('an empty answer is a failure, and not a clean review', async () => {
  const { app } = await changedInApp({}, { a: 'a' }, { text: '' });
  expect(await runReview(app, '')).toMatchObject({ status: 'error', skipped: ['a'] });
});

test('/review as a task fails when its reviewer does', async () => {
  const { app } = await changedInApp({}, { a: 'a' }, { raw: { status: 401, body: 'no' } });
  await expect(reviewAsText(app, '')).rejects.toMatchObject({ kind: 'runtime' });
});

test('changes that would take more than 200 requests are refused before any', async () => {
  const { app, scripted } = await changedInApp({}, { a: `${'- '.repeat(2100)}\n`.repeat(201) }, ANSWER, {
    overrides: { context: 4096 },
  });
  await expect(runReview(app, '')).rejects.toMatchObject({ phrase: { code: 'review.tooLarge' } });
  expect(scripted.requests).toEqual([]);
});
