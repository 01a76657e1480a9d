import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Asking, requestApproval } from '../../src/core/approval.ts';
import { diffHunks, withoutHunks } from '../../src/core/diff.ts';
import type { Approval, ApprovalRequest } from '../../src/core/gate.ts';
import { phrase } from '../../src/core/phrases.ts';
import { isAsShown } from '../../src/core/proposals.ts';
import type { App } from '../../src/runtime/app.ts';
import type { FeatureModule } from '../../src/runtime/feature.ts';
import { startApp } from '../support/app.ts';
import { call } from '../support/index.ts';
import type { Step } from '../support/model.ts';
import type { Files } from '../support/workspace.ts';

type Answer = Approval | (() => Approval | Promise<Approval>);

/** An app whose person gives these answers in turn, and then says yes. */
async function reviewing(script: Step[], files: Files, answers: Answer[] = [], allow: string[] = []) {
  const requests: ApprovalRequest[] = [];
  const started = await startApp(script, files, {
    overrides: { allow },
    async approve(request) {
      const answer = answers[requests.push(request) - 1] ?? { choice: 'once' };
      return typeof answer === 'function' ? answer() : answer;
    },
  });
  const asked = () => requests.map(({ items }) => items.map(({ subject }) => subject));
  return { ...started, requests, asked };
}

const edit = (from: string, to: string, path = 'a.txt') => call('edit', { path, old_string: from, new_string: to });
const write = (path: string, content = 'x\n') => call('write', { path, content });
const shell = (command: string) => call('shell', { command });
const A = { 'a.txt': 'one\n' };

test('one answer covers all the edits and commands of a reply', async () => {
  const { app, project, asked } = await reviewing(
    [{ calls: [edit('one', 'two'), write('b'), shell('cp a.txt c')] }],
    A,
  );
  await app.send('go');
  expect(asked()).toEqual([['a.txt', 'b', 'cp a.txt c']]);
  expect(project.read('c')).toBe('two\n');
});

test('reads that run side by side share one question', async () => {
  const { app, asked } = await reviewing(
    [{ calls: ['a', 'b', 'c'].map((name) => call('read', { path: `../${name}` })) }],
    {},
  );
  await app.send('go');
  expect(asked().map(({ length }) => length)).toEqual([3]);
});

test('edits to one file build on each other, and are shown as one change', async () => {
  const calls = [write('n', 'one\n'), edit('one', 'two', 'n'), write('n', 'three\n'), edit('three', 'four', 'n')];
  const { app, project, requests } = await reviewing([{ calls }], {});
  await app.send('go');
  expect(requests.map(({ items }) => items.map(({ preview }) => preview))).toEqual([
    [{ type: 'change', path: 'n', after: 'four\n' }],
  ]);
  expect(project.read('n')).toBe('four\n');
});

test('an edit whose file a command of the same reply has changed is shown again', async () => {
  const { app, requests } = await reviewing([{ calls: [shell('echo more >> a.txt'), edit('one', 'two')] }], A);
  await app.send('go');
  expect(requests.map(({ items }) => items.at(-1)?.preview)).toMatchObject([
    { after: 'two\n' },
    { after: 'two\nmore\n' },
  ]);
});

test('a no stops the rest of the reply, even a call that a rule allows', async () => {
  const calls = [edit('one', 'two'), shell('touch made')];
  const { app, project, scripted } = await reviewing([{ calls }], A, [{ choice: 'no', note: 'use 500' }], ['shell']);
  await app.send('go');
  expect([project.read('a.txt'), project.exists('made')]).toEqual(['one\n', false]);
  expect(scripted.results()).toEqual([expect.stringContaining('said: use 500'), expect.stringContaining('Not run')]);
});

test('a command that a rule allows is asked about once a change was cut down', async () => {
  const calls = [edit('one', 'two'), write('b'), shell('touch made')];
  const answers: Approval[] = [{ choice: 'once', omitted: [1] }, { choice: 'no' }];
  const { app, project, asked, scripted } = await reviewing([{ calls }], A, answers, ['shell']);
  await app.send('go');
  expect(asked()).toEqual([['a.txt', 'b'], ['touch made']]);
  expect([project.read('a.txt'), project.exists('b'), project.exists('made')]).toEqual(['two\n', false, false]);
  expect(scripted.results()[1]).toContain('left this call out');
});

