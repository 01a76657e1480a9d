import { expect, test } from 'vitest';
import { Draft } from '../../../src/frontends/tui/input/draft.ts';
import { createDialogs } from '../../../src/frontends/tui/prompts/dialogs.ts';
import { PromptQueue } from '../../../src/frontends/tui/prompts/queue.ts';

/** Dialogs that the agent opens, on a terminal that draws nothing. */
function agentDialogs() {
  const terminal: any = { width: 80, draw() {}, ring() {} };
  const draft = new Draft();
  const prompts = new PromptQueue(terminal, draft);
  return { draft, prompts, dialogs: createDialogs({ terminal, prompts, block() {} } as any, () => true) };
}

test('a secret never lands in the draft, even while a message is being typed', () => {
  const { draft, prompts, dialogs } = agentDialogs();
  draft.value = 'half a message';
  void dialogs.input({ title: 'Password:', secret: true });
  expect([prompts.press({ name: 'text', text: 's' }), prompts.current?.field?.value]).toEqual([true, 's']);
});

test('at a question from the agent, n answers by itself but y does not', () => {
  const { prompts, dialogs } = agentDialogs();
  const keys = ['n', 'y'] as const;
  void dialogs.choose({ title: 'Go on?', options: keys.map((key) => ({ label: key, value: key, key })) });
  expect(keys.map((text) => Boolean(prompts.current?.shortcut?.({ name: 'text', text })))).toEqual([true, false]);
});
