import { expect, test } from 'vitest';
import { createLayout } from '../../../src/features/sandbox/layout.ts';
import { seatbeltProfile } from '../../../src/features/sandbox/seatbelt.ts';
import { policyOf } from '../../../src/runtime/rulebook.ts';
import { gateOf } from '../../support/gate.ts';

/** This reads the profile's text. Only a Mac can tell whether it does what it says. */
async function profile(writable: boolean) {
  const { app, project } = await gateOf({ deny: ['read(a/private/**)'] }, { 'a/private/x': '' });
  const host = { ...policyOf(app), platform: app.platform };
  const layout = createLayout(host);
  const { areas } = await layout.now(writable).finally(layout.close);
  return { text: seatbeltProfile(host, areas, project.root, writable), project };
}

test('the macOS profile hides a denied folder, and forbids renaming the folders above it', async () => {
  const { text, project } = await profile(true);
  expect(text).toContain(`(deny file-read-data (subpath "${project.path('a/private')}"))`);
  expect(text).toContain(`(deny file-write-unlink (literal "${project.cwd}") (literal "${project.path('a')}"))`);
});

test('the macOS profile opens the loopback, but not in plan mode', async () => {
  expect((await profile(true)).text).toContain('(allow network-outbound (remote ip "localhost:*"))');
  expect((await profile(false)).text).not.toContain('localhost');
});
