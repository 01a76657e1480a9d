import { call, serveModel } from '../test/support/model.ts';
import { createWorkspace, type Files } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';

const source = (count: number, name: string): string =>
  Array.from({ length: count }, (_, index) => `/** Adds. */\nfunction ${name}${index}(a) {\n  return a + 1;\n}\n`).join(
    '',
  );

/** The time is that of the whole run. */
async function run(files: Files, prompt: string, args: object | undefined, expected: string): Promise<Measurement> {
  const project = createWorkspace(files);
  const model = await serveModel(args ? [call('read', args)] : []);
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
  {
    name: 'read a definition by name',
    size: 20_000,
    unit: 'definitions',
    run: (size) => run({ 'a.js': source(size, 'add') }, 'hi', { path: 'a.js', symbols: ['add7'] }, '[add7 29-32]'),
  },
  {
    name: 'brief the model',
    size: 10_000,
    unit: 'files',
    run(size) {
      const files = Array.from({ length: size }, (_, index) => [
        `m${index % 100}/f${index}.js`,
        source(30, `f${index}x`),
      ]);
      return run(Object.fromEntries(files), 'Fix `f77x7`', undefined, 'f77x7 29-32');
    },
  },
];
