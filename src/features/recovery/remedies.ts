/** What can be left out of a refused request, from the least loss to the greatest. */
import type { ProviderFault } from '../../core/errors.ts';
import { imagesOf, lastAnswered, type Message, note, withoutImages } from '../../core/messages.ts';
import type { ToolSpec } from '../../core/model.ts';
import type { Phrase } from '../../i18n/index.ts';
import { isRequest } from '../compaction/index.ts';
import { phrase } from './phrases.ts';

export interface Content {
  messages: readonly Message[];
  tools: ToolSpec[];
}

export interface Remedy {
  /** What a person is told was left out. */
  loss: Phrase;
  /** Set if the remedy leaves out every image. */
  removesImages?: true;
  apply(content: Content): Content;
}

const NO_IMAGE = '[An image was left out: the provider refused the request that held it.]';
const NO_RESULT =
  '[The call ran, but the provider refused the request that held its result, so that was left out. Ask for less or other output.]';
const NO_STEP =
  'Your last reply and the results of its calls were left out, because the provider refused them. The calls did run: check their effects.';
const NO_MESSAGE = 'Some messages were left out here, because the provider refused the request that held them.';

/** The index of the first message that no provider has accepted yet. */
function firstNew(messages: readonly Message[]): number {
  const last = lastAnswered(messages);
  const reply = messages[last];
  return reply?.role === 'assistant' && reply.stop === 'refusal' ? firstNew(messages.slice(0, last)) : last + 1;
}

function onMessages(loss: Phrase, change: (messages: readonly Message[]) => Message[]): Remedy {
  return { loss, apply: ({ messages, tools }) => ({ messages: change(messages), tools }) };
}

function withoutImagesOf(age: 'olderImages' | 'newImages'): Remedy {
  return onMessages(phrase(`recovery.${age}`), (messages) => {
    const start = firstNew(messages);
    const [from, to] = age === 'newImages' ? [start, messages.length] : [0, start];
    return messages.map((message, index) => (index >= from && index < to ? withoutImages(message, NO_IMAGE) : message));
  });
}

const allImages: Remedy = {
  ...onMessages(phrase('recovery.images'), (messages) => messages.map((message) => withoutImages(message, NO_IMAGE))),
  removesImages: true,
};

const reasoning = onMessages(phrase('recovery.reasoning'), (messages) =>
  messages.map((message) => {
    if (message.role !== 'assistant') return message;
    const parts = message.parts.filter(({ type }) => type !== 'reasoning').map(({ replay: _, ...part }) => part);
    return { ...message, parts };
  }),
);

const newResults = onMessages(phrase('recovery.results'), (messages) => {
  const start = firstNew(messages);
  return messages.map((message, index) =>
    index >= start && message.role === 'tool' ? { ...message, output: NO_RESULT, images: undefined } : message,
  );
});

const lastStep = onMessages(phrase('recovery.step'), (messages) => {
  const start = firstNew(messages);
  return [...messages.slice(0, start - 1), note('withdrawn', NO_STEP), ...messages.slice(start).filter(isRequest)];
});

/** Keeps the messages before `end`, and the user's latest with what is attached to it. */
function latestPromptAfter(loss: Phrase, end: (messages: readonly Message[]) => number): Remedy {
  return onMessages(loss, (messages) => {
    const latest = messages.findLastIndex(isRequest);
    const before = messages.findLastIndex(
      (message, index) => index < latest && (message.role !== 'user' || !message.note),
    );
    const own = messages.slice(before + 1, latest + 1).filter(({ role }) => role === 'user');
    return [...messages.slice(0, end(messages)), note('withdrawn', NO_MESSAGE), ...own];
  });
}

const earlierPrompts = latestPromptAfter(phrase('recovery.prompts'), (messages) => {
  const start = firstNew(messages);
  return messages.findIndex((message, index) => index >= start && message.role === 'user');
});

const conversation = latestPromptAfter(phrase('recovery.conversation'), () => 0);

function withoutTools(names: string[]): Remedy {
  const listed = names.join(', ');
  const hint = `The provider refused the definitions of these tools, so they are no longer listed: ${listed}. Those of MCP servers can still be called through the mcp tool.`;
  return {
    loss: phrase('recovery.tools', { names: listed }),
    apply({ messages, tools }) {
      // The user's own words stay the latest message.
      const at = messages.at(-1)?.role === 'user' ? messages.length - 1 : messages.length;
      return {
        messages: messages.toSpliced(at, 0, note('tools', hint)),
        tools: tools.filter(({ name }) => !names.includes(name)),
      };
    },
  };
}

function both(first: Remedy, second: Remedy): Remedy {
  const loss = phrase('recovery.both', { first: first.loss, second: second.loss });
  return { ...first, loss, apply: (content) => second.apply(first.apply(content)) };
}

/** The tools that a refusal points at, by name or by their place in the list. */
function pointedAt(tools: ToolSpec[], detail: string): string[] {
  // Providers write a place as `tools.3`, `tools[3]` or `function_declarations[3]`.
  const places = [...detail.matchAll(/(?:tools|declarations)[.[](\d+)/gi)].map(([, place]) => Number(place));
  const words = detail.split(/[^\w-]+/);
  return tools.filter(({ name }, place) => words.includes(name) || places.includes(place)).map(({ name }) => name);
}

/** Remedies that keep every word of the conversation. `suspects` are the tools whose definitions may be the cause. */
export function mildRemedies(
  { messages, tools }: Content,
  suspects: string[],
  { detail, status }: ProviderFault,
): Remedy[] {
  const start = firstNew(messages);
  const [hasOlder, hasNew] = [messages.slice(0, start), messages.slice(start)].map(
    (some) => some.flatMap(imagesOf).length > 0,
  );
  const named = pointedAt(tools, detail).filter((name) => suspects.includes(name));
  const allTools = suspects.length > 0 && withoutTools(suspects);
  const hasReasoning = messages.some(
    (message) =>
      message.role === 'assistant' &&
      message.parts.some(({ type, replay }) => type === 'reasoning' || replay?.signature),
  );
  return [
    named.length > 0 && named.length < suspects.length && withoutTools(named),
    // A service may take only so many images, and the model has seen the older ones.
    hasOlder && hasNew && withoutImagesOf('olderImages'),
    hasOlder && hasNew && withoutImagesOf('newImages'),
    (hasOlder || hasNew) && allImages,
    allTools,
    (hasOlder || hasNew) && allTools && both(allImages, allTools),
    hasReasoning && status !== 413 && reasoning,
  ].filter((remedy) => remedy !== false && remedy !== undefined);
}

/**
 * Remedies that leave out text. They are used only at the start of a turn, on what an earlier turn has left unanswered.
 * In the middle of a turn it is better to fail: a model that went on without its results might seem done when it is
 * not, and the cause may be a setting that the user can correct.
 */
export function severeRemedies({ messages }: Content, opensTurn: boolean, { failure }: ProviderFault): Remedy[] {
  const start = firstNew(messages);
  const added = messages.slice(start);
  const hasResults = added.some(({ role }) => role === 'tool');
  const prompts = added.filter(isRequest).length;
  if (!opensTurn || (!hasResults && prompts < 2)) return [];
  return [
    hasResults && newResults,
    hasResults && lastStep,
    prompts > 1 && earlierPrompts,
    // A reply may end badly by chance, which must not cost the whole conversation.
    start > 0 && failure !== 'unfinished' && conversation,
  ].filter((remedy) => remedy !== false);
}
