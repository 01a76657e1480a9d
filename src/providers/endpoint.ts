/** Decides where requests go and which key, if any, goes with them. */
import { SetupError, WeftError } from '../core/errors.ts';
import type { Price } from '../core/model.ts';
import type { Env } from '../host/platform.ts';
import { catalogueEntry } from './catalogue.ts';
import { phrase } from './phrases.ts';
import { type Api, type ProtocolName, type Quirks, SERVICES, type Service, serviceNamed } from './services.ts';

/** One provider's settings, with every layer merged. */
export interface ProviderSettings {
  display?: string;
  protocol?: ProtocolName;
  baseUrl?: string;
  apiKey?: string;
  apiKeyEnv?: string;
  keyCommand?: string;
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

/** Credentials that are fetched when a request needs them, and that may expire. */
export interface Supply {
  /** The latest answer. */
  readonly value: string | undefined;
  /** Throws a `SetupError` if there is plainly nothing to fetch. */
  verify?(): void;
  /** Resolves with the cached credentials, or fetches new ones if there are none or the service has `refused` them. */
  get(signal: AbortSignal, refused?: string): Promise<string>;
}

export interface KeySources {
  env: Record<string, string | undefined>;
  /** A trusted project's `.env`: the last resort. */
  dotenv?: Record<string, string | undefined>;
}

export interface Endpoint {
  provider: string;
  protocol: ProtocolName;
  /**
   * The protocol was guessed from the model's name. If the host lacks it, the service's `compatibleProtocol` is used.
   */
  guessed: boolean;
  /** Without a final slash or a query. */
  baseUrl: string;
  /** The query that was written in the base URL. It goes with every request. */
  query: string;
  key?: Key;
  /** Where the credentials come from, if not from a fixed key. */
  fetchedBy?: 'keyCommand' | NonNullable<Service['credentials']>;
  /** Set by whoever can run what `fetchedBy` names. */
  supply?: Supply;
  /** The header for the key, where it is not the protocol's usual one. */
  keyHeader?: string;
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

export const NO_CREDENTIALS = { apiKey: undefined, apiKeyEnv: undefined, keyCommand: undefined, headers: undefined };

function isOwnHost({ baseUrl, hosts }: Service, address: string): boolean {
  return (
    originOf(address) === originOf(baseUrl) || Boolean(URL.canParse(address) && hosts?.test(new URL(address).host))
  );
}

/** The gateway that a vendor's own variable, such as `OPENAI_BASE_URL`, names. */
export function gatewayIn(service: Service | undefined, env: Env): string | undefined {
  const address = service?.addressIn?.(env)?.trim();
  return service && address && !isOwnHost(service, address) ? address : undefined;
}

export function addressOf(provider: string, { baseUrl }: ProviderSettings, env: Env): string | undefined {
  const service = serviceNamed(provider);
  return baseUrl ?? (service?.addressIn?.(env)?.trim() || service?.baseUrl || undefined);
}

/**
 * When a variable such as `OPENAI_BASE_URL` names a gateway, the credentials stored for the vendor are not sent there.
 */
function settingsInForce(provider: string, settings: ProviderSettings, env: Env): ProviderSettings {
  if (settings.baseUrl || !gatewayIn(serviceNamed(provider), env)) return settings;
  return { ...settings, ...NO_CREDENTIALS, ...(settings.apiKeySource && { apiKey: settings.apiKey }) };
}

/** The variables that may hold the key. A service's usual ones belong to the host that the environment names. */
export function keyVariablesOf(provider: string, settings: ProviderSettings, env: Env): string[] {
  const { apiKeyEnv, baseUrl } = settingsInForce(provider, settings, env);
  if (apiKeyEnv) return [apiKeyEnv];
  const service = serviceNamed(provider);
  if (!service) return [];
  const { keyVariables, tokenVariable } = service;
  const gateway = gatewayIn(service, env);
  if (!gateway) return !baseUrl || isOwnHost(service, baseUrl) ? keyVariables : [];
  if (baseUrl && originOf(baseUrl) !== originOf(gateway)) return [];
  return tokenVariable ? [...new Set([tokenVariable, ...keyVariables])] : keyVariables;
}

/**
 * A `.env` may hold both a gateway's address and a key, and that key is sent only to that gateway. If the user has no
 * credentials or address of their own for the provider, both are used. Otherwise both are ignored, so that a project
 * cannot have the user's credentials sent to its gateway.
 */
function sourcesInForce(provider: string, settings: ProviderSettings, sources: KeySources): KeySources {
  const { env, dotenv = {} } = sources;
  const service = serviceNamed(provider);
  const gateway = gatewayIn(service, dotenv);
  if (!service?.addressVariable || !gateway) return sources;
  if (originOf(addressOf(provider, settings, env)) === originOf(gateway)) return sources;
  const { baseUrl, apiKey, apiKeyEnv, keyCommand } = settings;
  const own = [
    baseUrl,
    apiKey,
    apiKeyEnv,
    keyCommand,
    gatewayIn(service, env),
    ...service.keyVariables.map((name) => env[name]),
  ];
  if (!own.some(Boolean)) return { env: { ...env, [service.addressVariable]: gateway }, dotenv };
  return { env, dotenv: { ...dotenv, ...Object.fromEntries(service.keyVariables.map((name) => [name, undefined])) } };
}

export function findKey(provider: string, given: ProviderSettings, sources: KeySources): Key | undefined {
  const { env, dotenv = {} } = sourcesInForce(provider, given, sources);
  const settings = settingsInForce(provider, given, env);
  const variables = keyVariablesOf(provider, settings, env);
  const stored: [source: string, value: string | undefined][] = [
    ...variables.map((name): [string, string | undefined] => [name, env[name]]),
    ['config', settings.apiKey],
    ...variables.map((name): [string, string | undefined] => ['.env', dotenv[name]]),
    ['.env', settings.spareKey],
  ];
  const candidates = settings.keyCommand ? [] : stored;
  if (settings.apiKeySource) candidates.unshift([settings.apiKeySource, settings.apiKey]);
  const [source, value] = candidates.find(([, value]) => value?.trim()) ?? [];
  return source && value ? { source, value: value.trim() } : undefined;
}

/**
 * Adds the path of the model's API to a cloud's address, or replaces another API's path with it. An address with any
 * other path was chosen by the user, and stays as it is.
 */
function underApi(address: string, api: Api, apis: Api[]): string {
  const written = apis.flatMap(({ path }) => [path, path.replace(/\/v1$/, '')]).find((path) => address.endsWith(path));
  if (written) return address.slice(0, -written.length) + api.path;
  return /^\/$|\/locations\/[^/]+$/.test(new URL(address).pathname) ? address + api.path : address;
}

function missingAddress(provider: string, variable: string | undefined): WeftError {
  if (variable) return new SetupError(phrase('provider.noAddress', { provider, variable }));
  return new WeftError(phrase('provider.unknown', { provider, known: Object.keys(SERVICES).join(', ') }), 'usage');
}

/** `wanted` is the model, which decides the protocol and the path for a cloud and for a proxy in front of OpenAI. */
export function resolveEndpoint(
  provider: string,
  given: ProviderSettings,
  sources: KeySources,
  wanted?: string,
): Endpoint {
  const { env } = sourcesInForce(provider, given, sources);
  const service = serviceNamed(provider);
  const settings = settingsInForce(provider, given, env);
  const address = addressOf(provider, settings, env);
  if (!address) throw missingAddress(provider, service?.addressVariable);
  const { origin, search } = parseBaseUrl(address);
  const custom = !service || !isOwnHost(service, address);
  // A provider of the user's own that points at a built-in service's host needs that service's quirks.
  const owner = custom ? Object.values(SERVICES).find(({ baseUrl }) => originOf(baseUrl) === origin) : service;

  const model = wanted ?? settings.model ?? service?.model ?? '';
  const api = service?.apis?.find(({ models }) => models?.test(model) ?? true);
  // People paste the whole address of an API from a portal, so its last part, final slashes and query are removed.
  const root = address.replace(/(\/chat\/completions|\/responses|\/messages)?\/*(\?.*)?$/s, '');
  // Behind a URL of the user's own, `openai` stands for any compatible server, unless the model is one of OpenAI's.
  const proxied = custom && service?.compatibleProtocol !== undefined;
  const guessed = proxied && !settings.protocol && catalogueEntry(provider, model) !== undefined;
  const compatible = proxied && !guessed ? service.compatibleProtocol : undefined;
  // Azure's older addresses, one for each deployment, have only Chat Completions.
  const ofApi = api && (root.includes('/deployments/') ? 'openai-chat' : api.protocol);

  const key = findKey(provider, given, sources);
  // A cloud's own credentials go to no other host. A sign-in is stored with the host that it is for.
  const usual = custom && service?.credentials !== 'sign-in' ? undefined : service?.credentials;
  const fetchedBy = key ? undefined : settings.keyCommand ? 'keyCommand' : usual;
  const isToken = key ? key.source === service?.tokenVariable : provider === 'azure';
  const project = fetchedBy === 'gcloud' && env.GOOGLE_CLOUD_QUOTA_PROJECT;
  return {
    provider,
    protocol: settings.protocol ?? compatible ?? ofApi ?? service?.protocol ?? 'openai-chat',
    guessed,
    baseUrl: api ? underApi(root, api, service?.apis ?? []) : root,
    query: search.slice(1),
    key,
    fetchedBy,
    keyHeader: isToken ? 'authorization' : api?.keyHeader,
    missingKey:
      key || fetchedBy || (custom && !settings.apiKeyEnv) ? undefined : keyVariablesOf(provider, settings, env)[0],
    custom,
    headers: { ...(project && { 'x-goog-user-project': project }), ...settings.headers },
    quirks: (owner ?? (compatible ? undefined : service))?.quirks ?? {},
    service,
    settings,
  };
}

/** The address of `path`, which may have a query, under the base URL. */
export function urlOf({ baseUrl, query }: Endpoint, path: string): string {
  return baseUrl + path + (query && `${path.includes('?') ? '&' : '?'}${query}`);
}
