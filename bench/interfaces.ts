/** Plays one scripted scenario through any of weft's four interfaces, each in a process of its own. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { openEditor } from '../test/support/editor.ts';
import { type ScriptedModel, type Step, serveModel } from '../test/support/model.ts';
import { startTerminal } from '../test/support/pty.ts';
import { createWorkspace, type Files, WEFT, type Workspace } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, memoryProbe } from './harness.ts';

/** The text of the model's last reply. */
export const ANSWER = 'All is finished.';
const PATIENCE_MS = 120_000;

export interface Scenario {
  name: string;
  /** The size that a user meets on an ordinary day. */
  usual: number;
  unit: string;
  stage(size: number): {
    files?: Files;
    /** A list is followed by `ANSWER`. A function has to end with it. */
    script: Step[] | Step;
    /** What the last request must hold if the work was done. */
    proof: RegExp;
    mode?: 'full' | 'auto';
  };
}

/** The library's options, which are also flags. */
type Options = Record<string, string | number>;

/** Starts weft and sends one prompt. Resolves once the answer has arrived, with the function that waits for the exit. */
type Driver = (project: Workspace, options: Options, env: Record<string, string>) => Promise<() => Promise<unknown>>;

const flagsOf = (options: Options): string[] =>
  Object.entries(options).map(([key, value]) => `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}=${value}`);

async function until(output: () => string, wanted: string): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let seen = 0; !output().includes(wanted, seen); await sleep(1)) {
    assert(performance.now() < deadline, `Never saw "${wanted}":\n${output().slice(-2000)}`);
    seen = Math.max(0, output().length - wanted.length);
  }
}

async function answerOnStdout({ output, done }: ReturnType<Workspace['start']>): ReturnType<Driver> {
  const failure = done.then(({ stdout, stderr }) => assert(stdout.includes(ANSWER), stderr));
  await Promise.race([until(() => output.stdout, ANSWER), failure]);
  return () => done;
}

export const INTERFACES = {
  async terminal(project, options, env) {
    const terminal = startTerminal(project, [...flagsOf(options), 'task'], { cols: 120, rows: 40, env });
    await until(terminal.raw, ANSWER).catch(async (error: unknown) => {
      await terminal.close();
      throw error;
    });
    return () => {
      process.kill(terminal.pid, 'SIGTERM');
      return terminal.exited;
    };
  },
  headless: (project, options, env) => answerOnStdout(project.start(['-p', 'task', ...flagsOf(options)], { env })),
  async editor(project, options, env) {
    const start: Workspace['start'] = (args, given) => project.start(args, { ...given, env });
    const editor = await openEditor({ ...project, start }, flagsOf(options));
    await editor.prompt((await editor.newSession()).sessionId, 'task');
    assert(editor.text().includes(ANSWER), editor.text());
    return editor.close;
  },
  library(project, options, env) {
    const program = `import { createAgent } from ${JSON.stringify(WEFT.replace(/weft\.cjs$/, 'index.js'))};
      const agent = await createAgent({ ...${JSON.stringify(options)}, onEvent() {} });
      console.log((await agent.run('task')).text);
      await agent.close();`;
    project.write({ '~/program.mjs': program });
    return answerOnStdout(project.start([], { command: [process.execPath, project.path('~/program.mjs')], env }));
  },
} satisfies Record<string, Driver>;

export type InterfaceName = keyof typeof INTERFACES;

export interface Played extends Measurement {
  mb: number;
  /** Of weft's own process, without its children. */
  cpuMs: number;
}

/** The time runs from the spawn until the answer has arrived. */
async function playOnce(project: Workspace, model: ScriptedModel, name: InterfaceName, mode: string): Promise<Played> {
  const probe = memoryProbe(project);
  const connection = { provider: 'openai', protocol: 'openai-chat', baseUrl: `${model.url}/v1`, model: 'scripted' };
  const began = performance.now();
  const finish = await INTERFACES[name](project, { ...connection, mode, context: 1_000_000 }, probe.env);
  const ms = performance.now() - began;
  await finish();
  return { ms, mb: probe.mb(), cpuMs: probe.cpuMs() };
}

/** The fastest of three runs for each interface. They take turns in one project, so only a first run lacks a code cache. */
export async function play(scenario: Scenario, size: number, names: InterfaceName[]): Promise<Played[]> {
  const { files = {}, script, proof, mode = 'full' } = scenario.stage(size);
  const project = createWorkspace();
  const best: Played[] = [];
  try {
    for (let round = 0; round < 3; round++) {
      for (const [at, name] of names.entries()) {
        project.write(files);
        const model = await serveModel(Array.isArray(script) ? [...script, ANSWER] : script);
        const played = await playOnce(project, model, name, mode).finally(model.close);
        assert(proof.test(model.requests.at(-1)?.raw ?? ''), `${scenario.name}, ${name}: ${model.results().at(-1)}`);
        if (played.ms < (best[at]?.ms ?? Infinity)) best[at] = played;
      }
    }
    return best;
  } finally {
    project.remove();
  }
}

/** The scenario at a size far beyond the usual, in a headless run. */
export function headlessAt(scenario: Scenario, size: number): Benchmark {
  const { name, unit } = scenario;
  return { name, unit, size, run: async (given) => (await play(scenario, given, ['headless']))[0] as Played };
}
