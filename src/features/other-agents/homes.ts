import { join } from 'node:path';
import { claudeHome } from '../../config/settings.ts';
import type { Surroundings } from '../../runtime/context.ts';

/** Where other agents keep the user's own set-up. */
export function homesOf({
  places,
  platform: { env },
}: Pick<Surroundings, 'places' | 'platform'>): Record<
  'claude' | 'claudeState' | 'codex' | 'cursor' | 'gemini',
  string
> {
  return {
    claude: claudeHome(places, env),
    claudeState: join(env.CLAUDE_CONFIG_DIR || places.userHome, '.claude.json'),
    codex: env.CODEX_HOME || join(places.userHome, '.codex'),
    cursor: join(places.userHome, '.cursor'),
    gemini: join(places.userHome, '.gemini'),
  };
}

/** Its presence means that the import has been offered. */
export const offerRecord = ({ places }: Pick<Surroundings, 'places'>): string => join(places.home, 'import.json');
