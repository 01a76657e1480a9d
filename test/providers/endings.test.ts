import { expect, test } from 'vitest';
import { call, model, play } from '../support/index.ts';
import { client, sse } from './support.ts';

const chat = (finish_reason: string, more = {}) =>
  sse({ choices: [{ delta: { content: 'Half' }, finish_reason, ...more }] }, '[DONE]');
const gemini = (finishReason: string) => sse({ candidates: [{ finishReason }] });
const BAD_ENDINGS = [
  ['groq', 'network_error', chat('network_error')],
  ['openrouter', 'MALFORMED_RESPONSE', chat('stop', { native_finish_reason: 'MALFORMED_RESPONSE' })],
  ['groq', 'Bad call', sse({ error: { code: 'tool_use_failed', message: 'Bad call', status_code: 400 } })],
  ['google', 'MALFORMED_RESPONSE', gemini('MALFORMED_RESPONSE')],
  ['google', 'OTHER', gemini('OTHER')],
  ['anthropic', 'novel', sse({ type: 'message_delta', delta: { stop_reason: 'novel' } }, { type: 'message_stop' })],
  ['xai', 'cancelled', sse({ type: 'response.completed', response: { status: 'cancelled' } })],
  ['xai', 'novel', sse({ type: 'response.incomplete', response: { incomplete_details: { reason: 'novel' } } })],
  ['ollama', 'unload', '{"done":true,"done_reason":"unload"}\n'],
] as const;

test('a reply with a bad or unknown ending is asked for twice more, and then named', async () => {
  await Promise.all(
    BAD_ENDINGS.map(async ([provider, reason, body]) => {
      const scripted = await model({ raw: { body } });
      await expect(client(provider, scripted.url).ask()).rejects.toThrow(reason);
      expect(scripted.requests.length, reason).toBe(3);
    }),
  );
});

test('an empty reply after a result is nudged', async () => {
  const { run } = await play({}, [call('list'), { text: '' }, 'Nothing there.']);
  expect(run).toMatchObject({ code: 0, stdout: 'Nothing there.\n' });
});

test('replies that stay empty fail the run', async () => {
  const { run, model } = await play({}, [call('list'), { text: '' }, { text: ' ' }, { text: '' }]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('try another model') });
  expect(model.rejections).toEqual([]);
});

test('a reply that promises a call and holds none is asked for again', async () => {
  const { run, model } = await play({}, [{ raw: { body: chat('tool_calls') } }, 'Fine']);
  expect([run.stdout, model.requests[1]?.raw]).toEqual(['Fine\n', expect.stringContaining('Send it again')]);
});

test('calls that stay malformed are not blamed on the output limit', async () => {
  const { run } = await play({}, Array(3).fill({ raw: { body: chat('tool_calls') } }));
  expect(run).toMatchObject({ code: 3, stderr: expect.stringContaining('malformed') });
});

test('a call in the older function_call form runs', async () => {
  const delta = { function_call: { name: 'read', arguments: '{"path":"a"}' } };
  const { results } = await play({ a: 'hello' }, [{ raw: { body: chat('function_call', { delta }) } }]);
  expect(results).toEqual([expect.stringContaining('hello')]);
});

test('a reply that a filter stops fails the run', async () => {
  const { run } = await play({}, [{ raw: { body: chat('content_filter') } }]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('declined') });
});

test.each([
  [
    'groq',
    {
      choices: [
        {
          finish_reason: 'tool_calls',
          message: { content: 'Hi', tool_calls: [{ id: 'a', function: { name: 'read', arguments: '{"n":1}' } }] },
        },
      ],
    },
  ],
  [
    'anthropic',
    {
      stop_reason: 'tool_use',
      content: [
        { type: 'text', text: 'Hi' },
        { type: 'tool_use', id: 'a', name: 'read', input: { n: 1 } },
      ],
    },
  ],
  [
    'xai',
    {
      status: 'completed',
      output: [
        { type: 'message', content: [{ type: 'output_text', text: 'Hi' }] },
        { type: 'function_call', call_id: 'a', name: 'read', arguments: '{"n":1}' },
      ],
    },
  ],
  [
    'google',
    [
      { candidates: [{ content: { parts: [{ text: 'Hi' }] } }] },
      {
        candidates: [
          { finishReason: 'STOP', content: { parts: [{ functionCall: { name: 'read', args: { n: 1 } } }] } },
        ],
      },
    ],
  ],
])('%s behind a gateway that answers with whole JSON', async (provider, document) => {
  const scripted = await model([{ raw: { body: JSON.stringify(document, null, 2) } }]);
  expect((await client(provider, scripted.url).ask()).parts).toMatchObject([
    { text: 'Hi' },
    { name: 'read', args: { n: 1 } },
  ]);
});

