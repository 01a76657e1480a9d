/** The saved copies: restoring from them, and keeping them within bounds. */

import {
  chmodSync,
  chownSync,
  linkSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { markDoubtful } from '../../../src/features/undo/checkpoints/attribution.ts';
import { Checkpoints } from '../../../src/features/undo/checkpoints/checkpoints.ts';
import { CLEAN_AFTER_BYTES, cleanUp } from '../../../src/features/undo/checkpoints/cleanup.ts';
import { jsonLine, readLines } from '../../../src/features/undo/checkpoints/journal.ts';
import { LIMITS } from '../../../src/features/undo/checkpoints/limits.ts';
import { reverse } from '../../../src/features/undo/checkpoints/restore.ts';
import { currentState } from '../../../src/features/undo/checkpoints/state.ts';
import { claim } from '../../../src/host/claims.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { detectPlatform } from '../../../src/host/platform.ts';
import { namedPaths } from '../../../src/shell/footprint.ts';
import { workspace } from '../../support/index.ts';

const DAY_S = 24 * 3600;

function setAge(path: string, seconds: number) {
  const time = Date.now() / 1000 - seconds;
  utimesSync(path, time, time);
}

/** A project with the file `a`. `saved` copies a file as it is now, and gives its state. */
function checkpointed() {
  const project = workspace({ a: 'old' });
  const places = findPlaces(project.cwd, project.env);
  const checkpoints = new Checkpoints({
    places,
    platform: detectPlatform(project.env),
    turn: () => expect.unreachable(),
    namedPaths: (line) => namedPaths(line, places),
    onMovedIn() {},
  });
  const { store, journal } = checkpoints;
  const path = project.path('a');
  async function saved() {
    const state = currentState(path)!;
    await store.save([[path, state]]);
    return state;
  }
  /** Replaces the content of `a` in place, and gives the change. */
  async function changed() {
    const before = await saved();
    project.write({ a: 'new' });
    return { path, before, after: await saved() };
  }
  const copyOf = ({ content }: { content?: string }) => `${journal.folder}/objects/${content}`;
  return { project, checkpoints, store, path, saved, changed, copyOf };
}

test('a damaged copy is not restored', async () => {
  const { project, store, path, changed, copyOf } = checkpointed();
  const change = await changed();
  project.write({ [copyOf(change.before)]: 'odd' });
  expect([(await reverse([change], store, 0)).unsaved, project.read('a')]).toEqual([[path], 'new']);
});

test('a copy that was cut short is made again', async () => {
  const { project, saved, copyOf } = checkpointed();
  truncateSync(copyOf(await saved()), 1);
  expect(project.read(copyOf(await saved()))).toBe('old');
});

test('what stands in the place of a file stays if the copy of that file is gone', async () => {
  const { project, store, path, saved, copyOf } = checkpointed();
  const before = await saved();
  for (const gone of [path, copyOf(before)]) rmSync(gone);
  mkdirSync(path);
  await reverse([{ path, before, after: currentState(path) }], store, 0);
  expect(project.exists('a')).toBe(true);
});

test("a new file that is too large to copy is deleted only if it is surely not the user's", async () => {
  const { project, store, path } = checkpointed();
  truncateSync(path, LIMITS.fileBytes + 1);
  await reverse([{ path, after: currentState(path), during: 'make' }], store, 0);
  expect(project.exists('a')).toBe(true);
  await reverse([{ path, after: currentState(path) }], store, 0);
  expect(project.exists('a')).toBe(false);
});

test('a hard link that was made after a change keeps its content', async () => {
  const { project, store, path, changed } = checkpointed();
  const change = await changed();
  linkSync(path, project.path('backup'));
  await reverse([change], store, 0);
  expect(['a', 'backup'].map(project.read)).toEqual(['old', 'new']);
});

test.runIf(process.getuid?.() === 0)('a file that root restores keeps its owner', async () => {
  const { project, store, path, changed } = checkpointed();
  chownSync(path, 1234, 5678);
  await reverse([await changed()], store, 0);
  expect([project.read('a'), statSync(path)]).toMatchObject(['old', { uid: 1234, gid: 5678 }]);
});

test('a file that has become a link since the scan is not copied through it', async () => {
  const { project, store, path } = checkpointed();
  const state = currentState(path)!;
  project.write({ '~/diary': 'private' });
  rmSync(path);
  symlinkSync(project.path('~/diary'), path);
  await store.save([[path, state]]);
  expect(state.content).toBeUndefined();
});

test('a read-only folder that must stay is read-only again afterwards', async () => {
  const { project, store } = checkpointed();
  const path = project.path('made');
  project.write({ 'made/mine': '' });
  chmodSync(path, 0o555);
  await reverse([{ path, after: currentState(path) }], store, 0);
  const { mode } = statSync(path);
  chmodSync(path, 0o755);
  expect(mode & 0o777).toBe(0o555);
});

test('a file that a job merely mentions may have been changed by the user', async () => {
  const { project, changed } = checkpointed();
  const named = await namedPaths('serve a', findPlaces(project.cwd, project.env));
  const change = await changed();
  const during = (inBackground: boolean) =>
    markDoubtful([change], [{ label: 'serve', named, inBackground }], new Set(), false)[0]?.during;
  expect([during(false), during(true)]).toEqual([undefined, 'serve']);
});

test('what an undo has left for its repeat follows a moved project', () => {
  const { checkpoints, path } = checkpointed();
  const turn = { id: 'turn', session: 'session', started: 0, head: '' };
  checkpoints.journal.append(turn, {
    time: 1,
    root: '/former',
    undone: true,
    changes: [],
    rest: [{ path: '/former/a' }],
  });
  expect(checkpoints.journal.turns()[0]?.toReverse.undo).toEqual([{ path }]);
});

/** Recovers a call that a weft was killed in a minute ago, and gives what is recorded for it. */
async function recovered({ project, checkpoints }: ReturnType<typeof checkpointed>, lines: object[], call: object) {
  const pending = `${checkpoints.journal.folder}/pending/killed.jsonl`;
  const turn = { id: 'turn', session: 'session', started: 0, head: '' };
  project.write({ [pending]: [...lines, { call: { turn, ...call } }].map(jsonLine).join('') });
  setAge(pending, 60);
  await checkpoints.recover();
  return checkpoints.journal.changesSince(0);
}

test('a file that was saved long after a kill is left alone, though the killed call named it', async () => {
  const setUp = checkpointed();
  const { path, before } = await setUp.changed();
  const { kept } = await reverse(await recovered(setUp, [], { paths: [{ path, before }] }), setUp.store, 0);
  expect([kept, setUp.project.read('a')]).toEqual([[path], 'new']);
});

test('a file that was saved long after a kill is not recorded for a command that did not name it', async () => {
  const setUp = checkpointed();
  const { path, before } = await setUp.changed();
  const states = [
    [setUp.project.cwd, currentState(setUp.project.cwd)],
    [path, before],
  ];
  const call = { skipped: [], commands: [{ label: 'make', inBackground: false }] };
  expect(await recovered(setUp, [{ states }], call)).toEqual([]);
});

test('a line that a crash cut short does not spoil the next', () => {
  const project = workspace({ log: jsonLine({ n: 1 }).slice(0, -2) + jsonLine({ n: 2 }) });
  expect(readLines(project.path('log'))).toEqual([{ n: 2 }]);
});

/** A store to clean up, under tighter limits. Its copies are named by one digit. */
function untidy(limits: Partial<typeof LIMITS> = {}) {
  const [home, usual] = [workspace(), { ...LIMITS }];
  onTestFinished(() => void Object.assign(LIMITS, usual));
  Object.assign(LIMITS, limits);
  const folder = home.path('p/undo/v1');
  function add(name: string, age: number, text = 'x') {
    home.write({ [`${folder}/${name}`]: text });
    setAge(`${folder}/${name}`, age);
  }
  const idOf = (digit: number) => `${digit}`.repeat(40);
  return {
    addCopy: (digit: number, age: number) => add(`objects/${idOf(digit)}`, age),
    addRecord: (name: string, digit: number, age: number) => add(name, age, jsonLine({ content: idOf(digit) })),
    /** The first character of each name that is left. */
    left(part: 'objects' | 'turns') {
      cleanUp(home.path('p'), CLEAN_AFTER_BYTES + 1);
      return readdirSync(`${folder}/${part}`)
        .map((name) => name[0])
        .sort()
        .join('');
    },
  };
}

test('an old copy stays while another weft needs it', () => {
  const { addCopy, addRecord, left } = untidy();
  for (const digit of [1, 2]) addCopy(digit, 10 * DAY_S);
  addRecord('pending/a.jsonl', 1, 0);
  expect(left('objects')).toBe('1');
});

test.each([{ turns: 2 }, { storeBytes: 2 * 4096 }])('beyond the limit %j, the oldest turn goes', (limits) => {
  const { addCopy, addRecord, left } = untidy(limits);
  for (const digit of [1, 2, 3]) {
    addCopy(digit, 0);
    addRecord(`turns/${digit}.s.jsonl`, digit, digit * 100);
  }
  expect(left('turns')).toBe('12');
});

test('in a full store, a copy that another weft may just have made stays', () => {
  const { addCopy, addRecord, left } = untidy({ storeBytes: 0 });
  addCopy(1, 0);
  addCopy(2, 3600);
  addRecord('pending/a.jsonl', 3, 0);
  expect(left('objects')).toBe('1');
});

test("another project's long unused store is removed, unless a weft still has it open", () => {
  const home = workspace();
  for (const name of ['open', 'closed']) {
    home.write({ [`${name}/undo/v1/pending/a.jsonl`]: '' });
    setAge(home.path(`${name}/undo/v1/pending`), 40 * DAY_S);
  }
  onTestFinished(claim(home.path('open/undo/v1'), 'a'));
  cleanUp(home.path('own'), 0);
  expect(['open', 'closed'].map((name) => home.exists(`${name}/undo/v1`))).toEqual([true, false]);
});
