/** The four wire formats of models. Each knows how to take a request apart, and how to word a reply. */

/** Whatever an agent sends. Only its dialect knows the shape. */
/** biome-ignore lint/suspicious/noExplicitAny: the bodies come from six programs, in four formats */
export type Wire = any;

export interface Call {
  name: string;
  /** A string is the input of a free-form tool. */
  args: object | string;
}

export interface Reply {
  id: string;
  model: string;
  text: string;
  deltas: string[];
  calls: (Call & { id: string })[];
  /** The size of the request, as the reply's usage gives it. */
  inputTokens: number;
}

export interface Parts {
  system: Wire;
  tools: Wire[];
  history: Wire[];
}

export interface Dialect {
  matches(path: string): boolean;
  /** Whether each event of a stream has a line with its name. */
  named?: true;
  parts(body: Wire): Parts;
  /** The JSON Schema that the answer must follow, if there is one. */
  schema(body: Wire): Wire;
  /** The newest tool result, if there is one. */
  result(body: Wire): { text: string; error: boolean } | undefined;
  /** The response that is not streamed. */
  whole(reply: Reply): Wire;
  /** The streamed response. `PACE` marks where a paced reply may wait. */
  events(reply: Reply): Iterable<Wire>;
}

export const PACE = Symbol('pace');

const OUTPUT = 20;

const json = JSON.stringify;
const flat = (value: unknown): string => (typeof value === 'string' ? value : json(value ?? ''));
const isSystem = (message: Wire): boolean => message.role === 'system' || message.role === 'developer';

/** Splits a message list into its leading system messages and the rest. */
function splitSystem(messages: Wire[]): [Wire[], Wire[]] {
  const end = messages.findIndex((message) => !isSystem(message));
  return end < 0 ? [messages, []] : [messages.slice(0, end), messages.slice(end)];
}

const anthropic: Dialect = {
  matches: (path) => path.endsWith('/messages'),
  named: true,
  parts: (body) => ({ system: body.system ?? '', tools: body.tools ?? [], history: body.messages }),
  schema: (body) => body.output_config?.format?.schema,
  result(body) {
    const block = body.messages.flatMap((m: Wire) => m.content).findLast((b: Wire) => b.type === 'tool_result');
    return block && { text: flat(block.content), error: Boolean(block.is_error) };
  },
  whole: ({ id, model, text, calls, inputTokens }) => ({
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map((c) => ({ type: 'tool_use', id: `toolu_${c.id}`, name: c.name, input: c.args })),
    ],
    stop_reason: calls.length ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: inputTokens, output_tokens: OUTPUT },
  }),
  *events(reply) {
    const { content, stop_reason, ...message } = this.whole(reply);
    yield { type: 'message_start', message: { ...message, content: [], stop_reason: null } };
    for (const [index, block] of content.entries()) {
      const empty = block.type === 'text' ? { text: '' } : { input: {} };
      yield { type: 'content_block_start', index, content_block: { ...block, ...empty } };
      if (block.type === 'text') {
        for (const text of reply.deltas)
          yield* [PACE, { type: 'content_block_delta', index, delta: { type: 'text_delta', text } }];
      } else {
        yield {
          type: 'content_block_delta',
          index,
          delta: { type: 'input_json_delta', partial_json: json(block.input) },
        };
      }
      yield { type: 'content_block_stop', index };
    }
    yield { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: OUTPUT } };
    yield { type: 'message_stop' };
  },
};

const chat: Dialect = {
  matches: (path) => path.endsWith('/chat/completions'),
  parts(body) {
    const [system, history] = splitSystem(body.messages);
    return { system, tools: body.tools ?? [], history };
  },
  schema: (body) => body.response_format?.json_schema?.schema,
  result(body) {
    const message = body.messages.findLast((m: Wire) => m.role === 'tool');
    return message && { text: flat(message.content), error: false };
  },
  whole({ id, model, text, calls, inputTokens }) {
    const message: Wire = { role: 'assistant', content: text || null };
    if (calls.length) {
      message.tool_calls = calls.map((c) => ({
        id: `call_${c.id}`,
        type: 'function',
        function: { name: c.name, arguments: json(c.args) },
      }));
    }
    return {
      id: `chatcmpl-${id}`,
      object: 'chat.completion',
      created: 1,
      model,
      choices: [{ index: 0, message, finish_reason: calls.length ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: inputTokens, completion_tokens: OUTPUT, total_tokens: inputTokens + OUTPUT },
    };
  },
  *events(reply) {
    const {
      choices: [{ message, finish_reason }],
      usage,
      ...rest
    } = this.whole(reply);
    const head = { ...rest, object: 'chat.completion.chunk' };
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason }],
    });
    yield chunk({ role: 'assistant', content: '' });
    for (const content of reply.deltas) yield* [PACE, chunk({ content })];
    for (const [index, call] of (message.tool_calls ?? []).entries()) yield chunk({ tool_calls: [{ index, ...call }] });
    yield chunk({}, finish_reason);
    yield { ...head, choices: [], usage };
    yield '[DONE]';
  },
};

