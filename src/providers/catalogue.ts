import type { Price, Thinking } from '../core/model.ts';
import snapshot from './catalogue.json' with { type: 'json' };
import { serviceNamed } from './services.ts';

export interface CatalogueEntry {
  window: number;
  maxOutput: number;
  images: boolean;
  price?: Price;
  /** The thinking levels that the model accepts; none if it does not think. */
  levels: Thinking[];
  /** Anthropic only: takes adaptive thinking rather than a token budget. */
  adaptive?: boolean;
}

/** What Bedrock puts before a vendor's model id, and what Vertex puts after it. */
const CLOUD_AFFIX = /^(\w+\.)?(anthropic|openai)\.|@\w+$/;

const catalogues = new Map<string, ReadonlyMap<string, CatalogueEntry>>();

export function catalogueOf(provider: string): ReadonlyMap<string, CatalogueEntry> {
  const all = snapshot as Record<string, Record<string, CatalogueEntry>>;
  const sections = (serviceNamed(provider)?.catalogues ?? [provider]).filter((name) => Object.hasOwn(all, name));
  const catalogue = catalogues.get(provider) ?? new Map(sections.flatMap((name) => Object.entries(all[name] ?? {})));
  catalogues.set(provider, catalogue);
  return catalogue;
}

export function catalogueEntry(provider: string, id: string): CatalogueEntry | undefined {
  const catalogue = catalogueOf(provider);
  return catalogue.get(id) ?? catalogue.get(id.replace(CLOUD_AFFIX, ''));
}
