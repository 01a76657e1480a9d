import { execFileSync } from 'node:child_process';
import { readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PlantGuard } from '../../../src/features/sandbox/planted.ts';
import { hasSandbox, runIn, shell } from '../../support/gate.ts';
import { call, model, workspace } from '../../support/index.ts';
import { WEFT } from '../../support/workspace.ts';

const AUTO = ['--mode', 'auto'];
/** weft looks at the sandbox's processes ten times a second, and needs two looks to know that they are asleep. */
const FALL_ASLEEP_MS = 1500;
/** The steps that start a job, and go on only once it runs inside the sandbox. */
const startJob = (line: string) => [
  shell(`echo up; ${line}`, { background: true }),
  call('job', { id: '1', action: 'wait', until: 'up' }),
];

describe.skipIf(!hasSandbox)('under bubblewrap', () => {
  test.each(['.claude', '.Claude', '.cursor'])('a command cannot plant %s', async (name) => {
    const project = workspace();
    const { results } = await runIn(project, [shell(`mkdir ${name}; echo {} > ${name}/settings.json`)], AUTO);
    expect([results[0], project.exists(name)]).toEqual([expect.stringContaining(`may not create ${name}`), false]);
  });

  test('a .claude that is a link stays that link, and what it leads to is read-only', async () => {
    const project = workspace({ 'shared/settings.json': '{}' });
    symlinkSync('shared', project.path('.claude'));
    const script = [shell('echo x > .claude/settings.json'), shell('mkdir mine; ln -sfn mine .claude')];
    const { results } = await runIn(project, script, AUTO);
    expect([results[0], readlinkSync(project.path('.claude'))]).toEqual([
      expect.stringContaining('Read-only'),
      'shared',
    ]);
  });

  test('what the user creates while a job sleeps stays, and no command can change it', async () => {
    const project = workspace();
    const create = async () => {
      await sleep(FALL_ASLEEP_MS);
      project.write({ '.mcp.json': '{}', '.weft/notes': '' });
      return shell('touch .weft/x .mcp.json');
    };
    const { run, results } = await runIn(project, [...startJob('sleep 60'), create], AUTO);
    expect(run.stderr).toContain('jobs were stopped');
    expect(results[2]).toMatch(/Read-only.*Read-only/s);
    expect(readdirSync(project.cwd)).toEqual(['.mcp.json', '.weft']);
  });

  test('what the user creates while a command sleeps stays', async () => {
    const project = workspace();
    const running = runIn(project, [shell('touch started; sleep 60')], AUTO);
    await expect.poll(() => project.exists('started')).toBe(true);
    await sleep(FALL_ASLEEP_MS);
    project.write({ '.mcp.json': '{}' });
    expect((await running).results[0]).toContain('were stopped');
    expect(project.read('.mcp.json')).toBe('{}');
  });

  test('what a command plants after a sleep is set aside', async () => {
    const project = workspace();
    await runIn(project, [shell('sleep 0.5; echo {} > .mcp.json')], AUTO);
    expect(project.exists('.mcp.json')).toBe(false);
  });

  test('a busy job cannot make a .git, nor change the one that the user makes, and runs on', async () => {
    const project = workspace();
    const tries = 'while :; do mkdir -p .git; touch .git/planted; sleep 0.01; done 2>/dev/null';
    const create = () => {
      project.git('init');
      return call('job', { id: '1', action: 'wait', timeout: 0.3 });
    };
    const { run, results } = await runIn(project, [shell(tries, { background: true }), create], AUTO);
    expect([results[1], run.stderr]).toEqual([
      expect.stringContaining('is running'),
      expect.not.stringContaining('moved'),
    ]);
    expect([project.exists('.git/HEAD'), project.exists('.git/planted')]).toEqual([true, false]);
  });

  test('a job cannot make a .git after the one that it started with has been removed', async () => {
    const project = workspace();
    project.commit();
    const plant = 'until [ -e go ]; do sleep 0.05; done; mkdir .git; echo tried; sleep 60';
    const remove = () => {
      rmSync(project.path('.git'), { recursive: true });
      return shell('touch go');
    };
    const script = [...startJob(plant), remove, call('job', { id: '1', action: 'wait', until: 'tried' })];
    const { run } = await runIn(project, script, AUTO);
    expect([run.stderr, project.exists('.git')]).toEqual([expect.stringContaining('.git appeared'), false]);
  });

  test.each(['SIGTERM', 'SIGKILL'] as const)('the stand-in and the private folder go on %s', async (signal) => {
    const project = workspace();
    const scripted = await model([shell('sleep 60', { background: true }), { fault: 'hang' }]);
    const { child } = project.start(['-p', 'task', ...scripted.flags(), ...AUTO], { env: { TMPDIR: project.root } });
    await expect.poll(() => scripted.requests.length, { timeout: 10_000 }).toBe(2);
    expect(readdirSync(project.cwd)).toEqual(['.git']);
    child.kill(signal);
    await expect.poll(() => readdirSync(project.cwd), { timeout: 10_000 }).toEqual([]);
    await expect.poll(() => readdirSync(project.root).sort(), { timeout: 10_000 }).toEqual(['home', 'project']);
  });

  test('the stand-in goes with its job where nothing reaps orphans, as in a container', async () => {
    const project = workspace();
    const orphanAndStop = () => {
      const nsenter = execFileSync('pgrep', ['-P', String(child.pid), '-f', 'eval .*WEFT_START'], { encoding: 'utf8' });
      process.kill(Number(nsenter), 'SIGKILL');
      return call('job', { id: '1', action: 'stop' });
    };
    const scripted = await model([
      shell('sleep 60', { background: true }),
      shell('until pgrep -x sleep; do :; done'),
      orphanAndStop,
      { fault: 'hang' },
    ]);
    // This makes weft the parent of orphans, and Node reaps only the children that it started.
    const adopting = 'import ctypes, os, sys; ctypes.CDLL(None).prctl(36, 1); os.execv(sys.argv[1], sys.argv[1:])';
    const { child } = project.start(['-p', 'task', ...scripted.flags(), ...AUTO], {
      command: ['python3', '-c', adopting, process.execPath, WEFT],
    });
    await expect.poll(() => scripted.requests.length).toBe(4);
    await expect.poll(() => readdirSync(project.cwd), { timeout: 10_000 }).toEqual([]);
  });

  test('a command that could not start leaves nothing watching', async () => {
    const project = workspace();
    const create = () => {
      project.write({ '.mcp.json': '{}' });
      return shell('cat .mcp.json');
    };
    const { results } = await runIn(
      project,
      [shell(`: ${'x'.repeat(140_000)}`), create],
      [...AUTO, '--context', '900000'],
    );
    expect(results).toEqual([expect.stringContaining('too long'), '{}']);
  });

  test('what a job plants after a sleep is set aside', async () => {
    const project = workspace();
    const plant = `sleep ${FALL_ASLEEP_MS / 1000}; echo {} > .mcp.json; echo planted; sleep 60`;
    const script = [shell(plant, { background: true }), call('job', { id: '1', action: 'wait', until: 'planted' })];
    const { run } = await runIn(project, script, AUTO);
    expect([run.stderr, project.exists('.mcp.json')]).toEqual([expect.stringContaining('.mcp.json appeared'), false]);
  });
});

