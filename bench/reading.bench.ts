import { serveModel } from '../test/support/model.ts';
import { createWorkspace, type Files } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';
import { headlessAt } from './interfaces.ts';
import { SCENARIOS, source } from './scenarios.ts';

/** The time is that of the whole run. */
async function run(files: Files, prompt: string, expected: string): Promise<Measurement> {
  const project = createWorkspace(files);
  const model = await serveModel();
  try {
    const measured = await timeRun(project, ['-p', prompt, ...model.flags()]);
    const found = model.requests.at(-1)?.raw.includes(expected);
    return { ...measured, note: found ? '' : `${expected} was not found` };
  } finally {
    model.close();
    project.remove();
  }
}

export const benchmarks: Benchmark[] = [
  headlessAt(SCENARIOS.symbols, 20_000),
  {
    name: 'brief the model',
    size: 10_000,
    unit: 'files',
    run(size) {
      const files = Array.from({ length: size }, (_, index) => [
        `m${index % 100}/f${index}.js`,
        source(30, `f${index}x`),
      ]);
      return run(Object.fromEntries(files), 'Fix `f77x7`', 'f77x7 29-32');
    },
  },
];
