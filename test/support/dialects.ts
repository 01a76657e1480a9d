/** The wire formats from a server's side: how to word a reply, and how to read a request's history. */

export interface Said {
  id: string;
  text: string[];
  reasoning?: string;
  /** `json` is the arguments as they go on the wire. */
  calls: { id: string; name: string; json: string }[];
  cutOff: boolean;
  input: number;
  output: number;
}

/** A request's history in one neutral form. */
export type Item =
  | { kind: 'user' | 'assistant'; text: string }
  | { kind: 'call'; id?: string; name: string }
  | { kind: 'result'; id?: string; text: string };

export interface Dialect {
  route: RegExp;
  frames(said: Said): string[];
  system(body: any): string;
  tools(body: any): string[];
  /** The wire items that a later request must repeat. */
  history(body: any): unknown[];
  items(body: any): Item[];
}

const data = (value: unknown) => `data: ${JSON.stringify(value)}\n\n`;
const named = (type: string, fields = {}) => `event: ${type}\n${data({ type, ...fields })}`;
const flat = (content: any): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');

const chatHistory = {
  system: (body: any) => flat(body.messages.find((message: any) => message.role === 'system')?.content),
  tools: (body: any) => (body.tools ?? []).map((tool: any) => tool.function.name),
  history: (body: any) => body.messages,
  items: (body: any): Item[] =>
    body.messages.flatMap((message: any) => {
      if (message.role === 'system') return [];
      if (message.role === 'tool') return { kind: 'result', id: message.tool_call_id, text: flat(message.content) };
      const calls = (message.tool_calls ?? []).map((call: any) => ({
        kind: 'call',
        id: call.id,
        name: call.function.name,
      }));
      return [
        ...(message.content || calls.length === 0 ? [{ kind: message.role, text: flat(message.content) }] : []),
        ...calls,
      ];
    }),
};