test.each([
  ['no longer fits', 'echo other > a.txt', []],
  ['is shown again and amended', 'echo more >> a.txt', [{ choice: 'once', amended: { 0: 'mine\n' } }]],
] as [string, string, Approval[]][])(
  'a command is asked about again if an approved edit %s',
  async (_, first, more) => {
    const calls = [shell(first), edit('one', 'two'), shell('touch made')];
    const { app, project, asked } = await reviewing([{ calls }], A, [{ choice: 'once' }, ...more, { choice: 'no' }]);
    await app.send('go');
    expect([asked().at(-1), project.exists('made')]).toEqual([['touch made'], false]);
  },
);

/** Two edits to one file, which the person amends together, under a guard that keeps its input and forbids one word. */
async function amendUnderGuard(text: string) {
  const command = 'tee seen.json | grep -q forbidden && exit 2; exit 0';
  const settings = { hooks: { PreToolUse: [{ matcher: 'Edit', hooks: [{ type: 'command', command }] }] } };
  const files = { 'a.txt': 'top\none\ntwo\nend\n', '~/.weft/config.json': settings };
  const calls = [edit('one', '1'), edit('two', '2')];
  const started = await reviewing([{ calls }], files, [{ choice: 'once', amended: { 0: text } }]);
  await started.app.send('go');
  return started;
}

test('a hook is shown the amended change that is written', async () => {
  const { project, requests } = await amendUnderGuard('top\n1\nmine\nend\n');
  expect(JSON.parse(project.read('seen.json')).tool_input).toMatchObject({
    old_string: 'one\ntwo',
    new_string: '1\nmine',
  });
  expect([project.read('a.txt'), requests.length]).toEqual(['top\n1\nmine\nend\n', 1]);
});

test('a hook can block an amended change', async () => {
  const { project } = await amendUnderGuard('top\n1\nforbidden\nend\n');
  expect(project.read('a.txt')).toBe('top\none\ntwo\nend\n');
});

test('an amendment is not written over what the user saved meanwhile', async () => {
  const { app, project } = await reviewing([edit('one', 'two')], A, [
    () => {
      project.write({ 'a.txt': 'one\nmine\n' });
      return { choice: 'session', amended: { 0: 'three\n' } };
    },
  ]);
  await app.send('go');
  expect(project.read('a.txt')).toBe('one\nmine\n');
});

test.each([
  ['a command', shell('rm a.txt')],
  ['an edit', edit('one', 'two')],
])('a yes to %s counts for nothing once plan mode is on', async (_, step) => {
  const { app, project } = await reviewing([step], A, [
    () => {
      app.setMode('plan');
      return { choice: 'once' };
    },
  ]);
  await app.send('go');
  expect(project.read('a.txt')).toBe('one\n');
});

test('a call does not run if plan mode comes on while its checkpoint is taken', async () => {
  const slowCheckpoint: FeatureModule = {
    create: (context) => ({
      aroundRun(_scope, _call, run) {
        context.setMode('plan');
        return run();
      },
    }),
  };
  const { app, project } = await startApp([shell('rm a.txt')], A, {
    features: [slowCheckpoint],
    approve: async () => ({ choice: 'once' }),
  });
  await app.send('go');
  expect(project.read('a.txt')).toBe('one\n');
});

test.each([
  ['a new reason', { reasons: [phrase('call.afterCut')] }],
  ['less confinement', { confinement: 'none' }],
])('a yes does not cover a call that now comes with %s', async (_, change) => {
  const question = { decision: 'ask', confinement: 'project', reasons: [] };
  const prepared = { call: { args: {} }, action: { effects: [] } };
  const covers = (verdict: object) => isAsShown({ prepared, question } as any, prepared as any, verdict as any);
  expect([await covers(question), await covers({ ...question, ...change })]).toEqual([true, false]);
});

test('an edit that does not fit tells the model nothing of a file that it may not read unasked', async () => {
  const files = { '../notes.txt': 'the meeting is at noon\n' };
  const { app, scripted } = await reviewing([edit('the meeting is at ten', 'x', '../notes.txt')], files, [
    { choice: 'no' },
  ]);
  await app.send('go');
  expect(scripted.results()).toEqual([expect.stringMatching(/^The user declined/)]);
});

