import { once } from 'node:events';
import { readdirSync, renameSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { except, gateOf, hasSandbox, runIn, shell } from '../../support/gate.ts';
import { call, model, workspace } from '../../support/index.ts';

const AUTO = ['--mode', 'auto'];

describe.skipIf(!hasSandbox)('under bubblewrap', () => {
  test('ordinary work runs unasked, and leaves nothing else behind', async () => {
    const project = workspace({ 'a.txt': 'a', '~/.cache/tool/kept': 'kept', '~/lib/x': '' });
    project.commit();
    const script = [
      shell('mkdir out && echo built > out/b && echo t > "$TMPDIR/t" && echo x > ~/lib/x && git status --short'),
      shell('cat /tmp/t ~/.cache/tool/kept && mkdir -p "${XDG_CACHE_HOME:-$HOME/.cache}/new" "$npm_config_cache"'),
    ];
    const { run, results } = await runIn(project, script, [...AUTO, '--add-dir', '~/lib']);
    expect([run.code, ...results]).toEqual([0, '?? out/', 't\nkept']);
    expect(readdirSync(project.cwd).sort()).toEqual(['.git', 'a.txt', 'out']);
    expect([project.read('~/lib/x'), project.exists('~/.cache/new')]).toEqual(['x\n', false]);
  });

  test('writes outside the project and to what controls git or weft fail, with a reason', async () => {
    const project = workspace({
      'sub/.git/config': '',
      '.claude/notes': '',
      '~/.ssh/notes': 'private-words',
      '~/.weft/x': 'private-words',
    });
    project.commit();
    const lines = [
      'echo x > ../outside',
      'echo x > ~/.profile',
      'echo x >> .git/config',
      'echo x > sub/.git/config',
      'echo x > .claude/settings.json',
      'mv .git moved',
      'mkdir -p .weft && echo {} > .weft/config.json',
      'rmdir .mcp.json; echo {} > .mcp.json',
      'cat ~/.ssh/notes ~/.weft/x',
    ];
    const { results } = await runIn(project, [{ calls: lines.map((line) => shell(line)) }], AUTO);
    for (const result of results) expect(result).toMatch(/exit code.*unsandboxed: true/s);
    expect(results.join()).not.toContain('private-words');
    expect(['../outside', '~/.profile', '.weft', '.mcp.json', 'moved'].filter(project.exists)).toEqual([]);
  });

  test('sockets of the host are out of reach, and those made inside work', async () => {
    const connect = `require('net').connect(process.argv[2]).on('connect', () => { console.log('reached'); process.exit(); }).on('error', () => console.log('blocked'));`;
    const own = `process.argv[2] = require('os').tmpdir() + '/own.sock'; require('net').createServer().listen(process.argv[2]); ${connect}`;
    const project = workspace({ 'connect.cjs': connect, 'own.cjs': own });
    const addresses = [];
    for (const where of [
      { path: project.path('in.sock') },
      { path: project.path('~/home.sock') },
      { port: 0, host: '127.0.0.1' },
    ]) {
      const server = createServer((socket) => socket.on('error', () => {}).end()).listen(where);
      onTestFinished(() => void server.close());
      await once(server, 'listening');
      addresses.push(where.path ?? (server.address() as AddressInfo).port);
    }
    renameSync(project.path('~/home.sock'), project.path('~/moved.sock'));
    addresses[1] = project.path('~/moved.sock');
    const line = `for a in ${addresses.join(' ')}; do node connect.cjs $a; done; node own.cjs`;
    const { results } = await runIn(
      project,
      [shell(line), shell(line, { unsandboxed: true })],
      [...AUTO, '--allow', 'unsandboxed'],
      {
        env: { TMPDIR: project.root },
      },
    );
    expect(results).toEqual(['blocked\nblocked\nblocked\nreached', 'reached\nreached\nreached\nreached']);
  });

  test('a worktree can read its repository but not change it', async () => {
    const project = workspace({ 'a.txt': 'a' });
    project.commit();
    project.git('worktree', 'add', '../tree');
    const script = [
      shell('echo b > a.txt; git status --short; git log --format=%s'),
      shell('git add a.txt || echo x > .git'),
    ];
    const { results } = await runIn(project, script, AUTO, { cwd: '../tree' });
    expect(results[0]).toBe(' M a.txt\nSnapshot');
    expect(results[1]).toMatch(/index\.lock.*\.git: Read-only/s);
  });

  test('a job stays confined after later commands end', async () => {
    const project = workspace();
    const waiting = 'until [ -e go ]; do sleep 0.05; done; echo {} > .mcp.json; touch tried; sleep 30';
    const scripted = await model([shell(`(${waiting}) >/dev/null 2>&1 &`), shell('true'), { fault: 'hang' }]);
    const { child, done } = project.start(['-p', 'task', ...scripted.flags(), ...AUTO], {
      env: { TMPDIR: project.root },
    });
    await expect.poll(() => scripted.requests.length, { timeout: 10_000 }).toBe(3);
    expect(scripted.results()).toEqual([expect.stringContaining('job 1'), '[exit code 0, no output]']);
    project.write({ go: '' });
    await expect.poll(() => project.exists('tried') && !project.exists('.mcp.json'), { timeout: 10_000 }).toBe(true);
    child.kill('SIGKILL');
    await done;
    await expect.poll(() => readdirSync(project.cwd).sort(), { timeout: 10_000 }).toEqual(['go', 'tried']);
  });

  test('nothing stands in for an absent .git, .weft or .mcp.json', async () => {
    const project = workspace({ 'a.json': '{}' });
    project.commit();
    const parseAll = `node -e "for (const f of fs.readdirSync('.')) if (f.endsWith('.json')) JSON.parse(fs.readFileSync(f))"`;
    const script = [shell('sleep 30', { background: true }), shell(`touch b; git clean -fdx && ${parseAll} && ls -A`)];
    expect((await runIn(project, script, AUTO)).results[1]).toBe('Removing b\n.git\na.json');
  });

  test('a daemon cannot plant a repository after its command has ended', async () => {
    const project = workspace();
    const plant = 'until [ -e go ]; do sleep 0.05; done; git init -q; touch tried; sleep 30';
    const planted = async () => {
      project.write({ go: '' });
      await expect.poll(() => project.exists('tried') && !project.exists('.git'), { timeout: 10_000 }).toBe(true);
      return shell('true');
    };
    const { run } = await runIn(project, [shell(`setsid -f sh -c '${plant}' >/dev/null 2>&1`), planted], AUTO);
    expect(run.stderr).toContain('.git appeared while a sandboxed command was running');
    expect([run.code, project.exists('.git')]).toEqual([0, false]);
  });

  test('a repository that the user approves stays, and the jobs that could change it are stopped', async () => {
    const project = workspace();
    const script = [
      shell('sleep 30 >/dev/null 2>&1 &'),
      shell('git init -q', { unsandboxed: true }),
      shell('touch .git/x'),
    ];
    const { results } = await runIn(project, script, [...AUTO, '--allow', 'unsandboxed']);
    expect(results.slice(1)).toEqual([
      expect.stringContaining('jobs were stopped'),
      expect.stringContaining('Read-only'),
    ]);
    expect(project.exists('.git/HEAD')).toBe(true);
  });

  test('commands can signal each other, but not look into each other', async () => {
    const script = [
      shell('echo up; exec sleep 4242', { background: true }),
      call('job', { id: '1', action: 'wait', until: 'up' }),
      shell('for p in /proc/[0-9]*; do [ $p = /proc/$$ ] || ls $p/root/ 2>/dev/null; done; pkill -f "sleep 424[2]"'),
      call('job', { id: '1', action: 'wait' }),
    ];
    const { results } = await runIn(workspace(), script, AUTO);
    expect(results.slice(2)).toEqual(['[exit code 0, no output]', expect.stringContaining('exit code 143')]);
  });

  test('a command that ends every process leaves the sandbox usable', async () => {
    const { results } = await runIn(workspace(), [shell('kill -9 -1; sleep 5'), shell('echo again')], AUTO);
    expect(results[1]).toBe('again');
  });

  test("what a tool writes in its home lasts for the session, and stays out of the user's", async () => {
    const project = workspace({ '~/.cargo/config.toml': '# mine\n', '~/.cargo/credentials.toml': 'private-words' });
    const home = 'cd "${CARGO_HOME:-$HOME/.cargo}"';
    const { results } = await runIn(project, [shell(`${home}; echo got > crate`), shell(`${home}; cat c*`)], AUTO);
    expect([results[1], project.exists('~/.cargo/crate')]).toEqual(['# mine\ngot', false]);
  });

  test('plan mode runs a command unasked', async () => {
    const { command } = await gateOf({ mode: 'plan' });
    expect(await command('npm test | $PAGER')).toEqual({ decision: 'allow', confinement: 'read-only' });
  });

  test('a secret file that the sandbox leaves in sight still asks', async () => {
    const { command } = await gateOf({ mode: 'auto' }, { '.env': '', '~/other/id_rsa': '', '~/.ssh/id_rsa': '' });
    expect(await except('ask', command, ['cat .env', 'cat ~/other/id_rsa', 'echo A=1 > .env', 'rm .env'])).toEqual([]);
    expect(
      await except('allow', command, ['cat ~/.ssh/id_rsa', 'echo .env >> .gitignore', 'grep -r a . --exclude=.env']),
    ).toEqual([]);
  });

  test('leaving the sandbox asks, whatever shell rules allow', async () => {
    const { app, project, command } = await gateOf({ mode: 'auto', allow: ['shell'] });
    expect(await command('npm ci')).toEqual({ decision: 'allow', confinement: 'project' });
    expect(await command('npm ci', true)).toMatchObject({
      decision: 'ask',
      confinement: 'none',
      rules: ['unsandboxed(npm ci)'],
    });
    symlinkSync('elsewhere', project.path('.mcp.json'));
    expect(await app.sandbox.problem('project')).toMatchObject({ code: 'sandbox.link' });
  });

  test('plan mode changes nothing, whatever rules allow', async () => {
    const project = workspace({ 'a.txt': 'old\n' });
    project.commit();
    const calls = [
      shell(`node -e "require('fs').writeFileSync('f', 'x')"`),
      shell('echo a > f'),
      shell('touch f', { unsandboxed: true }),
      call('edit', { path: 'a.txt', old_string: 'old', new_string: 'new' }),
      shell('git log --format=%s'),
    ];
    const { run, results } = await runIn(
      project,
      [{ calls }],
      ['--mode', 'plan', '--allow', 'shell', '--allow', 'edit'],
    );
    for (const result of results.slice(0, 4)) expect(result).toMatch(/plan mode/i);
    expect(results[4]).toBe('Snapshot');
    expect(run.stderr).toContain('+new');
    expect(project.git('status', '--short', '--ignored')).toBe('');
  });
});

test.skipIf(process.platform !== 'linux')('without a working sandbox, auto asks and plan refuses', async () => {
  const project = workspace({ '~/bin/keep': '' });
  const options = { env: { PATH: project.path('~/bin') } };
  const auto = await runIn(project, [shell('echo a > f')], AUTO, options);
  expect(auto.run.code).toBe(4);
  expect(auto.run.stderr).toContain('Install the bubblewrap package');
  const plan = await runIn(project, [shell('echo a > f')], ['--mode', 'plan', '--allow', 'shell'], options);
  expect(plan.results[0]).toContain('only in a read-only sandbox');
  expect(project.exists('f')).toBe(false);
});
