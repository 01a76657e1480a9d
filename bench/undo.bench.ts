import { existsSync, readdirSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, serveModel } from '../test/support/model.ts';
import { createWorkspace, type Workspace } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';

const COMMANDS = 10;
/** About the least that a hosted model takes to answer. */
const FIRST_REPLY_MS = 1000;
const FILES_PER_FOLDER = 50;

/** A command whose words do not show that it writes nothing else, so that it needs undo's scan. */
const change = (path: string): string => `sed -i s/value/changed/ ${path}`;

async function inRepository(
  files: number,
  measure: (project: Workspace) => Promise<Measurement>,
): Promise<Measurement> {
  const project = createWorkspace({ '.gitignore': 'dist/\n*.log\n' });
  try {
    for (let n = 0; n < files; n++)
      project.write({ [`src/${Math.floor(n / FILES_PER_FOLDER)}/${n}.js`]: `export const value = ${n};\n`.repeat(40) });
    project.git('init', '-b', 'main');
    project.git('config', 'gc.auto', '0');
    project.git('add', '-A');
    project.git('commit', '-qm', 'Sample');
    project.git('gc', '-q');
    return await measure(project);
  } finally {
    project.remove();
  }
}

/** Runs the commands in one turn, and tells how long weft took over each. */
async function runCommands(
  project: Workspace,
  commands: string[],
  firstReplyMs = 0,
): Promise<{ gaps: number[]; mb: number }> {
  const arrivals: number[] = [];
  const replies = [...commands.map((command) => call('shell', { command })), 'Done.'];
  const model = await serveModel(
    replies.map((reply, index) => async () => {
      if (index === 0) await sleep(firstReplyMs);
      arrivals.push(performance.now());
      return reply;
    }),
  );
  const { run, mb } = await timeRun(project, ['-p', 'task', '--mode', 'full', ...model.flags()]);
  await model.close();
  if (run.code !== 0) throw new Error(run.stderr);
  return { gaps: arrivals.slice(1).map((time, index) => time - (arrivals[index] ?? 0)), mb };
}

function timeStatus(project: Workspace): number {
  const began = performance.now();
  project.git('status', '--porcelain');
  return performance.now() - began;
}

function copies(project: Workspace): { count: number; bytes: number } {
  const folder = `${project.home}/projects/${readdirSync(`${project.home}/projects`)[0]}/undo/v1/objects`;
  const sizes = readdirSync(folder).map((name) => statSync(`${folder}/${name}`).size);
  return { count: sizes.length, bytes: sizes.reduce((sum, size) => sum + size, 0) };
}

export const benchmarks: Benchmark[] = [
  {
    name: 'undo: a command in a repository, mean of ten',
    size: 50_000,
    unit: 'files',
    run: (size) =>
      inRepository(size, async (project) => {
        const commands = Array.from({ length: COMMANDS }, (_, n) => change(`src/0/${n}.js`));
        const status = Math.min(...[1, 2, 3].map(() => timeStatus(project)));
        const { gaps, mb } = await runCommands(project, commands);
        const { count, bytes } = copies(project);
        if (count !== 2 * COMMANDS) throw new Error(`${count} copies for ${COMMANDS} changed files`);
        const [warm = 0] = (await runCommands(project, [change('src/1/50.js')], FIRST_REPLY_MS)).gaps;
        const [plain = 0] = (await runCommands(project, ['echo changed >> src/1/51.js'])).gaps;
        const [first = 0, ...later] = gaps.map(Math.round);
        const note = `first ${Math.round(warm)} ms (${first} ms if the model answers at once, ${Math.round(plain)} ms for one that needs no scan), later ones up to ${Math.max(...later)} ms; git status ${Math.round(status)} ms; ${count} copies (${bytes} B), all of changed files`;
        return { ms: gaps.reduce((sum, gap) => sum + gap, 0) / COMMANDS, mb, note };
      }),
  },
  {
    name: 'undo: weft undo after rm -rf',
    size: 5000,
    unit: 'files',
    run: (size) =>
      inRepository(size, async (project) => {
        const { gaps } = await runCommands(project, ['rm -rf src']);
        if (existsSync(project.path('src'))) throw new Error('The command did not run');
        const { run, ms, mb } = await timeRun(project, ['undo']);
        if (run.code !== 0 || project.git('status', '--porcelain')) throw new Error(`Not restored: ${run.stderr}`);
        return { ms, mb, note: `the command itself took ${Math.round(gaps[0] ?? 0)} ms` };
      }),
  },
];
