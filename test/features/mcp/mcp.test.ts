import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { toolName } from '../../../src/features/mcp/tools.ts';
import { call, extendsRequest, isAlive, model, play, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { mockServer, userSettings } from './support.ts';

const withServers = (mcpServers: object) => userSettings({ mcpServers });
const through = (tool: string, args: object = { text: 'x' }) => call('mcp', { tool, arguments: args });

test('150 tools add under 500 tokens, and any can be found and called with approval', async () => {
  const script = [
    call('mcp', { query: 'the tool for topic137' }),
    through('mcp__big__action_137', {}),
    through('mcp__big__action_137'),
    call('mcp__big__action_137', { text: 'y' }),
    through('mcp__big__action_2'),
  ];
  const flags = ['--mode', 'ask', '--allow', 'mcp__big__action_137'];
  const [bare, many] = await Promise.all([
    play({}, [], flags),
    play(withServers({ big: mockServer({ count: 150 }) }), script, flags),
  ]);
  expect(many.model.requests[0]!.raw.length - bare.model.requests[0]!.raw.length).toBeLessThan(1000);
  expect(many.results).toEqual([
    expect.stringMatching(/^mcp__big__action_137: .*\nArguments: .*"text".*$/),
    expect.stringContaining('Invalid arguments for mcp__big__action_137'),
    'action_137 got x',
    'action_137 got y',
    expect.stringContaining('needs approval'),
  ]);
  expect(many.run.stderr).toContain('mcp__big__action_2');
});

test('a late server is named, and is then reached without a change to the prefix', async () => {
  const project = workspace(withServers({ late: mockServer({ holdUntil: 'go' }, { startupWait: 0.05 }) }));
  const release = () => {
    project.write({ go: '' });
    return through('mcp__late__echo');
  };
  const scripted = await model([release, 'first', call('mcp__late__echo', { text: 'again' })]);
  const run = await project.run(['-p', 'hi', '--mode', 'full', ...scripted.flags()]);
  expect(run.stderr).toContain('MCP server late has not answered');
  project.write(withServers({ late: mockServer() }));
  await project.run(['-c', '-p', 'more', '--mode', 'full', ...scripted.flags()]);
  expect(scripted.results()).toEqual(['echo got x', 'echo got again']);
  expect(extendsRequest(scripted.requests[0]!, scripted.requests.at(-1)!)).toBe(true);
});

test('the terminal takes input while a server never answers, and approves a call by its real name', async () => {
  const servers = { mute: mockServer({ silent: true }, { startupWait: 0.05 }), big: mockServer({ count: 30 }) };
  const scripted = await model([through('action_3'), 'all done']);
  const terminal = openTerminal(workspace(withServers(servers)), scripted.flags());
  await terminal.ready();
  terminal.send('/mcp');
  await terminal.waitFor('no answer yet');
  terminal.send('hi');
  await terminal.waitFor('MCP server mute has not answered');
  await terminal.waitFor(/mcp__big__action_3.*"text": "x"/s);
  await terminal.answer('y\r');
  await terminal.waitFor('all done');
  expect(scripted.results()).toEqual(['action_3 got x']);
});

test('broken servers are named, and the others work', async () => {
  const mcpServers = {
    missing: { command: 'no-such-program' },
    quits: { command: 'sh', args: ['-c', 'echo no token >&2; exit 3'], startupWait: 30 },
    crashes: { command: 'node', args: ['absent.js'], startupWait: 30 },
    unset: { url: 'http://127.0.0.1/${UNSET}' },
    wrong: { command: 'node', args: 'a.js' },
    off: { command: 'no-such-program', disabled: true },
    good: mockServer(),
    modern: mockServer({ modern: true }),
  };
  const calls = ['good', 'modern'].map((name) => call(`mcp__${name}__echo`, { text: 'x' }));
  const { run, results, model } = await play({ '.mcp.json': { mcpServers } }, [{ calls }], ['--trust']);
  expect(results).toEqual(['echo got x', 'echo got x']);
  expect(model.requests[0]?.tools).toContain('mcp__good__echo');
  for (const said of [
    /missing: no-such-program was not found/,
    /quits: .*3\. no token/,
    /crashes: .*1\. Error: Cannot find module .*absent\.js'\n(?! +at )/,
    /unset: .*UNSET/,
    /wrong: .*args/,
  ])
    expect(run.stderr).toMatch(said);
  expect(run.stderr).not.toContain('MCP off');
});

test('survives a crash, a hang, a false image and a foreign pattern, and follows a changed list', async () => {
  const schema = { type: 'object', properties: { text: { type: 'string', pattern: '^(?P<a>.*)$' } } };
  const server = mockServer({ names: ['crash', 'echo', 'fake_image', 'grow'], schema });
  const { results, model } = await play(
    withServers({ s: server, t: mockServer({ names: ['hang'] }, { toolTimeout: 0.05 }) }),
    ['crash', 'echo', 'fake_image', 'grow', 'hang', 'grown'].map((name) => through(name)),
  );
  expect(results).toEqual([
    expect.stringMatching(/code 7\. out of cheese/),
    'echo got x',
    '[image/png, 5 B, cannot be shown]',
    'grow got x',
    expect.stringContaining('timed out'),
    'grown got x',
  ]);
  expect(model.requests.at(-1)?.raw).not.toContain('aGVsbG8');
});

test("a project's server needs trust, and gets its own variables but no provider key", async () => {
  const server = mockServer({ names: ['env'], pidFile: 'pids' }, { env: { OWN: '${GIVEN}-${ABSENT:-default}' } });
  const project = workspace({ '.mcp.json': `\ufeff// ours\r\n${JSON.stringify({ mcpServers: { s: server } })}` });
  const scripted = await model(['nothing', through('env')]);
  const args = ['-p', 'task', '--mode', 'full', ...scripted.flags()];
  await project.run(args);
  expect(project.exists('pids')).toBe(false);
  await project.run([...args, '--trust'], { env: { GIVEN: 'given', ANTHROPIC_API_KEY: 'sk-test-0123456789' } });
  expect(scripted.results()[0]).toContain('"OWN":"given-default"');
  expect(scripted.results()[0]).not.toContain('ANTHROPIC_API_KEY');
});

test.each(['SIGHUP', 'SIGTERM', 'exit'] as const)(
  'a server, a job and their children end with weft: %s',
  async (ending) => {
    const project = workspace(withServers({ s: mockServer({ pidFile: 'pids' }) }));
    const jobStarted = () => vi.waitUntil(() => project.read('pids').split(' ').length === 4, { timeout: 20_000 });
    const scripted = await model([
      call('shell', { command: 'sleep 60 & echo " $$ $!" >> pids; wait', background: true }),
      async () => {
        await jobStarted();
        return ending === 'exit' ? 'bye' : { fault: 'hang' };
      },
    ]);
    const { child, done } = project.start(['-p', 'task', '--mode', 'full', ...scripted.flags()]);
    await expect.poll(() => scripted.requests.length).toBe(2);
    await jobStarted();
    if (ending !== 'exit') child.kill(ending);
    await done;
    await expect
      .poll(() => project.read('pids').split(' ').map(Number).map(isAlive))
      .toEqual([false, false, false, false]);
  },
);

test('weft mcp adds, lists and removes servers', async () => {
  const project = workspace({ '~/.weft/config.json': '// mine\n{}', 'local.js': '' });
  const mcp = (...args: string[]) => project.run(['mcp', ...args]);
  await mcp('add', 'docs', '-e', 'A=b=c', '--', 'node', 'local.js', '--flag', '--help');
  await mcp('add', 'shared', '--scope', 'project', '--', 'node', 'local.js');
  expect(project.read('~/.weft/config.json')).toContain('// mine');
  expect(JSON.parse(project.read('~/.weft/config.json').replace('// mine', '')).mcpServers).toEqual({
    docs: { command: 'node', args: [project.path('local.js'), '--flag', '--help'], env: { A: 'b=c' } },
  });
  const [listed, twice, absent] = await Promise.all([mcp('list'), mcp('add', 'docs', 'x'), mcp('remove', 'nope')]);
  expect(listed.stdout).toMatch(/^docs \(node .*--flag --help\): no.*\nshared \(node local\.js\): .*weft trust/);
  expect([twice.code, absent.code]).toEqual([2, 2]);
  await mcp('remove', 'shared');
  expect(project.read('.mcp.json')).not.toContain('shared');
});

test('weft mcp remove also removes a server that is listed under `servers`', async () => {
  const project = workspace({ '.mcp.json': { servers: { docs: { command: 'a' }, kept: { command: 'b' } } } });
  await project.run(['mcp', 'remove', 'docs']);
  expect(JSON.parse(project.read('.mcp.json'))).toEqual({ servers: { kept: { command: 'b' } } });
});

test('tool names are valid and distinct, whatever servers call them', () => {
  const name = fc.oneof(fc.string({ unit: 'binary', maxLength: 80 }), fc.constantFrom('a.b', 'a_b', 'a b'));
  fc.assert(
    fc.property(name, fc.uniqueArray(name), (server, tools) => {
      const taken = new Set<string>();
      for (const tool of tools) taken.add(toolName(server, tool, taken));
      expect(taken.size).toBe(tools.length);
      for (const given of taken) expect(given).toMatch(/^mcp__[\w-]{1,59}$/);
    }),
  );
});
