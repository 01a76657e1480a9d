import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { createCopy, surveyProject } from '../src/features/worktrees/create.ts';
import { planMerge } from '../src/features/worktrees/merge.ts';
import { writeMerge } from '../src/features/worktrees/write.ts';
import { findPlaces } from '../src/host/paths.ts';
import { detectPlatform } from '../src/host/platform.ts';
import { call, serveModel } from '../test/support/model.ts';
import { createWorkspace, type Workspace } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';

/** About the mean of a file in `node_modules`. */
const DEPENDENCY_BYTES = 10_000;
const ROUNDS = 5;

const sources = (count: number, text: string) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`src/d${index % 40}/f${index}.js`, `${text} ${index}\n`.repeat(100)]),
  );
const hostOf = ({ cwd, env }: Workspace) => ({ places: findPlaces(cwd, env), platform: detectPlatform(env) });
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

async function timed(work: () => unknown) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

async function inRepository(files: number, measure: (project: Workspace) => Promise<Measurement>) {
  const project = createWorkspace({ '.gitignore': 'node_modules\n', ...sources(files, 'source') });
  try {
    project.git('config', '--global', 'gc.auto', '0');
    project.commit();
    project.git('gc');
    return await measure(project);
  } finally {
    project.remove();
  }
}

export const benchmarks: Benchmark[] = [
  {
    name: 'worktree: ready, with 300 source files and these dependencies',
    size: 130,
    unit: 'MB',
    run: (size) =>
      inRepository(300, async (project) => {
        const content = randomBytes(DEPENDENCY_BYTES);
        for (let index = 0; index < (size * 1e6) / DEPENDENCY_BYTES; index++)
          project.write({ [`node_modules/p${Math.floor(index / 40)}/d${index % 4}/f${index}.js`]: content });
        const [own, plain]: [number[], number[]] = [[], []];
        for (let round = 0; round < ROUNDS; round++) {
          const host = hostOf(project);
          plain.push(await timed(() => execFileSync('cp', ['-a', project.cwd, `${project.root}/plain`])));
          own.push(await timed(async () => createCopy(host, 'w', await surveyProject(host))));
          execFileSync('rm', ['-rf', `${project.root}/plain`, project.home]);
        }
        const ratio = median(own.map((ms, round) => ms / Number(plain[round])));
        return { ms: median(own), note: `${ratio.toFixed(2)} times cp -a (${Math.round(median(plain))} ms), in turns` };
      }),
  },
  {
    name: 'worktree: merge, with a tenth of the files changed',
    size: 10_000,
    unit: 'files',
    run: (size) =>
      inRepository(size, async (project) => {
        const host = hostOf(project);
        const { copy } = await createCopy(host, 'w', await surveyProject(host));
        for (const [path, text] of Object.entries(sources(size / 10, 'changed')))
          project.write({ [`${copy.files}/${path}`]: text });
        project.write({ 'own.txt': 'own' });
        const ms = await timed(async () => writeMerge(await planMerge(host, copy), 'project'));
        assert.match(project.read('src/d0/f0.js'), /changed/);
        return { ms };
      }),
  },
  {
    name: 'attempts: three rounds of a read, a write and a command each',
    size: 8,
    unit: 'attempts',
    run: (size) =>
      inRepository(300, async (project) => {
        const model = await serveModel(({ items, results }) => {
          if (items.at(-1)?.kind === 'result') return 'done';
          const write = call('write', { path: `${results.length / 3}.txt`, content: 'x' });
          return {
            calls: [
              call('read', { path: `src/d${results.length}/f${results.length}.js` }),
              write,
              call('shell', { command: 'ls' }),
            ],
          };
        });
        try {
          const args = ['loop', 'go', '--until', 'test -f 2.txt', '--attempts', `${size}`, '--mode', 'full'];
          const { run, ms, mb } = await timeRun(project, [...args, ...model.flags()]);
          assert.deepEqual([run.code, project.exists('2.txt')], [0, true]);
          return { ms, mb, note: `one process, ${model.requests.length} requests` };
        } finally {
          model.close();
        }
      }),
  },
];
