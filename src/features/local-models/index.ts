/** Adapts requests to what a model turns out to lack, and notices when its server cuts the prompt. */

import type { Agent } from '../../core/agent.ts';
import { type AssistantMessage, callsOf, type Message, promptTokens, textOf } from '../../core/messages.ts';
import type { ModelInfo, ModelRequest } from '../../core/model.ts';
import { estimateTokens } from '../../core/tokens.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

/** Servers give these refusals no code of their own. */
const NO_TOOLS =
  /does not support tools|--jinja|--enable-auto-tool-choice|support tool use|tool calling.? is not supported/i;
const NO_IMAGES =
  /image input is not supported|(?:not|n't) support (?:images?|vision|multimodal)|support image input|required for image input/i;
const NO_THINKING = /does not support thinking/i;
const MUST_ALTERNATE = /roles must alternate/i;
const NO_MEMORY = /requires more system memory/i;
const SMALLEST_WINDOW = 8192;
const OLLAMA_DEFAULT_WINDOWS = [2048, 4096];
const WITHOUT_TOOLS =
  'This model cannot call tools, so you cannot read or edit files or run commands. Say so when asked to, and show the change instead.';
/** If the server counts fewer tokens than were sent by less than this, the estimate may simply be off. */
const LEAST_LOST_TOKENS = 500;

/** For chat templates that take only user, assistant, user, and count neither calls nor results. */
function alternate(messages: readonly Message[]): Message[] {
  const sent: Message[] = [];
  let reply: AssistantMessage | undefined;
  for (const message of messages) {
    const last = sent.at(-1);
    if (message.role === 'user' && last?.role === 'user') {
      const images = [...(last.images ?? []), ...(message.images ?? [])];
      sent[sent.length - 1] = { role: 'user', text: `${last.text}\n\n${message.text}`, images };
    } else if (message.role !== 'assistant') {
      if (message.role === 'user' && reply && callsOf(reply).length > 0)
        sent.push({ ...reply, parts: [{ type: 'text', text: 'I have the results.' }] });
      sent.push(message);
    } else if (callsOf(message).length > 0 || textOf(message).trim()) {
      reply = message;
      sent.push(message);
    }
  }
  return sent;
}

/** Estimates the size of the prompt. Reasoning is not counted, because chat templates leave it out. */
function tokensSent({ transcript }: Agent, withTools: boolean): number {
  const texts = transcript.messages.map((message) => {
    if (message.role === 'assistant') return textOf(message) + JSON.stringify(callsOf(message).map(({ args }) => args));
    return message.role === 'user' ? message.text : message.output;
  });
  const { system = '', tools = [] } = transcript.prefix ?? {};
  // A run of spaces or dashes is about one token.
  return estimateTokens([system, withTools ? JSON.stringify(tools) : '', ...texts].join('').replace(/(\W)\1+/g, '$1'));
}

function createLocalModels(context: FeatureContext): Feature {
  const { withoutTools } = context.models;
  const withoutThinking = new WeakSet<ModelInfo>();
  const alternating = new WeakSet<ModelInfo>();
  const toldOfTools = new WeakSet<ModelInfo>();
  const toldOfCut = new WeakSet<ModelInfo>();
  const firstTime = (models: WeakSet<ModelInfo>, info: ModelInfo): boolean =>
    !models.has(info) && Boolean(models.add(info));

  return {
    shapeRequest({ agent }, request): ModelRequest {
      const { info } = agent.model;
      if (withoutTools.has(info) && firstTime(toldOfTools, info))
        context.notify(phrase('local.noTools', { model: info.id }), 'warning');
      return {
        ...request,
        ...(withoutTools.has(info) && { tools: [], system: `${request.system}\n\n${WITHOUT_TOOLS}` }),
        ...(withoutThinking.has(info) && { thinking: undefined }),
        ...(alternating.has(info) && { messages: alternate(request.messages) }),
      };
    },

    recover({ agent }, { fault: { detail } }) {
      const { info } = agent.model;
      if (NO_TOOLS.test(detail)) return firstTime(withoutTools, info);
      if (NO_THINKING.test(detail)) return firstTime(withoutThinking, info);
      if (MUST_ALTERNATE.test(detail)) return firstTime(alternating, info);
      if (NO_MEMORY.test(detail) && info.protocol === 'ollama' && info.window > SMALLEST_WINDOW) {
        info.window = Math.max(SMALLEST_WINDOW, Math.floor(info.window / 2));
        info.maxOutput = Math.min(info.maxOutput, Math.floor(info.window / 4));
        context.notify(phrase('local.smallerWindow', { window: info.window }), 'warning');
        return true;
      }
      if (!info.images || !NO_IMAGES.test(detail)) return false;
      info.images = false;
      context.notify(phrase('app.noImages', { model: info.id }), 'warning');
      return true;
    },

    shapeReply({ agent }, reply) {
      const { info } = agent.model;
      const evaluated = reply.usage ? promptTokens(reply.usage) : 0;
      if (![info.protocol, info.provider].includes('ollama') || evaluated === 0 || toldOfCut.has(info)) return reply;
      const sent = tokensSent(agent, !withoutTools.has(info));
      const suspect = evaluated < sent / 2 || OLLAMA_DEFAULT_WINDOWS.includes(evaluated);
      if (suspect && sent - evaluated > LEAST_LOST_TOKENS && firstTime(toldOfCut, info))
        context.notify(phrase('local.truncated', { evaluated, sent }), 'warning');
      return reply;
    },
  };
}

export const localModels: FeatureModule = { create: createLocalModels };
