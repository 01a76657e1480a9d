/** `sign-ins.json`: the tokens of each sign-in, under the address of the API that they are for. */
import { join } from 'node:path';
import type { Places } from '../../host/paths.ts';
import { makePrivateFolder } from '../../host/private-files.ts';
import { readRecord, replacePrivateFile } from '../../host/records.ts';
import type { Endpoint } from '../../providers/endpoint.ts';

const VERSION = 1;

export interface SignIn {
  /** Names this installation to OpenAI. It outlasts a sign-out, as the client id does. */
  hostId: string;
  clientId?: string;
  accessToken?: string;
  refreshToken?: string;
  /** Milliseconds since 1970. */
  expiresAt?: number;
}

type Home = Pick<Places, 'home'>;

const pathIn = ({ home }: Home): string => join(home, 'sign-ins.json');

function readAll(places: Home): Record<string, SignIn> {
  return readRecord<{ signIns: Record<string, SignIn> }>(pathIn(places), VERSION).signIns ?? {};
}

export function storedSignIn(places: Home, { baseUrl }: Endpoint): SignIn | undefined {
  return readAll(places)[baseUrl];
}

/** Runs `change` while no other instance can, because a refresh token works only once. */
export async function updateSignIn(
  places: Home,
  endpoint: Endpoint,
  change: (stored: SignIn | undefined) => Promise<SignIn>,
): Promise<SignIn> {
  const { lock } = await import('../../config/storage.bundle.ts');
  makePrivateFolder(places.home);
  // The retries last longer than another instance's slowest request. The lock of a crashed instance expires by itself.
  const retries = { retries: 500, minTimeout: 10, maxTimeout: 100, randomize: true };
  const release = await lock(pathIn(places), { realpath: false, retries, onCompromised: () => {} });
  try {
    const signIn = await change(storedSignIn(places, endpoint));
    const signIns = { ...readAll(places), [endpoint.baseUrl]: signIn };
    replacePrivateFile(pathIn(places), JSON.stringify({ version: VERSION, signIns }, null, 2));
    return signIn;
  } finally {
    await release().catch(() => {});
  }
}
