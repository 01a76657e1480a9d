import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JsonObject } from '../../../src/core/messages.ts';
import { readArguments } from '../../../src/features/mending/json.ts';
import { mendCall } from '../../../src/features/mending/names.ts';
import { startApp } from '../../support/app.ts';
import { call, model, play, workspace } from '../../support/index.ts';

const BLOCK = '<tool_call>\n{"name": "write", "arguments": {"path": "made.txt", "content": "hi"}}\n</tool_call>';

test.each([
  ['{"path": "a.txt",}', { path: 'a.txt' }],
  ["{'path': 'it\\'s \"a\"', all: True}", { path: 'it\'s "a"', all: true }],
  ['```json\n{"content": "one\n\ttwo"}\n```', { content: 'one\n\ttwo' }],
  ['{"pattern": "\\d+\\.js"}}', { pattern: '\\d+\\.js' }],
  ['{"a": "x" "b": [1, 2,]}', { a: 'x', b: [1, 2] }],
  ['"{\\"path\\": \\"a\\"}"', { path: 'a' }],
  ['{"path": "C:\\new\\dir"}', undefined],
  ['{"content": "say "hi" now"}', undefined],
  ['{"content": "a" "b"}', undefined],
  ['{"path": "a", "content": }', undefined],
  ['{"path": "a"}{"path": "b"}', undefined],
  ['{not json}', undefined],
])('reads %j as %j', async (text, expected) => {
  expect(await readArguments(text)).toEqual(expected);
});

test('mending keeps every value, and never completes a cut-off call', async () => {
  const text = fc.oneof(fc.string(), fc.string({ unit: fc.constantFrom(...'{}"\'\\,:\n0#“é') }));
  const objects = fc.record({ path: text, items: fc.array(fc.record({ text })), content: text });
  await fc.assert(
    fc.asyncProperty(objects, fc.nat(), async (args, at) => {
      const json = JSON.stringify(args);
      expect(await readArguments(`${json.slice(0, -1)},}`)).toEqual(args);
      expect(await readArguments(json.slice(0, at % json.length))).toBeUndefined();
    }),
    { numRuns: 500 },
  );
});

test('other names, numbers as strings and nearly valid JSON all run', async () => {
  const calls = [
    call('read_file', { file_path: 'a.txt', offset: '2', limit: '1' }),
    call('str_replace', "{filePath: 'a.txt', old_str: 'o', newString: '0', replace_all: 'True',}"),
    call('Bash', { cmd: 'cat a.txt', timeout: '5' }),
    call('shell', { command: ['bash', '-lc', 'echo hi'] }),
    call('grep', { arguments: { query: 'tw' } }),
    call('grep', { pattern: 'TW', case_sensitive: false }),
    call('write', '{"path": "cut.txt", "content": "function f() {}'),
  ];
  const { results, project } = await play({ 'a.txt': 'one\ntwo\n' }, [{ calls }]);
  expect(results).toEqual([
    '2\ttwo',
    expect.stringContaining('2 places'),
    '0ne\ntw0',
    'hi',
    'a.txt:2:tw0',
    'a.txt:2:tw0',
    expect.stringContaining('not a valid JSON'),
  ]);
  expect(project.exists('cut.txt')).toBe(false);
});

test('a call written as text runs, in each usual form', async () => {
  const { results, project } = await play({ 'a.txt': 'one\n' }, [
    BLOCK,
    '<think>Look.</think>{"name": "read", "parameters": {"path": "a.txt"}}',
    '<tool_call>\n<function=read>\n<parameter=path>\nmade.txt\n</parameter>\n</function>\n</tool_call>',
    '[TOOL_CALLS]glob[ARGS]{"pattern": "a.*"}',
    '<tools>{"tool": "glob", "args": {"pattern": "m*"}}</tools><|im_end|>',
  ]);
  expect(project.read('made.txt')).toBe('hi');
  expect(results).toEqual(['Created made.txt.', '1\tone', '1\thi', 'a.txt', 'made.txt']);
});

