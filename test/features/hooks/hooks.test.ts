import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';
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
