/** The windows and prices of known models, from one file for each service. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Price, Thinking } from '../core/model.ts';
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

function entriesOf(service: string): [id: string, CatalogueEntry][] {
  const path = join(import.meta.dirname, 'catalogue', `${service}.json`);
  return existsSync(path) ? Object.entries(JSON.parse(readFileSync(path, 'utf8'))) : [];
}

export function catalogueOf(provider: string): ReadonlyMap<string, CatalogueEntry> {
  const service = serviceNamed(provider);
  const sources = service ? (service.catalogues ?? [provider]) : [];
  const catalogue = catalogues.get(provider) ?? new Map(sources.flatMap(entriesOf));
  catalogues.set(provider, catalogue);
  return catalogue;
}

export function catalogueEntry(provider: string, id: string): CatalogueEntry | undefined {
  const catalogue = catalogueOf(provider);
  return catalogue.get(id) ?? catalogue.get(id.replace(CLOUD_AFFIX, ''));
}