test('a mended call needs the usual approval', async () => {
  const { run, project } = await play({}, [BLOCK, call('bash', { cmd: 'touch ran' })], ['--mode', 'ask']);
  expect(run.code).toBe(4);
  expect([project.exists('made.txt'), project.exists('ran')]).toEqual([false, false]);
});

test.each([
  ['fenced in an explanation', [`A call looks like this:\n\`\`\`\n${BLOCK}\n\`\`\`\nThat is all.`], 1],
  ['repeated from a file', [call('read', { path: 'example.md' }), BLOCK], 2],
  ['that is indented', Array(5).fill(BLOCK.replace(/^/gm, '    ')), 3],
  ['that is unfinished', Array(5).fill(BLOCK.slice(0, -15)), 3],
  ['after an explanation, however often', Array(5).fill(`For example:\n${BLOCK}`), 3],
])('a call %s never runs', async (_, script, requests) => {
  const { run, project, model: scripted } = await play({ 'example.md': BLOCK }, script);
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('<tool_call>') });
  expect(project.exists('made.txt')).toBe(false);
  expect(scripted.requests).toHaveLength(requests);
});

test("a call repeated from the user's message never runs", async () => {
  const [project, scripted] = [workspace(), await model([BLOCK])];
  await project.run(['-p', `Print this: ${BLOCK}`, '--mode', 'full', ...scripted.flags()]);
  expect([scripted.requests.length, project.exists('made.txt')]).toEqual([1, false]);
});

test('one text stands for a list that holds it', async () => {
  const { results } = await play({ 'a.ts': 'function main() {}\nfunction other() {}\n' }, [
    { calls: ['main', '["main"'].map((symbols) => call('read', { path: 'a.ts', symbols })) },
  ]);
  expect(results).toEqual([expect.stringContaining('function main'), expect.stringContaining('Invalid arguments')]);
});

function mendedArguments(args: JsonObject, additionalProperties: boolean) {
  const parameters = { properties: { path: { type: 'string' } }, additionalProperties };
  const tools = new Map([['put', { name: 'put', description: '', parameters }]]);
  return mendCall({ type: 'call', id: 'a', name: 'put', args }, tools).args;
}

test('another name for an argument does not replace the right one', () => {
  expect(mendedArguments({ path: 'a', file: 'b' }, false)).toEqual({ path: 'a', file: 'b' });
});

test('an unknown argument in another script is not taken for a declared one', () => {
  const tools = new Map([['put', { name: 'put', description: '', parameters: { properties: { 路径: {} } } }]]);
  expect(mendCall({ type: 'call', id: 'a', name: 'put', args: { 备注: 'b' } }, tools).args).toEqual({ 备注: 'b' });
});

test('a tool that takes any argument gets an unknown one as it is', () => {
  expect(mendedArguments({ file: 'b' }, true)).toEqual({ file: 'b' });
});

test.each([
  ['a reply that was cut off', [{ text: BLOCK, cutOff: true }]],
  ['the definition of a tool', ['{"name": "list", "parameters": {"type": "object", "properties": {}}}']],
])('%s is not taken for a call', async (_, script) => {
  const { app } = await startApp(script, {}, { overrides: { mode: 'full' } });
  await app.send('task');
  expect(app.session.messages.filter(({ role }) => role === 'tool')).toEqual([]);
});

test('what a model without tools writes as a call never runs', async () => {
  const scripted = await model([], { side: ({ results }) => (results.length > 0 ? 'done' : BLOCK) });
  const { app, project } = await startApp([], {}, { overrides: { mode: 'full', baseUrl: scripted.url } });
  app.models.withoutTools.add(app.agent.model.info);
  await app.send('task');
  expect([scripted.sideRequests.length, project.exists('made.txt')]).toEqual([1, false]);
});

test('a tool that was offered and has gone is not taken for another', async () => {
  const { app, project } = await startApp([call('run', { command: 'touch ran' })], {}, { overrides: { mode: 'full' } });
  await app.prepareAgent();
  const { system, tools } = app.session.prefix!;
  app.session.setPrefix({ system, tools: [...tools, { name: 'run', description: 'Of a plugin', parameters: {} }] });
  await app.send('task');
  expect(project.exists('ran')).toBe(false);
});
