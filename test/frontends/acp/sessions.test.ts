import { expect, test } from 'vitest';
import { mockServer } from '../../features/mcp/support.ts';
import { openEditor } from '../../support/editor.ts';
import { call, isAlive, model, workspace } from '../../support/index.ts';

const write = call('write', { path: 'a.txt', content: 'x' });
const never = () => new Promise<string>(() => {});

test("the editor's MCP server is used with approval, and ends when the editor leaves in mid-turn", async () => {
  const project = workspace();
  const scripted = await model([call('mcp', { tool: 'echo', arguments: { text: 'hi' } }), write]);
  const editor = await openEditor(project, scripted.flags(), ({ toolCall }) =>
    toolCall.kind === 'edit' ? never() : 'once',
  );
  const { command, args } = mockServer({ pidFile: project.path('../pids') });
  const { sessionId } = await editor.newSession([{ name: 'my server', command, args, env: [] }]);
  editor.prompt(sessionId, 'go').catch(() => {});
  await expect.poll(() => editor.questions).toHaveLength(2);
  expect(scripted.results()).toEqual(['echo got hi']);
  expect(await editor.close()).toBe(0);
  expect(project.read('../pids').split(' ').map(Number).filter(isAlive)).toEqual([]);
  expect([project.exists('a.txt'), scripted.requests.length]).toEqual([false, 2]);
});

test('a cancelled trust question comes again, and trust brings the commands, which take attachments', async () => {
  const project = workspace({ '.weft/commands/greet.md': 'Say hello' });
  const scripted = await model();
  const editor = await openEditor(project, scripted.flags(), () => (editor.questions.length === 1 ? never() : '1'));
  const { sessionId } = await editor.newSession();
  const first = editor.prompt(sessionId, 'hi');
  await expect.poll(() => editor.questions).toHaveLength(1);
  await editor.agent.notify('session/cancel', { sessionId });
  expect([await first, scripted.requests]).toEqual([{ stopReason: 'cancelled' }, []]);

  const prompt = [
    { type: 'text', text: '/greet' },
    { type: 'resource', resource: { uri: 'untitled:1', text: 'unsaved words' } },
  ];
  await editor.agent.request('session/prompt', { sessionId, prompt });
  expect(scripted.requests[0]?.raw).toMatch(/unsaved words.*Say hello/);
  expect(JSON.stringify(editor.of('available_commands_update').at(-1))).toContain('greet');
});

test('an approved plan changes the mode, and a cancelled question ends the turn', async () => {
  const project = workspace();
  const scripted = await model([call('plan', { action: 'submit', plan: 'Write it' }), write]);
  const editor = await openEditor(project, [...scripted.flags(), '--mode', 'plan'], ({ toolCall }) =>
    toolCall.kind === 'edit' ? undefined : '0',
  );
  expect(await editor.prompt((await editor.newSession()).sessionId, 'go')).toEqual({ stopReason: 'cancelled' });
  expect(editor.of('current_mode_update')).toMatchObject([{ currentModeId: 'ask' }]);
  expect([project.exists('a.txt'), scripted.requests.length]).toEqual([false, 2]);
  const ended = editor.of('tool_call_update').filter(({ status }) => status !== 'in_progress');
  expect(ended).toHaveLength(editor.of('tool_call').length);
});

test('after a question with a free answer, the model is told to wait for the next message', async () => {
  const scripted = await model([call('ask', { question: 'What name?' }), 'Waiting.']);
  const editor = await openEditor(workspace(), scripted.flags());
  await editor.prompt((await editor.newSession()).sessionId, 'go');
  expect(editor.text()).toContain('What name?');
  expect(scripted.results()).toEqual(['The user will answer in their next message. End your turn now.']);
});

test('sessions run side by side, prompts wait their turn, and a thread loads as /clear left it', async () => {
  const project = workspace();
  const scripted = await model(({ raw }) => (raw.includes('linger') ? { text: 'Wait', fault: 'hang' } : 'ok'));
  const editor = await openEditor(project, scripted.flags());
  const [{ sessionId: slow }, { sessionId }] = await Promise.all([editor.newSession(), editor.newSession()]);
  const lingering = editor.prompt(slow, 'linger');
  await Promise.all(['before', '/clear', 'exit'].map((text) => editor.prompt(sessionId, text)));
  const picture = [{ type: 'image', mimeType: 'image/svg+xml', data: btoa('<svg/>') }];
  await expect(editor.agent.request('session/prompt', { sessionId, prompt: picture })).rejects.toThrow('PNG');
  await editor.agent.notify('session/cancel', { sessionId: slow });
  expect(await lingering).toEqual({ stopReason: 'cancelled' });

  await editor.load(sessionId);
  expect(editor.text('user_message_chunk')).toBe('exit');
  await editor.prompt(sessionId, '/clear');
  await editor.load(sessionId);
  await editor.prompt(sessionId, 'afresh');
  await editor.load(sessionId);
  expect(editor.text('user_message_chunk')).toBe('exitafresh');
});

test('a person is asked once in place of a broken hook', async () => {
  const project = workspace({
    '~/.weft/config.json': { mode: 'edit', hooks: { beforeTool: [{ command: 'exit 1' }] } },
  });
  const editor = await openEditor(project, (await model([write])).flags());
  await editor.prompt((await editor.newSession()).sessionId, 'go');
  expect(editor.questions.map((question) => JSON.stringify(question))).toEqual([
    expect.stringContaining('not checked'),
  ]);
  expect(project.read('a.txt')).toBe('x');
});

test('closing a session ends its running command', async () => {
  const project = workspace();
  const scripted = await model([call('shell', { command: 'echo $$ > pid; exec sleep 60' })]);
  const editor = await openEditor(project, [...scripted.flags(), '--mode', 'full']);
  const { sessionId } = await editor.newSession();
  editor.prompt(sessionId, 'go').catch(() => {});
  await expect.poll(() => project.read('pid')).toMatch(/\n/);
  await editor.agent.request('session/close', { sessionId });
  await expect.poll(() => isAlive(Number(project.read('pid')))).toBe(false);
});
