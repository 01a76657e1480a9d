import { statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digestOffer } from '../../src/config/digest.ts';
import { inspectProject } from '../../src/config/project.ts';
import { findRunFiles } from '../../src/config/run-files.ts';
import { loadSettings, type Overrides } from '../../src/config/settings.ts';
import { recordDecision } from '../../src/config/trust.ts';
import { findPlaces } from '../../src/host/paths.ts';
import { workspace } from '../support/index.ts';
import type { Files } from '../support/workspace.ts';

const OWN = { '.weft/config.json': { mode: 'full' } };

function projectWith(files: Files) {
  const project = workspace(files);
  const places = findPlaces(project.cwd, project.env);
  const digests = async () => digestOffer(project.cwd, await inspectProject(places, {}));
  return {
    ...project,
    record: join(places.projectData, 'trust.json'),
    digests,
    decide: async (answer: 'trusted' | 'declined') => recordDecision(places, answer, await digests()),
    load: (overrides: Overrides = {}) => loadSettings(places, {}, overrides),
  };
}

test('a decision about another folder grants nothing', async () => {
  const { decide, load, read, write, record, root } = projectWith(OWN);
  await decide('trusted');
  write({ [record]: { ...JSON.parse(read(record)), project: root } });
  expect((await load()).mode).toBe('ask');
});

test('only the user can read or change a decision', async () => {
  const { decide, record } = projectWith(OWN);
  await decide('trusted');
  expect(statSync(record).mode & 0o777).toBe(0o600);
});

test('declining a new part keeps the trust in the others', async () => {
  const { decide, load, write } = projectWith(OWN);
  await decide('trusted');
  write({ '.claude/agents/new.md': 'New' });
  await decide('declined');
  expect(await load()).toMatchObject({ mode: 'full', withheld: { state: 'declined' } });
});

test('a key that has changed in .env is withheld', async () => {
  const { decide, load, write } = projectWith({ '.env': 'GROQ_API_KEY=first' });
  await decide('trusted');
  write({ '.env': 'GROQ_API_KEY=other' });
  expect((await load()).dotenvKeys).toEqual({});
});

test('a change to a file that is too large to hash is noticed', async () => {
  const { digests, path } = projectWith({ '.weft/skills/large.bin': '' });
  const file = path('.weft/skills/large.bin');
  truncateSync(file, 40_000_000);
  const [before, { ctimeMs }] = [await digests(), statSync(file)];
  while (statSync(file).ctimeMs === ctimeMs) writeFileSync(file, 'x', { flag: 'r+' });
  expect(await digests()).not.toEqual(before);
});

test('what Python caches beside a hook does not end the trust', async () => {
  const { decide, load, write } = projectWith({ '.weft/hooks/check.py': '' });
  await decide('trusted');
  write({ '.weft/hooks/__pycache__/check.pyc': '' });
  expect((await load()).withheld).toBeUndefined();
});

test('what the user has allowed Claude Code is not allowed here', async () => {
  const { load } = projectWith({ '~/.claude/settings.json': { permissions: { allow: ['Bash'], deny: ['Edit'] } } });
  expect((await load()).claude).toMatchObject([{ deny: ['Edit'], grants: undefined }]);
});

test('a broken settings file of Claude Code grants nothing, even with trust', async () => {
  const { load } = projectWith({ '.claude/settings.json': '{"permissions": {"deny": ["Edit"], "allow": ["Bash"' });
  expect((await load({ trust: true })).claude).toMatchObject([{ deny: ['Edit'], grants: undefined }]);
});

test.each([
  ['a script', 'sh start.sh', { 'start.sh': 'sh 脚本/à.sh' }],
  ['a Makefile', 'make check', { Makefile: 'check:\n\tsh 脚本/à.sh' }],
  ['package.json', 'npm run check', { 'package.json': { scripts: { check: 'sh 脚本/à.sh' } } }],
])('a file that %s runs is found under a name that is not ASCII', (_, line, files) => {
  const { cwd } = workspace({ ...files, '脚本/à.sh': 'true' });
  expect([...findRunFiles(cwd, cwd, [line]).keys()]).toContain(join(cwd, '脚本', 'à.sh'));
});
