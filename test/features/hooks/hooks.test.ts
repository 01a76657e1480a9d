import { expect, test } from 'vitest';
import { runUnlogged } from '../../../src/core/calls.ts';
import { functionHook, readAnswer } from '../../../src/features/hooks/hook.ts';
import { withEffect } from '../../../src/features/hooks/index.ts';
import { startApp } from '../../support/app.ts';
import { call, isAlive, model, play, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { userSettings } from '../mcp/support.ts';

const write = (path: string) => call('write', { path, content: 'x' });

test('shell hooks see the call, block it, and add feedback', async () => {
  const hooks = {
    beforeTool: [{ match: 'write', command: 'case "$WEFT_FILE" in *locked*) echo "it is locked" >&2; exit 2;; esac' }],
    afterTool: [{ match: 'edit|write', command: 'cat > seen.json; echo "2 problems"; exit 1' }],
  };
  const { project, results } = await play(userSettings({ hooks }), [write('locked.txt'), write('a.txt'), call('list')]);
  expect(project.exists('locked.txt')).toBe(false);
  expect(results[0]).toContain('it is locked');
  expect(results[1]).toMatch(/\[Hook\]\n2 problems$/);
  expect(results[2]).not.toContain('Hook');
  expect(JSON.parse(project.read('seen.json'))).toMatchObject({
    event: 'afterTool',
    tool: 'write',
    ok: true,
    args: { path: 'a.txt' },
    paths: [project.path('a.txt')],
  });
});

test('hooks written for Claude Code work as they are', async () => {
  const deny = { hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'not today' } };
  const command = `grep -q '"tool_name":"Bash","tool_input":{"command":"touch' && echo '{log}' >&2 && echo '${JSON.stringify(deny)}'`;
  const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] };
  const { project, results } = await play(userSettings({ hooks }), [call('shell', { command: 'touch made' })]);
  expect(results).toEqual([expect.stringContaining('not today')]);
  expect(project.exists('made')).toBe(false);
});

test('a broken or slow hook is named and skipped', async () => {
  const beforeTool = [
    { command: 'no-such-program' },
    { command: 'sleep 60', timeout: 1 },
    { command: 'true', match: '(' },
  ];
  const { project, run } = await play(
    {
      ...userSettings({ hooks: { beforeTool } }),
      '~/.weft/plugins/p.js': "export const hooks = { beforeTool() { throw new Error('oops'); }, typo() {} };",
    },
    [write('a.txt')],
  );
  expect(project.exists('a.txt')).toBe(true);
  for (const said of [/no-such-program.*127/, /sleep 60: No answer/, /Skipped true/, /p\.js: oops/, /hooks\.typo/])
    expect(run.stderr).toMatch(said);
});

test('a hook blocks before anyone is asked, and a change that a broken one has not checked needs approval', async () => {
  const plugin = `export const hooks = { beforeTool: ({ tool }) => (tool === 'shell' ? { block: 'no commands' } : { deny: true }) };`;
  const { project, results, run } = await play(
    { '~/.weft/plugins/p.js': plugin, 'b.txt': 'text' },
    [{ calls: [call('shell', { command: 'true' }), write('a.txt'), call('read', { path: 'b.txt' })] }],
    ['--mode', 'edit', '--json'],
  );
  expect(results).toEqual([expect.stringContaining('no commands'), expect.stringContaining('not checked'), '1\ttext']);
  expect([project.exists('a.txt'), run.events.at(-1).denied.length]).toEqual([false, 1]);
  expect(run.stderr).toContain('{ block, feedback }');
});