const responses: Dialect = {
  matches: (path) => path.endsWith('/responses'),
  named: true,
  parts(body) {
    const input = [body.input].flat();
    const [system, history] = splitSystem(input.filter((item) => !item.tools)); // tools may travel as an input item
    const tools = [body, ...input].flatMap((item) => item.tools ?? []);
    return { system: [body.instructions ?? '', ...system], tools, history };
  },
  schema: (body) => body.text?.format?.schema,
  result(body) {
    const item = [body.input].flat().findLast((i) => i.type?.endsWith('_call_output'));
    return item && { text: flat(item.output), error: false };
  },
  whole: ({ id, model, text, calls, inputTokens }) => ({
    id: `resp_${id}`,
    object: 'response',
    created_at: 1,
    status: 'completed',
    model,
    output: [
      ...(text
        ? [
            {
              type: 'message',
              id: `msg_${id}`,
              role: 'assistant',
              content: [{ type: 'output_text', text, annotations: [] }],
            },
          ]
        : []),
      // A string in place of an arguments object means a free-form ("custom") tool.
      ...calls.map((c) =>
        typeof c.args === 'string'
          ? { type: 'custom_tool_call', id: `ctc_${c.id}`, call_id: `call_${c.id}`, name: c.name, input: c.args }
          : { type: 'function_call', id: `fc_${c.id}`, call_id: `call_${c.id}`, name: c.name, arguments: json(c.args) },
      ),
    ].map((item) => ({ ...item, status: 'completed' })),
    usage: {
      input_tokens: inputTokens,
      output_tokens: OUTPUT,
      total_tokens: inputTokens + OUTPUT,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    },
  }),
  *events(reply) {
    const response = this.whole(reply);
    let sequence = 0;
    const event = (type: string, fields: object) => ({
      type: `response.${type}`,
      sequence_number: sequence++,
      ...fields,
    });
    yield event('created', { response: { ...response, status: 'in_progress', output: [], usage: null } });
    for (const [output_index, item] of response.output.entries()) {
      const at: Wire = { item_id: item.id, output_index };
      const added = (empty: object) =>
        event('output_item.added', { output_index, item: { ...item, status: 'in_progress', ...empty } });
      if (item.type === 'message') {
        const [part] = item.content;
        at.content_index = 0;
        yield added({ content: [] });
        yield event('content_part.added', { ...at, part: { ...part, text: '' } });
        for (const delta of reply.deltas) yield* [PACE, event('output_text.delta', { ...at, delta })];
        yield event('output_text.done', { ...at, text: part.text });
        yield event('content_part.done', { ...at, part });
      } else {
        const field = item.type === 'function_call' ? 'arguments' : 'input';
        yield added({ [field]: '' });
        yield event(`${item.type}_${field}.delta`, { ...at, delta: item[field] });
        yield event(`${item.type}_${field}.done`, { ...at, [field]: item[field] });
      }
      yield event('output_item.done', { output_index, item });
    }
    yield event('completed', { response });
  },
};

const gemini: Dialect = {
  matches: (path) => /:(streamG|g)enerateContent$/.test(path),
  parts: (body) => ({
    system: body.systemInstruction ?? '',
    tools: (body.tools ?? []).flatMap((tool: Wire) => tool.functionDeclarations ?? []),
    history: body.contents,
  }),
  schema: (body) => body.generationConfig?.responseJsonSchema ?? body.generationConfig?.responseSchema,
  result(body) {
    const response = body.contents.flatMap((c: Wire) => c.parts).findLast((p: Wire) => p.functionResponse)
      ?.functionResponse.response;
    return response && { text: flat(response), error: 'error' in response };
  },
  whole: ({ id, model, text, calls, inputTokens }) => ({
    responseId: id,
    modelVersion: model,
    candidates: [
      {
        index: 0,
        finishReason: 'STOP',
        content: {
          role: 'model',
          parts: [...(text ? [{ text }] : []), ...calls.map((functionCall) => ({ functionCall }))],
        },
      },
    ],
    usageMetadata: {
      promptTokenCount: inputTokens,
      candidatesTokenCount: OUTPUT,
      totalTokenCount: inputTokens + OUTPUT,
    },
  }),
  *events(reply) {
    for (const text of reply.deltas.slice(0, -1)) {
      yield* [
        PACE,
        { responseId: reply.id, candidates: [{ index: 0, content: { role: 'model', parts: [{ text }] } }] },
      ];
    }
    yield this.whole({ ...reply, text: reply.deltas.at(-1) ?? '' });
  },
};

export const dialects: Dialect[] = [anthropic, chat, responses, gemini];
