/** Settings as people may see them. */
import { isJsonObject } from '../core/messages.ts';

const SECRET_NAME = /key|token|secret|passw|auth|credential/i;
/** A whole argument of the form `NAME=value` or `Name: Bearer value`, also after `--env=` or `--header=`. */
const NAMED_VALUE = /^((?:--(?:env|header)=)?\w[\w-]*(?:=|: ?(?:Bearer |Basic |Token )?))([\w.~%+/=-]+)$/i;
/** Shorter than this, the ends would give away too much of a key. */
const MIN_HINTED_LENGTH = 12;

export function maskKey(key: string): string {
  return key.length < MIN_HINTED_LENGTH ? '***' : `${key.slice(0, 3)}***${key.slice(-4)}`;
}

/** Hides the password in a URL, and the value in `?token=…` or `--api-key=…`. */
export function maskInline(text: string): string {
  return text
    .replace(/(?<=:\/\/)[^\s/]+@/g, '***@')
    .replace(/((?:[?&]|^--)[\w-]+=)([\w.~%+/=-]+)/g, (all, name: string, value: string) =>
      SECRET_NAME.test(name) ? name + maskKey(value) : all,
    );
}

/**
 * Masks an argument that sets a variable or a header with a secret name, or that follows an option with such a name.
 * Returns nothing for any other argument.
 */
function maskArgument(argument: string, before: unknown): string | undefined {
  if (/^--[\w-]+$/.test(String(before)) && SECRET_NAME.test(String(before))) return maskKey(argument);
  const [, name = '', value = ''] = NAMED_VALUE.exec(argument) ?? [];
  return SECRET_NAME.test(name) ? name + maskKey(value) : undefined;
}

/** A copy of the value found at `path`, with keys, headers and secret variables masked. */
export function masked(value: unknown, path: string[] = []): unknown {
  if (Array.isArray(value))
    return value.map(
      (item, index) => (typeof item === 'string' && maskArgument(item, value[index - 1])) || masked(item, path),
    );
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item, [...path, key])]));
  if (typeof value !== 'string') return value;
  const [group, name = ''] = path.slice(-2);
  // `${NAME}` is no secret, and shows which of the user's variables a project wants.
  if (value.includes('${')) return maskInline(value);
  const secret =
    name === 'apiKey' || group === 'headers' || ((group === 'env' || group === 'oauth') && SECRET_NAME.test(name));
  return secret ? maskKey(value) : maskInline(value);
}

/** One `dotted.key = value` line per setting. */
export function settingLines(value: unknown, path: string[] = []): string[] {
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, item]) => settingLines(item, [...path, key]));
  if (value === undefined || (Array.isArray(value) && value.length === 0)) return [];
  return [`${path.join('.')} = ${JSON.stringify(masked(value, path))}`];
}
