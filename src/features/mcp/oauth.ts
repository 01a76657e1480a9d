/** A server's OAuth credentials: one private file per address, read afresh each time since other runs refresh it. */

import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type {
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { writeFileSync } from 'atomically';
import { makePrivateFolder, PRIVATE_FILE } from '../../host/private-files.ts';
import { readRecord } from '../../host/records.ts';
import { sha256 } from '../../host/sha256.ts';
import type { OAuthConfig } from './config.ts';
import { ClientCredentialsProvider, PrivateKeyJwtProvider } from './mcp-client.bundle.ts';

const VERSION = 1;

interface Credentials {
  redirectUrl?: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  /** Wider scope that the server has asked for since the last login. */
  wantedScope?: string;
}

export interface CredentialStore {
  read(): Credentials;
  update(change: Credentials): void;
  remove(): void;
}

export function credentialStore(home: string, url: string): CredentialStore {
  const path = join(home, 'mcp-auth', `${sha256(url).slice(0, 32)}.json`);
  const read = (): Credentials => readRecord<Credentials>(path, VERSION);
  return {
    read,
    update(change) {
      makePrivateFolder(dirname(path));
      writeFileSync(path, JSON.stringify({ ...read(), ...change, version: VERSION }), { mode: PRIVATE_FILE });
    },
    remove: () => rmSync(path, { force: true }),
  };
}

/** `redirect` gets the address that a person would have to open. */
export function browserProvider(
  { clientId, clientSecret, clientMetadataUrl, scope }: OAuthConfig,
  store: Pick<CredentialStore, 'read' | 'update'>,
  redirect: (address: URL) => void,
): OAuthClientProvider {
  const { redirectUrl = '' } = store.read();
  let verifier = '';
  let discovery: OAuthDiscoveryState | undefined;
  return {
    redirectUrl,
    clientMetadataUrl,
    sdkLogger: {},
    clientMetadata: {
      client_name: 'weft',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
      scope,
    },
    clientInformation: () =>
      clientId
        ? { client_id: clientId, client_secret: clientSecret, issuer: store.read().client?.issuer }
        : store.read().client,
    saveClientInformation: (client) =>
      store.update({ client: clientId ? { ...client, client_secret: undefined } : client }),
    tokens: () => store.read().tokens,
    saveTokens: (tokens) => store.update({ tokens }),
    redirectToAuthorization: redirect,
    codeVerifier: () => verifier,
    saveCodeVerifier(value) {
      verifier = value;
    },
    discoveryState: () => discovery,
    saveDiscoveryState(value) {
      discovery = value;
    },
    invalidateCredentials(what) {
      if (what === 'all' || what === 'client') store.update({ client: undefined });
      if (what === 'all' || what === 'tokens') store.update({ tokens: undefined });
    },
  };
}

/**
 * Uses and refreshes the tokens of an earlier login, or the client's own credentials. Returns nothing if it has
 * neither.
 */
export function unattendedProvider(config: OAuthConfig, store: CredentialStore): OAuthClientProvider | undefined {
  const { grant, clientId = '', clientSecret = '', privateKey, algorithm = 'RS256', scope } = config;
  const machine = { clientId, scope, logger: {} };
  if (grant === 'client_credentials')
    return privateKey
      ? new PrivateKeyJwtProvider({ ...machine, privateKey, algorithm })
      : new ClientCredentialsProvider({ ...machine, clientSecret });
  if (!store.read().tokens) return undefined;
  return browserProvider(config, store, ({ searchParams }) =>
    store.update({ wantedScope: searchParams.get('scope') ?? undefined }),
  );
}
