import { setTimeout as sleep } from 'node:timers/promises';
import { call, type ScriptedModel, type Step, serveModel } from '../test/support/model.ts';
import { startTerminal, type TestTerminal } from '../test/support/pty.ts';
import { createWorkspace, type Files } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, memoryProbe } from './harness.ts';

/** Times `work` while typing into the draft, and notes the slowest echo. `work` returns the test for its end. */
async function measure(
  files: Files,
  script: Step[],
  work: (terminal: TestTerminal, model: ScriptedModel) => () => boolean,
): Promise<Measurement> {
  const [project, model] = [createWorkspace(files), await serveModel(script)];
  const probe = memoryProbe(project);
  const terminal = startTerminal(project, [...model.flags(), '--context', '10m'], { cols: 120, env: probe.env });
  try {
    await terminal.ready();
    const began = performance.now();
    const finished = work(terminal, model);
    let slowest = 0;
    do {
      const typed = performance.now();
      terminal.type('z');
      await terminal.waitFor(/^› .*z$/m, 'screen');
      slowest = Math.max(slowest, performance.now() - typed);
      terminal.press('backspace');
      await terminal.waitFor(/^›(.*[^z\n])?$(?![\s\S]*^›)/m, 'screen');
      await sleep(20);
      if (typed - began > 60_000) throw new Error(`The work never ended:\n${terminal.screen()}`);
    } while (!finished());
    const ms = performance.now() - began;
    process.kill(terminal.pid, 'SIGTERM');
    await terminal.exited;
    return { ms, mb: probe.mb(), note: `slowest key echo ${Math.round(slowest)} ms` };
  } finally {
    await terminal.close();
    model.close();
    project.remove();
  }
}

const code = (lines: number): string =>
  Array.from({ length: lines }, (_, n) => `const value${n} = compute("item", ${n}); // note\n`).join('');

const ask = (sign: string) => (terminal: TestTerminal) => {
  terminal.send('go');
  return () => terminal.screen().includes(sign);
};

export const benchmarks: Benchmark[] = [
  {
    name: 'Terminal: first @ completion',
    size: 100_000,
    unit: 'files',
    run(size) {
      const paths = Array.from({ length: size }, (_, n) => `pkg${n % 50}/dir${n % 1000}/file${n}.ts`);
      const files = Object.fromEntries([...paths, 'zone/deep/needle.ts'].map((path) => [path, '']));
      return measure(files, [], (terminal) => {
        terminal.type('@needle');
        return () => terminal.screen().includes('→ zone/deep/needle.ts');
      });
    },
  },
  {
    name: 'Terminal: show a diff to approve',
    size: 5000,
    unit: 'lines',
    run: (size) => measure({}, [call('write', { path: 'big.ts', content: code(size) })], ask('Create big.ts?')),
  },
  {
    name: 'Terminal: review the files of one reply',
    size: 200,
    unit: 'files',
    run(size) {
      const calls = Array.from({ length: size }, (_, n) => call('write', { path: `file${n}.ts`, content: code(20) }));
      return measure({}, [{ calls }], ask(`Accept these ${size} steps?`));
    },
  },
  {
    name: 'Terminal: paste and send',
    size: 1_000_000,
    unit: 'bytes',
    run: (size) =>
      measure({}, [], (terminal, model) => {
        terminal.send(code(size / 40).slice(0, size));
        return () => (model.requests[0]?.raw.length ?? 0) > size;
      }),
  },
  {
    name: 'Terminal: a reply that is one code block',
    size: 200_000,
    unit: 'bytes',
    run(size) {
      const text = `\`\`\`ts\n${code(size / 40).slice(0, size)}\n\`\`\`\nFinished.\n`;
      return measure({}, [{ text: text.match(/.{1,16}/gs) ?? [] }], ask('Finished.'));
    },
  },
];
