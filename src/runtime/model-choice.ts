import { catalogueOf } from '../providers/catalogue.ts';
import { serviceNamed } from '../providers/services.ts';
import type { FeatureContext } from './context.ts';

/** Reads `MODEL`, which is one of the provider in use, or `PROVIDER/MODEL`. A model's own id may hold a slash too. */
export function modelChoice(context: FeatureContext, written: string): { provider?: string; model: string } {
  const current = context.connected?.main.info.provider;
  const [, provider = '', model = ''] = /^([^/]+)\/(.+)$/.exec(written) ?? [];
  const isOwn = Object.hasOwn(context.settings.providers, provider) || context.models.custom.has(provider);
  const isProvider = isOwn || (serviceNamed(provider) && context.models.isSetUp(provider));
  return isProvider && !catalogueOf(current ?? '').has(written)
    ? { provider, model }
    : { provider: current, model: written };
}
