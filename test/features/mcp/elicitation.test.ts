import { expect, test } from 'vitest';
import type { Dialogs } from '../../../src/core/dialogs.ts';
import { startApp } from '../../support/app.ts';
import { call, play } from '../../support/index.ts';
import { mockServer, userSettings } from './support.ts';

const FILES = userSettings({ mcpServers: { s: mockServer({ names: ['request'], schema: { type: 'object' } }) } });
const form = (properties: object, required: string[] = []) =>
  call('mcp__s__request', {
    method: 'elicitation/create',
    params: { message: 'Which one?', requestedSchema: { type: 'object', properties, required } },
  });

/** A person who gives these answers in order: the label of an option, or typed text. */
async function answered(step: ReturnType<typeof form>, answers: (string | undefined)[]) {
  const dialogs: Dialogs = {
    show() {},
    edit: async () => undefined,
    input: async () => answers.shift(),
    async choose({ options }) {
      const answer = answers.shift();
      return options.find(({ label }) => label === answer)?.value;
    },
  };
  const { app, scripted } = await startApp([step], FILES, { dialogs, overrides: { mode: 'full' } });
  await app.send('task');
  return JSON.parse(scripted.results()[0] ?? '');
}

test('a person fills in the form, and is asked again for an answer that does not fit', async () => {
  const fields = {
    age: { type: 'integer', minimum: 1 },
    note: { type: 'string' },
    size: { type: 'string', oneOf: [{ const: 's', title: 'Small' }] },
    tags: { type: 'array', items: { type: 'string', enum: ['a', 'b'] } },
    sure: { type: 'boolean' },
  };
  expect(
    await answered(form(fields, ['age']), ['Answer it', '', 'ten', '0', '７', '', 'Small', 'No', 'Yes', 'No']),
  ).toEqual({
    action: 'accept',
    content: { age: 7, size: 's', tags: ['b'], sure: false },
  });
});

test.each([
  ['decline', ['Decline']],
  ['cancel', ['Answer it', 'first', undefined]],
])('the server gets a %s with no answers', async (action, answers) => {
  expect(await answered(form({ a: { type: 'string' }, b: { type: 'string' } }), answers)).toEqual({ action });
});

test.each([
  ['full', { type: 'boolean', default: true }, { action: 'accept', content: { sure: true } }],
  ['full', { type: 'boolean' }, { action: 'decline' }],
  ['ask', { type: 'boolean', default: true }, { action: 'decline' }],
])('with nobody to ask in %s mode, %j is answered with %j', async (mode, sure, answer) => {
  const { results, run } = await play(FILES, [form({ sure })], ['--mode', mode, '--allow', 'mcp__s']);
  expect(JSON.parse(results[0] ?? '')).toEqual(answer);
  expect(run.stderr).toContain('Which one?');
});

test('the roots are the project and the folders added to it', async () => {
  const { results, project } = await play(
    { ...FILES, '../a b/x': '' },
    [call('mcp__s__request', { method: 'roots/list' })],
    ['--add-dir', '../a b'],
  );
  expect(JSON.parse(results[0] ?? '').roots).toEqual([
    { uri: `file://${project.cwd}`, name: 'project' },
    { uri: `file://${project.root}/a%20b`, name: 'a b' },
  ]);
});
