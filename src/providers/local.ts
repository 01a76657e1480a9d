/** What Ollama, LM Studio and llama.cpp say about their models, each through its own API. */
import { ProviderError } from '../core/errors.ts';
import type { JsonObject } from '../core/messages.ts';
import type { StreamEvent } from '../core/model.ts';
import type { HttpClient } from '../host/http.ts';
import type { Endpoint } from './endpoint.ts';
import { askEndpoint, type ListedModel, listModels } from './listing.ts';

export interface LocalModel extends ListedModel {
  /** The largest window that the server will give, whatever is asked for. */
  largest?: number;
  images?: boolean;
  tools?: boolean;
  /** LM Studio only: false until the model is in memory. */
  loaded?: boolean;
}

interface OllamaDetails {
  capabilities?: string[] | null;
  details?: JsonObject | null;
  model_info?: JsonObject | null;
  parameters?: string | null;
}

interface StudioModel {
  key?: string;
  id?: string;
  type?: string;
  max_context_length?: number;
  loaded_instances?: { id?: string; config?: { context_length?: number } }[];
  capabilities?: { vision?: boolean };
}

interface LlamaProperties {
  default_generation_settings?: { n_ctx?: number };
  modalities?: { vision?: boolean };
}

const OLLAMA_WINDOW = 65_536;
/** A Modelfile that names no more than this only repeats Ollama's default. */
const OLLAMA_DEFAULT_WINDOW = 4096;
const STUDIO_WINDOW = 32_768;
const REPORT_EVERY_S = 15;

function positive(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined;
}

/** These routes lie beside `/v1`. An older server, or a gateway in front of one, may not have them. */
async function askNative<T>(
  http: HttpClient,
  endpoint: Endpoint,
  path: string,
  signal: AbortSignal,
  body?: JsonObject,
): Promise<T | undefined> {
  try {
    return (await askEndpoint(http, endpoint, endpoint.baseUrl.replace(/\/v1$/, '') + path, signal, body)) as T;
  } catch (error) {
    if (error instanceof ProviderError) return undefined;
    throw error;
  }
}

/** Nothing for a model that cannot chat, such as one for embeddings. */
async function showOllama(
  http: HttpClient,
  endpoint: Endpoint,
  id: string,
  signal: AbortSignal,
): Promise<LocalModel | undefined> {
  const shown = await askNative<OllamaDetails>(http, endpoint, '/api/show', signal, { model: id });
  const capabilities = shown?.capabilities?.length ? shown.capabilities : undefined;
  if (capabilities?.includes('embedding') && !capabilities.includes('completion')) return undefined;
  const facts = Object.entries({ ...shown?.model_info, ...shown?.details });
  // The key is `context_length` or `ARCHITECTURE.context_length`. The vision and audio encoders have lengths of their
  // own.
  const largest = positive(facts.find(([key]) => /(^|(?<!vision|audio)\.)context_length$/.test(key))?.[1]);
  const own = Number(shown?.parameters?.match(/^num_ctx\s+(\d+)/m)?.[1]);
  return {
    id,
    window: Math.min(own > OLLAMA_DEFAULT_WINDOW ? own : OLLAMA_WINDOW, largest ?? Infinity),
    largest,
    images: capabilities?.includes('vision'),
    tools: capabilities?.includes('tools'),
  };
}

async function listOllama(http: HttpClient, endpoint: Endpoint, signal: AbortSignal): Promise<LocalModel[]> {
  const listed = await listModels(http, endpoint, signal);
  const shown = await Promise.all(listed.map(({ id }) => showOllama(http, endpoint, id, signal)));
  return shown.flatMap((model) => model ?? []);
}

