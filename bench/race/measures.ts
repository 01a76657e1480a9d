/** Each measure runs one contestant once and returns its figures, or throws if the work was not done. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { bill, prefixBreaks } from './cache.ts';
import type { Contestant } from './contestants.ts';
import { footprint } from './install.ts';
import { partsOf, type Request } from './model.ts';
import { cpuMs, endTree, memoryMb, watchMemory } from './processes.ts';
import { onStage, projectDir, type Stage } from './stage.ts';
import { type Figures, median, sum } from './table.ts';
import { openTerminal, type Terminal } from './terminal.ts';
import { editingTask, LAST_WORD, longReply, PROMPT, readingTask, type Task } from './workload.ts';

const LIMIT_MS = 300_000;

interface Run {
  began: number;
  wall: number;
  cpu: number;
  rss: number;
  requests: Request[];
  side: Request[];
  /** From the end of each reply to the last byte of the next request. */
  gaps: number[];
}

const mean = (values: number[]): number => sum(values) / values.length;
const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));
const editing = (contestant: Contestant, rounds: number): Promise<Run> =>
  headless(contestant, editingTask(contestant, projectDir(contestant), rounds));

function headless(contestant: Contestant, task: Task): Promise<Run> {
  return onStage(contestant, task, async ({ model, cwd, env, argv }) => {
    const [file, ...args] = argv('headless');
    const cpuBefore = cpuMs();
    const began = performance.now();
    const child = spawn(file, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    await once(child, 'spawn');
    const peak = watchMemory();
    const limit = setTimeout(endTree, LIMIT_MS);
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => {
        output += chunk;
      });
    const [code, signal] = await once(child, 'exit');
    const run = { began, wall: performance.now() - began, cpu: cpuMs() - cpuBefore, rss: peak() };
    clearTimeout(limit);
    await sleep(20); // the last of its output

    const { requests, side } = model;
    if (code !== 0) throw new Error(`exit ${code ?? signal} after ${requests.length} requests: ${output.slice(-300)}`);
    task.verify(requests, output);
    return {
      ...run,
      requests,
      side,
      gaps: requests.slice(1).map((request, i) => request.arrived - requests[i].replied),
    };
  });
}

async function until(what: string, terminal: Terminal, test: () => unknown, everyMs: number): Promise<number> {
  const deadline = performance.now() + 60_000;
  while (!(await test())) {
    if (performance.now() > deadline)
      throw new Error(`no ${what}; the screen shows:\n${(await terminal.screen()).trim()}`);
    await sleep(everyMs);
  }
  return performance.now();
}

/** CPU time and terminal output during `action`. */
async function cost(terminal: Terminal, action: () => Promise<unknown>): Promise<{ cpu: number; kb: number }> {
  const [cpu, bytes] = [cpuMs(), terminal.bytes()];
  await action();
  return { cpu: cpuMs() - cpu, kb: (terminal.bytes() - bytes) / 1000 };
}

async function interactive(contestant: Contestant, stage: Stage): Promise<Figures> {
  const { model, argv } = stage;
  const terminal = await openTerminal(stage);
  const shows = async (text: string): Promise<boolean> => (await terminal.screen()).includes(text);
  try {
    await terminal.load(argv('tui'));
    const began = performance.now();
    await terminal.press('Enter');
    let polls = 0;
    const ready = await until(
      'echo',
      terminal,
      async () => {
        if (polls++ % 5 === 0) await terminal.type('zq'); // again and again: some drop early input
        return shows('zq');
      },
      10,
    );
    contestant.save('screen-echo.txt', await terminal.screen());
    await sleep(2000);
    await terminal.press('C-u');
    await sleep(3000);
    const idle = await cost(terminal, () => sleep(5000));
    const rss = memoryMb().now;
    contestant.save('screen-start.txt', await terminal.screen());

    await terminal.type(PROMPT);
    await sleep(500); // or Enter counts as part of a paste
    await terminal.press('Enter');
    await until('request', terminal, () => model.requests.length, 2);
    let drawn = 0;
    const stream = await cost(terminal, async () => {
      await until('end of reply', terminal, () => model.requests[0].replied, 10);
      drawn = await until('last word', terminal, () => shows(LAST_WORD), 10);
      await sleep(300);
    });
    contestant.save('screen-reply.txt', await terminal.screen());
    if (model.requests.length !== 1) throw new Error(`${model.requests.length} requests for one reply`);
    return {
      'to echo ms': ready - began,
      'idle RSS MB': rss,
      'idle CPU ms': idle.cpu,
      'stream CPU ms': stream.cpu,
      'stream KB': stream.kb,
      'stream lag ms': drawn - model.requests[0].replied,
    };
  } finally {
    await terminal.close();
  }
}

/** A measure gives nothing for a contestant that it does not apply to. */
export const measures: Record<string, (contestant: Contestant) => Promise<Figures | undefined>> = {
  async start(contestant) {
    const { began, requests, wall, cpu, rss } = await editing(contestant, 0);
    return { 'to request ms': requests[0].arrived - began, 'to exit ms': wall, 'CPU ms': cpu, 'peak RSS MB': rss };
  },

  async task(contestant) {
    const { wall, cpu, rss, gaps } = await editing(contestant, 10);
    const of = (kind: number): number => median(gaps.filter((_, i) => i % 3 === kind));
    return {
      'wall ms': wall,
      'CPU ms': cpu,
      'peak RSS MB': rss,
      'ms/step': mean(gaps),
      'read ms': of(0),
      'edit ms': of(1),
      'shell ms': of(2),
    };
  },

  async long(contestant) {
    const { wall, cpu, rss, gaps, requests } = await editing(contestant, 100);
    return {
      'ms/step last 50': mean(gaps.slice(-50)),
      'ms/step first 50': mean(gaps.slice(0, 50)),
      'wall ms': wall,
      'CPU ms': cpu,
      'peak RSS MB': rss,
      'last request KB': requests[requests.length - 1].bytes / 1000,
      'prefix breaks': prefixBreaks(requests),
    };
  },

  async prompt(contestant) {
    const { requests, side } = await editing(contestant, 10);
    const { system, tools } = partsOf(requests[0]);
    contestant.save('first-request.json', requests[0].body);
    contestant.save('last-request.json', requests.at(-1)?.body);
    return {
      'system B': jsonBytes(system),
      'tools B': jsonBytes(tools),
      'first request B': requests[0].bytes,
      'total KB': sum([...requests, ...side].map(({ bytes }) => bytes)) / 1000,
      'side requests': side.length,
      'prefix breaks': prefixBreaks(requests),
    };
  },

  async bill(contestant) {
    if (!contestant.hasLargeWindow) return undefined;
    const { requests, side } = await headless(contestant, readingTask(contestant, projectDir(contestant)));
    const { paid, appendOnly } = bill(requests, side);
    return { 'billed MB': paid / 1e6, 'append-only MB': appendOnly / 1e6, 'prefix breaks': prefixBreaks(requests) };
  },

  tui: async (contestant) =>
    contestant.tui && onStage(contestant, { script: [longReply()] }, (stage) => interactive(contestant, stage)),

  size: async (contestant) => (contestant.npm ? footprint(contestant) : undefined),
};
