/** The tokens of Sign in with ChatGPT, as OpenAI offers it to open-source tools. */
import { SetupError, WeftError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import type { Endpoint } from '../../providers/endpoint.ts';
import { providerError } from '../../providers/failures.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { learnSecrets } from './learn.ts';
import { phrase } from './phrases.ts';
import { errorIn, post } from './post.ts';
import { type SignIn, storedSignIn, updateSignIn } from './store.ts';

/** OpenAI allows a refresh from about six minutes before the end. */
const EXPIRY_MARGIN_MS = 3 * 60_000;
const USUAL_LIFE_S = 3600;

/** With a base URL of the user's own, that host also stands in for OpenAI's accounts, so no token crosses between them. */
export function accountsUrl({ custom, baseUrl }: Endpoint, path: string): string {
  return `${custom ? new URL(baseUrl).origin : 'https://auth.openai.com'}/api/accounts/${path}`;
}

export function withTokens(signIn: SignIn, answer: JsonObject): SignIn {
  const { access_token: accessToken, refresh_token: refreshToken = signIn.refreshToken, expires_in: seconds } = answer;
  if (typeof accessToken !== 'string' || typeof refreshToken !== 'string')
    throw new WeftError(phrase('signIn.failed', { detail: errorIn(answer, 200) }));
  return { ...signIn, accessToken, refreshToken, expiresAt: Date.now() + (Number(seconds) || USUAL_LIFE_S) * 1000 };
}

export function withoutTokens({ hostId, clientId }: SignIn): SignIn {
  return { hostId, clientId };
}

async function refreshed({ http }: FeatureContext, endpoint: Endpoint, signIn: SignIn): Promise<SignIn> {
  const { clientId = '', refreshToken = '' } = signIn;
  const form = {
    grant_type: 'refresh_token',
    client_id: clientId,
    refresh_token: refreshToken,
    resource: endpoint.baseUrl,
  };
  const { status, answer } = await post(http, accountsUrl(endpoint, 'oauth/token'), new URLSearchParams(form));
  if (status === 200) return withTokens(signIn, answer);
  // Any other failure may pass, and must not cost the sign-in.
  if (status !== 400 && status !== 401) throw providerError(endpoint, errorIn(answer, status), status);
  return withoutTokens(signIn);
}

/** A token that has not expired and is not the `refused` one. */
export async function accessToken(
  context: FeatureContext,
  endpoint: Endpoint,
  refused: string | undefined,
): Promise<string> {
  const isStale = (signIn: SignIn): boolean =>
    Boolean(signIn.refreshToken) &&
    (signIn.accessToken === refused || (signIn.expiresAt ?? 0) < Date.now() + EXPIRY_MARGIN_MS);
  const found = storedSignIn(context.places, endpoint);
  const signIn =
    found && isStale(found)
      ? await updateSignIn(context.places, endpoint, async (latest = found) =>
          // Another instance may have renewed it while this one waited for the lock.
          latest.refreshToken === found.refreshToken ? refreshed(context, endpoint, latest) : latest,
        )
      : found;
  if (!signIn?.accessToken) throw new SetupError(phrase('signIn.needed'));
  learnSecrets(context, endpoint.provider, [signIn.accessToken, signIn.refreshToken]);
  return signIn.accessToken;
}
