import { call, type Step, serveModel } from '../test/support/model.ts';
import { createWorkspace, type Files } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';
import { headlessAt } from './interfaces.ts';
import { many, SCENARIOS } from './scenarios.ts';

/** The second of two runs, so that the code cache is warm. Throws unless the last request shows `proof`. */
async function measure(files: Files, script: Step[], proof: string): Promise<Measurement> {
  const project = createWorkspace(files);
  const once = async (): Promise<Measurement> => {
    const model = await serveModel(script);
    const { run, ms, mb } = await timeRun(project, ['-p', 'task', '--mode', 'full', ...model.flags()]);
    model.close();
    if (!model.requests.at(-1)?.raw.includes(proof)) throw new Error(`No "${proof}": ${run.stderr}`);
    return { ms, mb, note: `first request ${model.requests[0]?.raw.length} bytes` };
  };
  return once().then(once).finally(project.remove);
}

export const benchmarks: Benchmark[] = [
  headlessAt(SCENARIOS.mcp, 1500),
  headlessAt(SCENARIOS.rules, 400),
  headlessAt(SCENARIOS.skills, 500),
  {
    name: 'Load plugins and call one',
    size: 100,
    unit: 'plugins',
    run: (count) =>
      measure(
        many(count, (index) => [
          `~/.weft/plugins/p${index}.js`,
          `export default { tools: [{ name: 'p${index}', description: 'A tool', execute: () => 'it ran' }] };`,
        ]),
        [call(`p${count - 1}`)],
        'it ran',
      ),
  },
];
