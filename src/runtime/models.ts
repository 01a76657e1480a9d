import type { Settings } from '../config/settings.ts';
import { attempt, NoProviderError, SetupError, WeftError } from '../core/errors.ts';
import type { Model, ModelInfo } from '../core/model.ts';
import type { HttpClient } from '../host/http.ts';
import type { Env } from '../host/platform.ts';
import { catalogueEntry, catalogueOf } from '../providers/catalogue.ts';
import { connectModel } from '../providers/client.ts';
import { describeModel } from '../providers/describe.ts';
import { type Endpoint, resolveEndpoint, type Supply } from '../providers/endpoint.ts';
import type { LocalModel } from '../providers/local.ts';
import type { Route } from '../providers/protocol.ts';
import { SERVICES } from '../providers/services.ts';
import { phrase } from './phrases.ts';

export interface ModelPair {
  main: Model;
  /** For recalling and extracting memories. The main model where there is no other. */
  fast: Model;
}

const DISCOVERY_MS = 1500;
const INSPECTION_MS = 10_000;
const OLDER_LLAMA_URL = 'http://127.0.0.1:8080/v1';

/** `OLLAMA_HOST` may leave out the scheme, the host or the port, and may name the address that the server binds. */
function ollamaUrl(variable: string): string {
  const written = variable.trim().replace(/^(["'])(.*)\1$/, '$2');
  const host = written.replace(/^(\w+:\/\/)?(?:0\.0\.0\.0|\[::\]|::$|(?=:\d+$))/, '$1127.0.0.1');
  if (host.includes('://')) return host;
  return `http://${host.replace(/^(\[.*\]|[^:/]+)(?=\/|$)/, '$1:11434')}`;
}

/** `openai` behind a URL of the user's own is never asked anything before the first request. */
function isLocal({ service, protocol }: Endpoint): boolean {
  return service ? service.local === true : protocol === 'ollama';
}

/** Whether the service's list should be asked about a model. Behind a gateway, only the vendor's own kind is worth it. */
function isNewerThanCatalogue({ provider, service, custom, settings }: Endpoint, id: string): boolean {
  if (
    !service?.model ||
    service.apis ||
    service.compatibleProtocol ||
    settings.contextWindow ||
    catalogueEntry(provider, id)
  )
    return false;
  return !custom || id.split('-')[0] === service.model.split('-')[0];
}

/** Turns the names of a provider and a model into models that can be asked. */
export class Models {
  /** Providers that plugins add, by name. */
  readonly custom = new Map<string, (model: string | undefined) => ModelPair>();
  /** Models whose server says that they cannot call tools. */
  readonly withoutTools = new WeakSet<ModelInfo>();
  readonly #settings: () => Settings;
  readonly #env: Env;
  readonly #http: HttpClient;
  /** Base URLs of local servers that are not at their usual one. */
  readonly #moved = new Map<string, string>();
  readonly #answered = new Set<string>();
  #supplyFor: ((endpoint: Endpoint) => Supply) | undefined;

  constructor(settings: () => Settings, env: Env, http: HttpClient) {
    this.#settings = settings;
    this.#env = env;
    this.#http = http;
    if (env.OLLAMA_HOST?.trim()) this.#moved.set('ollama', ollamaUrl(env.OLLAMA_HOST));
  }

  /** Names who fetches the credentials of endpoints that have no fixed key. */
  useSupplies(supplyFor: (endpoint: Endpoint) => Supply): void {
    this.#supplyFor = supplyFor;
  }

  /** Whether the provider has an address, and a key if it needs one. */
  isSetUp(provider: string): boolean {
    return this.custom.has(provider) || attempt(() => !this.endpoint(provider).missingKey) === true;
  }

  endpoint(provider: string, model?: string): Endpoint {
    const { providers, dotenvKeys } = this.#settings();
    const own = providers[provider];
    const settings = { ...own, baseUrl: own?.baseUrl ?? this.#moved.get(provider) };
    const endpoint = resolveEndpoint(provider, settings, { env: this.#env, dotenv: dotenvKeys }, model);
    if (endpoint.fetchedBy) endpoint.supply = this.#supplyFor?.(endpoint);
    // Other programs are given Ollama's address with `/v1`, but its own API lies beside that.
    return endpoint.protocol === 'ollama' ? { ...endpoint, baseUrl: endpoint.baseUrl.replace(/\/v1$/, '') } : endpoint;
  }

  /** The models that the service says it has, with what the catalogue knows of them. Rejects if it cannot be asked. */
  async list(provider: string, signal: AbortSignal): Promise<ModelInfo[]> {
    const custom = this.custom.get(provider);
    if (custom) return [custom(this.#settings().providers[provider]?.model).main.info];
    const endpoint = await this.#locate(provider);
    // A cloud's list does not say which models the account has deployed or enabled.
    if (endpoint.service?.apis) return [];
    const listed = await this.#listed(endpoint, signal);
    const catalogue = catalogueOf(provider);
    const rank = ({ id }: ModelInfo): number => Number(!catalogue.has(id));
    return listed.map((model) => this.#route(endpoint, model).info).sort((a, b) => rank(a) - rank(b));
  }

  /** The local providers that are running and have a model. `WEFT_DISCOVER` narrows the search to those it names. */
  async findLocal(signal?: AbortSignal): Promise<string[]> {
    const wanted = this.#env.WEFT_DISCOVER?.split(/[\s,]+/);
    const limit = new AbortController();
    setTimeout(() => limit.abort(), DISCOVERY_MS).unref();
    const limited = signal ? AbortSignal.any([signal, limit.signal]) : limit.signal;
    const names = Object.keys(SERVICES).filter((name) => SERVICES[name]?.local && (wanted?.includes(name) ?? true));
    const lists = await Promise.all(names.map((name) => this.list(name, limited).catch(() => [])));
    return names.filter((_, index) => lists[index]?.length);
  }

  /** Whatever is left out comes from the settings, then from the service's defaults, then from a local server. */
  async open(choice: { provider?: string; model?: string; window?: number }): Promise<ModelPair> {
    const settings = this.#settings();
    const provider = choice.provider ?? settings.provider ?? (await this.findLocal())[0];
    if (!provider) throw new NoProviderError();
    const custom = this.custom.get(provider);
    if (custom) return custom(choice.model ?? settings.providers[provider]?.model);

    const endpoint = await this.#locate(provider, choice.model);
    endpoint.supply?.verify?.();
    if (endpoint.missingKey)
      throw new SetupError(phrase('provider.noKey', { provider, variable: endpoint.missingKey }));
    const chosen = choice.model ?? endpoint.settings.model ?? endpoint.service?.model;
    const model = chosen ? await this.#inspect(endpoint, chosen) : await this.#firstModel(endpoint);
    // Another host need not have the service's usual fast model.
    const fastId = endpoint.settings.fastModel ?? (endpoint.custom ? undefined : endpoint.service?.fastModel);

    const main = this.#connect(endpoint, model, choice.window);
    if (!fastId || fastId === model.id) return { main, fast: main };
    return { main, fast: this.#connect(this.endpoint(provider, fastId), await this.#inspect(endpoint, fastId)) };
  }

  async #locate(provider: string, model?: string): Promise<Endpoint> {
    const endpoint = this.endpoint(provider, model);
    if (provider !== 'llamacpp' || endpoint.settings.baseUrl || endpoint.key) return endpoint;
    const { isLlamaServer } = await import('../providers/local.ts');
    const answers = (baseUrl: string): Promise<boolean> =>
      isLlamaServer(this.#http, { ...endpoint, baseUrl }, AbortSignal.timeout(DISCOVERY_MS));
    if (!(await answers(endpoint.baseUrl)) && (await answers(OLDER_LLAMA_URL)))
      this.#moved.set(provider, OLDER_LLAMA_URL);
    return this.endpoint(provider);
  }

  async #listed(endpoint: Endpoint, signal: AbortSignal): Promise<LocalModel[]> {
    if (isLocal(endpoint)) return (await import('../providers/local.ts')).listLocalModels(this.#http, endpoint, signal);
    return (await import('../providers/listing.ts')).listModels(this.#http, endpoint, signal);
  }

  async #firstModel(endpoint: Endpoint): Promise<LocalModel> {
    const { provider } = endpoint;
    if (!isLocal(endpoint)) throw new SetupError(phrase('provider.noModel', { provider }));
    const signal = AbortSignal.timeout(INSPECTION_MS);
    const [first] = await this.#listed(endpoint, signal).catch((error: unknown) => {
      const silent = phrase('network.silent', {
        address: new URL(endpoint.baseUrl).origin,
        seconds: INSPECTION_MS / 1000,
      });
      throw signal.aborted ? new WeftError(silent) : error;
    });
    if (!first) throw new WeftError(phrase('local.noModels', { provider }), 'usage');
    return first;
  }

  async #inspect(endpoint: Endpoint, id: string): Promise<LocalModel> {
    if (!isLocal(endpoint)) {
      const listed = isNewerThanCatalogue(endpoint, id)
        ? await this.#listed(endpoint, AbortSignal.timeout(DISCOVERY_MS)).catch(() => [])
        : [];
      return listed.find((model) => model.id === id) ?? { id };
    }
    const { inspectLocalModel } = await import('../providers/local.ts');
    // A server that is down is reported by the first request, and may be up by then.
    const signal = AbortSignal.timeout(INSPECTION_MS);
    return (await inspectLocalModel(this.#http, endpoint, id, signal).catch(() => undefined)) ?? { id };
  }

  #route(endpoint: Endpoint, model: LocalModel, asked?: number): Route {
    const wanted = asked ?? endpoint.settings.contextWindow ?? model.window;
    const window = wanted && Math.min(wanted, model.largest ?? Infinity);
    const route = describeModel(endpoint, model.id, {
      window,
      listedOutput: model.maxOutput,
      maxTokens: this.#settings().maxTokens,
    });
    route.info.images = endpoint.settings.images ?? model.images ?? route.info.images;
    if (model.tools === false) this.withoutTools.add(route.info);
    return route;
  }

  #connect(endpoint: Endpoint, local: LocalModel, window?: number): Model {
    const { idleTimeout: idleSeconds, retryFor: retrySeconds } = this.#settings();
    const options = { idleSeconds, retrySeconds, answered: this.#answered };
    const model = connectModel(this.#route(endpoint, local, window), this.#http, options);
    let { loaded = true } = local;
    if (loaded) return model;
    return {
      info: model.info,
      reply: async (request, signal, listen, wasted) => {
        const { loadStudioModel } = await import('../providers/local.ts');
        if (!loaded) await loadStudioModel(this.#http, endpoint, model.info, signal, listen);
        loaded = true;
        return model.reply(request, signal, listen, wasted);
      },
    };
  }
}
