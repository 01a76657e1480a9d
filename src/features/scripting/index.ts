/** What a script asks of one run: more text in the system prompt, and an answer that fits a schema. */

import { WeftError } from '../../core/errors.ts';
import type { TurnResult } from '../../core/events.ts';
import { type JsonObject, note, textOf } from '../../core/messages.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

/** How often an answer that misses the schema is sent back. */
const MAX_CORRECTIONS = 3;

/** The result as a script gets it. With a schema its text is JSON that fits, or else it is empty and an error. */
export async function scriptResult(
  { overrides: { outputSchema } }: FeatureContext,
  result: TurnResult,
): Promise<TurnResult & { output?: unknown }> {
  if (!outputSchema) return result;
  if (result.status === 'interrupted' || result.status === 'error') return { ...result, text: '' };
  const answer = (await import('./answer.ts')).readAnswer(outputSchema, result.text);
  if ('json' in answer) return { ...result, text: answer.json, output: answer.value };
  return { ...result, status: 'error', text: '', error: result.error ?? phrase('schema.missed', answer) };
}

function createScripting(context: FeatureContext): Feature {
  const { appendSystemPrompt, outputSchema } = context.overrides;
  if (!appendSystemPrompt && !outputSchema) return {};
  let corrections = 0;

  return {
    prompt: () => appendSystemPrompt,
    facts({ parent, transcript: { prefix } }) {
      const facts: Record<string, string> = {};
      const appended = appendSystemPrompt && context.mask(appendSystemPrompt);
      // A resumed conversation keeps its system prompt, and so gets the text as a message.
      if (appended && prefix && !prefix.system.includes(appended)) facts['appended-prompt'] = appended;
      // The schema is sent as a message, because sub-agents inherit the system prompt and must not follow it.
      if (outputSchema && prefix && !parent)
        facts['output-schema'] = context.mask(
          `Your final reply must be only one JSON value that fits this JSON Schema: ${JSON.stringify(outputSchema)}`,
        );
      return facts;
    },
    turnStart({ agent }) {
      if (!agent.parent) corrections = 0;
    },
    async beforeFinish({ agent }) {
      const reply = agent.transcript.messages.at(-1);
      if (!outputSchema || agent.parent || reply?.role !== 'assistant') return false;
      const answer = (await import('./answer.ts')).readAnswer(outputSchema, textOf(reply));
      if ('json' in answer) return false;
      if (corrections++ === MAX_CORRECTIONS) throw new WeftError(phrase('schema.missed', answer));
      agent.inbox.add(
        note(
          'schema-missed',
          `That reply does not fit the schema: ${answer.problem}\nReply with only the corrected JSON.`,
        ),
      );
      return true;
    },
  };
}

export const scripting: FeatureModule = { create: createScripting };

export const loadSchema = async (given: JsonObject | string): Promise<JsonObject> =>
  (await import('./schema.ts')).loadSchema(given);
