/** Checks an answer against a JSON Schema. */
import { type JsonObject, parseJson } from '../../core/messages.ts';
import { validatorOf } from './schema.ts';

const MAX_ERRORS = 10;

/** Models often wrap the value in a code block or a sentence. `json` is as they wrote it, so no long number is rounded. */
export function readAnswer(schema: JsonObject, text: string): { json: string; value: unknown } | { problem: string } {
  const blocks = [...text.matchAll(/^```\w*\s*?\n(.*?)\n```/gms)].map(([, block = '']) => block);
  const bracketed = text.slice(
    Math.max(0, text.search(/[[{]/)),
    Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1,
  );
  // Of several blocks none is clearly the answer, and in a sentence only an object is.
  const json = [text, ...(blocks.length === 1 ? blocks : []), ...(bracketed.startsWith('{') ? [bracketed] : [])]
    .map((candidate) => candidate.trim())
    .find((candidate) => parseJson(candidate) !== undefined);
  if (json === undefined) return { problem: 'It is not one JSON value.' };
  const value = parseJson(json);
  const { valid, errors } = validatorOf(schema).validate(value);
  if (valid) return { json, value };
  return {
    problem: errors
      .slice(0, MAX_ERRORS)
      .map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`)
      .join(' '),
  };
}
