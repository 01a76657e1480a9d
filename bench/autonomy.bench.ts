import assert from 'node:assert/strict';
import { call, type Step, serveModel } from '../test/support/model.ts';
import { createWorkspace } from '../test/support/workspace.ts';
import { type Benchmark, timeRun } from './harness.ts';
import { headlessAt } from './interfaces.ts';
import { SCENARIOS } from './scenarios.ts';

async function measure(script: Step, args: string[], requests: number) {
  const [project, model] = [createWorkspace(), await serveModel(script)];
  try {
    const { run, ms, mb } = await timeRun(project, [...args, ...model.flags(), '--mode', 'edit']);
    assert.deepEqual([run.code, model.requests.length], [0, requests]);
    return { ms, mb };
  } finally {
    model.close();
    project.remove();
  }
}

export const benchmarks: Benchmark[] = [
  {
    name: 'loop: one write and one check per round',
    size: 100,
    unit: 'rounds',
    run: (size) =>
      measure(
        ({ items, results }) =>
          items.at(-1)?.kind === 'result' ? 'done' : call('write', { path: `${results.length + 1}.txt`, content: 'x' }),
        ['loop', 'go', '--until', `ls | wc -l; test -f ${size}.txt`, '--max-rounds', `${size}`],
        size * 2,
      ),
  },
  headlessAt(SCENARIOS.agents, 100),
];
