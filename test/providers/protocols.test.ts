import { expect, test } from 'vitest';
import { type AssistantMessage, callsOf, type Message } from '../../src/core/messages.ts';
import { call, model } from '../support/index.ts';
import { client, sse, user } from './support.ts';

const withResults = (reply: AssistantMessage): Message[] => [
  reply,
  ...callsOf(reply).map(({ id, name }) => ({ role: 'tool', callId: id, name, ok: true, output: 'result' }) as const),
];
const THINK_AND_CALL = {
  reasoning: 'Let me see.',
  text: 'Reading.',
  calls: [call('read', { path: 'a' }), call('read', { path: 'b' })],
};
const delta = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });

async function secondRequest(provider: string, first: object = THINK_AND_CALL, settings = {}) {
  const scripted = await model([first]);
  const { ask } = client(provider, scripted.url, settings);
  await ask([user('hi'), ...withResults(await ask()), user('more')]);
  return scripted.requests[1]!;
}

test('Anthropic gets its signed thinking back, with cache marks and the binding control', async () => {
  const { body, headers, raw } = await secondRequest('anthropic', THINK_AND_CALL, { apiKey: 'key' });
  expect(headers).toMatchObject({
    'x-api-key': 'key',
    'anthropic-version': '2023-06-01',
    'anthropic-beta': expect.stringContaining('thinking-binding'),
  });
  expect(body.thinking).toEqual({
    type: 'adaptive',
    display: 'summarized',
    block_binding: { prefix_mismatch_behavior: 'drop_block' },
  });
  expect(body.messages[1].content[0]).toEqual({
    type: 'thinking',
    thinking: 'Let me see.',
    signature: expect.stringMatching(/^signed-/),
  });
  expect(body.messages[2].content.map(({ type }: any) => type)).toEqual(['tool_result', 'tool_result']);
  expect(raw.match(/cache_control/g)).toHaveLength(3);
});

test.each([
  ['anthropic', 'claude-sonnet-5-6', 'off', { thinking: { type: 'adaptive' }, output_config: { effort: 'low' } }],
  ['anthropic', 'claude-haiku-4-5', 'low', { thinking: { type: 'enabled', budget_tokens: 2048 } }],
  ['xai', 'grok-4.7', 'off', { reasoning: { effort: 'low' } }],
  ['google', 'gemini-2.5-flash', 'low', { generationConfig: { thinkingConfig: { thinkingBudget: 2048 } } }],
  [
    'google',
    'gemini-flash-latest',
    'high',
    { generationConfig: { thinkingConfig: { thinkingLevel: 'high', includeThoughts: true } } },
  ],
  ['google', 'gemini-2.5-pro', 'off', { generationConfig: { thinkingConfig: { thinkingBudget: 128 } } }],
  ['deepseek', 'deepseek-flash', 'low', { thinking: { type: 'enabled' }, reasoning_effort: 'low' }],
  ['deepseek', 'deepseek-v4-pro', 'off', { thinking: { type: 'disabled' } }],
  ['groq', 'openai/gpt-oss-120b', 'high', { reasoning_effort: 'high' }],
] as const)('%s %s is asked for thinking %s in a form that it accepts', async (provider, id, thinking, expected) => {
  const scripted = await model();
  await client(provider, scripted.url, { model: id }).ask(undefined, { thinking });
  expect(scripted.requests[0]?.body).toMatchObject(expected);
  expect(scripted.requests[0]?.raw).not.toMatch(/temperature|tool_choice/);
});

test('Responses replays encrypted reasoning and the phase, and keeps tools lax', async () => {
  const { body } = await secondRequest('xai');
  expect(body).toMatchObject({
    store: false,
    include: ['reasoning.encrypted_content'],
    tools: [{ type: 'function', name: 'read', strict: false }],
  });
  expect(body.input.slice(1, 4)).toMatchObject([
    { encrypted_content: expect.any(String) },
    { phase: 'commentary' },
    { id: expect.stringMatching(/^fc_/) },
  ]);
});

test('Responses drops reasoning without encrypted content, and the ids that depend on it', async () => {
  const done = (output_index: number, item: object) => ({ type: 'response.output_item.done', output_index, item });
  const body = sse(
    done(0, { type: 'reasoning', id: 'rs_1', summary: [{ text: 'Hm' }] }),
    done(1, { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'read', arguments: '{}' }),
    { type: 'response.completed', response: {} },
  );
  expect((await secondRequest('xai', { raw: { body } })).raw).not.toMatch(/rs_1|fc_1/);
});

test('Gemini gets each signature on its own part, and all results in one turn', async () => {
  const { body } = await secondRequest('google');
  expect(body.contents[1].parts.map((part: any) => Boolean(part.thoughtSignature))).toEqual([false, true, false]);
  expect(body.contents[2].parts).toEqual(
    Array(2).fill({ functionResponse: { name: 'read', response: { output: 'result' } } }),
  );
});

test('Gemini is asked for the rest of a reply that it says continues', async () => {
  const first = sse({
    candidates: [{ content: { parts: [{ text: 'One ' }] }, finishReason: 'CONTINUATION', continuationToken: 'next' }],
  });
  const scripted = await model([{ raw: { body: first } }, 'two']);
  expect(await client('google', scripted.url).ask()).toMatchObject({ stop: 'end', parts: [{ text: 'One two' }] });
  expect(scripted.requests[1]?.body.continuationToken).toBe('next');
});

test('DeepSeek gets reasoning_content on every assistant message', async () => {
  expect((await secondRequest('deepseek')).body.messages[2].reasoning_content).toBe('Let me see.');
  expect((await secondRequest('deepseek', { text: 'Plain' })).body.messages[2].reasoning_content).toBe('');
});

