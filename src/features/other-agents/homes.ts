import { join } from 'node:path';
import { claudeHome } from '../../config/settings.ts';
import { Finder } from '../../host/finder.ts';
import type { Surroundings } from '../../runtime/context.ts';

/** Where other agents keep the user's own set-up. */
export function homesOf({
  places,
  platform: { env },
}: Pick<Surroundings, 'places' | 'platform'>): Record<
  'claude' | 'claudeState' | 'codex' | 'cursor' | 'gemini',
  string
> {
  const find = new Finder();
  return {
    claude: claudeHome(places, env, find),
    claudeState: join(env.CLAUDE_CONFIG_DIR || places.userHome, '.claude.json'),
    codex: env.CODEX_HOME || find.one(places.userHome, '.codex'),
    cursor: find.one(places.userHome, '.cursor'),
    gemini: find.one(places.userHome, '.gemini'),
  };
}

/** The file whose presence means that the import has been offered. */
export const offerRecord = ({ places }: Pick<Surroundings, 'places'>): string => join(places.home, 'import.json');
