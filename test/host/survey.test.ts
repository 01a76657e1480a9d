import { statSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findNamed } from '../../src/host/survey.ts';
import { workspace } from '../support/index.ts';

test('a large folder is read again only once it has changed', () => {
  const project = workspace(Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`big/${n}`, ''])));
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const wanted = vi.fn((name: string) => name === '.env');
  findNamed([project.cwd], wanted);
  wanted.mockClear();
  findNamed([project.cwd], wanted);
  expect(wanted.mock.calls).toEqual([['big']]);
  const changed = () => statSync(project.path('big')).ctimeMs;
  for (let n = 0, before = changed(); changed() === before; n++) project.write({ [`big/new${n}`]: '' });
  project.write({ 'big/.env': '' });
  expect(findNamed([project.cwd], wanted)).toEqual([project.path('big/.env')]);
});
