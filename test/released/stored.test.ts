/** Opens what a released weft stored. `scripts/capture-release.ts` made the fixture with that release's own build. */
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprint } from '../../src/host/fingerprint.ts';
import { call, model, workspace } from '../support/index.ts';
import fixture from './0.1.0.json' with { type: 'json' };
import { initRepository } from './repository.ts';

/** The release's files, as if it had been used in a new folder. Its name for a project and its digests hold that path. */
function usedByRelease() {
  const project = workspace();
  initRepository(project);
  const placed = (text: string) =>
    text
      .replaceAll('<root>', project.root)
      .replaceAll('<project>', `${basename(project.cwd)}-${fingerprint(project.cwd)}`);
  for (const [name, stored] of Object.entries(fixture.files)) {
    let text = placed(stored);
    for (const [digest, source] of Object.entries(fixture.digested))
      text = text.replaceAll(digest, createHash('sha256').update(placed(source)).digest('hex'));
    project.write({ [`../${placed(name)}`]: Buffer.from(text, 'latin1') });
  }
  return project;
}

test('settings keep their values', async () => {
  const { stdout } = await usedByRelease().run(['config', 'list']);
  for (const value of ['https://api.acme.example/v1', 'acme-large', '77', 'read(vault/**)'])
    expect(stdout).toContain(value);
});

test('a session goes on with its whole history', async () => {
  const [project, scripted] = [usedByRelease(), await model([call('read', { path: 'a.txt' })])];
  expect((await project.run(['sessions', 'list'])).stdout).toContain('Change the word');
  const run = await project.run(['-c', '-p', 'Go on', ...scripted.flags()]);
  expect(run.code).toBe(0);
  expect(scripted.requests[0]?.raw).toMatch(
    /Change the word.*old_string.*Ship the parser.*Edited a\.txt\..*Run the command.*echo made.*Ran the command\..*Go on/s,
  );
  expect(scripted.results().at(-1)).toContain('second');
});

test('memories are found', async () => {
  expect((await usedByRelease().run(['memory', 'search', 'staging'])).stdout).toContain('heron');
});

test('kept rules and the rules of the settings still deny', async () => {
  const project = usedByRelease();
  project.write({ 'vault/a.txt': 'kept private' });
  const scripted = await model([call('shell', { command: 'curl --version' }), call('read', { path: 'vault/a.txt' })]);
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()]);
  expect(scripted.results()).toEqual([
    expect.stringContaining('shell(curl *)'),
    expect.stringContaining('read(vault/**)'),
  ]);
});

async function expectTrusted(project: ReturnType<typeof usedByRelease>) {
  const scripted = await model([call('shell', { command: 'echo allowed' })]);
  const run = await project.run(['-p', '/ship it home', ...scripted.flags()]);
  for (const text of ['Ship it to home.', 'The greeting of the hook.', 'Tidies the code'])
    expect(scripted.requests[0]?.raw).toContain(text);
  expect(run.code).toBe(0);
  return run;
}

test('trust covers the settings, hooks, commands and skills that it covered', async () => {
  expect((await expectTrusted(usedByRelease())).stderr).not.toContain('trust');
});

test('trust still covers that where the project holds files which the release did not read', async () => {
  const project = usedByRelease();
  project.write({
    '.claude/settings.json': { permissions: { allow: ['Bash'] } },
    '.claude/agents/a.md': '---\nname: a\ndescription: An agent\n---\nWork.',
    'CLAUDE.md': '@~/mine.md',
    '~/mine.md': 'Mine.',
  });
  expect((await expectTrusted(project)).stderr).toMatch(/\.claude\/agents.*\.claude\/settings\.json.*mine\.md/);
});

test('both turns are undone, the latest first', async () => {
  const project = usedByRelease();
  expect((await project.run(['undo'])).code).toBe(0);
  expect([project.read('gone.txt'), project.exists('made.txt'), project.read('a.txt')]).toEqual([
    'precious\n',
    false,
    'second\n',
  ]);
  expect((await project.run(['undo'])).code).toBe(0);
  expect(project.read('a.txt')).toBe('first\n');
});
