import type { RunOptions, Workspace } from '../test/support/workspace.ts';

export interface Measurement {
  ms: number;
  /** Peak resident memory. */
  mb?: number;
  note?: string;
}

/** A `*.bench.ts` file exports `benchmarks`. Each runs at a tenth of `size`, then at `size`, and throws if the work was not done. */
export interface Benchmark {
  name: string;
  size: number;
  unit: string;
  run(size: number): Promise<Measurement>;
}

/** The environment that makes weft write its peak memory and its CPU time to a file when it exits. */
export function memoryProbe(project: Workspace) {
  const [probe, report] = [`${project.root}/probe.cjs`, `${project.root}/usage`];
  const peak = `require('fs').readFileSync('/proc/self/status', 'utf8').match(/VmHWM:\\s*(\\d+)/)[1]`;
  const usage = `JSON.stringify({ peak: ${peak}, ...process.cpuUsage() })`;
  project.write({
    [probe]: `delete process.env.NODE_OPTIONS; process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(report)}, ${usage}));`,
  });
  const read = (): Record<'peak' | 'user' | 'system', number> => JSON.parse(project.read(report));
  return {
    env: { NODE_OPTIONS: `--require ${probe}` },
    mb: () => read().peak / 1024,
    cpuMs: () => (read().user + read().system) / 1000,
  };
}

/** One run of the command, from spawn to exit. */
export async function timeRun(project: Workspace, args: string[], options: RunOptions = {}) {
  const probe = memoryProbe(project);
  const began = performance.now();
  const run = await project.run(args, { ...options, env: { ...probe.env, ...options.env } });
  return { run, ms: performance.now() - began, mb: probe.mb() };
}