async function listStudio(http: HttpClient, endpoint: Endpoint, signal: AbortSignal): Promise<LocalModel[]> {
  const answer = await askNative<Record<string, StudioModel[]>>(http, endpoint, '/api/v1/models', signal);
  const models = answer?.models ?? answer?.data;
  if (!Array.isArray(models)) return listModels(http, endpoint, signal);
  return models
    .filter(({ type }) => !type?.startsWith('embedding'))
    .flatMap(
      ({ id: name, key = name, max_context_length: most, loaded_instances: instances, capabilities }): LocalModel[] => {
        const images = capabilities?.vision;
        const largest = positive(most);
        if (!instances?.length && key)
          return [{ id: key, window: Math.min(STUDIO_WINDOW, largest ?? Infinity), largest, images, loaded: false }];
        // A model answers to its key as well as to each instance's own name.
        const named = [{ ...instances?.[0], id: key }, ...(instances ?? [])];
        return [...new Map(named.map((instance) => [instance.id, instance])).values()].flatMap(({ id, config }) => {
          const window = positive(config?.context_length);
          return id ? { id, window, largest: window, images, loaded: true } : [];
        });
      },
    );
}

async function showLlama(http: HttpClient, endpoint: Endpoint, signal: AbortSignal): Promise<Omit<LocalModel, 'id'>> {
  const properties = await askNative<LlamaProperties>(http, endpoint, '/props', signal);
  const window = positive(properties?.default_generation_settings?.n_ctx);
  return { window, largest: window, images: properties?.modalities?.vision };
}

/** The best choice comes first: one for chat, that is in memory and can use tools. */
export async function listLocalModels(
  http: HttpClient,
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<LocalModel[]> {
  if (endpoint.provider === 'llamacpp') {
    const shown = await showLlama(http, endpoint, signal);
    // llama.cpp accepts any model name, so a server without a list is still usable.
    const listed = await listModels(http, endpoint, signal).catch((error: unknown) => {
      if (shown.window && error instanceof ProviderError && error.fault.status === 404) return [{ id: 'default' }];
      throw error;
    });
    return listed.map((model) => ({ ...model, ...(shown.window && shown) }));
  }
  const list = endpoint.protocol === 'ollama' ? listOllama : endpoint.provider === 'lmstudio' ? listStudio : listModels;
  const models: LocalModel[] = await list(http, endpoint, signal);
  const rank = ({ id, loaded, tools }: LocalModel): number =>
    3 * Number(/embed/i.test(id)) + Number(loaded === false) + Number(tools === false);
  return models.sort((a, b) => rank(a) - rank(b));
}

export async function inspectLocalModel(
  http: HttpClient,
  endpoint: Endpoint,
  id: string,
  signal: AbortSignal,
): Promise<LocalModel | undefined> {
  if (endpoint.protocol === 'ollama') return showOllama(http, endpoint, id, signal);
  if (endpoint.provider === 'llamacpp') return { id, ...(await showLlama(http, endpoint, signal)) };
  const models = await listLocalModels(http, endpoint, signal);
  // LM Studio also takes a name without its publisher.
  return models.find((model) => model.id === id) ?? models.find((model) => model.id.endsWith(`/${id}`));
}

/** Loads a model with a known window. If LM Studio loaded it on demand, it would choose one that weft does not know. */
export async function loadStudioModel(
  http: HttpClient,
  endpoint: Endpoint,
  { id, window }: Required<ListedModel>,
  signal: AbortSignal,
  listen?: (event: StreamEvent) => void,
): Promise<void> {
  let reports = 0;
  const report = setInterval(
    () => listen?.({ type: 'waiting', seconds: ++reports * REPORT_EVERY_S }),
    REPORT_EVERY_S * 1000,
  );
  const body = { model: id, context_length: window };
  await askNative(http, endpoint, '/api/v1/models/load', signal, body).finally(() => clearInterval(report));
}

/** Older llama.cpp servers use a port that many other programs use too, so only `/props` identifies one. */
export async function isLlamaServer(http: HttpClient, endpoint: Endpoint, signal: AbortSignal): Promise<boolean> {
  return showLlama(http, endpoint, signal).then(
    ({ window }) => window !== undefined,
    () => false,
  );
}
