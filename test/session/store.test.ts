import { truncateSync, utimesSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { claim } from '../../src/host/claims.ts';
import { deleteSession, findSession, pruneOutputs } from '../../src/session/store.ts';
import { workspace } from '../support/index.ts';

const HOUR_S = 3600;

/** A project's data with these sessions, each with the further fields of its header. */
function stored(headers: Record<string, object>, files: Record<string, string> = {}) {
  const logs = Object.entries(headers).map(([id, header]) => [`sessions/${id}.jsonl`, `${JSON.stringify(header)}\n`]);
  const data = workspace({ ...Object.fromEntries(logs), ...files });
  return { data, remove: (id: string) => deleteSession(data.cwd, findSession(data.cwd, id)) };
}

/** Prunes folders of saved outputs, given by their age in hours, and returns those that are left. */
function leftOf(ages: Record<string, number>, bytes: number, claimed?: string) {
  const home = workspace();
  for (const [id, hours] of Object.entries(ages)) {
    const [folder, time] = [home.path(`projects/p/outputs/${id}`), Date.now() / 1000 - hours * HOUR_S];
    home.write({ [`${folder}/1.txt`]: '' });
    truncateSync(`${folder}/1.txt`, bytes);
    utimesSync(folder, time, time);
  }
  if (claimed) onTestFinished(claim(home.path('projects/p'), claimed));
  pruneOutputs(home.cwd);
  return Object.keys(ages).filter((id) => home.exists(`projects/p/outputs/${id}`));
}

test('a header cannot name another folder for deletion', () => {
  const { data, remove } = stored({ a: { root: '../memory' } }, { 'memory/note.md': '' });
  remove('a');
  expect(data.exists('memory/note.md')).toBe(true);
});

test("a session's sub-agents are deleted with it", () => {
  const { data, remove } = stored({ a: {} }, { 'agents/a/sessions/b.jsonl': '' });
  remove('a');
  expect(data.exists('agents/a')).toBe(false);
});

test('saved outputs are deleted with the last session that shares them', () => {
  const { data, remove } = stored({ a: {}, fork: { root: 'a' } }, { 'outputs/a/1.txt': '' });
  remove('a');
  expect(data.exists('outputs/a')).toBe(true);
  remove('fork');
  expect(data.exists('outputs/a')).toBe(false);
});

test('old outputs are pruned, unless their session is open', () => {
  expect(leftOf({ recent: 29 * 24, old: 31 * 24, open: 31 * 24 }, 1, 'open')).toEqual(['recent', 'open']);
});

test('outputs beyond the size limit are pruned, except for those of the last hour', () => {
  expect(leftOf({ a: 0, b: 0.5, c: 2 }, 600_000_000)).toEqual(['a', 'b']);
});
