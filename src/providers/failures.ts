/** Turns what services say when they fail into typed errors that keep their own words. */
import type { IncomingHttpHeaders } from 'node:http';
import { isMisrouted, ProviderError, type ProviderFailure, type ProviderFault } from '../core/errors.ts';
import { isJsonObject, type JsonObject } from '../core/messages.ts';
import type { Endpoint } from './endpoint.ts';
import { phrase } from './phrases.ts';

const MAX_DETAIL = 2000;

// Most services give an overflow no code of its own, so their wording is all there is to go by.
const OVERFLOW_TEXTS = [
  'prompt is too long',
  'prompt too long',
  'exceeds the context window',
  'exceed context limit',
  'maximum context length',
  'exceeds the maximum number of tokens allowed',
  'maximum prompt length is',
  'reduce the length of the messages',
  'too large for model with',
  "is longer than the model's context length",
  'exceeds the available context size',
  'context size has been exceeded',
  'greater than the context length',
  'prompt is longer than the context length',
  'exceeds the context length',
];
const OVERFLOW_CODES = ['context_length_exceeded', 'request_too_large'];
/** Gemini and xAI answer a bad key with 400. */
const BAD_KEY = /api.key (is )?(not valid|invalid|expired)|(incorrect|invalid) (x-)?api.key/i;
/** Anthropic answers an account without credit with 400, and xAI with 403. */
const NO_CREDIT =
  /credit balance|(any|available|out of|insufficient|not enough) (credit|balance|funds)|spending limit|API usage limits|key limit exceeded|budget has been exceeded|余额不足|欠费/i;
/** This is used only with 403, since with 429 it may mean a limit per minute. Google's "quota project" is a setting. */
const NO_QUOTA = /\bquota\b(?! project)/i;
/** OpenAI answers 429 to a request that is larger than a whole minute's allowance, which no wait would get through. */
const NEVER_FITS = /request too large/i;
const QUOTA_CODE = /^insufficient_quota$|usage_limit_exceeded$|^exceeded_current_quota/;
/** Local servers and gateways answer 500 for what they or the model's template cannot do, and no retry changes that. */
const PERMANENT =
  /--jinja|roles must alternate|requires more system memory|unsupported|not support|(unknown|unrecognized) (field|param|arg)/i;
/** For errors inside a stream, which have no HTTP status of their own. */
const STATUS_OF_CODE: [code: RegExp, status: number][] = [
  [/^authentication_|^invalid_api_key/, 401],
  [/^billing_/, 402],
  [/^permission_/, 403],
  [/^not_found_/, 404],
  [/^rate_limit_/, 429],
  [/^overloaded_/, 529],
  [/^invalid_|image|_policy|_mismatch$/, 400],
];

/** An error inside a 200 stream, thrown by a decoder and typed by the client. */
export class StreamFailure extends Error {
  readonly body: unknown;

  constructor(body: unknown) {
    super('The stream reported an error');
    this.body = body;
  }
}

/** A reply that ended in a way that is not known to be good. The message is the service's reason. */
export class UnfinishedReply extends Error {
  constructor(reason: unknown) {
    super(`the reply ended with ${JSON.stringify(reason)}`);
  }
}

function errorObject(body: unknown): JsonObject {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  if (!isJsonObject(outer)) return { message: outer };
  return isJsonObject(outer.error) ? outer.error : { ...outer, message: outer.error ?? outer.message ?? outer.detail };
}

function statusOfCode(code: string): number | undefined {
  return STATUS_OF_CODE.find(([pattern]) => pattern.test(code))?.[1];
}

function describe(error: JsonObject): string {
  const raw = isJsonObject(error.metadata) ? error.metadata.raw : undefined;
  // Some servers give only a heading as their message, and the reasons beside it.
  const reasons = error.message ? [error.detail, error.errors] : [];
  const words = [...new Set([error.message ?? error, raw, ...reasons])]
    .filter(Boolean)
    .map((part) => (typeof part === 'string' ? part : JSON.stringify(part)));
  // OpenAI names the field at fault apart from its message.
  const field = typeof error.param === 'string' && !words[0]?.includes(error.param) ? ` (${error.param})` : '';
  const text = words.join(': ').trim();
  // A proxy may answer with a web page, of which only the visible text is kept.
  const plain = /^<(!doctype|html)/i.test(text)
    ? text
        .replace(/<(style|script).*?<\/\1>|<[^<>]*>/gis, ' ')
        .replace(/\s+/g, ' ')
        .trim()
    : text;
  return plain.slice(0, MAX_DETAIL) + field;
}

