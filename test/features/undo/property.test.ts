import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { startApp } from '../../support/app.ts';
import { call, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import { edit, shell, slowCommand, treeOf, turn } from './helpers.ts';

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

const FILES = ['a', 'b', 'dir/c'];
/** Something of the agent's runs, and changes a file. Meanwhile the user saves one, and a second weft may edit its own. */
const episode = fc.record({
  kind: fc.constantFrom('command', 'job', 'hook'),
  changes: fc.constantFrom(...FILES),
  namesIt: fc.boolean(),
  userSaves: fc.constantFrom(...FILES, 'mine'),
  userSavesAfter: fc.option(fc.constantFrom(...FILES, 'mine'), { freq: 2 }),
  secondWeft: fc.boolean(),
});

test("with a user and a second weft at work during commands, jobs and hooks, no version of the user's is lost", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(episode, { minLength: 2, maxLength: 4, size: 'max' }), async (episodes) => {
      const steps: Step[] = [];
      const script: Step = (request) => {
        const step = steps.shift() ?? 'Done.';
        return typeof step === 'function' ? step(request) : step;
      };
      const files = {
        ...Object.fromEntries(FILES.map((name) => [name, 'first'])),
        theirs: 'count 0',
        '../hook.sh': '',
        '~/.weft/config.json': { hooks: { afterTool: [{ command: 'sh ../hook.sh' }] } },
      };
      const { app, project, events } = await startApp(script, files, { overrides: { mode: 'full' } });
      const slash = async (name: string, argument: string) => {
        await (await app.slashCommands()).find((command) => command.name === name)?.run(argument);
        return events.findLast((event) => event.type === 'view')?.view.text;
      };
      const versions: [string, string][] = [];
      const save = (name: string) => {
        versions.push([name, `user ${versions.length}`]);
        project.write({ [name]: versions.at(-1)![1] });
      };
      // A save between two calls that the user's next such save replaces was never weft's to keep.
      const untouched = new Map<string, number>();
      const replacedByUser = new Set<number | undefined>();
      let edits = 0;

      for (const [index, { kind, changes, namesIt, userSaves, userSavesAfter, secondWeft }] of episodes.entries()) {
        const slow = slowCommand(project, `slow${index}`);
        const change = `printf 'agent ${index}' > ${changes}`;
        project.write({ [`../change${index}.sh`]: change });
        const line = `${namesIt ? change : `sh ../change${index}.sh`}; ${slow.line}`;
        const meanwhile = slow.meanwhile(async () => {
          for (const name of [changes, userSaves]) untouched.delete(name);
          save(userSaves);
          if (!secondWeft) return;
          project.write({ '../hook.sh': '' });
          await turn(project, [edit('theirs', `count ${edits}`, `count ${++edits}`)]);
        });
        steps.push(
          () => {
            if (kind === 'hook') project.write({ '../once.sh': line, '../hook.sh': 'exec sh ../once.sh' });
            return kind === 'hook' ? call('list', {}) : call('shell', { command: line, background: kind === 'job' });
          },
          async () => {
            await meanwhile;
            project.write({ '../hook.sh': '' });
            await vi.waitUntil(() => [...app.shell.jobs.values()].every(({ command }) => !command.running), 10_000);
            // A later call makes weft look, so that the next save is a version of its own.
            return shell(`true ${index}`);
          },
          () => {
            if (userSavesAfter) {
              replacedByUser.add(untouched.get(userSavesAfter));
              untouched.set(userSavesAfter, versions.length);
              save(userSavesAfter);
            }
            return shell(`true again ${index}`);
          },
        );
      }
      expect((await app.send('go')).status).toBe('done');
      const before = treeOf(project.cwd);
      // Without --yes, nothing changes unless undo is sure of everything.
      if ((await slash('undo', ''))?.includes('Nothing was changed')) {
        expect(treeOf(project.cwd)).toEqual(before);
        await slash('undo', '--yes');
      }
      expect(project.read('theirs')).toBe(`count ${edits}`);
      for (const name of FILES)
        if (!versions.some(([saved]) => saved === name)) expect(project.read(name)).toBe('first');

      const found = new Set<string>();
      const note = () => {
        for (const name of [...FILES, 'mine']) if (project.exists(name)) found.add(`${name}: ${project.read(name)}`);
      };
      note();
      const listed = (await slash('recover', ''))?.match(/^\d+(?=\.)/gm) ?? [];
      for (const number of listed) {
        await slash('recover', number);
        note();
      }
      expect([...found]).toEqual(
        expect.arrayContaining(
          versions.filter((_, index) => !replacedByUser.has(index)).map((version) => version.join(': ')),
        ),
      );
      await app.close();
    }),
    { numRuns: Number(process.env.UNDO_RUNS ?? 5), endOnFailure: true },
  );
}, 600_000);
