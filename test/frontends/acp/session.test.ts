import { expect, onTestFinished, test } from 'vitest';
import type { Overrides } from '../../../src/config/settings.ts';
import { EditorSession } from '../../../src/frontends/acp/session.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import type { Files } from '../../support/workspace.ts';

/** A session in this process, whose editor answers each question with an option that was not offered. */
async function open(script: Step[], files: Files = {}, more: Overrides = {}) {
  const [project, scripted] = [workspace(files), await model(script)];
  const sent: any[] = [];
  const client: any = {
    notify: async (_method: string, { update }: any) => sent.push(update),
    async request(_method: string, question: unknown) {
      sent.push(question);
      return { outcome: { outcome: 'selected', optionId: 'unknown' } };
    },
  };
  const overrides = {
    provider: 'openai',
    protocol: 'openai-chat',
    baseUrl: `${scripted.url}/v1`,
    model: 'scripted',
    ...more,
  } as const;
  const session = await EditorSession.open(client, { cwd: project.cwd, env: project.env, overrides });
  onTestFinished(() => session.close());
  await session.announce();
  const prompt = (text: string, attached?: string) =>
    session.prompt([
      { type: 'text', text },
      ...(attached ? [{ type: 'resource', resource: { uri: 'untitled:1', text: attached } } as const] : []),
    ]);
  return { project, scripted, session, sent, prompt };
}

test('an answer that was not offered is a no', async () => {
  const { project, prompt } = await open([call('write', { path: 'a.txt', content: 'x' })]);
  await prompt('go');
  expect(project.exists('a.txt')).toBe(false);
});

test('a choice reaches the editor with its secrets masked', async () => {
  const { session, sent } = await open([], { '.env': 'API_TOKEN=canary-51f0c2aa\n' });
  await session.app.dialogs?.choose({ title: 'Use canary-51f0c2aa?', options: [] });
  expect(JSON.stringify(sent)).toContain('Use [secret');
  expect(JSON.stringify(sent)).not.toContain('canary');
});

test('a file that came with a command does not go with the next prompt', async () => {
  const { scripted, prompt } = await open([]);
  await prompt('/status', 'unsaved words');
  await prompt('go');
  expect(scripted.requests[0]?.raw).not.toContain('unsaved words');
});

test('a long embedded file is cut to fit', async () => {
  const { scripted, prompt } = await open([], {}, { context: 1_000_000 });
  await prompt('go', 'a line of text\n'.repeat(20_000));
  expect(scripted.requests[0]?.raw.length).toBeLessThan(150_000);
});

test('a turn that reaches the limit of steps has its own stop reason', async () => {
  const { prompt } = await open([call('list'), call('list')], {}, { maxSteps: 1 });
  expect(await prompt('go')).toBe('max_turn_requests');
});

test('the editor is told what the session has cost', async () => {
  const config = { providers: { openai: { price: { input: 2, output: 0 } } } };
  const { sent, prompt } = await open([{ text: 'ok', inputTokens: 1000 }], { '~/.weft/config.json': config });
  await prompt('go');
  expect(sent.find(({ sessionUpdate }) => sessionUpdate === 'usage_update').cost).toEqual({
    amount: 0.002,
    currency: 'USD',
  });
});
