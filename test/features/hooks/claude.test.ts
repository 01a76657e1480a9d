import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { conditionOf, matches } from '../../../src/features/hooks/claude-filters.ts';
import { updatedArguments } from '../../../src/features/hooks/claude-input.ts';
import { hooks as hooksFeature } from '../../../src/features/hooks/index.ts';
import { startApp } from '../../support/app.ts';
import { gateOf, shell } from '../../support/gate.ts';
import { call, play } from '../../support/index.ts';
import { userSettings } from '../mcp/support.ts';

const on = (event: string, handler: object, matcher?: string) =>
  userSettings({ hooks: { [event]: [{ matcher, hooks: [{ type: 'command', ...handler }] }] } });
const answering = (answer: object) => ({ command: 'echo', args: [JSON.stringify(answer)] });
const deciding = (details: object) => on('PreToolUse', answering({ hookSpecificOutput: details }));
const REFUSE = { command: 'echo refused >&2; exit 2' };
const touch = shell('touch made');
const trap = call('write', { path: 'a.txt', content: 'Use `touch M` or $(touch M).' });

test('a program gets its args as they are, and the text of the model is never run', async () => {
  const files = {
    ...on('PreToolUse', { command: 'bash', args: ['${CLAUDE_PROJECT_DIR}/check.sh', 'a b', '$HOME `x`'] }),
    'check.sh': 'printf "%s|" "$@" >&2; exit 2',
  };
  const { project, results } = await play(files, [trap]);
  expect(results[0]).toContain('a b|$HOME `x`|');
  expect(project.exists('M')).toBe(false);
});

test.each([{ command: 'bash', args: [] }, { command: 'bash', args: ['-s', 'x'] }, { command: '/usr/bin/env sh' }])(
  '%j gives the shell no script, and is not started',
  async (handler) => {
    const { project, run } = await play(on('PreToolUse', handler), [trap]);
    expect(run.stderr).toContain('names no script');
    expect(project.exists('M')).toBe(false);
  },
);

test.each([
  ['^Ba', 'shell', true],
  ['Bash', 'shell', true],
  ['Bas', 'shell', false],
  ['Write, Edit', 'edit', true],
  ['Edit|Write', 'todo', false],
  ['.*Write', 'todo', true],
  ['^(?!Read)', 'read', false],
  ['Task', 'agent', true],
  ['mcp__db', 'mcp__db__query', false],
  ['mcp__db__.*', 'mcp__db__query', true],
  ['', 'read', true],
  ['*', 'read', true],
])('the matcher %j on %s gives %s', (matcher, tool, selected) => {
  expect(matches(matcher, { event: 'beforeTool', tool })).toBe(selected);
});

test.each([
  ['Bash(git push *)', 'shell', 'git push', true],
  ['Bash(git push *)', 'shell', 'A=1 true && git push origin', true],
  ['Bash(git push *)', 'shell', 'git status', false],
  ['Bash(git push:*)', 'shell', 'echo $(git push -f)', true],
  ['Bash(git push *)', 'shell', 'git $VERB', true],
  ['Bash(rm *)', 'shell', 'echo $(date)', false],
  ['Bash(rm *)', 'shell', 'cat steps | sh', true],
  ['Bash(rm *)', 'shell', 'echo "', true],
  ['Bash(*--force*)', 'shell', 'git push --force origin', true],
  ['Bash(*--force*)', 'shell', 'git push origin', false],
  ['Bash', 'read', 'a', false],
  ['Edit(*.ts)', 'write', 'src/a.ts', true],
  ['Edit(*.ts)', 'edit', 'a.js', false],
  ['Edit(src/**)', 'edit', 'lib/src/a.js', false],
  ['Read(/src/**)', 'read', 'src/a.js', true],
  ['WebFetch(domain:example.com)', 'web_fetch', 'https://example.com/a', true],
  ['WebFetch(domain:example.com)', 'web_fetch', 'https://example.org/a', false],
])('if %j on %s %j gives %s', async (rule, tool, subject, selected) => {
  const { app } = await gateOf({});
  const args = { command: subject, path: subject, url: subject };
  expect(await conditionOf(rule, app)?.({ event: 'beforeTool', tool, args })).toBe(selected);
});

test('a guard for Bash also sees a command that is typed into a job', async () => {
  const files = on('PreToolUse', { ...REFUSE, if: 'Bash(touch *)' }, 'Bash');
  const typing = call('job', { action: 'input', id: '1', text: 'touch made\n' });
  const { results } = await play(files, [shell('cat', { tty: true }), typing]);
  expect(results[1]).toContain('refused');
});

