import { mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { TerminalScreen } from '../src/host/terminal-screen.ts';
import { call, serveModel } from '../test/support/model.ts';
import { createWorkspace } from '../test/support/workspace.ts';
import type { Benchmark, Measurement } from './harness.ts';

const COMMANDS = 41;
/** Where the system reports no changes, the sandbox lists a folder for each command while it has changed this recently. */
const SETTLE_MS = 2100;

async function terminalOutput(lines: number): Promise<Measurement> {
  const screen = new TerminalScreen({ rows: 40, columns: 120 });
  const output = Buffer.from('compiled src/some/module.ts in 12 ms\r\n'.repeat(lines));
  const began = performance.now();
  const text = (await screen.write(output)) + (await screen.flush());
  if (text.split('\n').length !== lines + 1) throw new Error('Lines were lost');
  return { ms: performance.now() - began };
}

/** The median time that the sandbox adds to a step with one command. */
async function sandboxCost(folders: number): Promise<Measurement> {
  const project = createWorkspace({ 'dev.key': 'x', '~/.cache/a': '', '~/.cargo/a': '', '~/.ssh/a': '' });
  for (let made = 0; made < folders; made++) mkdirSync(project.path(`${made % 40}/${made}`), { recursive: true });
  project.commit();
  await sleep(SETTLE_MS);
  const medianStep = async (mode: string): Promise<number> => {
    const times: number[] = [];
    const model = await serveModel(() => {
      const count = times.push(performance.now());
      return count > COMMANDS ? 'done' : call('shell', { command: `echo ${count}` });
    });
    await project.run(['-p', 'run', '--mode', mode, ...model.flags()]);
    model.close();
    if (model.results().at(-1) !== String(COMMANDS)) throw new Error(`${mode} gave ${model.results().at(-1)}`);
    const steps = times.slice(1).map((time, at) => time - (times[at] ?? 0));
    return steps.sort((a, b) => a - b)[COMMANDS >> 1] ?? 0;
  };
  try {
    const bare = await medianStep('full');
    return { ms: (await medianStep('auto')) - bare, note: `on top of ${bare.toFixed(1)} ms` };
  } finally {
    project.remove();
  }
}

export const benchmarks: Benchmark[] = [
  { name: 'terminal output', size: 200_000, unit: 'lines', run: terminalOutput },
  { name: 'sandbox cost of a command', size: 2000, unit: 'folders', run: sandboxCost },
];
