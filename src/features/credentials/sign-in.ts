/** The sign-ins that vendors offer to any tool. weft makes them under its own name. */
import { randomUUID } from 'node:crypto';
import type { Dialogs } from '../../core/dialogs.ts';
import { WeftError } from '../../core/errors.ts';
import type { Endpoint } from '../../providers/endpoint.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { accountsUrl, withoutTokens, withTokens } from './chatgpt.ts';
import { askConsent, randomText } from './consent.ts';
import { phrase } from './phrases.ts';
import { errorIn, post } from './post.ts';
import { storedSignIn, updateSignIn } from './store.ts';

const PLAN_SCOPE = 'chatgpt.tokens.use.direct';
const SCOPES = `openid profile email offline_access resource.invoke ${PLAN_SCOPE}`;
/** Stands for the client id until OpenAI has issued one for this account. */
const UNREGISTERED = 'dynamic_agent_client';

/** Stores the tokens. Resolves with false if the person left. */
export async function signInToChatGpt(context: FeatureContext, dialogs: Dialogs, endpoint: Endpoint): Promise<boolean> {
  const { places, http, t } = context;
  const before = await updateSignIn(
    places,
    endpoint,
    async (stored) => stored ?? { hostId: `urn:uuid:${randomUUID()}` },
  );
  const [state, resource] = [randomText(), endpoint.baseUrl];
  const query = {
    ...(before.clientId ? { client_id: before.clientId } : { client_id: UNREGISTERED, agent_name_hint: 'weft' }),
    ext_agent_host_id: before.hostId,
    response_type: 'code',
    scope: SCOPES,
    resource,
    state,
    nonce: randomText(),
  };
  const consent = await askConsent(context, dialogs, {
    path: '/auth/callback',
    state,
    question: t(phrase('signIn.paste')),
    address: (redirect_uri, pkce) =>
      `${accountsUrl(endpoint, 'authorize')}?${new URLSearchParams({ ...query, redirect_uri, ...pkce })}`,
  });
  if (typeof consent !== 'object') return false;

  const clientId = before.clientId ?? consent.answer.get('client_id');
  if (!clientId || clientId !== (consent.answer.get('client_id') ?? clientId))
    throw new WeftError(phrase('signIn.failed', { detail: 'client_id' }));
  // The registration holds even if the exchange fails, and is used again.
  await updateSignIn(places, endpoint, async (stored = before) => ({ ...stored, clientId }));
  const form = {
    grant_type: 'authorization_code',
    client_id: clientId,
    code: consent.answer.get('code') ?? '',
    code_verifier: consent.verifier,
    redirect_uri: consent.redirectUrl,
    resource,
  };
  const { status, answer } = await post(http, accountsUrl(endpoint, 'oauth/token'), new URLSearchParams(form));
  if (status !== 200) throw new WeftError(phrase('signIn.failed', { detail: errorIn(answer, status) }));
  if (
    !String(answer.scope ?? SCOPES)
      .split(' ')
      .includes(PLAN_SCOPE)
  )
    throw new WeftError(phrase('signIn.noPlan'));
  await updateSignIn(places, endpoint, async () => withTokens({ ...before, clientId }, answer));
  dialogs.show({ type: 'text', text: t(phrase('signIn.usesPlan')) });
  return true;
}

/** Removes the tokens, and asks OpenAI to end them. Resolves with whether it confirmed that. */
export async function signOutOfChatGpt({ places, http }: FeatureContext, endpoint: Endpoint): Promise<boolean> {
  const found = storedSignIn(places, endpoint);
  if (!found) return true;
  let confirmed = false;
  await updateSignIn(places, endpoint, async (latest = found) => {
    const form = {
      token: latest.refreshToken ?? '',
      token_type_hint: 'refresh_token',
      client_id: latest.clientId ?? '',
    };
    const revoked = await post(http, accountsUrl(endpoint, 'oauth/revoke'), new URLSearchParams(form)).catch(
      () => undefined,
    );
    confirmed = revoked?.status === 200;
    return withoutTokens(latest);
  });
  return confirmed;
}

/** Resolves with the key that OpenRouter made, with whatever the person typed instead, or with nothing if they left. */
export async function signInToOpenRouter(
  context: FeatureContext,
  dialogs: Dialogs,
  { baseUrl }: Endpoint,
): Promise<string | undefined> {
  const consent = await askConsent(context, dialogs, {
    // OpenRouter has no `state`, so the path is what no other page can guess.
    path: `/callback/${randomText()}`,
    question: context.t(phrase('signIn.pasteOrKey')),
    takesText: true,
    address: (callback_url, pkce) => `${new URL('/auth', baseUrl)}?${new URLSearchParams({ callback_url, ...pkce })}`,
  });
  if (typeof consent !== 'object') return consent;
  const proof = { code: consent.answer.get('code'), code_verifier: consent.verifier, code_challenge_method: 'S256' };
  const { status, answer } = await post(context.http, `${baseUrl}/auth/keys`, proof);
  if (typeof answer.key !== 'string') throw new WeftError(phrase('signIn.failed', { detail: errorIn(answer, status) }));
  return answer.key;
}
