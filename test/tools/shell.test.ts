import { readdirSync, statSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { call, isAlive, model, play, workspace } from '../support/index.ts';

const shell = (command: string, more = {}) => call('shell', { command, ...more });
const pids = (text: string) => text.trim().split(/\s+/).map(Number);

test('nothing waits for input, a pager, an editor or a background child', async () => {
  const project = workspace({ a: '' });
  project.commit();
  const commands = [
    'cat; echo eof',
    'read -r x </dev/tty',
    'git -c core.pager="sleep 600" -p log --oneline',
    'git -c user.name=a -c user.email=a@b commit --allow-empty',
    'sleep 600 & echo up',
    'yes & echo up >&2',
  ];
  const scripted = await model([{ calls: commands.map((command) => shell(command)) }]);
  await project.run(['-p', 'x', '--mode', 'full', ...scripted.flags()]);
  const expected = [/^eof$/, /exit code 1/, /Snapshot/, /empty commit message/, /^up\n.*job 1/, /job 2/];
  expect(scripted.results()).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test('a timeout ends the whole tree, even a child that ignores signals or leaves the group', async () => {
  const project = workspace();
  let survivors: number[] = [];
  const scripted = await model([
    shell('(trap "" TERM; sleep 600) & echo $! > pids; setsid sleep 600 & echo $! >> pids; echo started; wait', {
      timeout: 1,
    }),
    async () => {
      await expect
        .poll(() => pids(project.read('pids')).filter(isAlive))
        .toEqual([])
        .catch(() => {});
      survivors = pids(project.read('pids')).filter(isAlive);
      return 'done';
    },
  ]);
  await project.run(['-p', 'x', '--mode', 'full', ...scripted.flags()]);
  expect(scripted.results()[0]).toMatch(/^started\n\[Timed out after 1 s/);
  expect(survivors).toEqual([]);
});

test.each([
  ['head -c 90000000 /dev/zero; touch end', true],
  ['(head -c 40000000 /dev/zero; touch end) &', false],
])('the job `%s` saves at most 32 MB', async (command, background) => {
  const { project } = await play({}, [
    shell(command, { background }),
    shell('until [ -e end ]; do sleep 0.01; done', { timeout: 0.5 }),
  ]);
  const saved = readdirSync(project.home, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /outputs.*txt$/.test(path),
  );
  const bytes = saved.reduce((sum, path) => sum + statSync(`${project.home}/${path}`).size, 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThanOrEqual(32_000_000);
});

test('output in an old encoding still arrives where its detector cannot run', async () => {
  const scripted = await model([shell("printf 'caf\\351 ready\\n'")]);
  await workspace().run(['-p', 'x', '--mode', 'full', ...scripted.flags()], { env: { NODE_OPTIONS: '--jitless' } });
  expect(scripted.results()[0]).toMatch(/^caf. ready$/);
});

test.each(['exit', 'SIGTERM', 'SIGHUP', 'SIGINT', 'SIGKILL'] as const)('jobs end with weft on %s', async (ending) => {
  const project = workspace();
  const job = shell('sleep 600 & inside=$!; setsid sleep 600 & echo $$ $inside $! > pids; wait', { background: true });
  const scripted = await model([
    job,
    shell('until [ -s pids ]; do sleep 0.01; done'),
    ending === 'exit' ? 'done' : { fault: 'hang' },
  ]);
  const { child, done } = project.start(['-p', 'x', '--mode', 'full', ...scripted.flags()]);
  await expect.poll(() => scripted.requests.length).toBe(3);
  if (ending !== 'exit') child.kill(ending);
  await done;
  await expect.poll(() => pids(project.read('pids')).filter(isAlive)).toEqual([]);
});

test.each([
  ['setsid', 'SIGKILL'],
  ['env -i setsid', 'SIGKILL'],
  ['env -i setsid', 'SIGTERM'],
] as const)('a daemon that a quick command starts with `%s` ends with weft on %s', async (start, signal) => {
  const project = workspace();
  const daemon = `${start} -f sh -c 'echo $$ > pid; exec sleep 60' >/dev/null 2>&1`;
  const scripted = await model([shell(`${daemon}; until [ -s pid ]; do sleep 0.01; done`), { fault: 'hang' }]);
  const { child } = project.start(['-p', 'x', '--mode', 'full', ...scripted.flags()]);
  await expect.poll(() => scripted.requests.length).toBe(2);
  const pid = Number(project.read('pid'));
  expect(isAlive(pid)).toBe(true);
  child.kill(signal);
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('long output keeps its head and tail, and the model can read the rest', async () => {
  const project = workspace();
  const scripted = await model([
    shell('seq 200000; echo END; exit 3'),
    ({ results }) => call('read', { path: results[0]!.match(/in (\S+\.txt)/)![1], offset: 100_000, limit: 1 }),
  ]);
  await project.run(['-p', 'x', '--mode', 'full', ...scripted.flags()]);
  expect(scripted.results()[0]).toMatch(/^1\n2\n.*\[1\.\d MB cut, lines \d+-\d+\..*200000\nEND\n\[exit code 3\]$/s);
  expect(scripted.results()[1]).toMatch(/^100000\t100000\n/);
});

test('output arrives as plain text, in order, whatever its encoding or pacing', async () => {
  const { results } = await play({}, [
    {
      calls: [
        shell(String.raw`printf '\xe7\xb5'; sleep 0.05; printf '\x90\xe6\x9e\x9c'`),
        shell(String.raw`printf '\x8c\x8b\x89\xca\n'`),
        shell(String.raw`echo 1; echo 2 >&2; printf '\033[31m3\033[0m'`),
      ],
    },
  ]);
  expect(results).toEqual(['結果', '結果', '1\n2\n3']);
});

test('a command can write to /dev/stderr, runs no start-up file, and is told when it is too long', async () => {
  const project = workspace({ '~/.bashrc': 'echo greeting', 'warn.sh': 'echo 1 > /dev/stderr' });
  const commands = ['sh warn.sh; echo 2 | tee /dev/stdout; exit 3', `: ${'x'.repeat(140_000)}`];
  const scripted = await model([{ calls: commands.map((command) => shell(command)) }]);
  await project.run(['-p', 'x', '--mode', 'full', ...scripted.flags()], { env: { SSH_CLIENT: 'x' } });
  expect(scripted.results()).toEqual(['1\n2\n2\n[exit code 3]', expect.stringContaining('too long')]);
});

test.each(['utf16-le', 'utf16-be'])('a printed %s file is readable, and its secret masked', async (encoding) => {
  const dotenv = Buffer.from(iconv.encode('\ufeffAPI_TOKEN=canary-0123456789\r\nMODE=test\r\n', encoding));
  const { results } = await play({ '.env': dotenv }, [shell('cat .env; echo done')]);
  expect(results[0]).toMatch(/^API_TOKEN=\[secret:.*\]\r\nMODE=test\r\ndone$/);
});

test('an interruption ends the running command', async () => {
  const { app, project } = await startApp([shell('echo $$ > pid; exec sleep 60')], {}, { overrides: { mode: 'full' } });
  const turn = app.send('go');
  await expect.poll(() => project.read('pid')).toMatch(/\n/);
  app.agent.interrupt();
  await turn;
  await expect.poll(() => isAlive(Number(project.read('pid')))).toBe(false);
});
