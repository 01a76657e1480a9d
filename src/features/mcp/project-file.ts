import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { FeatureContext } from '../../runtime/context.ts';

/** The project's `.mcp.json`, trusted or not. The sandbox may have put an empty folder in its place. */
export function serverFile({ places }: FeatureContext): string | undefined {
  const path = join(places.project, '.mcp.json');
  return existsSync(path) && statSync(path).isFile() ? path : undefined;
}
