/** What the file tools refuse, and how far their lists go. */
import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { FeatureModule } from '../../src/runtime/feature.ts';
import { startApp } from '../support/app.ts';
import { call } from '../support/index.ts';
import type { Call } from '../support/model.ts';
import type { Files, Workspace } from '../support/workspace.ts';

const ONE_TO_TWO = { old_string: '1', new_string: '2' };

async function resultOf(made: Call, files: Files = {}) {
  const { app, project, scripted } = await startApp([made], files, { overrides: { mode: 'full' } });
  await app.send('go');
  return { project, result: scripted.results()[0] ?? '' };
}

/** Approves an edit of `a`, and lets the user act after the gate's last look at it. */
async function editOvertaken(act: (project: Workspace) => void) {
  const user: FeatureModule = {
    create: () => ({
      aroundRun(_scope, _call, run) {
        act(project);
        return run();
      },
    }),
  };
  const { app, project, scripted } = await startApp(
    [call('edit', { path: 'a', ...ONE_TO_TWO })],
    { a: '1', b: '1' },
    {
      features: [user],
      approve: async () => ({ choice: 'once' }),
    },
  );
  await app.send('go');
  expect(scripted.results()[0]).toContain('changed after this call was approved');
  return project;
}

test('an approved edit is not made to a file that is saved at the last moment', async () => {
  expect((await editOvertaken((project) => project.write({ a: '1 mine' }))).read('a')).toBe('1 mine');
});

test('an approved edit is not made once its path leads to another file', async () => {
  const project = await editOvertaken(({ path, cwd }) => {
    rmSync(path('a'));
    symlinkSync(`${cwd}/b`, path('a'));
  });
  expect(project.read('b')).toBe('1');
});

test('a call with too many edits is refused', async () => {
  const { result } = await resultOf(call('edit', { path: 'a', edits: Array(201).fill(ONE_TO_TWO) }), { a: '1' });
  expect(result).toContain('at most 200 edits');
});

test('a binary file is not edited', async () => {
  const { project, result } = await resultOf(call('edit', { path: 'a', ...ONE_TO_TWO }), { a: '1\0\0\x01\x02' });
  expect([result, project.read('a')[0]]).toEqual([expect.stringContaining('binary file'), '1']);
});

test("a write to a folder's path makes no file", async () => {
  const { project, result } = await resultOf(call('write', { path: 'new/', content: 'x' }));
  expect([result, project.exists('new')]).toEqual([expect.stringContaining('names a folder'), false]);
});

test('a folder outside the project is not listed unasked', async () => {
  const { app, scripted } = await startApp([call('list', { path: '~' })], { '~/private.txt': '' });
  expect([(await app.send('go')).status, scripted.results()[0]]).toEqual(['denied', expect.stringMatching(/^Not run/)]);
});

test.each([
  [call('list'), 500, '[Only the first 500 entries.'],
  [call('glob', { pattern: '*' }), 200, '[The newest 200 of 510.'],
])('%j stops at %i files, and says so', async (made, limit, remark) => {
  const { result } = await resultOf(made, Object.fromEntries(Array.from({ length: 510 }, (_, n) => [`f${n}`, ''])));
  expect(result.split('\n').slice(limit)).toEqual([expect.stringContaining(remark)]);
});

test("a notebook's long output is masked before it is cut", async () => {
  const token = 'x7Kq2Lm9Vb4Nc8Rt1Zp5';
  const cells = [
    { cell_type: 'code', source: '', outputs: [{ text: `${'. '.repeat(247)}${token}${' .'.repeat(500)}` }] },
  ];
  const { result } = await resultOf(call('read', { path: 'a.ipynb' }), {
    'a.ipynb': { cells },
    '.env': `DEPLOY_TOKEN=${token}`,
  });
  expect([result.includes('…'), result.includes(token.slice(0, 6))]).toEqual([true, false]);
});
