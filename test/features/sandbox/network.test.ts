import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { type AddressInfo, connect, createServer } from 'node:net';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { ApprovalRequest } from '../../../src/core/gate.ts';
import { HostConsent } from '../../../src/features/sandbox/consent.ts';
import { dial } from '../../../src/features/sandbox/dial.ts';
import { OutgoingProxy } from '../../../src/features/sandbox/proxy.ts';
import { Reporter } from '../../../src/features/sandbox/reporter.ts';
import { startApp } from '../../support/app.ts';
import { hasSandbox, runIn, shell } from '../../support/gate.ts';
import { call, model, workspace } from '../../support/index.ts';
import { DEV_SERVER, freePort, page, serve } from './support.ts';

const AUTO = ['--mode', 'auto'];
const PATIENCE = { timeout: 15_000 };
const started = (port: number) => [
  shell(`node server.cjs ${port}`, { background: true }),
  call('job', { id: '1', action: 'wait', until: 'ready' }),
];

/** A company's proxy. It answers plain requests itself, and leads every tunnel to one local site. */
async function companyProxy() {
  const site = await serve();
  const proxy = await serve((request, response) =>
    response.end(`proxied for ${request.headers['proxy-authorization']}`),
  );
  proxy.server.on('connect', (request, client) => {
    proxy.seen.push(`CONNECT ${request.url}`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connect(site.port, '127.0.0.1');
    client
      .on('error', () => {})
      .pipe(onward.on('error', () => {}))
      .pipe(client);
  });
  const url = `http://me:pw@127.0.0.1:${proxy.port}`;
  return { seen: proxy.seen, env: { HTTP_PROXY: url, HTTPS_PROXY: url } };
}

/** Plays the script in `auto` mode, and gives every question the same answer. */
async function answering(choice: string, script: any[], env = {}, files = {}) {
  const asked: ApprovalRequest[] = [];
  const approve = async (request: ApprovalRequest) => {
    asked.push(request);
    return { choice } as any;
  };
  const { app, scripted, project } = await startApp([...script, 'Done.'], files, {
    approve,
    env,
    overrides: { mode: 'auto' },
  });
  await app.send('task');
  return {
    project,
    rules: asked.map(({ items }) => items.flatMap(({ rules }) => rules).join()),
    results: scripted.results(),
  };
}

describe.skipIf(!hasSandbox)('in the sandbox', () => {
  test('a dev server is reached by the next command, by web_fetch and from outside, until it is stopped', async () => {
    const port = await freePort();
    const project = workspace({ 'server.cjs': DEV_SERVER, page: 'old' });
    const outside: string[] = [];
    const fetchIt = call('web_fetch', { url: `localhost:${port}` });
    const look = (next: any) => async () => {
      outside.push(await page(port));
      return next;
    };
    const script = [
      ...started(port),
      fetchIt,
      shell(`curl -sS localhost:${port}; echo new > page`),
      fetchIt,
      look(call('job', { id: '1', action: 'stop' })),
      async () => {
        await expect.poll(() => page(port), PATIENCE).toBe('unreachable');
        return 'Done.';
      },
    ];
    const { run, results } = await runIn(project, script, [...AUTO, '--allow', 'web_fetch']);
    expect(results.slice(2, 5)).toEqual([expect.stringContaining('old'), 'old', expect.stringContaining('new')]);
    expect([run.code, outside]).toEqual([0, ['new\n']]);
  });

  test("a port that the user's own server has is forwarded to another, and both are told", async () => {
    const { port } = await serve();
    let outside = '';
    const look = async ({ raw }: any) => {
      outside = await page(Number(/reach this server at localhost:(\d+)/.exec(raw)?.[1]));
      return 'Done.';
    };
    const script = [...started(port), shell(`curl -sS localhost:${port}`), look];
    const { run, results } = await runIn(workspace({ 'server.cjs': DEV_SERVER, page: 'inside' }), script, AUTO);
    expect([results[2], outside, await page(port)]).toEqual([
      expect.stringMatching(/^inside/),
      'inside',
      'from outside',
    ]);
    expect(run.stderr).toContain(`Port ${port} is not free`);
  });

  test('no process or port outlives a killed weft', async () => {
    const port = await freePort();
    const project = workspace({ 'server.cjs': DEV_SERVER, page: 'up' });
    const scripted = await model([
      shell(`setsid -f env -i $(which node) server.cjs ${port} >/dev/null 2>&1`),
      { fault: 'hang' },
    ]);
    const { child } = project.start(['-p', 'task', ...scripted.flags(), ...AUTO], { env: { TMPDIR: project.root } });
    await expect.poll(() => page(port), PATIENCE).toBe('up');
    const table = () =>
      execFileSync('ps', ['-eo', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
        .split('\n')
        .map((row) => row.trim().split(/ +/));
    const own = table()
      .filter((row) => row[1] === String(child.pid) || (row.includes(String(port)) && row.includes('server.cjs')))
      .map(([pid]) => pid);
    expect(own.length).toBeGreaterThanOrEqual(3);
    child.kill('SIGKILL');
    await expect
      .poll(() => table().filter(([pid, , state]) => own.includes(pid) && state?.[0] !== 'Z'), PATIENCE)
      .toEqual([]);
    expect(await page(port)).toBe('unreachable');
  });

  test('a headless run refuses a new host and names the rule, and the rule opens only that host', async () => {
    const { seen, env } = await companyProxy();
    const script = [
      shell('curl -sS http://a.good.invalid/x; curl -sSp http://b.good.invalid:8080'),
      shell('curl -sS https://other.invalid'),
    ];
    const { run, results } = await runIn(workspace(), script, [...AUTO, '--allow', 'network(*.good.invalid)'], { env });
    expect(results[0]).toBe(`proxied for Basic ${btoa('me:pw')}from outside`);
    expect(results[1]).toContain('network(other.invalid)');
    expect([run.code, run.stderr]).toEqual([4, expect.stringContaining("--allow 'network(other.invalid)'")]);
    expect(seen).toEqual(['http://a.good.invalid/x', 'CONNECT b.good.invalid:8080']);
  });

  test('a deny rule beats an allow rule, however the host is spelled', async () => {
    const { seen, env } = await companyProxy();
    const flags = [...AUTO, '--allow', 'network', '--deny', 'network(bad.invalid)'];
    const { results } = await runIn(
      workspace(),
      [shell('curl -s http://BAD.invalid./; curl -sp http://bad.invalid:81')],
      flags,
      { env },
    );
    expect([results[0], seen]).toEqual([expect.stringContaining('deny rule network(bad.invalid)'), []]);
  });

  test.each([
    ['once', 2, 6],
    ['session', 1, 6],
    ['no', 2, 0],
  ])('the answer "%s" covers all the connections of a command', async (choice, questions, requests) => {
    const { seen, env } = await companyProxy();
    const three = shell('for n in 1 2 3; do curl -s http://site.invalid/$n & done; wait');
    const { rules } = await answering(choice, [three, three], env);
    expect([rules, seen.length]).toEqual([Array(questions).fill('network(site.invalid)'), requests]);
  });

  test('a port of this machine is closed, unless a rule names it', async () => {
    const [allowed, other] = [await serve(), await serve()];
    const script = [
      shell(`for p in ${allowed.port} ${other.port}; do curl -s localhost:$p; done`),
      shell(`curl -s 127.0.0.1:${other.port}`),
    ];
    const { results } = await runIn(workspace(), script, [...AUTO, '--allow', `network(127.0.0.1:${allowed.port})`]);
    expect(results).toEqual([
      expect.stringMatching(/^from outside\n\[exit code 7/),
      expect.stringContaining(`network(127.0.0.1:${other.port})`),
    ]);
    expect(other.seen).toEqual([]);
  });

  test.each([
    ['web/.npmrc', 'registry=URL', 'cd web', true],
    ['requirements-dev.txt', '--index-url URL/simple', ': -r requirements-dev.txt', true],
    ['pyproject.toml', 'serve = "app --at URL"', ':', false],
  ])('a port in %s, as `%s`, is a registry for `%s`: %s', async (file, setting, start, isAsked) => {
    const { port } = await serve();
    const project = workspace({ [file]: setting.replace('URL', `http://127.0.0.1:${port}`) });
    const { run } = await runIn(project, [shell(`${start}; p=${port}; curl -s localhost:$p`)], AUTO);
    expect(run.stderr.includes(`network(127.0.0.1:${port})`)).toBe(isAsked);
  });

  test('npm installs from a local registry after one answer', async () => {
    const source = workspace({ 'package/package.json': { name: 'tiny', version: '1.0.0' } });
    const tarball = execFileSync('tar', ['cz', 'package'], { cwd: source.cwd });
    const { port } = await serve(({ url, headers }, response) => {
      const version = { name: 'tiny', version: '1.0.0', dist: { tarball: `http://${headers.host}/tiny.tgz` } };
      const listing = { name: 'tiny', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } };
      response.end(url === '/tiny.tgz' ? tarball : JSON.stringify(listing));
    });
    const files = { 'package.json': '{}', '.npmrc': `registry=http://127.0.0.1:${port}/\naudit=false\n` };
    const { project, rules } = await answering('once', [shell('npm install tiny')], {}, files);
    expect([rules, project.exists('node_modules/tiny/package.json')]).toEqual([[`network(127.0.0.1:${port})`], true]);
  });

  test('plan mode has no network, whatever rules allow', async () => {
    const { port, seen } = await serve();
    const { results } = await runIn(
      workspace(),
      [shell(`curl -sS 127.0.0.1:${port}`)],
      ['--mode', 'plan', '--allow', `network(127.0.0.1:${port})`],
    );
    expect([results[0], seen]).toEqual([expect.stringContaining('without network'), []]);
  });
});

test.each([false, true])(
  'a name that resolves to a private address is not connected to (company proxy: %s)',
  async (proxied) => {
    const { port, seen } = await serve();
    const resolve = (_name: string, _options: unknown, done: any) => done(null, [{ address: '127.0.0.1', family: 4 }]);
    const env = proxied ? { HTTPS_PROXY: `http://127.0.0.1:${port}` } : {};
    const dialling = dial({ env, caFile: () => undefined, resolve }, new URL('https://site.invalid'), port);
    await expect(dialling).rejects.toThrow('resolves to the private address 127.0.0.1');
    expect(seen).toEqual([]);
  },
);

/** The headers that a local site gets when a request with these headers goes to it through the sandbox's proxy. */
async function forwarded(headers: Record<string, string>) {
  const site = await serve((request, response) => response.end(JSON.stringify(request.headers)));
  const nothing = async () => undefined;
  const proxy = new OutgoingProxy({
    env: {},
    caFile: () => undefined,
    refusal: nothing,
    outerPortOf: nothing,
    tell() {},
  });
  const entrance = createServer((socket) => proxy.serve(socket));
  onTestFinished(() => {
    proxy.close();
    entrance.close();
  });
  await once(entrance.listen(0, '127.0.0.1'), 'listening');
  const { port } = entrance.address() as AddressInfo;
  const host = `127.0.0.1:${site.port}`;
  const [response] = await once(
    get({ host: '127.0.0.1', port, path: `http://${host}/`, headers, agent: false }),
    'response',
  );
  return { host, got: await json(response) };
}

test('the proxy asks for the host that was allowed, whatever the header says', async () => {
  const { host, got } = await forwarded({ host: 'other.invalid' });
  expect(got).toMatchObject({ host });
});

test('a login for the proxy does not reach the site', async () => {
  expect((await forwarded({ 'proxy-authorization': 'Basic bWU6cHc=' })).got).not.toHaveProperty('proxy-authorization');
});

test('a deny rule for localhost covers 127.0.0.1', async () => {
  const { app } = await startApp(
    [],
    {},
    { overrides: { allow: ['network(127.0.0.1:81)'], deny: ['network(localhost:81)'] } },
  );
  expect(await new HostConsent(app, new Reporter(app)).refusal('127.0.0.1', 81)).toContain('deny rule');
});

test('the question about a host closes when its command ends', async () => {
  const signals: AbortSignal[] = [];
  const { app } = await startApp([], {}, { approve: (_request, signal) => new Promise(() => signals.push(signal)) });
  const consent = new HostConsent(app, new Reporter(app));
  const end = consent.commandStarted('make');
  const refusal = consent.refusal('site.invalid', 443);
  await expect.poll(() => signals).toHaveLength(1);
  end();
  expect(signals[0]?.aborted).toBe(true);
  expect(await refusal).toBe('The command has ended.');
});
