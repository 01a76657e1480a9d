/** Reads nearly valid JSON, but only where it is whole and can mean one thing: a guess could end up in a file. */
import { isJsonObject, type JsonObject, parseJson } from '../../core/messages.ts';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'/gs;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|.)/gs;
const VALID_ESCAPE = /^\\(?:u....|["'\\/bfnrt])$/;
/** What may stand between the strings: punctuation, bare keys, numbers and constants. */
const TOKEN = /[{}[\],:]|""|\b[a-z_]\w*(?=:)|-?\d[\d.]*(?:e[+-]?\d+)?|\b(?:true|false|null|none)\b| /gi;
/** A key without a value, or two values with nothing between them. */
const GAP = /:[,}\]]|[\w"] ?""(?!:)|""""|(?<![{,])""\w/;
export const FENCED = /^```\w*\s+(.*)```$/s;

/**
 * Doubles each backslash that starts no valid escape, as in `\d`. If the string also holds one such as `\n`, this
 * throws, because in `C:\new\dir` nobody can tell whether a line break was meant.
 */
function withLiteralBackslashes(string: string): string {
  const escapes: string[] = string.match(ESCAPE) ?? [];
  if (escapes.every((found) => VALID_ESCAPE.test(found))) return string;
  if (escapes.some((found) => /^\\[\\bfnrt]$/.test(found))) throw new Error('ambiguous backslashes');
  return string.replace(ESCAPE, (found) => (VALID_ESCAPE.test(found) ? found : `\\${found}`));
}

/** Whether the text is one complete object or array, with no missing value and only stray braces or commas after it. */
function isWhole(text: string): boolean {
  const skeleton = text
    .replace(STRING, '""')
    .replace(/\s+/g, ' ')
    .replace(/ ?([{}[\],:]) ?/g, '$1');
  if (!/^[{[]/.test(skeleton) || skeleton.replace(TOKEN, '') !== '' || GAP.test(skeleton)) return false;
  const open: string[] = [];
  for (const { 0: bracket, index } of skeleton.matchAll(/[{}[\]]/g)) {
    if ('{['.includes(bracket)) open.push(bracket === '{' ? '}' : ']');
    else if (open.pop() !== bracket) return false;
    if (open.length === 0) return /^[},]*$/.test(skeleton.slice(index + 1));
  }
  return false;
}

/** Nothing if the text is cut off, or is too far from JSON. */
export async function readLooseJson(written: string): Promise<unknown> {
  const text = written.trim().replace(FENCED, '$1').trim();
  const strict = parseJson(text);
  if (strict !== undefined) return strict;
  try {
    if (!isWhole(text)) return undefined;
    const { jsonrepair } = await import('./jsonrepair.bundle.ts');
    // The strings stay out of the library's reach, which drops backslashes and guesses where a string ends.
    const strings: string[] = [];
    const frame = text.replace(STRING, (string) => `"${strings.push(strictString(string)) - 1}#"`);
    return JSON.parse(jsonrepair(frame).replace(/"(\d+)#"/g, (_, index) => strings[index] ?? ''));
  } catch {
    return undefined;
  }
}

/** Turns a string in either kind of quotes into valid JSON: control characters and `"` are escaped, and `'` is not. */
function strictString(string: string): string {
  const inner = withLiteralBackslashes(string).slice(1, -1);
  const escaped = inner.replace(/\\.|[^ -\uffff]|"/gs, (found) => {
    if (found === "\\'") return "'";
    const isEscape = found.length > 1;
    return isEscape ? found : JSON.stringify(found).slice(1, -1);
  });
  return `"${escaped}"`;
}

/** Also takes an object that was serialised twice. */
export async function readArguments(value: unknown): Promise<JsonObject | undefined> {
  const once = typeof value === 'string' ? await readLooseJson(value) : value;
  const twice = typeof once === 'string' ? await readLooseJson(once) : once;
  return isJsonObject(twice) ? twice : undefined;
}
