import { expect, test } from 'vitest';
import { findPlaces } from '../../src/host/paths.ts';
import { workspace } from '../support/index.ts';

test('a repository of dotfiles does not make the whole home folder one project', () => {
  const { path, env } = workspace({ '~/.git/HEAD': '', '~/notes/a': '' });
  expect(findPlaces(path('~/notes'), env).project).toBe(path('~/notes'));
});

test('a folder cannot pass for a copy of a trusted project by bringing its own record', () => {
  const { path, env, cwd, write } = workspace();
  write({ '~/download/copy.json': { version: 1, origin: cwd }, '~/download/files/a': '' });
  expect(findPlaces(path('~/download/files'), env).origin).toBeUndefined();
});
