import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, extendsRequest, model, workspace } from '../support/index.ts';

const LANES = 4;

/** Each kill comes `ms` after the run's `request`-th request has arrived, or after its start for 0. */
const points = fc.sample(fc.record({ request: fc.nat(2), ms: fc.nat(40) }), { numRuns: 100, seed: 5, unbiased: true });

async function survive(kills: typeof points) {
  const project = workspace({ 'a.txt': 'text', ran: '' });
  let [serial, onRequest] = [0, () => {}];
  let finishing = true;
  const scripted = await model(() => {
    onRequest();
    if (finishing) return 'done';
    const shell = () => call('shell', { command: `echo ${++serial} >> ran; echo ran-${serial}` });
    return { text: 'Working.', calls: [shell(), call('read', { path: 'a.txt' }), shell()] };
  });
  const flags = ['-p', 'work', '--json', '--mode', 'full', ...scripted.flags('anthropic')];
  await project.run(flags);
  finishing = false;

  const completed: string[] = [];
  for (const { request, ms } of kills) {
    const { child, done } = project.start(['-c', ...flags]);
    let left = request;
    const arm = () => left-- === 0 && setTimeout(() => child.kill('SIGKILL'), request ? ms : ms * 3);
    onRequest = arm;
    arm();
    const run = await done;
    expect(run.code, run.stderr).toBeNull();
    completed.push(...run.events.flatMap((event) => (event.type === 'tool_result' ? event.output : [])));
  }
  finishing = true;

  expect((await project.run(['-c', ...flags])).code).toBe(0);
  expect(scripted.rejections).toEqual([]);
  expect(completed.length).toBeGreaterThan(0);
  expect(scripted.results()).toEqual(expect.arrayContaining(completed));
  const ran = project.read('ran').trim().split('\n');
  expect(new Set(ran).size).toBe(ran.length);
  expect(scripted.requests.slice(1).every((next, index) => extendsRequest(scripted.requests[index]!, next))).toBe(true);
}

test('a session survives a kill at 100 random points', { timeout: 120_000 }, async () => {
  await Promise.all(Array.from({ length: LANES }, (_, lane) => survive(points.filter((_, at) => at % LANES === lane))));
});
