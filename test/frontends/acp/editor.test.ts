import { expect, test } from 'vitest';
import { openEditor } from '../../support/editor.ts';
import { call, extendsRequest, model, workspace } from '../../support/index.ts';

const edit = call('edit', { path: 'a.txt', old_string: 'old', new_string: 'new' });

test('an editor approves an edit by its diff, follows the plan, and later loads the session', async () => {
  const project = workspace({ 'a.txt': 'old\n' });
  const scripted = await model([
    { reasoning: 'Hm', calls: [call('todo', { items: [{ text: 'Edit', status: 'in_progress' }] }), edit] },
    'Edited.',
  ]);
  const editor = await openEditor(project, scripted.flags());
  const { sessionId, modes } = await editor.newSession();
  expect(modes?.currentModeId).toBe('ask');

  expect(await editor.prompt(sessionId, 'change it')).toEqual({ stopReason: 'end_turn' });
  const diff = { type: 'diff', path: project.path('a.txt'), oldText: 'old\n', newText: 'new\n' };
  expect(editor.questions).toMatchObject([{ toolCall: { kind: 'edit', content: [diff] } }]);
  expect(project.read('a.txt')).toBe('new\n');
  expect(editor.of('tool_call_update').at(-1)).toMatchObject({ status: 'completed', content: [diff] });
  expect(editor.of('plan').at(-1).entries).toMatchObject([{ content: 'Edit', status: 'in_progress' }]);
  expect([editor.text('agent_thought_chunk'), editor.text()]).toEqual(['Hm', 'Edited.']);
  expect(await editor.close()).toBe(0);

  const later = await openEditor(project, scripted.flags());
  await later.load(sessionId);
  expect([later.text('user_message_chunk'), later.text(), later.of('tool_call').length]).toEqual([
    'change it',
    'Edited.',
    2,
  ]);
  await later.prompt(sessionId, 'and now?');
  expect(extendsRequest(scripted.requests[1]!, scripted.requests[2]!)).toBe(true);
});

test('a rejection, a change of mode, a slash command and a cancellation all take effect', async () => {
  const project = workspace({ 'a.txt': 'old\n' });
  const scripted = await model([edit, 'Left alone.', edit, 'Edited.', { text: 'Thinking aloud', fault: 'hang' }]);
  const editor = await openEditor(project, scripted.flags(), () => 'no');
  const { sessionId } = await editor.newSession();
  await editor.prompt(sessionId, 'one');
  expect(project.read('a.txt')).toBe('old\n');

  await editor.agent.request('session/set_mode', { sessionId, modeId: 'edit' });
  await editor.prompt(sessionId, 'two');
  expect([project.read('a.txt'), editor.questions.length]).toEqual(['new\n', 1]);
  await editor.prompt(sessionId, '/memory add Ship on Fridays');
  expect(editor.text()).toContain('Remembered');

  const turn = editor.prompt(sessionId, 'three');
  await expect.poll(editor.text).toContain('Thinking aloud');
  await editor.agent.notify('session/cancel', { sessionId });
  expect(await turn).toEqual({ stopReason: 'cancelled' });
});

test('a hand edit made while the question is open is asked about again', async () => {
  const project = workspace({ 'a.txt': 'old\n' });
  const editor = await openEditor(project, (await model([edit])).flags(), () => {
    project.write({ 'a.txt': 'old\nby hand\n' });
    return 'once';
  });
  await editor.prompt((await editor.newSession()).sessionId, 'go');
  expect(editor.questions).toHaveLength(2);
  expect(project.read('a.txt')).toBe('new\nby hand\n');
});

test('linked and embedded files reach the model, and a provider error reaches the editor', async () => {
  const project = workspace({ 'linked file.txt': 'linked words' });
  const scripted = await model([{ raw: { status: 400, body: { error: { message: 'No such model' } } } }]);
  const editor = await openEditor(project, scripted.flags());
  const { sessionId } = await editor.newSession();
  const prompt = [
    { type: 'text', text: 'Compare' },
    { type: 'resource_link', name: 'linked', uri: `file://${encodeURI(project.path('linked file.txt'))}` },
    { type: 'resource', resource: { uri: 'untitled:1', text: 'unsaved words' } },
  ];
  await expect(editor.agent.request('session/prompt', { sessionId, prompt })).rejects.toThrow('No such model');
  expect(scripted.requests[0]?.raw).toMatch(/unsaved words.*linked words/);
});

test('an editor is asked once about a whole reply, and may then decide one by one', async () => {
  const project = workspace({ 'a.txt': 'old\n' });
  const scripted = await model([{ calls: [edit, call('write', { path: 'b.txt', content: 'b\n' })] }, 'Done.']);
  const answers = ['each', 'once', 'no'];
  const editor = await openEditor(project, scripted.flags(), () => answers.shift());
  await editor.prompt((await editor.newSession()).sessionId, 'go');
  expect(editor.questions.map(({ toolCall }) => toolCall.content?.length)).toEqual([2, 1, 1]);
  expect([project.read('a.txt'), project.exists('b.txt')]).toEqual(['new\n', false]);
});

test('a command that follows a rejected edit is asked about once more, not twice', async () => {
  const project = workspace({ 'a.txt': 'old\n' });
  const scripted = await model([{ calls: [edit, call('shell', { command: 'touch made' })] }, 'Done.']);
  const answers = ['each', 'no', 'no'];
  const editor = await openEditor(project, scripted.flags(), () => answers.shift());
  await editor.prompt((await editor.newSession()).sessionId, 'go');
  expect(JSON.stringify(editor.questions.at(-1))).toContain('not applied as proposed');
  expect([editor.questions.length, project.exists('made')]).toEqual([3, false]);
});

test('a job that fails between prompts wakes the agent', async () => {
  const project = workspace();
  const command = 'until [ -e go ]; do sleep 0.02; done; echo boom; exit 1';
  const scripted = await model([call('shell', { command, background: true }), 'Started.', 'It crashed.']);
  const editor = await openEditor(project, [...scripted.flags(), '--mode', 'full']);
  await editor.prompt((await editor.newSession()).sessionId, 'serve');
  project.write({ go: '' });
  await expect.poll(() => editor.text()).toContain('It crashed.');
  expect(scripted.requests[2]?.items.at(-1)).toMatchObject({ text: expect.stringContaining('boom') });
});
