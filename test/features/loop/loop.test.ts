import { expect, test } from 'vitest';
import { call, extendsRequest, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import type { Files } from '../../support/workspace.ts';

const CHECK = { 'check.sh': 'test -f ok.txt || { echo "ok.txt is missing"; exit 1; }' };
const UNTIL = ['make it so', '--until', 'sh check.sh'];
const write = (path: string) => call('write', { path, content: 'x' });

async function loop(files: Files, script: Step[] | Step, args: string[]) {
  const [project, scripted] = [workspace({ ...CHECK, ...files }), await model(script)];
  const again = (...more: string[]) => project.run([...more, ...scripted.flags(), '--mode', 'edit']);
  return { project, requests: scripted.requests, again, run: await again('loop', ...args) };
}

test('a claim of success is answered with the failure of the check, and each round is undone alone', async () => {
  const script = [write('a.txt'), 'All done!', write('ok.txt'), write('test/a.test.js'), 'Fixed.'];
  const { run, requests, project } = await loop({}, script, UNTIL);
  expect(run.code).toBe(0);
  expect(requests[2]?.items.at(-1)).toMatchObject({ text: expect.stringContaining('ok.txt is missing') });
  expect(extendsRequest(requests[1]!, requests[2]!)).toBe(true);
  expect(run.stderr).toContain('Round 2 of 20');
  expect(run.stdout).toMatch(/`a\.txt`.*Warning[^\n]*\n- `test\/a\.test\.js`\n$/s);
  await project.run(['undo']);
  expect([project.exists('a.txt'), project.exists('ok.txt')]).toEqual([true, false]);
});

test.each(['I am blocked.', 'Everything passes.'])('three idle rounds of "%s" end as blocked', async (reply) => {
  const { run, requests } = await loop({}, reply, UNTIL);
  expect([run.code, requests.length]).toEqual([3, 3]);
  expect(requests[2]?.raw).toContain('different approach');
  expect(run.stdout).toContain('ended blocked');
});

test('an edit to the check itself is pointed out', async () => {
  const script = [call('edit', { path: 'check.sh', old_string: 'exit 1', new_string: 'exit 0' })];
  const { run } = await loop({}, script, UNTIL);
  expect(run.stdout).toMatch(/Warning.*\n- `check\.sh`/);
});

test('the limits on rounds and steps span rounds, and a higher limit resumes', async () => {
  const script = [write('a'), 'a', write('b'), 'b', write('ok.txt')];
  const { run, again, requests } = await loop({}, script, [...UNTIL, '--max-rounds', '2']);
  expect([run.code, requests.length]).toEqual([3, 4]);
  const resumed = await again('loop', '-c', '--max-rounds', '3');
  expect(resumed.code).toBe(0);
  expect(resumed.stdout).toMatch(/Rounds: 3.*`a`.*`ok\.txt`/s);

  const short = await loop({}, script, [...UNTIL, '--max-steps', '3']);
  expect([short.run.code, short.requests.length]).toEqual([3, 3]);
});

test('an interrupted loop resumes with a plain -c -p', async () => {
  const [project, scripted] = [workspace(CHECK), await model(['no', { fault: 'hang' }, write('ok.txt')])];
  const flags = [...scripted.flags(), '--mode', 'edit'];
  const { child, done } = project.start(['loop', ...UNTIL, ...flags]);
  await expect.poll(() => scripted.requests.length).toBe(2);
  child.kill('SIGINT');
  expect((await done).code).toBe(130);
  const run = await project.run(['-c', '-p', ...flags]);
  expect([run.code, run.stdout]).toEqual([0, expect.stringContaining('Rounds: 2')]);
});

test('a round that was killed can be undone, and its edits are in the report', async () => {
  const script = [write('test/a.js'), { fault: 'hang' } as const, write('ok.txt')];
  const [project, scripted] = [workspace(CHECK), await model(script)];
  const flags = [...scripted.flags(), '--mode', 'edit'];
  const { child, done } = project.start(['loop', ...UNTIL, ...flags]);
  await expect.poll(() => scripted.requests.length).toBe(2);
  child.kill('SIGKILL');
  await done;
  expect((await project.run(['loop', '-c', ...flags])).stdout).toMatch(/Warning.*\n- `test\/a\.js`/);
  await project.run(['undo']);
  await project.run(['undo']);
  expect(project.exists('test/a.js')).toBe(false);
});

test('a blocked step lets the others go on, but the run is no success', async () => {
  const spec = { 'spec.md': Buffer.from('\ufeff- [ ] first\r\n- [ ] second\r\n', 'utf16le') };
  const script = ['BLOCKED: no', 'BLOCKED: no', 'BLOCKED: no', write('ok.txt')];
  const { run } = await loop(spec, script, ['--spec', 'spec.md', '--until', 'sh check.sh']);
  expect(run.code).toBe(3);
  expect(run.stdout).toContain('- blocked: first\n- done: second');
});

test("a spec's command needs approval", async () => {
  const spec = { 'spec.md': '## Goal\nx\n## Acceptance\n- `touch ran.txt` passes' };
  const { run, project, again } = await loop(spec, [], ['--spec', 'spec.md']);
  expect([run.code, project.exists('ran.txt')]).toEqual([4, false]);
  const allowed = await again('loop', '-c', '--allow', 'shell(touch ran.txt)');
  expect([allowed.code, project.exists('ran.txt')]).toEqual([0, true]);
});

test('with no command a fresh read-only judge decides, and the report says so', async () => {
  const script = [
    'my own claim',
    write('judge.txt'),
    'No docs.\nVERDICT: FAIL',
    write('docs.md'),
    'ok',
    'VERDICT: PASS',
  ];
  const { run, requests, project } = await loop({}, script, ['write docs']);
  expect([run.code, project.exists('judge.txt')]).toEqual([0, false]);
  expect(requests[1]?.raw).not.toContain('my own claim');
  expect(requests[3]?.raw).toContain('No docs.');
  expect(run.stdout).toContain('No command verified');
});

test('a spec with only ticked steps is still judged, and prose is no verdict', async () => {
  const { run } = await loop({ 'spec.md': '- [x] a. Check: `sh check.sh`' }, 'Looks fine.', ['--spec', 'spec.md']);
  expect([run.code, run.stdout]).toEqual([3, expect.stringContaining('did not accept')]);
});

test.each([[[]], [['--spec', 'none.md']], [['--spec', '.']], [['x', '--max-rounds', '0']]])(
  'bad usage %j sends nothing',
  async (args) => {
    const { run, requests } = await loop({}, [], args);
    expect([run.code, requests.length]).toEqual([2, 0]);
  },
);