export const dialects = {
  'openai-chat': {
    route: /\/chat\/completions(\?|$)/,
    ...chatHistory,
    frames({ text, reasoning, calls, cutOff, input, output }) {
      const delta = (delta: object, finish_reason: string | null = null) =>
        data({ choices: [{ index: 0, delta, finish_reason }] });
      return [
        ...(reasoning ? [delta({ reasoning_content: reasoning })] : []),
        ...text.map((content) => delta({ content })),
        ...calls.map(({ id, name, json }, index) =>
          delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: json } }] }),
        ),
        delta({}, cutOff ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop'),
        data({ choices: [], usage: { prompt_tokens: input, completion_tokens: output } }),
        'data: [DONE]\n\n',
      ];
    },
  },

  anthropic: {
    route: /(\/messages|:streamRawPredict)$/,
    system: (body) => flat(body.system),
    tools: (body) => (body.tools ?? []).map((tool: any) => tool.name),
    history: (body) => body.messages,
    items: (body) =>
      body.messages.flatMap(({ role, content }: any) =>
        content.flatMap((block: any) => {
          if (block.type === 'tool_use') return { kind: 'call', id: block.id, name: block.name };
          if (block.type === 'tool_result') return { kind: 'result', id: block.tool_use_id, text: flat(block.content) };
          return block.type === 'text' ? { kind: role, text: block.text } : [];
        }),
      ),
    frames({ id, text, reasoning, calls, cutOff, input, output }) {
      const blocks: [object, object[]][] = calls.map(({ id, name, json }) => [
        { type: 'tool_use', id, name, input: {} },
        [{ type: 'input_json_delta', partial_json: json }],
      ]);
      if (text.length > 0)
        blocks.unshift([{ type: 'text', text: '' }, text.map((text) => ({ type: 'text_delta', text }))]);
      if (reasoning)
        blocks.unshift([
          { type: 'thinking', thinking: '' },
          [
            { type: 'thinking_delta', thinking: reasoning },
            { type: 'signature_delta', signature: `signed-${id}` },
          ],
        ]);
      return [
        named('message_start', { message: { id, usage: { input_tokens: input, output_tokens: 1 } } }),
        ...blocks.flatMap(([content_block, deltas], index) => [
          named('content_block_start', { index, content_block }),
          ...deltas.map((delta) => named('content_block_delta', { index, delta })),
          named('content_block_stop', { index }),
        ]),
        named('message_delta', {
          delta: { stop_reason: cutOff ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn' },
          usage: { output_tokens: output },
        }),
        named('message_stop'),
      ];
    },
  },

  'openai-responses': {
    route: /\/responses$/,
    system: (body) => body.instructions ?? '',
    tools: (body) => (body.tools ?? []).map((tool: any) => tool.name),
    history: (body) => body.input,
    items: (body) =>
      body.input.flatMap((item: any) => {
        if (item.type === 'function_call') return { kind: 'call', id: item.call_id, name: item.name };
        if (item.type === 'function_call_output') return { kind: 'result', id: item.call_id, text: flat(item.output) };
        return item.role ? { kind: item.role, text: flat(item.content) } : [];
      }),
    frames({ id, text, reasoning, calls, cutOff, input, output }) {
      const done = (output_index: number, item: object) => named('response.output_item.done', { output_index, item });
      const thought = {
        type: 'reasoning',
        id: `rs_${id}`,
        summary: [{ type: 'summary_text', text: reasoning }],
        encrypted_content: `signed-${id}`,
      };
      const message = {
        type: 'message',
        id: `msg_${id}`,
        role: 'assistant',
        phase: 'commentary',
        content: [{ type: 'output_text', text: text.join('') }],
      };
      return [
        ...(reasoning ? [done(0, thought)] : []),
        ...text.map((delta) => named('response.output_text.delta', { output_index: 1, delta })),
        ...(text.length > 0 ? [done(1, message)] : []),
        ...calls.map(({ id, name, json }, index) =>
          done(index + 2, { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: json }),
        ),
        named(cutOff ? 'response.incomplete' : 'response.completed', {
          response: { usage: { input_tokens: input, output_tokens: output } },
        }),
      ];
    },
  },

  gemini: {
    route: /:streamGenerateContent/,
    system: (body) => flat(body.systemInstruction?.parts),
    tools: (body) => (body.tools?.[0].functionDeclarations ?? []).map((tool: any) => tool.name),
    history: (body) => body.contents,
    items: (body) =>
      body.contents.flatMap(({ role, parts }: any) =>
        parts.flatMap(({ functionCall, functionResponse, text }: any) => {
          if (functionCall) return { kind: 'call', id: functionCall.id, name: functionCall.name };
          if (functionResponse)
            return {
              kind: 'result',
              id: functionResponse.id,
              text: functionResponse.response.output ?? functionResponse.response.error,
            };
          return text ? { kind: role === 'model' ? 'assistant' : 'user', text } : [];
        }),
      ),
    frames({ id, text, reasoning, calls, cutOff, input, output }) {
      const chunk = (parts: object[]) => data({ candidates: [{ content: { role: 'model', parts } }] });
      const signature = (index: number) => (reasoning && index === 0 ? `signed-${id}` : undefined);
      return [
        ...(reasoning ? [chunk([{ text: reasoning, thought: true }])] : []),
        ...text.map((text) => chunk([{ text }])),
        chunk(
          calls.map(({ name, json }, index) => ({
            functionCall: { name, args: JSON.parse(json) },
            thoughtSignature: signature(index),
          })),
        ),
        data({
          candidates: [{ finishReason: cutOff ? 'MAX_TOKENS' : 'STOP' }],
          usageMetadata: { promptTokenCount: input, candidatesTokenCount: output },
        }),
      ];
    },
  },

  ollama: {
    route: /\/api\/chat$/,
    ...chatHistory,
    frames({ text, reasoning, calls, cutOff, input, output }) {
      const messages = [
        ...(reasoning ? [{ thinking: reasoning }] : []),
        ...text.map((content) => ({ content })),
        ...calls.map(({ name, json }) => ({ tool_calls: [{ function: { name, arguments: JSON.parse(json) } }] })),
      ];
      const last = {
        done: true,
        done_reason: cutOff ? 'length' : 'stop',
        prompt_eval_count: input,
        eval_count: output,
      };
      return [...messages.map((message) => ({ message, done: false })), last].map(
        (line) => `${JSON.stringify(line)}\n`,
      );
    },
  },
} satisfies Record<string, Dialect>;

export type ProtocolName = keyof typeof dialects;