test.each([
  ['\n<think>a < b</think>\n\nYes <think>', 'a < b', 'Yes <think>'],
  ['<thought>a</thought>\n<thinking>b</thinking> Yes', 'ab', 'Yes'],
  ['<th> is a cell', '', '<th> is a cell'],
  ['<thi', '', '<thi'],
  ['Use <think>x</think>', '', 'Use <think>x</think>'],
])('%j is split into reasoning and text however it is streamed', async (whole, reasoning, text) => {
  const ways = ['groq', 'ollama', 'xai', 'anthropic', 'google'].flatMap((provider) =>
    [[whole], [...whole]].map((pieces) => ({ provider, pieces })),
  );
  for (const { provider, pieces } of ways) {
    const { parts } = await client(provider, (await model([{ text: pieces }])).url).ask();
    const of = (type: string) => parts.map((part) => (part.type === type ? (part as any).text : '')).join('');
    expect([of('reasoning'), of('text')]).toEqual([reasoning, text]);
  }
});

test('reasoning and text that arrive together with an error are still told, in their order', async () => {
  const deltas = [{ reasoning_content: 'a' }, { reasoning_content: 'b' }, { content: 'c' }, { content: 'd' }];
  const body = sse(...deltas.map((delta) => ({ choices: [{ delta }] })), { error: { message: 'Bad key', code: 401 } });
  const { ask, events } = client('groq', (await model({ raw: { body } })).url);
  await expect(ask()).rejects.toThrow();
  const told = events.flatMap((event) =>
    'delta' in event ? [...event.delta].map((one) => `${event.type} ${one}`) : [],
  );
  expect(told).toEqual(['reasoning a', 'reasoning b', 'text c', 'text d']);
});

const half = sse({ choices: [{ delta: { content: 'Half' } }] });

test.each([
  sse({ object: 'error', message: 'Engine died' }, { choices: [{ finish_reason: 'stop' }] }),
  sse({ detail: 'Engine died' }, { choices: [], usage: { prompt_tokens: 1 } }),
  sse('[ERROR] Engine died'),
  'error: {"message":"Engine died"}\n\n',
  '{"error":"Engine died"}\n\n',
])("a failure in a server's own form is no success, though the stream closes as usual: %j", async (failure) => {
  const raw = { headers: { 'x-should-retry': 'false' }, body: half + failure + sse('[DONE]') };
  await expect(client('groq', (await model({ raw })).url).ask()).rejects.toThrow('Engine died');
});

test('an unknown event within a reply that gives no reason for its end is ignored', async () => {
  const body = sse({ type: 'ping' }, 'ping') + half + sse('[DONE]');
  expect((await client('groq', (await model({ raw: { body } })).url).ask()).stop).toBe('end');
});

test.each([
  ['length', 'length'],
  ['content_filter', 'refusal'],
])('a stop that follows the reason %s does not hide it', async (reason, stop) => {
  const body = half + sse(...[reason, 'stop'].map((finish_reason) => ({ choices: [{ finish_reason }] })), '[DONE]');
  expect((await client('groq', (await model({ raw: { body } })).url).ask()).stop).toBe(stop);
});

test('a whole reply that is sent as one event is read', async () => {
  const body = sse({ choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] }, '[DONE]');
  expect((await client('groq', (await model({ raw: { body } })).url).ask()).parts).toMatchObject([{ text: 'Hi' }]);
});

test('text and a call that only the last event of a response holds are not lost', async () => {
  const output = [
    { type: 'reasoning' },
    { type: 'message', content: [{ type: 'output_text', text: 'Hi' }] },
    { type: 'function_call', call_id: 'a', name: 'read', arguments: '{}' },
  ];
  const body = sse(
    { type: 'response.reasoning_text.delta', output_index: 0, delta: 'Hm' },
    { type: 'response.completed', response: { output } },
  );
  const { parts } = await client('xai', (await model({ raw: { body } })).url).ask();
  expect(parts).toMatchObject([{ text: 'Hm' }, { text: 'Hi' }, { name: 'read' }]);
});

const replyTo = async (provider: string, body: string) => client(provider, (await model({ raw: { body } })).url).ask();

test('a call that is cut off before its arguments is not run without them', async () => {
  const delta = { tool_calls: [{ id: 'a', function: { name: 'list' } }] };
  expect(await replyTo('groq', chat('length', { delta }))).toMatchObject({ parts: [], cutCall: true });
});

test.each([
  [
    'google',
    sse({
      candidates: [
        { content: { parts: [{ functionCall: { name: 'read' } }] }, finishReason: 'MALFORMED_FUNCTION_CALL' },
      ],
    }),
  ],
  [
    'anthropic',
    sse(
      { type: 'content_block_start', index: 0, content_block: { type: 'tool_use', id: 'a', name: 'read' } },
      { type: 'message_delta', delta: { stop_reason: 'schema_enforcement_failed' } },
      { type: 'message_stop' },
    ),
  ],
])('a call that %s says is malformed is withdrawn', async (provider, body) => {
  expect(await replyTo(provider, body)).toMatchObject({ parts: [], cutCall: true });
});

test('a reply that always says it continues ends as cut off', async () => {
  const raw = { body: sse({ candidates: [{ finishReason: 'CONTINUATION', continuationToken: 'next' }] }) };
  const scripted = await model(Array(20).fill({ raw }));
  expect([(await client('google', scripted.url).ask()).stop, scripted.requests.length]).toEqual(['length', 9]);
});
