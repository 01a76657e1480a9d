import assert from 'node:assert/strict';
import { call, type Step, serveModel } from '../test/support/model.ts';
import { createWorkspace, type Files, type Workspace } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';
import { headlessAt } from './interfaces.ts';
import { SCENARIOS } from './scenarios.ts';

const MB = 1_000_000;
const FULL = ['--mode', 'full', '--context', '1m'];

async function staged(
  files: Files,
  script: Step[],
  measure: (project: Workspace, model: Awaited<ReturnType<typeof serveModel>>) => Promise<Measurement>,
) {
  const [project, model] = [createWorkspace(files), await serveModel(script)];
  return measure(project, model).finally(() => {
    model.close();
    project.remove();
  });
}

/** One headless run, whose last tool result must match. */
function headless(files: Files, script: Step[], expected: RegExp) {
  return staged(files, script, async (project, model) => {
    const { ms, mb } = await timeRun(project, ['-p', 'task', ...FULL, ...model.flags()]);
    assert.match(model.results().at(-1) ?? '', expected);
    return { ms, mb };
  });
}

const longFile = (megabytes: number) => ({
  big: `${'const value = 1234567890;\n'.repeat((megabytes * MB) / 26)}last line\n`,
});
const minified = (megabytes: number) => ({ big: `${'var a=1;'.repeat((megabytes * MB) / 8)}last line` });
const editLast = call('edit', { path: 'big', old_string: 'last line', new_string: 'final line' });

export const benchmarks: Benchmark[] = [
  {
    name: 'Read the end of a large file',
    size: 50,
    unit: 'MB',
    run: (size) =>
      headless(longFile(size), [call('read', { path: 'big', offset: Math.floor((size * MB) / 26) })], /last line/),
  },
  { name: 'Edit a large file', size: 50, unit: 'MB', run: (size) => headless(longFile(size), [editLast], /^Edited/) },
  {
    name: 'Read and edit a one-line file',
    size: 50,
    unit: 'MB',
    run: (size) => headless(minified(size), [call('read', { path: 'big' }), editLast], /^Edited/),
  },
  headlessAt(SCENARIOS.edits, 200),
  headlessAt(SCENARIOS.tests, 200_000),
  {
    name: 'A command that prints a lot',
    size: 600,
    unit: 'MB',
    run: (size) =>
      headless(
        {},
        [call('shell', { command: `yes 'a line of build output' | head -c ${size * MB}; echo END; exit 3` })],
        /END\n\[exit code 3/,
      ),
  },
  {
    name: 'Recall among memories',
    size: 5000,
    unit: 'memories',
    run: (size) =>
      staged({}, [], async (project, model) => {
        const fastest = async () => {
          const times = [];
          for (let run = 0; run < 5; run++)
            times.push((await timeRun(project, ['-p', 'Why does service 77 time out?', ...model.flags()])).ms);
          return Math.min(...times);
        };
        const without = await fastest();
        const memory = (index: number) => [
          `~/.weft/memory/n${index}.md`,
          `---\ntype: project\n---\nService ${index} keeps its queue in region ${index % 9}, 担当はチーム${index}です`,
        ];
        project.write(Object.fromEntries(Array.from({ length: size }, (_, index) => memory(index))));
        const ms = (await fastest()) - without;
        assert.match(model.requests.at(-1)?.raw ?? '', /Service 77 keeps/);
        return { ms, note: 'Added to a run without memories; best of five' };
      }),
  },
];
