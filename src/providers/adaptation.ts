/** When a server refuses a request because of a parameter, its error names that parameter. weft then leaves it out. */
import type { ProviderFault } from '../core/errors.ts';
import { isJsonObject, type JsonObject } from '../core/messages.ts';
import type { Route, WireRequest } from './protocol.ts';

/** How the requests to one model depart from the usual. */
export interface Adaptation {
  /** Names from `DISPENSABLE`, `IN_HISTORY` and `OUTPUT_LIMITS`. */
  without: readonly string[];
  /** The highest output limit that the server takes. */
  maxOutput?: number;
  /** The host lacks the protocol that was guessed for it. */
  compatible?: true;
}

/** Fields that a request can do without, by their path in the body. A field comes before the one that holds it. */
const DISPENSABLE = [
  'thinking.block_binding',
  'thinking.display',
  'thinking.clear_thinking',
  'reasoning.summary',
  'tools.eager_input_streaming',
  'tools.strict',
  'generationConfig.thinkingConfig',
  'stream_options',
  'prompt_cache_key',
  'reasoning_effort',
  'enable_thinking',
  'tool_stream',
  'output_config',
  'include',
  'thinking',
  'think',
  'reasoning',
  'store',
  'stream',
];
/**
 * Things inside messages that a server may refuse, and that the protocols can encode differently. Each has a pattern
 * for the refusal, and the text by which it is recognised in a request.
 */
const IN_HISTORY: Record<string, [said: RegExp, sent: string]> = {
  cache_control: [/\bcache_control\b/i, '"cache_control":'],
  reasoning_content: [/\breasoning_content\b/i, '"reasoning_content":'],
  'null content': [
    /\bcontent\b.{0,80}\b(null|none|string|required)\b|\b(null|missing)\b.{0,40}\bcontent\b/i,
    '"content":null',
  ],
  'system role': [
    /\brole\b.{0,60}\bsystem\b|\b(system|developer)\W{1,3}(role|messages?|instructions?)\b/i,
    '{"role":"system"',
  ],
};
const OUTPUT_LIMITS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens', 'generationConfig.maxOutputTokens'];
/** What else a server may call a field. */
const ALIASES: Record<string, string> = {
  'thinking.block_binding': 'anthropic-beta',
  'generationConfig.thinkingConfig': 'thinking_?(level|budget)',
  max_tokens: 'max_new_tokens|(output|completion) tokens',
  stream_options: 'include_usage',
  output_config: 'effort',
  include: 'encrypted.content',
  stream: 'streaming',
};
/** A refusal that points into the history is not about a parameter, even if it uses a word such as `thinking`. */
const ABOUT_A_MESSAGE = /\b(messages|input|contents)[.[]\d/;
/** A lower number in a refusal is more likely a status or an index than a limit on output. */
const LEAST_OUTPUT = 1000;
const MODEST_OUTPUT = 4096;

/** The objects in a request that hold the field at `path`. There are several for a field of each tool. */
function holders(fields: object, path: string): { owners: JsonObject[]; key: string } {
  const [first = '', second] = path.split('.');
  const owners = second ? [(fields as JsonObject)[first]].flat() : [fields];
  const key = second ?? first;
  return { owners: owners.filter(isJsonObject).filter((owner) => owner[key] !== undefined), key };
}

/** Removes the fields that the server has refused. */
export function omitFields(fields: object, { without }: Adaptation): void {
  for (const path of without.filter((name) => DISPENSABLE.includes(name))) {
    const { owners, key } = holders(fields, path);
    for (const owner of owners) delete owner[key];
  }
  if (without.includes('stream')) delete (fields as JsonObject).stream_options;
}

/**
 * Whether a refusal names the field. It may write `stream_options` as `streamOptions`, `stream.options` or two words.
 */
function names(detail: string, path: string): boolean {
  const word = (path.split('.').at(-1) ?? '').replace(/_|(?=[A-Z])/g, '[_. ]?');
  return new RegExp(`(?<![\\w-])(${word}|${ALIASES[path] ?? word})(?![\\w-])`, 'i').test(detail);
}

/** The next thing to try after this refusal of `wire`, if it names anything that can change. */
export function adapt(
  { endpoint }: Route,
  before: Adaptation,
  wire: WireRequest,
  maxOutput: number,
  { failure, status = 0, detail }: ProviderFault,
): Adaptation | undefined {
  if (endpoint.guessed && !before.compatible && [404, 405, 501].includes(status))
    return { ...before, compatible: true };
  if (status === 413 && endpoint.quirks.outputCountsAgainstQuota && maxOutput > MODEST_OUTPUT)
    return { ...before, maxOutput: MODEST_OUTPUT };

  const isSent = (path: string): boolean => holders(wire.fields, path).owners.length > 0;
  const isNamed = (path: string): boolean => isSent(path) && names(detail, path);
  // A server may name only the field that it wants in place of the one that it got.
  const limit = OUTPUT_LIMITS.some((path) => names(detail, path)) ? OUTPUT_LIMITS.find(isSent) : undefined;
  // These are the whole numbers in the refusal, read without thousands separators. Digits within a name do not count.
  const stated = (detail.replace(/(?<=\d),(?=\d{3})/g, '').match(/(?<![\w-])\d+\b/g) ?? []).map(Number);
  const allowed = stated.filter((count) => count >= LEAST_OUTPUT && count < maxOutput);
  // OpenRouter answers 402 to a limit that the account's credit would not cover.
  if (limit && allowed.length > 0 && (failure === 'request' || status === 402))
    return { ...before, maxOutput: Math.max(...allowed) };
  if (failure !== 'request' || status < 400) return undefined;

  const inHistory = Object.entries(IN_HISTORY).filter(
    ([, [said, sent]]) => said.test(detail) && wire.history[1].some((item) => item.includes(sent)),
  );
  const candidates = [
    ...(limit ? [limit] : []),
    ...inHistory.map(([name]) => name),
    ...(ABOUT_A_MESSAGE.test(detail) ? [] : DISPENSABLE.filter(isNamed)),
  ];
  const refused = candidates.find((name) => !before.without.includes(name));
  if (!refused) return undefined;
  // If a lower limit did not help, the number in the refusal was no limit.
  return { ...before, without: [...before.without, refused], ...(refused === limit && { maxOutput: undefined }) };
}