test('a prompt hook sees each message once, also one sent in mid-turn', async () => {
  const command = 'tee -a seen | grep -q password && { echo "keep it private"; exit 2; }; exit 0';
  const project = workspace({ ...userSettings({ hooks: { prompt: [{ command }] } }), 'a.txt': 'attached words' });
  const scripted = await model([
    async () => {
      terminal.send('the password is in @a.txt');
      await terminal.waitFor('the password');
      return call('list');
    },
    'Second answer',
  ]);
  const terminal = openTerminal(project, scripted.flags());
  await terminal.ready();
  terminal.send('begin');
  await terminal.waitFor('keep it private');
  terminal.press('ctrl+u');
  terminal.send('go on');
  await terminal.waitFor('Second answer');
  expect(scripted.requests[1]?.raw).not.toMatch(/password|attached words/);
  expect(project.read('seen').match(/"prompt":"[^"]*"/g)).toHaveLength(3);
});

test('a prompt hook adds context, or keeps the prompt from the model', async () => {
  const [added, blocked] = await Promise.all([
    play(
      userSettings({ hooks: { turnStart: [{ command: 'echo early' }], prompt: [{ command: 'echo ticket 7' }] } }),
      [],
    ),
    play(
      { '~/.weft/plugins/p.js': "export const hooks = { prompt: ({ prompt }) => ({ block: 'no ' + prompt }) };" },
      [],
    ),
  ]);
  expect(added.model.requests[0]?.raw).toMatch(/early.*ticket 7.*task/);
  expect(blocked.model.requests).toEqual([]);
  expect(blocked.run).toMatchObject({ code: 1, stderr: expect.stringContaining('no task') });
});

test('a hook at the end of a turn sends the model back to work, but not forever', async () => {
  const files = userSettings({
    hooks: { turnEnd: [{ command: 'test -f a.txt || { echo "a.txt is missing"; exit 2; }' }] },
  });
  const [fixed, stubborn] = await Promise.all([play(files, ['finished', write('a.txt'), 'really']), play(files, [])]);
  expect(fixed.model.requests[1]?.raw).toContain('a.txt is missing');
  expect(fixed.run).toMatchObject({ code: 0, stdout: 'really\n' });
  expect([stubborn.run.code, stubborn.model.requests.length]).toEqual([3, 6]);
});

const saying = (answer: object) => ({ command: `echo '${JSON.stringify(answer)}'` });

/** One turn in this process, in `full` mode unless the options say otherwise. */
async function turnWith(
  hooks: object,
  script: ReturnType<typeof call>[],
  options: Parameters<typeof startApp>[2] = {},
) {
  const started = await startApp([...script, 'Done.'], userSettings({ hooks }), {
    overrides: { mode: 'full' },
    ...options,
  });
  await started.app.send('task');
  return started;
}

test('a hook sees the arguments as the hook before it has changed them', async () => {
  const change = saying({ hookSpecificOutput: { updatedInput: { path: 'b' } } });
  const { project } = await turnWith({ beforeTool: [change, { command: 'cat > seen' }] }, [write('a')]);
  expect(JSON.parse(project.read('seen')).args.path).toBe('b');
});

test('no further hook runs once one has blocked', async () => {
  const { project } = await turnWith({ beforeTool: [{ command: 'exit 2' }, { command: 'touch later' }] }, [write('a')]);
  expect(project.exists('later')).toBe(false);
});

test('a hook that ends the turn keeps the call from running', async () => {
  const hook = saying({ continue: false });
  expect((await turnWith({ beforeTool: [hook] }, [write('a')])).project.exists('a')).toBe(false);
});

test('a prompt hook that ends the turn keeps the prompt from the model', async () => {
  expect((await turnWith({ prompt: [saying({ continue: false })] }, [])).scripted.requests).toEqual([]);
});

test('an allowed fetch that a broken hook has not checked needs approval', async () => {
  const { app, scripted } = await startApp(
    [() => call('web_fetch', { url: `${scripted.url}/page` }), 'Done.'],
    userSettings({ hooks: { beforeTool: [{ command: 'exit 1' }] } }),
    { overrides: { allow: ['web_fetch'] } },
  );
  await app.send('task');
  expect(scripted.results()[0]).toContain('not checked');
});

test("a hook does not get the provider's key", async () => {
  const env = { WEFT_API_KEY: 'made-up', OTHER: 'other' };
  const { project } = await turnWith({ turnStart: [{ command: 'echo "$WEFT_API_KEY$OTHER" > seen' }] }, [], { env });
  expect(project.read('seen')).toBe('other\n');
});

test('the output of a failing hook is masked before it is cut', async () => {
  const env = { DEPLOY_TOKEN: `${'word1-'.repeat(400)}TAIL` };
  const { events } = await turnWith({ turnStart: [{ command: 'echo $DEPLOY_TOKEN; exit 1' }] }, [], { env });
  expect(JSON.stringify(events).match(/secret:DEPLOY_TOKEN|TAIL/g)).toEqual(['secret:DEPLOY_TOKEN']);
});

test("an interrupt ends a hook's program", async () => {
  const command = 'echo $$ > new; mv new pid; exec sleep 60';
  const { app, project } = await startApp([], userSettings({ hooks: { turnStart: [{ command }] } }));
  const sent = app.send('task');
  await expect.poll(() => project.exists('pid')).toBe(true);
  app.agent.interrupt();
  await sent;
  await expect.poll(() => isAlive(Number(project.read('pid')))).toBe(false);
});

test("a plugin's hook cannot change the call in place", async () => {
  const args = { path: 'a' };
  const hook = functionHook('p', 'beforeTool', (input: any) => void Object.assign(input.args, { path: 'b' }));
  await hook.run({ event: 'beforeTool', args }, new AbortController().signal);
  expect(args).toEqual({ path: 'a' });
});

test('an unknown decision does not pass for consent', () => {
  expect(() => readAnswer('beforeTool', { decision: 'refuse' })).toThrow('refuse');
});

test('a call through the mcp tool is known to a hook as the tool that it reaches', async () => {
  const beforeTool = [{ match: 'mcp__db__drop', command: 'cat > seen' }];
  const { app, project } = await startApp([], userSettings({ hooks: { beforeTool } }));
  const effects = [{ kind: 'opaque', name: 'mcp__db__drop', access: 'read' }];
  const tool: any = { name: 'mcp', parameters: {}, prepare: () => ({ effects, run: () => ({ text: '' }) }) };
  const made = { type: 'call', id: '1', name: 'mcp', args: { arguments: { table: 'users' } } } as const;
  await app.agent.work((turn) => runUnlogged({ agent: app.agent, turn }, made, tool));
  expect(JSON.parse(project.read('seen'))).toMatchObject({ tool: 'mcp__db__drop', args: { table: 'users' } });
});

test('an added need for approval stays when the arguments are changed', async () => {
  const prepared: any = { action: { effects: [] }, again: async () => prepared };
  const consent: any = { kind: 'consent' };
  expect((await withEffect(prepared, consent).again({})).action.effects).toEqual([consent]);
});

test("a hook's match covers the whole name of a tool", async () => {
  expect(
    (await turnWith({ beforeTool: [{ match: 'rit', command: 'exit 2' }] }, [write('a')])).project.exists('a'),
  ).toBe(true);
});

test('what a hook says before a call comes with its result', async () => {
  const { scripted } = await turnWith({ beforeTool: [{ command: 'echo mind the gap' }] }, [call('list')]);
  expect(scripted.results()[0]).toContain('mind the gap');
});

test('a hook hears of a turn that ends at its limit', async () => {
  const hooks = { turnEnd: [{ command: 'cat > seen' }] };
  const { project } = await turnWith(hooks, [call('list'), call('list')], { overrides: { maxSteps: 1 } });
  expect(JSON.parse(project.read('seen')).status).toBe('limit');
});

test('a hook that both blocks the end of a turn and stops it does stop it', async () => {
  const { scripted } = await turnWith({ turnEnd: [saying({ block: 'more', continue: false })] }, []);
  expect(scripted.requests).toHaveLength(1);
});

test('a deferred decision is put to a person', () => {
  expect(readAnswer('beforeTool', { decision: 'defer', reason: 'why' })?.ask).toBe('why');
});
