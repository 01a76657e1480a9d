import { join } from 'node:path';
import type { Places } from '../../host/paths.ts';

/** Nearest first. */
export const SCOPES = ['repo', 'project', 'global'] as const;
export const TYPES = ['user', 'feedback', 'project', 'reference'] as const;
export type MemoryScope = (typeof SCOPES)[number];
export type MemoryType = (typeof TYPES)[number];

export function memoryFolder({ project, sharedData, home }: Places, scope: MemoryScope): string {
  return join({ repo: join(project, '.weft'), project: sharedData, global: home }[scope], 'memory');
}
