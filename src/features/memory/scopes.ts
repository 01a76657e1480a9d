import { join } from 'node:path';
import { Finder } from '../../host/finder.ts';
import type { Places } from '../../host/paths.ts';

/** Nearest first. */
export const SCOPES = ['repo', 'project', 'global'] as const;
export const TYPES = ['user', 'feedback', 'project', 'reference'] as const;
export type MemoryScope = (typeof SCOPES)[number];
export type MemoryType = (typeof TYPES)[number];

/** People make the shared folders by hand too, so these may have any letter case. */
export function memoryFolder({ project, sharedData, home }: Places, scope: MemoryScope): string {
  if (scope === 'project') return join(sharedData, 'memory');
  return scope === 'repo' ? new Finder().one(project, '.weft/memory') : new Finder().one(home, 'memory');
}
