import { parse } from 'dotenv';

/**
 * Shortens each run of white space first, because the library takes quadratic time over one. No key holds such a run.
 */
export function parseDotenv(text: string): Record<string, string> {
  return parse(text.replace(/\s{2,}/g, (space) => (space.includes('\n') ? '\n' : ' ')));
}
