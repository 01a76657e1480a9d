import { expect, test } from 'vitest';
import { openEditor } from '../../support/editor.ts';
import { model, workspace } from '../../support/index.ts';

test('the model picker lists the models of the server, and a choice takes effect', async () => {
  const scripted = await model([], { routes: { '/v1/models': { data: [{ id: 'scripted' }, { id: 'org/other' }] } } });
  const editor = await openEditor(workspace(), scripted.flags());
  const { sessionId, configOptions } = await editor.newSession();
  expect(configOptions?.find(({ category }) => category === 'model')).toMatchObject({
    currentValue: 'openai/scripted',
    options: [{ value: 'openai/scripted' }, { value: 'openai/org/other' }],
  });
  await editor.agent.request('session/set_config_option', { sessionId, configId: 'model', value: 'openai/org/other' });
  await editor.prompt(sessionId, 'task');
  expect(scripted.requests.at(-1)?.body.model).toBe('org/other');
});

test('the pickers follow a change that a command makes', async () => {
  const editor = await openEditor(workspace(), (await model()).flags());
  await editor.prompt((await editor.newSession()).sessionId, '/mode edit');
  expect(editor.of('config_option_update').at(-1).configOptions[0]).toMatchObject({ id: 'mode', currentValue: 'edit' });
});

test('an editor with a terminal is told to run the login in it, and any other is told how', async () => {
  const project = workspace();
  const { agent } = await openEditor(project, []);
  const methods = async (terminal: boolean) =>
    (await agent.request('initialize', { protocolVersion: 1, clientCapabilities: { auth: { terminal } } })).authMethods;
  expect(await methods(true)).toMatchObject([{ type: 'terminal', args: ['login'] }]);
  expect(await methods(false)).toEqual([
    { id: 'login', name: expect.any(String), description: expect.stringContaining('weft login') },
  ]);
  expect((await project.run(['acp', 'login'])).stderr).toBe((await project.run(['login'])).stderr);
});

test('authentication succeeds only once a provider is set up', async () => {
  const authenticate = async (flags: string[]) =>
    (await openEditor(workspace(), flags)).agent.request('authenticate', { methodId: 'login' });
  await expect(authenticate([])).rejects.toMatchObject({ code: -32000 });
  await expect(authenticate((await model()).flags())).resolves.toEqual({});
});

test('/status and /help answer before a provider is set up', async () => {
  const editor = await openEditor(workspace(), []);
  const { sessionId } = await editor.newSession();
  for (const line of ['/status', '/help']) await editor.prompt(sessionId, line);
  expect(editor.text()).toMatch(/Mode: ask.*\/undo/s);
});

test('a refusal has its own stop reason', async () => {
  const chunk = { choices: [{ index: 0, delta: { refusal: 'No.' }, finish_reason: 'content_filter' }] };
  const raw = {
    headers: { 'content-type': 'text/event-stream' },
    body: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`,
  };
  const editor = await openEditor(workspace(), (await model([{ raw }])).flags());
  expect(await editor.prompt((await editor.newSession()).sessionId, 'task')).toEqual({ stopReason: 'refusal' });
});

test('/help names no key of the terminal', async () => {
  const editor = await openEditor(workspace(), (await model()).flags());
  await editor.prompt((await editor.newSession()).sessionId, '/help');
  expect(editor.text()).toContain('/status');
  expect(editor.text()).not.toMatch(/Ctrl\+|Esc|Shift\+/);
});