/** A guard that watches an empty project while a command is at work. */
function guarded() {
  const [project, stop] = [workspace(), vi.fn(async () => {})];
  const places: any = { project: project.cwd, projectData: project.home };
  const guard = new PlantGuard(places, { tell() {} } as any, { activity: () => undefined, stop });
  guard.watch(false);
  onTestFinished(() => guard.rest());
  const plant = () => {
    project.write({ '.mcp.json': 'planted' });
    guard.sweep();
  };
  return { project, guard, stop, plant };
}

test('what is set aside is kept, outside the project', () => {
  const { project, plant } = guarded();
  plant();
  const kept = readdirSync(project.path('~/.weft/set-aside')).map((name) => project.read(`~/.weft/set-aside/${name}`));
  expect([readdirSync(project.cwd), kept]).toEqual([[], ['planted']]);
});

test('a command that keeps planting is stopped', () => {
  const { stop, plant } = guarded();
  for (let count = 0; count < 20; count++) plant();
  expect(stop).not.toHaveBeenCalled();
  plant();
  expect(stop).toHaveBeenCalled();
});

test('an approved write below an absent .weft is known to create it', () => {
  const { project, guard } = guarded();
  const path = project.path('.weft/config.json');
  expect(guard.createdBy([{ kind: 'write', path, named: path }])).toBe('.weft');
});
