import { expect, test } from 'vitest';
import { loadSchema } from '../../../src/features/scripting/schema.ts';
import { startApp } from '../../support/app.ts';
import { call, extendsRequest, model, play, workspace } from '../../support/index.ts';

const SCHEMA = { 's.json': { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] } };
const FLAGS = ['--output-schema', 's.json'];

test('appended text ends the system prompt, and reaches a resumed session as a message', async () => {
  const [project, scripted] = [workspace(), await model()];
  await project.run(['-p', 'one', '--append-system-prompt', 'Be terse.', ...scripted.flags()]);
  await project.run(['-c', '-p', 'two', '--append-system-prompt', 'Use French.', ...scripted.flags()]);
  const [first, second] = scripted.requests;
  expect(first?.system).toMatch(/Be terse\.$/);
  expect(first?.raw.match(/Be terse/g)).toHaveLength(1);
  expect([second?.raw.includes('Use French.'), extendsRequest(first!, second!)]).toEqual([true, true]);
});

test.each([
  '{"count": 12345678901234567890}',
  'Here it is:\n```json\n{"count": 12345678901234567890}\n```',
  'Here:\r\n```json\r\n{"count": 12345678901234567890}\r\n```\r\nSee {x}.',
  'So: {"count": 12345678901234567890}.',
])('stdout is the one value that fits, as it was written: %j', async (reply) => {
  const { run, model } = await play(SCHEMA, [reply], FLAGS);
  expect(run).toMatchObject({ code: 0, stdout: '{"count": 12345678901234567890}\n' });
  expect(model.requests[0]?.raw).toContain('integer\\"}},\\"required');
});

test('an answer that misses the schema is sent back with the reason', async () => {
  const { run, model } = await play(SCHEMA, ['{"count": "two"}', '{"count": 2}'], [...FLAGS, '--json']);
  expect(model.requests[1]?.items.at(-1)).toMatchObject({ text: expect.stringContaining('#/count') });
  expect(run.events.at(-1)).toMatchObject({ status: 'done', text: '{"count": 2}', output: { count: 2 } });
});

test('after three corrections the run exits 1 and prints nothing', async () => {
  const { run, model } = await play(SCHEMA, ['a', 'b', 'c', 'd', '{"count": 2}'], FLAGS);
  expect([run.code, run.stdout, model.requests.length]).toEqual([1, '', 4]);
});

test('a run that a limit ends without a fitting answer exits 1 too', async () => {
  const { run } = await play(SCHEMA, ['a', '{"count": 2}'], [...FLAGS, '--max-steps', '1']);
  expect([run.code, run.stdout]).toEqual([1, '']);
});

test.each([
  {},
  { 's.json': '{' },
  { 's.json': { $ref: '#/nothing' } },
  { 's.json': { properties: { a: { $ref: '#/nothing' } } } },
  { 's.json': { items: { pattern: '(' } } },
])('a schema that cannot be used costs no request: %j', async (files) => {
  const { run, model } = await play(files, [], FLAGS);
  expect([run.code, model.requests.length]).toEqual([2, 0]);
  expect(run.stderr).toContain('s.json');
});

test('the schema is found from where weft was started, also in a copy of the project', async () => {
  const [project, scripted] = [workspace({ '../s.json': SCHEMA['s.json'] }), await model(['{"count": 1}'])];
  project.commit();
  const run = await project.run(['-p', 'task', '-w', '--output-schema', '../s.json', ...scripted.flags()]);
  expect(run).toMatchObject({ code: 0, stdout: '{"count": 1}\n' });
});

test("a schema in a provider's wrapper holds, also when it is given as text", async () => {
  const wrapped = JSON.stringify({ type: 'json_schema', json_schema: { name: 'n', schema: SCHEMA['s.json'] } });
  const { run } = await play({}, ['{"other": 1}', '{"count": 1}'], ['--output-schema', wrapped]);
  expect(run.stdout).toBe('{"count": 1}\n');
});

test.each([
  [{ count: 1, title: 'An example of the answer' }, 'any answer would fit'],
  [{ properties: { count: { type: 'int' } } }, '#/properties/count/type'],
  [{ items: { anyOf: [{ required: true }] } }, '#/items/anyOf/0/required'],
])('the schema %j is refused with its fault', (schema, fault) => expect(loadSchema(schema)).rejects.toThrow(fault));

test.each([{}, { $ref: '#/$defs/a', $defs: { a: { type: ['string', 'null'], example: { type: 'car' } } } }])(
  'the schema %j is taken',
  (schema) => expect(loadSchema(schema)).resolves.toEqual(schema),
);

const WITH_SCHEMA = { overrides: { outputSchema: SCHEMA['s.json'] } };

test('each turn has three corrections of its own', async () => {
  const turn = ['a', 'b', '{"count": 1}'];
  const { app } = await startApp([...turn, ...turn], {}, WITH_SCHEMA);
  await app.send('one');
  expect((await app.send('two')).status).toBe('done');
});

test("a sub-agent's answer need not fit the schema", async () => {
  const { app, scripted } = await startApp(
    [call('agent', { task: 't' }), 'In prose.', '{"count": 1}'],
    {},
    WITH_SCHEMA,
  );
  await app.send('go');
  expect(scripted.results()).toEqual(['In prose.']);
});
