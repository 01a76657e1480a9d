import { execFileSync } from 'node:child_process';
import { type Call, call, serveModel } from '../test/support/model.ts';
import { createWorkspace, type Workspace } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';

const BODY = 'export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n'.repeat(
  30,
);
const IGNORED = Array.from({ length: 40 }, (_, index) => `*.tmp${index}\nout${index}/`).join('\n');
const PATTERNS = { word: 'needle', regex: 'const\\s+needle\\w*', 'no word': '[A-Z]{4}\\d{3}', Chinese: '用户' };
const RUNS = 3;

/** From the call to its result. */
async function timeCall(project: Workspace, tool: Call): Promise<{ ms: number; mb: number }> {
  const arrivals: number[] = [];
  const model = await serveModel(() => (arrivals.push(performance.now()) === 1 ? tool : 'done'));
  const { mb } = await timeRun(project, ['-p', 'find', ...model.flags()]);
  model.close();
  if (!model.results()[0]?.startsWith('z/last.js')) throw new Error(`${tool.name} gave ${model.results()}`);
  return { ms: (arrivals[1] ?? 0) - (arrivals[0] ?? 0), mb: mb ?? 0 };
}

/** The best of a few runs each, taken in turns. */
async function besideRipgrep(project: Workspace, pattern: string): Promise<{ ms: number; mb: number; ratio: number }> {
  let [ms, mb, ripgrep] = [Infinity, 0, Infinity];
  for (let run = 0; run < RUNS; run++) {
    const began = performance.now();
    execFileSync('rg', ['--no-require-git', pattern, '.'], { cwd: project.cwd });
    ripgrep = Math.min(ripgrep, performance.now() - began);
    const own = await timeCall(project, call('grep', { pattern }));
    [ms, mb] = [Math.min(ms, own.ms), Math.max(mb, own.mb)];
  }
  return { ms, mb, ratio: ms / ripgrep };
}

/** The time is that of the search for a word. The note has each pattern's ratio to ripgrep's time. */
async function searchTree(size: number): Promise<Measurement> {
  const project = createWorkspace({ '.gitignore': IGNORED, 'z/last.js': 'const needle = "ABCD123 用户";\n' });
  try {
    for (let index = 1; index < size; index++)
      project.write({ [`p${index % 50}/m${index % 2000}/f${index}.js`]: BODY });
    const results = [];
    for (const [name, pattern] of Object.entries(PATTERNS))
      results.push({ name, ...(await besideRipgrep(project, pattern)) });
    const glob = await timeCall(project, call('glob', { pattern: '**/last.*' }));
    const ratios = results.map(({ name, ratio }) => `${name} ${ratio.toFixed(2)}`).join(', ');
    const mb = Math.max(...results.map((result) => result.mb));
    return { ms: results[0]?.ms ?? 0, mb, note: `of ripgrep's time: ${ratios}; glob ${Math.round(glob.ms)} ms` };
  } finally {
    project.remove();
  }
}

export const benchmarks: Benchmark[] = [{ name: 'search a tree', size: 100_000, unit: 'files', run: searchTree }];
