import { mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { indexSection, manageMemory, recallFor } from '../../../src/features/memory/actions.ts';
import { startApp } from '../../support/app.ts';
import { call } from '../../support/index.ts';

const TOKEN = 'h4Tz8Wq1Nc6Xv3Bm9Ld2';
const WITH_SECRET = [{ '~/.weft/memory/a.md': `The key is ${TOKEN}` }, { env: { DEPLOY_TOKEN: TOKEN } }] as const;

test('only its owner can read a memory in a folder that others may enter', async () => {
  const { app, project } = await startApp([], { '~/.weft/memory/a.md': 'By hand' });
  await manageMemory(app, 'add', 'Use pnpm', { scope: 'global' });
  expect(statSync(project.path('~/.weft/memory/use-pnpm.md')).mode & 0o777).toBe(0o600);
});

test.each(['.weft/memory/a.md', '~/.weft/memory/a.md'])('the model cannot delete %s unasked', async (path) => {
  const { app, project } = await startApp([call('memory', { action: 'delete', text: 'a' })], { [path]: 'A fact' });
  expect([(await app.send('go')).status, project.exists(path)]).toEqual(['denied', true]);
});

test('words that fit two memories delete neither', async () => {
  const { app, project } = await startApp([], { '.weft/memory/a.md': 'Port 80', '.weft/memory/b.md': 'Port 443' });
  await expect(manageMemory(app, 'delete', 'port')).rejects.toMatchObject({ kind: 'usage' });
  expect(readdirSync(project.path('.weft/memory'))).toHaveLength(2);
});

test("nothing is saved through a repository's folder that is a link out of the project", async () => {
  const { app, project } = await startApp([], { '../outside/a': '' });
  mkdirSync(project.path('.weft'));
  symlinkSync(project.path('../outside'), project.path('.weft/memory'));
  await expect(manageMemory(app, 'add', 'Use pnpm', { scope: 'repo' })).rejects.toThrow();
  expect(readdirSync(project.path('../outside'))).toEqual(['a']);
});

test("a repository's MEMORY.md that is a link out of the project is not written to", async () => {
  const { app, project } = await startApp([], { '../outside': 'Mine\n', '.weft/memory/a.md': 'A fact' });
  symlinkSync(project.path('../outside'), project.path('.weft/memory/MEMORY.md'));
  await manageMemory(app, 'add', 'Use pnpm', { scope: 'repo' });
  expect(project.read('../outside')).toBe('Mine\n');
});

test("a repository's memory that is a link to a secret file is not loaded", async () => {
  const { app, project } = await startApp([], { '.env': 'private words', '.weft/memory/a.md': 'A fact' });
  symlinkSync(project.path('.env'), project.path('.weft/memory/leak.md'));
  expect(await recallFor(app, 'anything', new AbortController().signal)).toEqual(['- (repo/a) A fact']);
});

test('a secret that a person wrote into a memory is masked in the list', async () => {
  const { app } = await startApp([], ...WITH_SECRET);
  expect(await manageMemory(app, 'list', '')).toContain('The key is [secret:');
});

test('a secret that a person wrote into a memory is masked when it is recalled', async () => {
  const { app } = await startApp([], ...WITH_SECRET);
  expect(await recallFor(app, 'key', new AbortController().signal)).toEqual([
    expect.stringContaining('The key is [secret:'),
  ]);
});

test('only the start of a long MEMORY.md is sent', async () => {
  const { app } = await startApp([], { '~/.weft/memory/MEMORY.md': `FIRST ${'word '.repeat(800)} LAST` });
  expect((await indexSection(app))?.match(/FIRST|LAST/g)).toEqual(['FIRST']);
});
