/** What providers accept in a tool's schema. One schema that a provider refuses fails the whole request. */
import { isJsonObject, type JsonObject } from '../../core/messages.ts';

const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const TYPES: unknown[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const COMBINERS = ['anyOf', 'oneOf', 'allOf'];

/** Whether a `$ref` leads to a part of the tool's own schema. */
function resolves(reference: string, root: JsonObject): boolean {
  const [start, ...path] = reference.split('/');
  return (
    start === '#' && path.reduce<unknown>((part, key) => (part as JsonObject | undefined)?.[key], root) !== undefined
  );
}

function isPortablePart(schema: unknown, root: JsonObject): boolean {
  if (typeof schema === 'boolean') return true;
  if (!isJsonObject(schema)) return false;
  const {
    type = [],
    properties = {},
    required = [],
    items,
    additionalProperties,
    $ref = '#',
    $defs,
    definitions,
  } = schema;
  const types = [type].flat();
  if (!isJsonObject(properties) || !Array.isArray(required) || !resolves(String($ref), root)) return false;
  if ('enum' in schema && !(Array.isArray(schema.enum) && schema.enum.length > 0)) return false;
  // A list under `items` and a boolean bound are forms of older drafts.
  const bounds = [schema.exclusiveMinimum, schema.exclusiveMaximum];
  if (bounds.some((bound) => typeof bound === 'boolean') || (types.includes('array') && !items)) return false;
  const parts = [
    ...[properties, schema.patternProperties, $defs, definitions].filter(isJsonObject).flatMap(Object.values),
    ...[...COMBINERS, 'prefixItems'].flatMap((key) => schema[key] ?? []),
    ...[items, additionalProperties].filter((part) => part !== undefined),
  ];
  return (
    types.every((name) => TYPES.includes(name)) &&
    Object.keys(properties).every((name) => PROPERTY_NAME.test(name)) &&
    parts.every((part) => isPortablePart(part, root))
  );
}

/** Whether the schema is JSON Schema 2020-12 within the limits that Anthropic, OpenAI and Gemini state. */
export function isPortable(schema: JsonObject): boolean {
  return ![...COMBINERS, 'not', 'enum'].some((key) => key in schema) && isPortablePart(schema, schema);
}
