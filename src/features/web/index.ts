import { join } from 'node:path';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { fetchTool, searchTool } from './tools.ts';

function createWeb(context: FeatureContext): Feature {
  const { http, outputs, places } = context;
  const tools = [fetchTool({ http, outputs, cacheFolder: join(places.projectData, 'web') }), searchTool(context)];
  return { tools: () => tools };
}

export const web: FeatureModule = { create: createWeb };