test('edits to one file with a command between them are shown apart', async () => {
  const { app, asked } = await reviewing([{ calls: [edit('one', 'two'), shell('touch b'), edit('two', 'three')] }], A, [
    { choice: 'no' },
  ]);
  await app.send('go');
  expect(asked()).toEqual([['a.txt', 'touch b', 'a.txt']]);
});

test('a feature takes three answers in a new project, and one once its rules are kept', async () => {
  const feature = (run: string): Step[] => [
    shell('git status'),
    { calls: [write(`src/${run}.ts`), write(`lib/${run}.ts`)] },
    { calls: [write(`test/${run}.ts`), write(`docs/${run}.md`)] },
    shell(`node --test --test-name-pattern=${run} none`),
    write(`${run}.json`),
    shell(`node --test none-${run}`),
    'Done.',
  ];
  const keep: Approval = { choice: 'project' };
  const { app, requests } = await reviewing([...feature('a'), ...feature('b')], {}, [
    keep,
    { choice: 'session' },
    keep,
    { choice: 'session' },
  ]);
  await app.send('go');
  expect(requests).toHaveLength(3);
  await app.rulebook.grants.remove('edit');
  await app.send('go');
  expect(requests).toHaveLength(4);
});

test('accepting edits does not cover a secret file', async () => {
  const { app, asked } = await reviewing([write('b'), write('.env')], {}, [{ choice: 'session' }]);
  await app.send('go');
  expect(asked()).toEqual([['b'], ['.env']]);
});

/** Puts a question that does not come from a reply. */
function askAside({ agent }: App, more: Partial<Asking> = {}) {
  const asked = { type: 'call', id: '1', name: 'shell', args: {} } as const;
  const items = [{ call: asked, subject: 'x', reasons: [], rules: [] }];
  return requestApproval(agent, { items, ...more }, new AbortController().signal);
}

test('a question that a rule has settled meanwhile is not put', async () => {
  const { app } = await reviewing([], {}, [{ choice: 'no' }]);
  expect(await askAside(app, { isSettled: () => true })).toEqual({ choice: 'once' });
});

test('a question that is to be decided again is put again, and does not count as answered', async () => {
  const { app } = await reviewing([], {}, [{ choice: 'again' }, { choice: 'no' }]);
  expect(await askAside(app)).toEqual({ choice: 'no' });
});

test('an unanswered question in the background holds up no other', async () => {
  const { app, requests } = await reviewing([], {}, [() => new Promise(() => {})]);
  void askAside(app, { background: true });
  void askAside(app);
  await expect.poll(() => requests).toHaveLength(2);
});

test('questions that do not come from a reply are put one at a time', async () => {
  let [open, most] = [0, 0];
  const slowly = async (): Promise<Approval> => {
    most = Math.max(most, ++open);
    await setImmediate();
    open--;
    return { choice: 'once' };
  };
  const { app } = await reviewing([], {}, [slowly, slowly]);
  expect(await Promise.all([askAside(app), askAside(app)])).toEqual([{ choice: 'once' }, { choice: 'once' }]);
  expect(most).toBe(1);
});

test('taking back some hunks and then the others gives the old text', () => {
  const line = fc.tuple(fc.nat(12), fc.constantFrom('\n', '\r\n'));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 60, size: 'max' }), fc.boolean(), fc.nat(), (lines, cut, seed) => {
      const side = (absent: number) => lines.map(([kind, end], at) => (kind === absent ? '' : `${at}${end}`)).join('');
      const [before, after] = [side(0), cut ? side(1).trimEnd() : side(1)];
      const hunks = diffHunks(before, after);
      const some = hunks.filter((_, index) => (seed >> index) & 1);
      const partly = withoutHunks(before, after, some);
      const changed = (list: typeof hunks) => list.flatMap((hunk) => hunk.lines.filter((one) => /^[-+]/.test(one)));
      expect(changed(diffHunks(before, partly))).toEqual(changed(hunks.filter((hunk) => !some.includes(hunk))));
      expect(withoutHunks(before, after, hunks)).toBe(before);
    }),
  );
});
