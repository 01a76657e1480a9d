import type { FeatureContext } from '../../runtime/context.ts';
import { secrets } from '../secrets/index.ts';

/** Has the values masked from now on. */
export function learnSecrets(context: FeatureContext, provider: string, values: unknown[]): void {
  for (const value of values) if (typeof value === 'string') context.feature(secrets).learn(`${provider}.key`, value);
}
