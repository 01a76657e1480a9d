import { isJsonObject, type JsonObject } from '../core/messages.ts';
import { type HttpClient, readBody } from '../host/http.ts';
import { sendAuthorized } from './authorize.ts';
import { type Endpoint, urlOf } from './endpoint.ts';
import { isSuccess, parseLeniently } from './exchange.ts';
import { providerError } from './failures.ts';
import { loadProtocol } from './protocols/index.ts';
import type { ProtocolName } from './services.ts';

export interface ListedModel {
  id: string;
  window?: number;
  maxOutput?: number;
}

const MAX_LIST_BYTES = 32 * 1024 * 1024;
const WINDOW_FIELDS = [
  'max_input_tokens',
  'inputTokenLimit',
  'context_window',
  'max_context_length',
  'context_length',
  'max_model_len',
];
const OUTPUT_FIELDS = ['max_tokens', 'outputTokenLimit', 'max_completion_tokens'];
/** Anthropic and Gemini page their lists. */
const LIST_PATHS: Partial<Record<ProtocolName, string>> = {
  anthropic: '/models?limit=1000',
  gemini: '/models?pageSize=1000',
  ollama: '/api/tags',
};

/** One JSON request to the endpoint's own host, with its key. A `body` makes it a POST. */
export async function askEndpoint(
  http: HttpClient,
  endpoint: Endpoint,
  url: string,
  signal: AbortSignal,
  body?: JsonObject,
): Promise<unknown> {
  const response = await sendAuthorized(http, endpoint, await loadProtocol(endpoint.protocol), {
    url,
    method: body ? 'POST' : 'GET',
    body: body && [Buffer.from(JSON.stringify(body))],
    signal,
  });
  const answer = parseLeniently((await readBody(response, MAX_LIST_BYTES)).toString());
  if (!isSuccess(response)) throw providerError(endpoint, answer, response.statusCode, response.headers);
  return answer;
}

function firstCount(row: JsonObject, fields: string[]): number | undefined {
  return fields.map((field) => row[field]).find((value): value is number => typeof value === 'number' && value > 0);
}

/** The models that the service itself says it has. */
export async function listModels(http: HttpClient, endpoint: Endpoint, signal: AbortSignal): Promise<ListedModel[]> {
  const answer = await askEndpoint(http, endpoint, urlOf(endpoint, LIST_PATHS[endpoint.protocol] ?? '/models'), signal);
  const rows: unknown = isJsonObject(answer) ? (answer.data ?? answer.models) : answer;
  return (Array.isArray(rows) ? rows : [])
    .filter(isJsonObject)
    .filter(({ supportedGenerationMethods: methods }) => !Array.isArray(methods) || methods.includes('generateContent'))
    .filter(({ visibility = 'list' }) => visibility === 'list')
    .map((row) => ({
      id: String(row.id ?? row.slug ?? row.name ?? row.model ?? '').replace(/^models\//, ''),
      window: firstCount(row, WINDOW_FIELDS),
      maxOutput: firstCount(row, OUTPUT_FIELDS),
    }))
    .filter(({ id }) => id);
}