test('a rule in the place of a matcher is named, since it never matches', async () => {
  const { run } = await play(on('PreToolUse', REFUSE, 'Bash(git push *)'), []);
  expect(run.stderr).toContain('matcher: Bash(git push *)');
});

test('an if with two rules is named, and its guard runs', async () => {
  const { run, project } = await play(on('PreToolUse', { ...REFUSE, if: 'Bash(rm *)|Bash(touch *)' }), [touch]);
  expect([run.stderr, project.exists('made')]).toEqual([expect.stringContaining('if: Bash(rm *)|'), false]);
});

test('a hook with an if runs only for the calls that fit', async () => {
  const files = on('PreToolUse', { ...REFUSE, if: 'Bash(git push *)' }, '^Ba');
  const { results } = await play(files, [shell('echo fine'), shell('git push origin')]);
  expect(results).toEqual(['fine', expect.stringContaining('refused')]);
});

test("the input has Claude Code's fields, with the text of every edit in a list", async () => {
  const edits = ['a', 'b'].map((letter) => ({ old_string: letter, new_string: letter.toUpperCase() }));
  const files = { ...on('PostToolUse', { command: 'cat > seen.json' }, 'Edit'), 'a.txt': 'a b' };
  const { project } = await play(files, [call('edit', { path: 'a.txt', edits })]);
  expect(JSON.parse(project.read('seen.json'))).toMatchObject({
    hook_event_name: 'PostToolUse',
    permission_mode: 'bypassPermissions',
    transcript_path: expect.stringMatching(/\.jsonl$/),
    tool_name: 'Edit',
    tool_use_id: expect.stringMatching(/^call/),
    tool_input: { file_path: project.path('a.txt'), new_string: 'A\nB' },
    tool_response: { success: true },
  });
});

describe('the answer', () => {
  test('is not the plain output of a tool hook, nor its stderr', async () => {
    const command = `echo log; echo '{"decision":"block"}' >&2`;
    expect((await play(on('PreToolUse', { command }), [shell('echo ran')])).results).toEqual(['ran']);
  });

  test('is stdout alone as context for a prompt', async () => {
    const { model } = await play(on('UserPromptSubmit', { command: 'echo ticket-7; echo noise >&2' }), []);
    expect(model.requests[0]?.raw.match(/ticket-7|noise/g)).toEqual(['ticket-7']);
  });

  test('denies even with another exit code, and however long it is', async () => {
    const script = `console.log(JSON.stringify({ decision: 'block', reason: 'no '.repeat(40000) })); process.exitCode = 1`;
    const { project } = await play(on('PreToolUse', { command: 'node', args: ['-e', script] }), [touch]);
    expect(project.exists('made')).toBe(false);
  });

  test('asks, also in full mode', async () => {
    const { project, run } = await play(deciding({ permissionDecision: 'ask' }), [touch]);
    expect([project.exists('made'), run.code]).toEqual([false, 4]);
  });

  test('changes the arguments, which the rules then judge', async () => {
    const files = deciding({ updatedInput: { command: 'echo changed' } });
    expect((await play(files, [touch])).results).toEqual(['changed']);
    expect((await play(files, [touch], ['--deny', 'shell(echo *)'])).results[0]).toContain('Not run');
  });

  test('ends the turn', async () => {
    const { model, run } = await play(on('PostToolUse', answering({ continue: false, stopReason: 'enough' })), [touch]);
    expect([model.requests.length, run.stderr]).toEqual([1, expect.stringContaining('enough')]);
  });

  test('that cannot be read lets no change pass unasked', async () => {
    const files = on('PreToolUse', { command: `echo '{"decision": "block",}'` });
    const { project, run } = await play(files, [call('write', { path: 'a', content: '' })], ['--mode', 'edit']);
    expect([project.exists('a'), run.stderr]).toEqual([false, expect.stringContaining('not valid')]);
  });
});

test('onFailure blocks the call when the program is missing', async () => {
  const { project } = await play(on('PreToolUse', { command: 'no-such', args: [], onFailure: 'block' }), [touch]);
  expect(project.exists('made')).toBe(false);
});

test('a failed call goes to PostToolUseFailure, and not to PostToolUse', async () => {
  const hooks = { PostToolUse: [{ hooks: [{ command: 'touch a' }] }], PostToolUseFailure: [{ hooks: [REFUSE] }] };
  const { project, results } = await play(userSettings({ hooks }), [shell('false')]);
  expect([project.exists('a'), results[0]]).toEqual([false, expect.stringContaining('refused')]);
});

test('SessionStart runs once a session, for the source that its matcher names', async () => {
  const groups = ['startup', 'resume'].map((matcher) => ({ matcher, hooks: [{ command: `echo ${matcher} >> log` }] }));
  const { app, project } = await startApp(['a', 'b'], userSettings({ hooks: { SessionStart: groups } }));
  await app.send('one');
  await app.send('two');
  expect(project.read('log')).toBe('startup\n');
});

