/** The providers and models that there are to choose from. */

import { maskKey } from '../../config/mask.ts';
import { readyProviders } from '../../config/settings.ts';
import { attempt, phraseOf, SetupError } from '../../core/errors.ts';
import type { ModelInfo } from '../../core/model.ts';
import { catalogueOf } from '../../providers/catalogue.ts';
import { describeModel } from '../../providers/describe.ts';
import { SERVICES, serviceNamed } from '../../providers/services.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { storedSignIn } from '../credentials/index.ts';
import { phrase } from './phrases.ts';

export const LISTING_MS = 5000;
const QUICK_LISTING_MS = 1000;

export function allProviders(context: FeatureContext): string[] {
  return [
    ...new Set([...Object.keys(SERVICES), ...Object.keys(context.settings.providers), ...context.models.custom.keys()]),
  ];
}

export function usableProviders(context: FeatureContext): string[] {
  const current = context.connected?.main.info.provider;
  const ready = readyProviders(context.settings, context.platform.env);
  return [...new Set([...(current ? [current] : []), ...ready, ...context.models.custom.keys()])];
}

/** The masked key and where it comes from, or what is missing. */
export function keyState(context: FeatureContext, provider: string): string {
  const { t, models } = context;
  if (models.custom.has(provider)) return t(phrase('providers.fromPlugin'));
  try {
    const endpoint = models.endpoint(provider);
    const { key, missingKey, fetchedBy } = endpoint;
    if (fetchedBy === 'sign-in')
      return t(
        phrase(storedSignIn(context.places, endpoint)?.refreshToken ? 'providers.signedIn' : 'providers.signedOut'),
      );
    if (fetchedBy) return t(phrase('providers.fetched', { source: fetchedBy }));
    if (key) return `${maskKey(key.value)} (${key.source})`;
    return missingKey ? t(phrase('providers.noKey', { variable: missingKey })) : t(phrase('providers.keyless'));
  } catch (error) {
    const variable = error instanceof SetupError && serviceNamed(provider)?.addressVariable;
    return t(variable ? phrase('providers.noAddress', { variable }) : phrase('providers.badUrl'));
  }
}

/** What the settings and the catalogue say, without asking the service. */
export function knownModels(context: FeatureContext, provider: string): ModelInfo[] {
  // A cloud in the settings may lack its address in this shell.
  const endpoint = context.models.custom.has(provider) ? undefined : attempt(() => context.models.endpoint(provider));
  if (!endpoint) return [];
  const ids = [
    endpoint.settings.model ?? (endpoint.custom ? undefined : endpoint.service?.model),
    endpoint.settings.fastModel,
    ...(endpoint.custom || endpoint.service?.apis ? [] : catalogueOf(provider).keys()),
  ];
  return [...new Set(ids)].flatMap((id) => (id ? describeModel(endpoint, id).info : []));
}

/**
 * The service's own list and the configured model. A service that does not answer is named, and the catalogue stands
 * in.
 */
async function modelsOf(context: FeatureContext, provider: string): Promise<ModelInfo[]> {
  const known = knownModels(context, provider);
  try {
    const listed = await context.models.list(provider, AbortSignal.timeout(LISTING_MS));
    const configured = context.settings.providers[provider]?.model;
    return [
      ...known.filter(
        ({ id }) => (id === configured || listed.length === 0) && !listed.some((model) => model.id === id),
      ),
      ...listed,
    ];
  } catch (error) {
    const detail = error instanceof DOMException ? phrase('wizard.timeout') : phraseOf(error);
    context.notify(phrase('models.unlisted', { provider, detail }), 'warning');
    return known;
  }
}

/** Lists the models of the given providers, or by default of every usable provider and every running local server. */
export async function availableModels(context: FeatureContext, providers?: string[]): Promise<ModelInfo[]> {
  const names = providers ?? new Set([...usableProviders(context), ...(await context.models.findLocal())]);
  return (await Promise.all([...names].map((name) => modelsOf(context, name)))).flat();
}

export type ModelOption = Pick<ModelInfo, 'provider' | 'id'> & { detail?: string };

/**
 * For a picker that must open at once, with the configured model first. Only the chosen provider is asked, and only if
 * the catalogue does not know it.
 */
export async function modelOptions(context: FeatureContext): Promise<ModelOption[]> {
  const { provider: chosen = '' } = context.settings;
  const providers = [...new Set([chosen, ...usableProviders(context)])];
  const known = providers.flatMap((provider) => attempt(() => knownModels(context, provider)) ?? []);
  const isUnknown = attempt(() => context.models.endpoint(chosen).custom || catalogueOf(chosen).size === 0);
  const listed = isUnknown
    ? await context.models.list(chosen, AbortSignal.timeout(QUICK_LISTING_MS)).catch(() => [])
    : [];
  const all = [...known.filter(({ provider }) => provider === chosen), ...listed, ...known];
  const distinct = new Map(all.map((model) => [`${model.provider}/${model.id}`, model]));
  return [...distinct.values()].map((model) => ({
    provider: model.provider,
    id: model.id,
    detail: modelDetail(model),
  }));
}

export function windowAndPrice({ window, price }: ModelInfo): [window: string, price: string] {
  const size = window >= 1e6 ? `${Number((window / 1e6).toFixed(2))}M` : `${Math.round(window / 1000)}k`;
  return [size, price ? `$${price.input} / $${price.output}` : '-'];
}

export function modelDetail(model: ModelInfo): string {
  const [window, price] = windowAndPrice(model);
  return model.price ? `${window} · ${price}` : window;
}
