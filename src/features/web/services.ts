/** The search services: where each lives, how it is asked and how it answers. */
import { createParser } from 'eventsource-parser';
import type { JsonObject } from '../../core/messages.ts';
import type { Env } from '../../host/platform.ts';

export const MAX_RESULTS = 8;

export interface SearchSettings {
  provider?: string;
  apiKey?: string;
  apiKeyEnv?: string;
  baseUrl?: string;
}

export interface Hit {
  title?: string;
  url?: string;
  content?: string;
  description?: string;
}

interface Service {
  name: string;
  baseUrl?: string;
  keyVariable?: string;
  /** Works without a key too, within a smaller allowance. */
  keyOptional?: true;
  request(query: string, key: string): { path: string; headers?: Record<string, string>; json?: JsonObject };
  /** Hits, or text that is ready for the model. */
  parse(body: string): Hit[] | string;
  /** What an HTTP 401 or 403 means. */
  whenForbidden: string;
}

export interface ChosenService extends Service {
  baseUrl: string;
  key: string;
}

/** One stateless MCP call, answered in JSON or as an event stream. */
function parseToolAnswer(body: string): string {
  const messages = body.trimStart().startsWith('{') ? [body] : [];
  createParser({ onEvent: ({ data }) => data && messages.push(data) }).feed(`${body}\n\n`);
  const { result, error } = messages.map((data) => JSON.parse(data)).find(({ id }) => id !== undefined);
  const text = error?.message ?? result.content.map((part: { text?: string }) => part.text ?? '').join('\n');
  if (error || result.isError) throw new Error(text);
  return text;
}

const SERVICES: Record<string, Service> = {
  exa: {
    name: 'Exa',
    baseUrl: 'https://mcp.exa.ai',
    keyVariable: 'EXA_API_KEY',
    keyOptional: true,
    request: (query, key) => ({
      path: '/mcp',
      headers: { accept: 'application/json, text/event-stream', ...(key && { 'x-api-key': key }) },
      json: {
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name: 'web_search_exa', arguments: { query, numResults: MAX_RESULTS } },
      },
    }),
    parse: parseToolAnswer,
    whenForbidden:
      'Without a key Exa allows 50 searches a day. The user can set EXA_API_KEY, or choose another service with search.provider.',
  },
  brave: {
    name: 'Brave Search',
    baseUrl: 'https://api.search.brave.com',
    keyVariable: 'BRAVE_API_KEY',
    request: (q, key) => ({
      path: `/res/v1/web/search?${new URLSearchParams({ q, count: `${MAX_RESULTS}`, text_decorations: 'false' })}`,
      headers: { 'x-subscription-token': key },
    }),
    parse: (body) => JSON.parse(body).web?.results ?? [],
    whenForbidden: 'The user should check search.apiKey.',
  },
  tavily: {
    name: 'Tavily',
    baseUrl: 'https://api.tavily.com',
    keyVariable: 'TAVILY_API_KEY',
    request: (query, key) => ({
      path: '/search',
      headers: { authorization: `Bearer ${key}` },
      json: { query, max_results: MAX_RESULTS },
    }),
    parse: (body) => JSON.parse(body).results,
    whenForbidden: 'The user should check search.apiKey.',
  },
  searxng: {
    name: 'SearXNG',
    request: (q) => ({ path: `/search?${new URLSearchParams({ q, format: 'json' })}` }),
    parse: (body) => JSON.parse(body).results,
    whenForbidden: 'The instance must list json under search.formats in its settings.yml.',
  },
};

/** Throws what the user has to set. A service's usual key variable never follows a `baseUrl`. */
export function chooseService({ provider, apiKey, apiKeyEnv, baseUrl }: SearchSettings, env: Env): ChosenService {
  // Falling back to the keyless service would send the query somewhere that the user did not choose.
  if (!provider && (apiKey || apiKeyEnv)) throw new Error('A search key is set, but search.provider is not.');
  const service = SERVICES[provider ?? 'exa'];
  const address = baseUrl ?? service?.baseUrl ?? '';
  if (!service || !/^https?:/i.test(address) || !URL.canParse(address))
    throw new Error('The user must set search.baseUrl to the http or https address of the search service.');
  const key = apiKey ?? env[apiKeyEnv ?? ((!baseUrl && service.keyVariable) || '')] ?? '';
  if (service.keyVariable && !service.keyOptional && !key)
    throw new Error(`${service.name} needs a key. The user can set it: weft config set search.apiKey KEY`);
  return { ...service, baseUrl: address.replace(/\/+$/, ''), key };
}