test('SessionEnd runs for a session that is cleared, and for the last one', async () => {
  const files = on('SessionEnd', { command: 'cat > "$$.seen"', timeout: 60, async: true });
  const { app, project } = await startApp(['a', 'b'], files);
  const expected = [];
  for (const reason of ['clear', 'other']) {
    await app.send('task');
    expected.push(expect.objectContaining({ hook_event_name: 'SessionEnd', reason, session_id: app.session.id }));
    if (reason === 'clear') app.useSession();
  }
  await app.close();
  const seen = readdirSync(project.cwd).map((name) => JSON.parse(project.read(name)));
  expect(seen.sort((a, b) => a.reason.localeCompare(b.reason))).toEqual(expected);
});

test('Notification runs while an approval waits', async () => {
  const files = on('Notification', { command: 'cat > seen.json' }, 'permission_prompt');
  const approve = () =>
    vi.waitFor(() => ({ choice: 'no' as const, note: JSON.parse(project.read('seen.json')).message }), 10_000);
  const { app, project, scripted } = await startApp([trap], files, { approve, overrides: { mode: 'ask' } });
  await app.send('task');
  expect(scripted.results()[0]).toContain('needs your permission to use write');
});

test('SubagentStop sends a sub-agent back to work', async () => {
  const command = `grep -q '"stop_hook_active":true' || { echo check again >&2; exit 2; }`;
  const script = [call('agent', { task: 'look' }), 'first', 'second'];
  const { model, results } = await play(on('SubagentStop', { command }, 'general-purpose'), script);
  expect([model.requests[2]?.raw, results[0]]).toEqual([
    expect.stringContaining('check again'),
    expect.stringContaining('second'),
  ]);
});

test('what weft cannot honour is named, and a guard that it cannot run makes changes ask', async () => {
  const hooks = {
    CwdChanged: [{ hooks: [{ command: 'true' }] }],
    PreToolUse: [{ matcher: 'Write', hooks: [{ type: 'prompt', prompt: 'Safe?' }] }],
    Stop: [{ hooks: [{ command: 'true', novel: 1 }] }],
  };
  const { project, run } = await play(userSettings({ hooks }), [trap], ['--mode', 'edit']);
  for (const named of ['CwdChanged', 'type: prompt', 'Stop novel']) expect(run.stderr).toContain(named);
  expect(project.exists('a.txt')).toBe(false);
});

test('a hook that another file gives too runs once, and a malformed one is named', async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'echo x >> log' }] }] };
  const { app, project, events } = await startApp(['a'], userSettings({ hooks }));
  await app.feature(hooksFeature).setClaudeHooks([{ file: 'other.json', hooks: { ...hooks, PostToolUse: [null] } }]);
  await app.send('one');
  expect(project.read('log')).toBe('x\n');
  expect(JSON.stringify(events)).toMatch(/other\.json.*PostToolUse/);
});

test('a hook whose args are no list is named, and is not run', async () => {
  const { app, project, events } = await startApp(['a']);
  const hooks = { Stop: [{ hooks: [{ command: 'touch', args: 'M' }] }] };
  await app.feature(hooksFeature).setClaudeHooks([{ file: 'other.json', hooks }]);
  await app.send('one');
  expect([project.exists('M'), JSON.stringify(events)]).toEqual([false, expect.stringMatching(/other\.json.*args/)]);
});

test('an async hook cannot block, and only tells the model', async () => {
  const { app } = await startApp(['a'], on('UserPromptSubmit', { ...REFUSE, async: true }));
  expect((await app.send('one')).status).toBe('done');
  await expect.poll(() => JSON.stringify([app.agent.inbox.notes, app.session.messages])).toContain('Hook: refused');
});

test.each([
  ['between turns', 0],
  ['in mid-turn', 1],
])('what SessionStart says after a compaction %s is in the next request', async (_when, next) => {
  const compact = () => app.agent.emit({ type: 'compaction', method: 'summary' } as any);
  const firstStep = () => {
    if (next === 1) compact();
    return call('list');
  };
  const { app, scripted } = await startApp(
    [firstStep, 'a'],
    on('SessionStart', { command: 'echo ticket-7' }, 'compact'),
  );
  if (next === 0) compact();
  await app.send('one');
  expect(scripted.requests[next]?.raw.match(/ticket-7/g)).toHaveLength(1);
});

test("a hook's new timeout for a command is in milliseconds", () => {
  expect(updatedArguments({ event: 'beforeTool', tool: 'shell' }, { timeout: 5000 })).toEqual({ timeout: 5 });
});
