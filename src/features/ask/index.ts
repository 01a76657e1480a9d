import type { Dialogs } from '../../core/dialogs.ts';
import { printable } from '../../core/printable.ts';
import { defineTool, objectSchema, type Tool } from '../../core/tool.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

interface AskArgs {
  question: string;
  options?: string[];
}

const LATER = Symbol('The answer comes in the next message');

/** `otherLabel` names the choice that leads to a free answer. */
function askTool(dialogs: Dialogs, otherLabel: () => string): Tool {
  async function answer(
    { question, options = [] }: AskArgs,
    signal: AbortSignal,
  ): Promise<string | undefined | typeof LATER> {
    const title = printable(question);
    if (options.length > 0) {
      const choices = [...options, null].map((value, index) => ({
        label: `${index + 1}. ${value === null ? otherLabel() : printable(value)}`,
        value,
      }));
      const choice = { title, options: choices, typed: (text: string): string => text };
      const picked = await dialogs.choose(choice, signal);
      if (picked !== null) return picked;
    }
    const typed = await dialogs.input({ title }, signal);
    return dialogs.answersLater ? LATER : typed;
  }

  return defineTool<AskArgs>({
    name: 'ask',
    description: 'Ask the user for a decision that only they can make. They may also answer freely.',
    lean: 'omitted',
    parameters: objectSchema(
      { question: { type: 'string', minLength: 1 }, options: { type: 'array', items: { type: 'string' } } },
      ['question'],
    ),
    prepare: (args, { turn }) => ({
      effects: [{ kind: 'exclusive' }],
      subject: args.question,
      async run() {
        const given = await answer(args, turn.signal);
        turn.signal.throwIfAborted();
        if (given === LATER) return { text: 'The user will answer in their next message. End your turn now.' };
        const text = given?.trim();
        if (!text) return { text: 'The user gave no answer. Do not ask again; choose, and say what you assumed.' };
        return { text: `The user answered: ${text}`, view: { type: 'text', text } };
      },
    }),
  });
}

export const ask: FeatureModule = {
  create({ dialogs, t }) {
    const tools = dialogs ? [askTool(dialogs, () => t(phrase('ask.other')))] : [];
    return { tools: () => tools };
  },
};