test('Mistral gets short ids, no stream options, and a reply between a result and the user', async () => {
  const { body } = await secondRequest('mistral', { calls: THINK_AND_CALL.calls });
  expect(body.stream_options).toBeUndefined();
  expect(body.messages.map(({ role }: any) => role)).toEqual([
    'system',
    'user',
    'assistant',
    'tool',
    'tool',
    'assistant',
    'user',
  ]);
  expect(body.messages[3].tool_call_id).toMatch(/^[a-z\d]{9}$/);
});

test('reasoning details are merged and echoed, with any extra content on calls', async () => {
  const detail = (more: object) => delta({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
  const signedCall = {
    id: 'c',
    function: { name: 'read', arguments: '{}' },
    extra_content: { google: { thought_signature: 'g' } },
  };
  const body = sse(
    detail({ text: 'a' }),
    detail({ text: 'b' }),
    detail({ signature: 's' }),
    delta({ tool_calls: [signedCall] }, 'tool_calls'),
  );
  expect((await secondRequest('openrouter', { raw: { body } })).body.messages[2]).toMatchObject({
    reasoning_details: [{ text: 'ab', signature: 's' }],
    tool_calls: [{ extra_content: signedCall.extra_content }],
  });
});

test('irregular call deltas still give whole calls', async () => {
  const pieces = [
    { index: 0, id: 'a', function: { name: 'read', arguments: null } },
    { index: 0, id: '', function: { name: 'read', arguments: '{"path":' } },
    { id: null, function: { name: null, arguments: '"x"}' } },
    { index: 0, id: 'b', function: { name: 'list' } },
    { index: 1, id: 'b', function: { name: 'list', arguments: '{"depth":2}' } },
    { index: 1, id: '', function: { name: 'list', arguments: '{"depth":3}' } },
  ];
  const scripted = await model([
    { raw: { body: `: hello\n\n${sse(...pieces.map((piece) => delta({ tool_calls: [piece] })), '[DONE]')}` } },
  ]);
  const calls = callsOf(await client('groq', scripted.url).ask());
  expect(calls.map(({ name, args }) => [name, args])).toEqual([
    ['read', { path: 'x' }],
    ['list', {}],
    ['list', { depth: 2 }],
    ['list', { depth: 3 }],
  ]);
  expect(new Set(calls.map(({ id }) => id)).size).toBe(4);
});

test('a call that a filter stopped is withdrawn', async () => {
  const body = sse(delta({ tool_calls: [{ id: 'a', function: { name: 'read', arguments: '{}' } }] }, 'content_filter'));
  const reply = await client('groq', (await model([{ raw: { body } }])).url).ask();
  expect(reply).toMatchObject({ stop: 'refusal', parts: [] });
});

test('Responses takes arguments that come only with the finished response', async () => {
  const item = { type: 'function_call', call_id: 'c', name: 'read', arguments: '' };
  const body = sse(
    { type: 'response.output_item.added', output_index: 0, item },
    { type: 'response.completed', response: { output: [{ ...item, arguments: '{"path":"a"}' }] } },
  );
  expect((await client('xai', (await model([{ raw: { body } }])).url).ask()).parts).toMatchObject([
    { args: { path: 'a' } },
  ]);
});

test('Gemini gets enum for const', async () => {
  const scripted = await model();
  const parameters = { properties: { const: { const: 'a' } } };
  await client('google', scripted.url).ask(undefined, { tools: [{ name: 't', description: '', parameters }] });
  expect(scripted.requests[0]?.raw).toContain('{"properties":{"const":{"enum":["a"]}}}');
});

test('Anthropic gets no blank text, odd tool name or final thinking, and keeps its beta beside one of the user', async () => {
  const scripted = await model([{ calls: [call('functions.read')] }]);
  const { ask } = client('anthropic', scripted.url, { headers: { 'Anthropic-Beta': 'mine' } });
  const reply = await ask();
  reply.parts.push({ type: 'reasoning', text: 'Hm', replay: { signature: 's' } });
  await ask([user(''), ...withResults(reply)]);
  expect(scripted.requests[1]?.body.messages[1].content).toMatchObject([{ name: 'functions_read' }]);
  expect(scripted.requests[1]?.headers['anthropic-beta']).toMatch(/^thinking-binding.*,mine$/);
});

test('after a switch, the other service sees no signature, and the first gets its own back', async () => {
  const scripted = await model([THINK_AND_CALL, 'From Gemini']);
  const [claude, gemini] = [client('anthropic', scripted.url), client('google', scripted.url)];
  const history = [user('half a pair \ud83d'), ...withResults(await claude.ask())];
  await claude.ask([...history, await gemini.ask(history), user('back')]);
  expect(scripted.requests[1]?.raw).not.toMatch(/signed-|Let me see/);
  expect(scripted.requests[1]?.raw).toContain('skip_thought_signature_validator');
  expect(scripted.requests[2]?.raw).toContain('signed-');
});

test('a call whose id the history already holds gets a new one', async () => {
  const body = sse(
    delta({ tool_calls: [{ id: 'call_0', function: { name: 'read', arguments: '{}' } }] }, 'tool_calls'),
  );
  const { ask } = client('groq', (await model({ raw: { body } })).url);
  const second = await ask([user('hi'), ...withResults(await ask())]);
  expect(callsOf(second).map(({ id }) => id === 'call_0')).toEqual([false]);
});

test.each([
  ['anthropic', '"is_error":true'],
  ['google', '{"error":"result"}'],
])('%s is told that a call failed', async (provider, mark) => {
  const scripted = await model([call('read')]);
  const { ask } = client(provider, scripted.url);
  const [reply, result] = withResults(await ask());
  await ask([user('hi'), reply!, { ...result, ok: false } as Message]);
  expect(scripted.requests[1]?.raw).toContain(mark);
});
