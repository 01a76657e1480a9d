/** What weft takes a model to be: its limits and its price. */
import { catalogueEntry } from './catalogue.ts';
import type { Endpoint } from './endpoint.ts';
import type { Route } from './protocol.ts';

const ASSUMED_WINDOW = 128_000;
/** Anthropic's and OpenAI's models think within their output limit, and at a high effort need all of it. */
const OUTPUT_WITH_THINKING = 128_000;
const USUAL_OUTPUT = 32_000;
const OUTPUT_OF_UNKNOWN_MODEL = 16_384;

export interface ModelOptions {
  /** Overrides the window that the settings or the catalogue give. */
  window?: number;
  /** The user's own output limit. */
  maxTokens?: number;
  /** The highest output limit, as the service's list of models gives it. */
  listedOutput?: number;
}

export function describeModel(endpoint: Endpoint, id: string, options: ModelOptions = {}): Route {
  const { provider, protocol, settings, service, custom } = endpoint;
  const known = catalogueEntry(provider, id);
  const assumed = custom && service?.compatibleProtocol ? undefined : service?.window;
  const window = options.window ?? settings.contextWindow ?? known?.window ?? assumed ?? ASSUMED_WINDOW;
  const ceiling = protocol === 'anthropic' || protocol === 'openai-responses' ? OUTPUT_WITH_THINKING : USUAL_OUTPUT;
  // A model that is newer than the catalogue can write as much as the service's usual one.
  const usualModel = custom || !service?.model ? undefined : catalogueEntry(provider, service.model);
  const possible = known?.maxOutput ?? options.listedOutput ?? usualModel?.maxOutput ?? OUTPUT_OF_UNKNOWN_MODEL;
  const maxOutput = options.maxTokens ?? Math.min(possible, ceiling, Math.floor(window / 4));

  const listPrice = known?.price && {
    ...known.price,
    ...(!custom && service?.peakHours && { peakHours: service.peakHours }),
  };
  const price = settings.price ?? (service?.local || service?.flatRate ? { input: 0, output: 0 } : listPrice);
  const images = settings.images ?? known?.images ?? true;
  return { endpoint, known, info: { provider, protocol, id, window, maxOutput, images, price } };
}
