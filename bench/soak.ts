// A seeded soak: one session through every fault that a provider or a person can cause, resumed after each ending.
// Usage: npm run soak [-- STEPS [SEED]]
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { dialects, type ProtocolName } from '../test/support/dialects.ts';
import { call, type Reply, serveModel } from '../test/support/model.ts';
import { createWorkspace } from '../test/support/workspace.ts';

const [steps = 2000, seed = 1] = process.argv.slice(2).map(Number);
const draws = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: steps * 20 });
const draw = (below: number) => (draws.pop() ?? assert.fail('Out of random numbers')) % below;

const now = { 'retry-after-ms': '1' };
const FAULTS: Reply[] = [
  { text: 'Dropped', fault: 'reset' },
  { text: 'Stalled', fault: 'hang' },
  { raw: { status: 429, headers: now, body: { error: { message: 'Slow down' } } } },
  { raw: { status: 503, headers: now, body: '<html>Unavailable</html>' } },
  { raw: { body: 'data: {"choices": [{"del\n\n' } },
  { raw: { body: 'event: error\ndata: {"error": {"type": "overloaded_error", "message": "Overloaded"}}\n\n' } },
];

const project = createWorkspace({ '~/.weft/config.json': { idleTimeout: 0.5 }, effects: '' });
const counts = { steps: 0, faults: 0, outages: 0, interrupts: 0, kills: 0, runs: 0 };
/** Everything that a request has carried, and so must be in the log. */
const sent = new Set<string>();
const memory: number[] = [];
/** At each run's first request. */
const atResume: number[] = [];
let answeredInRun = false;
const OUTAGE_MS = 600_000;
/** Exists during an outage, and lists the waits that the fake clock has skipped. */
const OUTAGE_FILE = project.path('../outage');
const fakeClock = {
  OUTAGE_FILE,
  NODE_OPTIONS: `--require "${fileURLToPath(new URL('fake-clock.cjs', import.meta.url))}"`,
};

function isDown(): boolean {
  if (!project.exists(OUTAGE_FILE)) return false;
  const waitedMs = project
    .read(OUTAGE_FILE)
    .split('\n')
    .reduce((sum, ms) => sum + Number(ms), 0);
  if (waitedMs < OUTAGE_MS) return true;
  rmSync(OUTAGE_FILE);
  counts.outages++;
  return false;
}

let running: ReturnType<typeof project.start>;

const model = await serveModel(
  ({ items }) => {
    for (const item of items)
      if (item.kind === 'result' || item.kind === 'user') sent.add(item.text.match(/^(ran|prompt) \d+\./)?.[0] ?? '');
    // Only a server that has answered may go down without saying that it is busy.
    if (isDown())
      return answeredInRun && counts.outages % 2 === 0 ? { fault: 'reset' } : { raw: { status: 503, body: 'Down' } };
    if (counts.steps >= steps) return 'Finished.';
    const luck = draw(1000);
    if (luck < 30) {
      counts.faults++;
      return FAULTS[draw(FAULTS.length)] as Reply;
    }
    if (luck >= 995) {
      project.write({ [OUTAGE_FILE]: '' });
      return { raw: { status: 503, body: 'Down' } };
    }
    answeredInRun = true;
    const { child } = running;
    if (luck < 42) {
      counts[luck < 36 ? 'interrupts' : 'kills']++;
      setTimeout(() => child.kill(luck < 36 ? 'SIGINT' : 'SIGKILL'), draw(20));
    }
    memory.push(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) / 1024);
    atResume[counts.runs] ??= memory.at(-1) as number;
    const step = ++counts.steps;
    const background = step % 100 === 0 ? 'sleep 600 & ' : '';
    return {
      reasoning: 'Next.',
      calls: [
        call('shell', { command: `${background}echo ${step} >> effects; echo ran ${step}.; seq 300` }),
        call('list'),
      ],
    };
  },
  { side: 'A summary of the work so far.' },
);

function strays() {
  const inProject = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').includes(project.root);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter((name) => Number(name) > 0 && inProject(name));
}

try {
  const protocols = Object.keys(dialects) as ProtocolName[];
  for (let code: number | null = null; code !== 0; counts.runs++) {
    const flags = [
      ...model.flags(protocols[counts.runs % protocols.length]),
      '--mode',
      'full',
      '--context',
      '64k',
      '--max-steps',
      '9999',
    ];
    answeredInRun = false;
    running = project.start(['-p', `prompt ${counts.runs}.`, ...(counts.runs > 0 ? ['-c'] : []), ...flags], {
      env: fakeClock,
    });
    ({ code } = await running.done);
    assert.ok([0, 130, null].includes(code), running.output.stderr.slice(-1000));
  }
  await sleep(500);

  const logs = readdirSync(project.home, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /sessions\/[^/]+\.jsonl$/.test(path),
  );
  const log = logs.map((path) => project.read(`${project.home}/${path}`)).join('');
  const effects = project.read('effects').trim().split('\n');
  assert.deepEqual(model.rejections, [], 'invalid requests');
  assert.ok(steps < 1000 || counts.outages > 0, 'no outage was waited out');
  assert.equal(logs.length, 1, 'sessions');
  assert.deepEqual(
    [...sent].filter((text) => !log.includes(text)),
    [],
    'lost messages',
  );
  assert.equal(new Set(effects).size, effects.length, 'repeated side effects');
  assert.deepEqual(strays(), [], 'stray processes');
  // Within a run the heap grows to a plateau, so the peak follows the longest run and only the starts are comparable.
  const [firstMB = 0, ...resumes] = atResume.filter(Number.isFinite).map(Math.round);
  const [resumeMB, peakMB] = [Math.max(0, ...resumes), Math.round(Math.max(...memory.filter(Number.isFinite)))];
  assert.ok(resumeMB < firstMB + 20, `a resume took ${resumeMB} MB, and the first start ${firstMB} MB`);
  assert.ok(peakMB < firstMB + 75, `memory grew from ${firstMB} to ${peakMB} MB`);
  console.log({ ...counts, summaries: model.sideRequests.length, firstMB, resumeMB, peakMB });
} finally {
  model.close();
  project.remove();
}
