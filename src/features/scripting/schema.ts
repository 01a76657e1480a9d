/** Reads the JSON Schema that a script gives, and finds its faults before an answer has been paid for. */
import { readFileSync } from 'node:fs';
import type { Schema, SchemaDraft } from '@cfworker/json-schema';
import { getNodeValue } from 'jsonc-parser';
import { parseSyntax } from '../../config/json-syntax.ts';
import { messageOf, WeftError } from '../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import { dereference, Validator } from '../../core/validator.bundle.ts';
import { decodeText } from '../../host/text.ts';
import { phrase } from './phrases.ts';

const TYPE: Schema = { enum: ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'] };
const INNER: Schema = { $ref: '#' };
const oneOrList = (item: Schema): Schema => ({ if: { type: 'array' }, else: item, items: item });
const each = (keys: string[], form: Schema): Record<string, Schema> =>
  Object.fromEntries(keys.map((key) => [key, form]));
/** The form that each common keyword's value must have. The validator does not check a schema, so this does. */
const KEYWORDS: Record<string, Schema> = {
  type: oneOrList(TYPE),
  items: oneOrList(INNER),
  ...each(['required', 'enum'], { type: 'array' }),
  ...each(['additionalProperties', 'not', 'if', 'then', 'else'], INNER),
  ...each(['anyOf', 'oneOf', 'allOf', 'prefixItems'], { type: 'array', items: INNER }),
  ...each(['properties', 'patternProperties', '$defs', 'definitions'], { type: 'object', additionalProperties: INNER }),
};
const OTHER_KEYWORD =
  /^(\$ref|const|pattern|format|contains|propertyNames|(min|max|exclusive|dependen|unique|multiple).*)$/;
const ANNOTATION = /^(\$.*|title|description)$/;

export function validatorOf(schema: JsonObject): Validator {
  const named = String(schema.$schema);
  const draft: SchemaDraft = named.includes('draft-04') ? '4' : /draft-0[67]/.test(named) ? '7' : '2020-12';
  // The validator annotates the schema that it is given.
  return new Validator(structuredClone(schema) as Schema, draft, false);
}

/** The providers' own APIs take a schema inside `{ name, schema }`, and that inside `{ json_schema }`. */
function unwrapped(given: JsonObject): JsonObject {
  const inner = given.json_schema ?? given.schema;
  return isJsonObject(inner) ? unwrapped(inner) : given;
}

function check(schema: JsonObject): void {
  const keys = Object.keys(schema).filter((key) => key === '$ref' || !ANNOTATION.test(key));
  // An example of the answer is a valid schema too, and one that any answer fits.
  if (keys.length > 0 && !keys.some((key) => Object.hasOwn(KEYWORDS, key) || OTHER_KEYWORD.test(key)))
    throw new WeftError(phrase('schema.noKeyword'));
  const fault = validatorOf({ type: ['object', 'boolean'], properties: KEYWORDS })
    .validate(schema)
    .errors.at(-1);
  if (fault) throw new Error(`${fault.instanceLocation}: ${fault.error}`);
  const parts = dereference(structuredClone(schema) as Schema);
  for (const part of Object.values(parts)) {
    if (typeof part === 'boolean') continue;
    const { $ref, __absolute_ref__: target, pattern } = part;
    if (typeof $ref === 'string' && parts[target ?? $ref] === undefined) throw new Error(`$ref: ${$ref}`);
    if (typeof pattern === 'string') new RegExp(pattern, 'u');
  }
  validatorOf(schema).validate({});
}

async function parsed(path: string): Promise<unknown> {
  // Not `readText`, which refuses the pipe that a shell makes of `<(…)`.
  const tree = parseSyntax((await decodeText(readFileSync(path))) ?? '', path);
  // The parser's objects have no prototype, which the validator expects.
  return tree && structuredClone(getNodeValue(tree));
}

/** `given` is the schema, its JSON text or its file. */
export async function loadSchema(given: JsonObject | string): Promise<JsonObject> {
  const isPath = typeof given === 'string' && !/^\s*\{.*\}\s*$/s.test(given);
  try {
    const value: unknown = isPath ? await parsed(given) : typeof given === 'string' ? JSON.parse(given) : given;
    if (!isJsonObject(value)) throw new Error('{ … }');
    const schema = unwrapped(value);
    check(schema);
    return schema;
  } catch (error) {
    const detail = error instanceof WeftError ? error.phrase : messageOf(error).split('\n', 1).join();
    throw new WeftError(phrase('schema.unreadable', { path: isPath ? given : '{…}', detail }), 'usage');
  }
}
