import { readSettingsFile } from '../../config/read.ts';
import { userSettingsPath } from '../../config/settings.ts';
import { updateSettings } from '../../config/update.ts';
import { attempt, WeftError } from '../../core/errors.ts';
import { printLine } from '../../host/stdio.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { signIns, storedSignIn } from '../credentials/index.ts';
import { phrase } from './phrases.ts';

/** Removes what `weft login` stored: for the provider named, or else the default one, or else the only one. */
export async function run(invocation: Invocation): Promise<number> {
  const context = await invocation.open();
  const { places, models, settings } = context;
  const say = (message: Phrase): void => printLine(context.t(message));
  const path = userSettingsPath(places);
  const { providers = {} } = await readSettingsFile(path);
  const chatGpt = models.endpoint('chatgpt');
  const signedIn = storedSignIn(places, chatGpt)?.refreshToken !== undefined;
  const held = [...Object.keys(providers).filter((name) => providers[name]?.apiKey), ...(signedIn ? ['chatgpt'] : [])];

  const [named] = invocation.words;
  if (!named && held.length > 1 && !held.includes(settings.provider ?? ''))
    throw new WeftError(phrase('logout.which', { providers: held.join(', ') }), 'usage');
  const provider = held.find((name) => name === (named ?? settings.provider)) ?? (named ? undefined : held[0]);
  if (!provider) {
    say(phrase('logout.nothing'));
    return EXIT.done;
  }
  if (providers[provider]?.apiKey) {
    await updateSettings(path, [[['providers', provider, 'apiKey'], undefined]]);
    say(phrase('logout.key', { provider }));
  } else {
    const confirmed = await (await signIns()).signOutOfChatGpt(context, chatGpt);
    say(phrase(confirmed ? 'logout.signedOut' : 'logout.unconfirmed'));
  }
  await context.reloadSettings();
  const left = attempt(() => models.endpoint(provider).key);
  if (left) say(phrase('logout.otherKey', { source: left.source }));
  return EXIT.done;
}
