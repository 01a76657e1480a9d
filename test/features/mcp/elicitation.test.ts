import { once } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import type { Dialogs } from '../../../src/core/dialogs.ts';
import { elicit } from '../../../src/features/mcp/elicitation.ts';
import { startApp } from '../../support/app.ts';
import { call, play } from '../../support/index.ts';
import { mockServer, userSettings } from './support.ts';

afterEach(() => vi.useRealTimers());

const FILES = userSettings({
  mcpServers: { s: mockServer({ names: ['request', 'request_and_hang'], schema: { type: 'object' } }) },
});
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

const HOUR_MS = 3_600_000;

/** The result of a call whose form is declined after an hour of a fake clock. */
async function declinedLate(tool: string, afterwards = () => {}) {
  const choose = async ({ options }: any) => {
    vi.advanceTimersByTime(HOUR_MS);
    setImmediate(afterwards);
    return options[0].value;
  };
  const step = () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    return { ...form({}), name: tool };
  };
  const { app, scripted } = await startApp([step], FILES, {
    dialogs: { choose } as Dialogs,
    overrides: { mode: 'full' },
  });
  await app.send('task');
  return scripted.results()[0];
}

test("the time that a person spends on a form does not count against the call's limit", async () => {
  expect(await declinedLate('mcp__s__request')).toBe('{"action":"decline"}');
});

test('a call that stays silent after its form times out', async () => {
  const result = await declinedLate('mcp__s__request_and_hang', () => vi.advanceTimersByTime(HOUR_MS));
  expect(result).toBe('MCP server s: Request timed out');
});

const CONFIRMATION = { message: 'Delete it all?', requestedSchema: { properties: {} } };

test('with nobody to ask, a bare confirmation is declined even in full mode', async () => {
  const { app } = await startApp([], {}, { overrides: { mode: 'full' } });
  expect(await elicit(app, 's', CONFIRMATION, new AbortController().signal)).toEqual({ action: 'decline' });
});

test('a form that is still open at the end of the turn is cancelled', async () => {
  const choose = (_: unknown, signal: AbortSignal) => once(signal, 'abort').then(() => undefined);
  const { app } = await startApp([], {}, { dialogs: { choose } as Dialogs });
  const answer = elicit(app, 's', CONFIRMATION, new AbortController().signal);
  await app.send('task');
  expect(await answer).toEqual({ action: 'cancel' });
});
