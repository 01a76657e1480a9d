import { expect, onTestFinished, test, vi } from 'vitest';
import { createAgent } from '../../../src/frontends/library/library.ts';
import type { AgentOptions } from '../../../src/frontends/library/types.ts';
import { copyNames, repository } from '../../features/worktrees/support.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import type { Workspace } from '../../support/workspace.ts';

async function agentIn({ cwd, env }: Workspace, script: Step[], options: AgentOptions = {}) {
  const scripted = await model(script);
  const connection = {
    provider: 'openai',
    protocol: 'openai-chat',
    baseUrl: `${scripted.url}/v1`,
    model: 'scripted',
  } as const;
  const agent = await createAgent({ cwd, env, ...connection, ...options });
  onTestFinished(() => agent.close());
  return { agent, scripted };
}

test('a run gives the value that fits the schema', async () => {
  const options = { outputSchema: { type: 'array' }, appendSystemPrompt: 'Be terse.' };
  const { agent, scripted } = await agentIn(workspace(), ['Two.', '[2]'], options);
  expect(await agent.run('Count')).toMatchObject({ status: 'done', output: [2] });
  expect(scripted.requests[0]?.system).toContain('Be terse.');
});

test('a session is resumed by the name that it was given', async () => {
  const project = workspace();
  const first = await agentIn(project, [], { name: 'nightly' });
  await first.agent.run('one');
  await first.agent.close();
  expect((await agentIn(project, [], { resume: 'nightly' })).agent.sessionId).toBe(first.agent.sessionId);
});

test('a slash command runs and gives what it showed', async () => {
  const project = workspace();
  const { agent } = await agentIn(project, [call('write', { path: 'a.txt', content: 'new' })], { mode: 'edit' });
  await agent.run('Write');
  expect(await agent.command('/undo')).toContain('a.txt');
  expect(project.exists('a.txt')).toBe(false);
  await expect(agent.command('hello')).rejects.toThrow('run()');
});

test('work in a copy reaches the project only when it is applied', async () => {
  const project = workspace({ 'a.txt': 'old' });
  project.commit();
  const inCopy = await agentIn(project, [call('write', { path: 'b.txt', content: 'new' })], {
    mode: 'edit',
    worktree: 'try',
  });
  await inCopy.agent.run('Write');
  await inCopy.agent.close();
  expect(project.exists('b.txt')).toBe(false);
  await (await agentIn(project, [], { approve: () => true })).agent.command('/worktree apply try');
  expect(project.read('b.txt')).toBe('new');
});

const write = call('write', { path: 'a', content: 'asked' });

test('only true from approve lets a call run', async () => {
  const project = workspace();
  const { agent, scripted } = await agentIn(project, [write], { approve: () => 'no' as unknown as boolean });
  await agent.run('Write');
  expect([scripted.results().length, project.exists('a')]).toEqual([1, false]);
});

test('a listener that changes an event does not change what a run gives', async () => {
  const { agent } = await agentIn(workspace(), [write], {
    onEvent: (event) => event.type === 'result' && event.denied.pop(),
  });
  expect((await agent.run('Write')).denied).toHaveLength(1);
});

test('a listener that throws costs only a warning', async () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const fault = new Error('In the listener');
  const { agent } = await agentIn(workspace(), [], {
    onEvent() {
      throw fault;
    },
  });
  expect((await agent.run('Go')).status).toBe('done');
  expect(warn).toHaveBeenCalledWith(fault);
});

test('a run whose signal has fired already sends nothing', async () => {
  const { agent, scripted } = await agentIn(workspace(), []);
  const { status } = await agent.run('Go', { signal: AbortSignal.abort() });
  expect([status, scripted.requests]).toEqual(['interrupted', []]);
});

test('a key of the wrong type is not repeated in the error', async () => {
  const apiKey = Buffer.from('invented-key') as unknown as string;
  await expect(agentIn(workspace(), [], { apiKey })).rejects.toThrow(/^(?!.*invented-key).*apiKey/s);
});

test('an agent that cannot start leaves no copy behind', async () => {
  const project = repository();
  await expect(agentIn(project, [], { worktree: true, resume: 'nothing' })).rejects.toThrow();
  expect(copyNames(project)).toEqual([]);
});
