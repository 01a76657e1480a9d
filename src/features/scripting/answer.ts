/** Checks an answer against a JSON Schema. */
import { readFileSync } from 'node:fs';
import type { Schema, SchemaDraft } from '@cfworker/json-schema';
import { messageOf, WeftError } from '../../core/errors.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../core/messages.ts';
import { dereference, Validator } from '../../core/validator.bundle.ts';
import { decodeText } from '../../host/text.ts';
import { phrase } from './phrases.ts';

const MAX_ERRORS = 10;

function validatorOf(schema: JsonObject): Validator {
  const named = String(schema.$schema);
  const draft: SchemaDraft = named.includes('draft-04') ? '4' : /draft-0[67]/.test(named) ? '7' : '2020-12';
  // The validator annotates the schema that it is given.
  return new Validator(structuredClone(schema) as Schema, draft, false);
}

/** The validator meets a reference to nothing or a bad pattern only with an answer in hand, which has been paid for. */
function checkSchema(schema: JsonObject): void {
  const parts = dereference(structuredClone(schema) as Schema);
  for (const part of Object.values(parts)) {
    if (typeof part === 'boolean') continue;
    const { $ref, __absolute_ref__: target, pattern } = part;
    if (typeof $ref === 'string' && parts[target ?? $ref] === undefined) throw new Error(`$ref: ${$ref}`);
    if (typeof pattern === 'string') new RegExp(pattern, 'u');
  }
  validatorOf(schema).validate({});
}

export async function readSchemaFile(path: string): Promise<JsonObject> {
  try {
    // Not `readText`, which refuses the pipe that a shell makes of `<(…)`.
    const schema: unknown = JSON.parse((await decodeText(readFileSync(path))) ?? '');
    if (!isJsonObject(schema)) throw new Error('{ … }');
    checkSchema(schema);
    return schema;
  } catch (error) {
    throw new WeftError(phrase('schema.unreadable', { path, detail: messageOf(error).split('\n', 1).join() }), 'usage');
  }
}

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
