/** Decides where requests go and which key, if any, goes with them. */
import { WeftError } from '../core/errors.ts';
import type { Price } from '../core/model.ts';
import { phrase } from './phrases.ts';
import { type ProtocolName, type Quirks, SERVICES, type Service, serviceNamed } from './services.ts';

/** One provider's settings, with every layer merged. */
export interface ProviderSettings {
  display?: string;
  protocol?: ProtocolName;
  baseUrl?: string;
  apiKey?: string;
  apiKeyEnv?: string;
  /** Set when `apiKey` came from a flag or `WEFT_API_KEY`, which outrank every other source. */
  apiKeySource?: string;
  /** `WEFT_API_KEY` in a trusted `.env`, for the chosen provider only. */
  spareKey?: string;
  headers?: Record<string, string>;
  model?: string;
  fastModel?: string;
  contextWindow?: number;
  images?: boolean;
  price?: Price;
}

export interface Key {
  value: string;
  /** A variable, a flag, `config` or `.env`. */
  source: string;
}

export interface KeySources {
  env: Record<string, string | undefined>;
  /** A trusted project's `.env`: the last resort. */
  dotenv?: Record<string, string | undefined>;
}

export interface Endpoint {
  provider: string;
  protocol: ProtocolName;
  /** Without a final slash. */
  baseUrl: string;
  key?: Key;
  /** The variable to set when a required key is missing. */
  missingKey?: string;
  /** The base URL is not the service's own. */
  custom: boolean;
  headers: Record<string, string>;
  quirks: Quirks;
  service?: Service;
  settings: ProviderSettings;
}

function parseBaseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new WeftError(phrase('provider.badUrl', { url: text }), 'usage');
  return url;
}

export function originOf(url: string | undefined): string | undefined {
  return url && URL.canParse(url) ? new URL(url).origin : url;
}

/** The variables that may hold the key. A service's usual ones count only for the service's own host. */
export function keyVariablesOf(provider: string, { apiKeyEnv, baseUrl }: ProviderSettings): string[] {
  if (apiKeyEnv) return [apiKeyEnv];
  const service = serviceNamed(provider);
  return service && (!baseUrl || originOf(baseUrl) === originOf(service.baseUrl)) ? service.keyVariables : [];
}

export function findKey(
  provider: string,
  settings: ProviderSettings,
  { env, dotenv = {} }: KeySources,
): Key | undefined {
  const variables = keyVariablesOf(provider, settings);
  const candidates: [source: string, value: string | undefined][] = [
    ...variables.map((name): [string, string | undefined] => [name, env[name]]),
    ['config', settings.apiKey],
    ...variables.map((name): [string, string | undefined] => ['.env', dotenv[name]]),
    ['.env', settings.spareKey],
  ];
  if (settings.apiKeySource) candidates.unshift([settings.apiKeySource, settings.apiKey]);
  const [source, value] = candidates.find(([, value]) => value?.trim()) ?? [];
  return source && value ? { source, value: value.trim() } : undefined;
}

export function resolveEndpoint(provider: string, settings: ProviderSettings, sources: KeySources): Endpoint {
  const service = serviceNamed(provider);
  const baseUrl = settings.baseUrl ?? service?.baseUrl;
  if (!baseUrl)
    throw new WeftError(phrase('provider.unknown', { provider, known: Object.keys(SERVICES).join(', ') }), 'usage');
  const { origin } = parseBaseUrl(baseUrl);
  const owner = Object.values(SERVICES).find((candidate) => new URL(candidate.baseUrl).origin === origin);
  const custom = !service || owner !== service;

  const key = findKey(provider, settings, sources);
  // Behind a URL of the user's own, `openai` stands for any compatible server, not for OpenAI.
  const compatible = custom ? service?.compatibleProtocol : undefined;
  return {
    provider,
    protocol: settings.protocol ?? compatible ?? service?.protocol ?? 'openai-chat',
    baseUrl: baseUrl.replace(/\/+$/, ''),
    key,
    missingKey: key ? undefined : keyVariablesOf(provider, settings)[0],
    custom,
    headers: settings.headers ?? {},
    quirks: (owner ?? (compatible ? undefined : service))?.quirks ?? {},
    service,
    settings,
  };
}
