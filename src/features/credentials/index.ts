/** Fetches the credentials that are not a fixed key: from a command, from a cloud's own tool or from a sign-in. */
import { createQueue, untilAborted } from '../../core/abort.ts';
import { SetupError } from '../../core/errors.ts';
import { type Endpoint, originOf, type Supply } from '../../providers/endpoint.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { type CodeCheck, pinCode } from '../trust/index.ts';
import { phrase } from './phrases.ts';
import { storedSignIn } from './store.ts';

export { storedSignIn } from './store.ts';

/** Loaded only for `weft login` and `weft logout`. */
export const signIns = async (): Promise<typeof import('./sign-in.ts')> => import('./sign-in.ts');

function supplyOf(context: FeatureContext, endpoint: Endpoint, pins: Map<string, CodeCheck>): Supply {
  const signsIn = endpoint.fetchedBy === 'sign-in';
  const inOrder = createQueue();
  let value: string | undefined;

  async function renew(refused: string | undefined): Promise<string> {
    // A sign-in is read from its file each time, because it may have expired or another instance may have renewed it.
    if (signsIn) value = await (await import('./chatgpt.ts')).accessToken(context, endpoint, refused);
    else if (value === undefined || value === refused) {
      await pins.get(endpoint.settings.keyCommand ?? '')?.();
      value = await (await import('./command.ts')).fetchKey(context, endpoint);
    }
    return value;
  }

  return {
    get value() {
      return value;
    },
    verify() {
      if (signsIn && !storedSignIn(context.places, endpoint)?.refreshToken)
        throw new SetupError(phrase('signIn.needed'));
    },
    // Parallel requests share one answer. An interrupt leaves a renewal to finish, or its new token would be lost.
    get: (signal, refused) =>
      untilAborted(
        inOrder(() => renew(refused)),
        signal,
      ),
  };
}

function createCredentials(context: FeatureContext): Feature {
  const supplies = new Map<string, Supply>();
  /** By command: the check that the project's scripts which it runs are still what they were. */
  const pins = new Map<string, CodeCheck>();
  async function pinCommands(): Promise<void> {
    supplies.clear();
    for (const { keyCommand } of Object.values(context.settings.providers))
      if (keyCommand) pins.set(keyCommand, await pinCode(context, keyCommand));
  }

  context.models.useSupplies((endpoint) => {
    const source = JSON.stringify([endpoint.fetchedBy, endpoint.settings.keyCommand, originOf(endpoint.baseUrl)]);
    const supply = supplies.get(source) ?? supplyOf(context, endpoint, pins);
    supplies.set(source, supply);
    return supply;
  });
  return { start: pinCommands, reload: pinCommands };
}

export const credentials: FeatureModule = { create: createCredentials };
