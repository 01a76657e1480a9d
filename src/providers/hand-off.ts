import {
  type AssistantMessage,
  callsOf,
  imagesOf,
  type Message,
  type Part,
  type ToolCall,
  type ToolMessage,
  type UserMessage,
  withoutImages,
} from '../core/messages.ts';
import type { ModelInfo } from '../core/model.ts';
import { Stretches } from './stretches.ts';

export type Target = Pick<ModelInfo, 'provider' | 'protocol' | 'id' | 'images'>;

const UNFINISHED =
  'This call did not finish: the session ended first. It was not run again; check its effects before repeating it.';
const NO_TEXT = '[No text.]';
const NO_IMAGES = '[An image was left out: this model does not take images.]';

/** Nine letters and digits, the one form of call id that every service accepts. */
export function portableId(id: string): string {
  let [low, high] = [0x811c9dc5, 0x01000193];
  for (let index = 0; index < id.length; index++) {
    low = Math.imul(low ^ id.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ id.charCodeAt(index), 0x5bd1e995) ^ (high >>> 15);
  }
  const digits = (hash: number, count: number): string => (hash >>> 0).toString(36).padStart(count, '0').slice(-count);
  return digits(low, 5) + digits(high, 4);
}

const stretches = new Stretches<Message[]>();

/**
 * Makes any history valid for the target model. Its own replies pass unchanged; others lose their reasoning and
 * signatures and get portable ids. Each call is followed by exactly one result, in call order. Pure, and a message
 * that needs no change keeps its identity.
 */
export function handOff(history: readonly Message[], target: Target): Message[] {
  const variant = JSON.stringify([target.provider, target.protocol, target.id, target.images]);
  const parts = stretches.map(history, (start, end) => handOffStretch(history, start, end, target), variant);
  return ([] as Message[]).concat(...parts);
}

function handOffStretch(history: readonly Message[], start: number, end: number, target: Target): Message[] {
  const sent: Message[] = [];
  for (let index = start; index < end; index++) {
    const message = history[index];
    if (message?.role === 'user')
      sent.push(fitImages(message.text.trim() ? message : { ...message, text: NO_TEXT }, target));
    if (message?.role !== 'assistant') continue;

    const { provider, protocol, model } = message.origin;
    const own = provider === target.provider && protocol === target.protocol && model === target.id;
    // The position keeps ids apart when a server numbers its calls afresh in each reply.
    const idOf = (call: ToolCall): string => (own ? call.id : portableId(`${index}:${call.id}`));
    const reply = own ? tidied(message) : foreign(message, idOf);
    if (!reply.parts.some((part) => part.type === 'call' || (part.type === 'text' && part.text.trim()))) continue;
    sent.push(reply);

    const results: ToolMessage[] = [];
    for (let next = index + 1; next < end && history[next]?.role !== 'assistant'; next++) {
      const later = history[next];
      if (later?.role === 'tool') results.push(later);
    }
    for (const call of callsOf(message)) {
      const found = results.find((result) => result.callId === call.id);
      const result: ToolMessage = found ?? {
        role: 'tool',
        callId: call.id,
        name: call.name,
        ok: false,
        output: UNFINISHED,
      };
      const [callId, name] = [idOf(call), portableName(call.name)];
      sent.push(fitImages(own && name === call.name ? result : { ...result, callId, name }, target));
    }
  }
  return sent;
}

function portableName(name: string): string {
  if (/^[a-z][\w-]{0,63}$/i.test(name)) return name;
  return name
    .replace(/[^\w-]/g, '_')
    .replace(/^(?![a-z])/i, 't')
    .slice(0, 64);
}

/** Services refuse blank text and an odd tool name, even from their own model. */
function tidied(message: AssistantMessage): AssistantMessage {
  if (message.parts.every(isTidy)) return message;
  const parts = message.parts.flatMap((part): Part[] => {
    if (part.type === 'call') return [{ ...part, name: portableName(part.name) }];
    return isTidy(part) ? [part] : [];
  });
  return { ...message, parts };
}

function isTidy(part: Part): boolean {
  if (part.type === 'call') return portableName(part.name) === part.name;
  return part.type !== 'text' || Boolean(part.text.trim() || part.replay);
}

/** Another model's reply, with only its text and calls. */
function foreign(message: AssistantMessage, idOf: (call: ToolCall) => string): AssistantMessage {
  const parts = message.parts.flatMap((part): Part[] => {
    if (part.type === 'call') return [{ type: 'call', id: idOf(part), name: portableName(part.name), args: part.args }];
    return part.type === 'text' && part.text.trim() ? [{ type: 'text', text: part.text }] : [];
  });
  return { ...message, parts };
}

function fitImages(message: UserMessage | ToolMessage, target: Target): Message {
  return target.images ? message : withoutImages(message, NO_IMAGES);
}

/** For a service that takes only so many images in a request. */
export function withNewestImages(messages: Message[], limit: number | undefined): Message[] {
  if (limit === undefined) return messages;
  let room = limit;
  const keep = (message: Message): Message => {
    room -= imagesOf(message).length;
    return room < 0 ? withoutImages(message, `[An image was left out: this model takes ${limit} at a time.]`) : message;
  };
  return messages.toReversed().map(keep).reverse();
}