function retryAfterMs(headers: IncomingHttpHeaders, error: JsonObject): number | undefined {
  const after = headers['retry-after'];
  const details: unknown[] = Array.isArray(error.details) ? error.details : [];
  const geminiDelay = details.filter(isJsonObject).find((detail) => detail.retryDelay)?.retryDelay;
  const waits = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after ?? '') - Date.now(),
    Number.parseFloat(String(geminiDelay)) * 1000,
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.round(wait));
}

function classify(
  status: number,
  codes: string[],
  detail: string,
  { details }: JsonObject,
  namesWait: boolean,
): ProviderFailure {
  const lower = detail.toLowerCase();
  // Only the name of the quota tells Gemini's daily limit from that of a minute.
  const daily = status === 429 && /PerDay/.test(JSON.stringify(details ?? ''));
  const isSpent = NO_CREDIT.test(detail) || (status === 403 && NO_QUOTA.test(detail));
  if (codes.some((code) => QUOTA_CODE.test(code)) || status === 402 || daily || isSpent) return 'quota';
  // Groq sends this code when the model wrote a malformed call, which it may well get right the next time.
  if (codes.includes('tool_use_failed')) return 'unfinished';
  const overflow =
    codes.some((code) => OVERFLOW_CODES.includes(code)) || OVERFLOW_TEXTS.some((text) => lower.includes(text));
  if (status === 429 ? NEVER_FITS.test(detail) : overflow || status === 413) return 'overflow';
  if (status === 401 || BAD_KEY.test(detail)) return 'auth';
  // Some gateways tell of a rate limit with 403.
  if (status === 403) return namesWait ? 'busy' : 'auth';
  const isPermanent = status <= 501 && PERMANENT.test(detail);
  return [408, 409, 429].includes(status) || (status >= 500 && !isPermanent) ? 'busy' : 'request';
}

/** `httpStatus` is absent for an error inside a stream. */
export function providerError(
  endpoint: Endpoint,
  body: unknown,
  httpStatus?: number,
  headers: IncomingHttpHeaders = {},
): ProviderError {
  const error = errorObject(body);
  const codes = [error.code, error.type].filter((code) => typeof code === 'string');
  const stated = [error.status_code, error.code, ...codes.map(statusOfCode)];
  const status = httpStatus ?? stated.map(Number).find((code) => code >= 400 && code < 600) ?? 500;
  // Some servers quote the key that they refuse.
  const key = endpoint.key?.value ?? endpoint.supply?.value ?? '';
  const target = status < 400 && headers.location?.split('?')[0];
  const said = target ? `redirected to ${target}` : describe(error);
  const detail = (key.length >= 8 ? said.replaceAll(key, '***') : said) || `HTTP ${status}`;
  const failure = classify(status, codes, detail, error, Number(headers['retry-after']) > 0);
  const advised = headers['x-should-retry'];
  const retryable =
    failure !== 'quota' &&
    failure !== 'overflow' &&
    (advised ? advised === 'true' : failure === 'busy' || failure === 'unfinished');
  const foreign = typeof body === 'string';
  return toError(endpoint, { failure, detail, retryable, status, foreign, retryAfterMs: retryAfterMs(headers, error) });
}

/** Once the API has answered at an address, a proxy's page in its place means an outage, and not a wrong address. */
export function afterAnswer(endpoint: Endpoint, error: ProviderError): ProviderError {
  const { failure, foreign, status = 0 } = error.fault;
  if (failure !== 'request' || !foreign || !isMisrouted(status)) return error;
  return toError(endpoint, { ...error.fault, failure: 'busy', retryable: true });
}

export function droppedError(endpoint: Endpoint, detail: string, unanswered = false): ProviderError {
  return toError(endpoint, { failure: 'dropped', detail, retryable: true, unanswered });
}

export function unfinishedError(endpoint: Endpoint, detail: string): ProviderError {
  return toError(endpoint, { failure: 'unfinished', detail, retryable: true });
}

function toError({ provider, custom, key, fetchedBy, baseUrl }: Endpoint, fault: ProviderFault): ProviderError {
  const { failure, detail, status } = fault;
  if (failure === 'auth' && custom && !key && !fetchedBy)
    return new ProviderError(phrase('provider.keyWithheld', { host: new URL(baseUrl).host, detail }), fault);
  const forbidden = failure === 'auth' && status === 403 && !BAD_KEY.test(detail);
  const code = `provider.${forbidden ? 'forbidden' : failure === 'unreachable' ? 'dropped' : failure}` as const;
  return new ProviderError(
    phrase(code, { provider, detail: status && !detail.startsWith('HTTP ') ? `${detail} (${status})` : detail }),
    fault,
  );
}
