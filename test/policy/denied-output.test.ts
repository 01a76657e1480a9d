import { expect, test } from 'vitest';
import { runIn, shell } from '../support/gate.ts';
import { workspace } from '../support/index.ts';

test('git shows nothing of a denied file, and all of the others', async () => {
  const project = workspace({
    'a.txt': 'line before\n',
    'private/b.txt': 'line HIDDEN\n\nHIDDEN\n',
    'z.txt': 'line after\n',
  });
  project.commit();
  project.write({ 'a.txt': 'before\n', 'private/b.txt': 'line HIDDEN\n\nstill HIDDEN', 'z.txt': 'after\n' });
  const script = ['git log -p', 'git diff', 'git grep -n line HEAD'].map((command) => shell(command));
  const { results } = await runIn(project, script, ['--mode', 'full', '--deny', 'read(private/**)']);
  expect(results).toEqual(script.map(() => expect.stringMatching(/before.*private\/b.txt is left out.*after/s)));
  expect(results.join()).not.toContain('HIDDEN');
});
