import { WeftError } from '../../core/errors.ts';
import { callsOf, isJsonObject, type Message, type Part, textOf, type Usage } from '../../core/messages.ts';
import type { Model, ModelInfo, Price } from '../../core/model.ts';
import { newId } from '../../host/private-files.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import { causeOf } from '../../runtime/extensions.ts';
import { phrase } from './phrases.ts';

const REPLY_LIMIT_S = 3600;

interface PluginReply {
  text?: string;
  calls?: { id?: string; name: string; args?: unknown }[];
  usage?: Partial<Usage>;
}

export interface PluginProvider {
  name: string;
  model?: string;
  contextWindow?: number;
  maxTokens?: number;
  images?: boolean;
  price?: Price;
  reply(
    request: object,
    context: { signal: AbortSignal; stream(delta: string): void },
  ): Promise<PluginReply | string | undefined>;
}

/** Leaves out reasoning and signatures, which only the model that made them may see. */
function plain(message: Message): object {
  if (message.role !== 'assistant') return { ...message };
  const calls = callsOf(message).map(({ id, name, args }) => ({ id, name, args: structuredClone(args) }));
  return { role: 'assistant', text: textOf(message), calls };
}

function partsOf(text: string, calls: PluginReply['calls'] = []): Part[] {
  return [
    ...(text ? [{ type: 'text', text } as const] : []),
    ...calls.map(({ id = `call_${newId()}`, name, args = {} }): Part => {
      const given = isJsonObject(args)
        ? { args }
        : { args: {}, malformed: typeof args === 'string' ? args : JSON.stringify(args) };
      return { type: 'call', id, name: String(name), ...given };
    }),
  ];
}

export function modelFromPlugin(spec: PluginProvider, model = spec.model ?? spec.name): Model {
  const { name: provider, contextWindow: window = 128_000, maxTokens = 8192, images = false, price } = spec;
  const info: ModelInfo = { provider, protocol: 'plugin', id: model, window, maxOutput: maxTokens, images, price };
  return {
    info,
    async reply({ system, tools, messages, thinking, maxOutput = maxTokens }, outer, listen) {
      let streamed = '';
      const stream = (delta: string): void => {
        streamed += delta;
        if (delta && !outer.aborted) listen?.({ type: 'text', delta: String(delta) });
      };
      const request = {
        model,
        system,
        thinking,
        maxOutput,
        tools: structuredClone(tools),
        messages: messages.map(plain),
      };
      try {
        const given = await withTimeLimit(REPLY_LIMIT_S, (signal) => spec.reply(request, { signal, stream }), outer);
        const reply: PluginReply = typeof given === 'string' ? { text: given } : { ...given };
        const { text = streamed, calls, usage } = reply;
        if (typeof text !== 'string' || !(streamed || 'text' in reply || Array.isArray(calls)))
          throw new WeftError(phrase('plugin.badResult', { name: 'reply', form: '{ text, calls, usage }' }));
        if (!streamed) stream(text);
        return {
          role: 'assistant',
          parts: partsOf(text, calls),
          origin: { provider, protocol: info.protocol, model },
          stop: 'end',
          ...(usage && { usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, ...usage } }),
        };
      } catch (error) {
        outer.throwIfAborted();
        throw new WeftError(phrase('extension.failed', { name: provider, cause: causeOf(error) }));
      }
    },
  };
}
