import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, workspace } from '../../support/index.ts';
import { shell, treeOf, turn } from './helpers.ts';

const path = fc
  .array(fc.constantFrom('a', 'b', 'c d', '名', 'out', 'x.log'), { minLength: 1, maxLength: 2 })
  .map((names) => names.join('/'));
const text = fc.constantFrom('', 'one\n', 'two\n', 'one\r\ntwo\r\n');
const mode = fc.constantFrom('700', '755', '711');

const command = fc.oneof(
  fc.tuple(path, text).map(([to, content]) => `printf '${content}' > '${to}'`),
  path.map((to) => `printf '\\377\\0' >> '${to}'`),
  path.map((to) => `rm -rf '${to}'`),
  path.map((to) => `mkdir -p '${to}'`),
  fc.tuple(path, mode).map(([to, bits]) => `chmod ${bits} '${to}'`),
  fc.tuple(path, path).map(([from, to]) => `mv '${from}' '${to}'`),
  fc.tuple(path, path).map(([from, to]) => `cp -R '${from}' '${to}'`),
  fc.tuple(path, path).map(([from, to]) => `rm -rf '${to}'; ln -s '${from}' '${to}'`),
);
const step = fc.oneof(
  fc.array(command, { minLength: 1, maxLength: 3 }).map((commands) => shell(commands.join('; '))),
  fc.tuple(path, text).map(([path, content]) => call('write', { path, content })),
  path.map((path) => call('edit', { path, old_string: 'one', new_string: 'uno' })),
);
const turns = fc.array(fc.array(step, { minLength: 6, maxLength: 14 }), { minLength: 1, maxLength: 2 });

test('undo restores the tree exactly after random edits and commands, and so does redo', async () => {
  await fc.assert(
    fc.asyncProperty(turns, fc.boolean(), async (turns, withGit) => {
      const project = workspace({
        '.gitignore': 'out/\n*.log\n',
        'a/a': 'one\n',
        'a/x.log': 'one log\n',
        'out/b': 'one\r\n',
        b: 'one\ntwo\n',
      });
      if (withGit) project.commit();
      const trees = [treeOf(project.cwd)];
      for (const calls of turns) {
        await turn(project, [{ calls }]);
        const tree = treeOf(project.cwd);
        if (JSON.stringify(tree) !== JSON.stringify(trees.at(-1))) trees.push(tree);
      }
      for (const [action, expected] of [
        ['undo', trees.toReversed().slice(1)],
        ['redo', trees.slice(1)],
      ] as const) {
        for (const tree of expected) {
          const run = await project.run([action, '--yes']);
          expect(treeOf(project.cwd), run.stdout + run.stderr).toEqual(tree);
        }
      }
    }),
    { numRuns: Number(process.env.UNDO_RUNS ?? 8), endOnFailure: true },
  );
}, 600_000);
