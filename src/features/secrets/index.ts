/** Gathers every secret that weft can know of, and keeps them out of transcripts and child processes. */

import type { Settings } from '../../config/settings.ts';
import { createQueue } from '../../core/abort.ts';
import { derived } from '../../core/derived.ts';
import { isJsonObject } from '../../core/messages.ts';
import type { Effect } from '../../core/tool.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { Env } from '../../host/platform.ts';
import { SERVICES } from '../../providers/services.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { MemoryTranscript } from '../../session/transcript.ts';
import { SecretFiles } from './files.ts';
import { Masker } from './masker.ts';
import { refuseMasks, restoreMasks } from './restore.ts';
import { keySecrets, type Secret, secretsAmong } from './values.ts';

const OWN_KEY_VARIABLES = ['WEFT_API_KEY', 'BRAVE_API_KEY', 'TAVILY_API_KEY', 'EXA_API_KEY'];

function keyVariables({ providers, search }: Settings): string[] {
  const custom = [...Object.values(providers), search].flatMap((holder) => holder?.apiKeyEnv ?? []);
  return [...OWN_KEY_VARIABLES, ...Object.values(SERVICES).flatMap((service) => service.keyVariables), ...custom];
}

function providerKeys(settings: Settings, env: Env): Secret[] {
  return [
    ...keyVariables(settings).flatMap((name) =>
      [env, settings.dotenvKeys].flatMap((source) => keySecrets(name, source[name])),
    ),
    ...Object.entries({ ...settings.providers, search: settings.search }).flatMap(([name, holder]) =>
      keySecrets(`${name}.apiKey`, holder?.apiKey),
    ),
  ];
}

function otherSecrets({ providers, mcpServers = {} }: Settings, env: Env): Secret[] {
  const servers = Object.values(mcpServers);
  const clientSecrets = servers.map(({ oauth }) => (isJsonObject(oauth) ? String(oauth.clientSecret ?? '') : ''));
  const sets = [
    env,
    ...Object.values(providers).flatMap(({ headers, baseUrl }) => [headers, { baseUrl }]),
    ...servers.flatMap((server) => [server.headers, server.env]),
    ...clientSecrets.map((clientSecret) => ({ clientSecret })),
  ];
  return sets.flatMap(secretsAmong);
}

/** The environment without the provider keys, whichever variable holds them. */
function withoutKeys(settings: Settings, env: Env, ignoresCase: boolean): Env {
  const fold = (name: string): string => (ignoresCase ? name.toUpperCase() : name);
  const passed = (settings.shell?.passEnv ?? []).map(fold);
  const names = keyVariables(settings).map(fold);
  const values = providerKeys(settings, env).map(([, value]) => value);
  const isKey = (name: string, value = ''): boolean => names.includes(fold(name)) || values.includes(value.trim());
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => passed.includes(fold(name)) || !isKey(name, value)),
  );
}

interface SecretsFeature extends Feature {
  /** Masks a value from now on, whatever it looks like: a key that was fetched, or a password that was typed. */
  learn(name: string, value: string): void;
}

/** A shorter value would be found in too many ordinary texts. */
const MIN_TOLD_CHARS = 4;

const LIKE_A_PASSWORD = /[a-z]\d|\d[a-z]|[a-z][!#$%&*+-]\d|[a-z]{20}|\d{8}|passw|passphrase/i;
/** A word of six characters or more. Shorter values are never learned from a file, so shorter words cannot be one. */
const LONG_WORD = /[^\s"'`<>]{6,}/g;

/**
 * Whether the text has a word that looks like a password, other than an absolute path. Only then is it worth reading
 * all secret files before the text is sent.
 */
function mayQuoteSecret(text: string): boolean {
  return (text.match(LONG_WORD) ?? []).some((word) => LIKE_A_PASSWORD.test(word) && !/^(\/|[A-Z]:\\)/.test(word));
}

function createSecrets(context: FeatureContext): SecretsFeature {
  const { places, platform } = context;
  const masker = new Masker();
  const files = new SecretFiles(masker, places, context.rulebook.roots);
  // Of calls that run side by side, none may finish while another is still learning a file's values.
  const inOrder = createQueue();
  const seen = new WeakSet<Transcript>();
  /** The search for all secret files has just been made for the turn that is about to start. */
  let searched = false;
  // A key entered in mid-session arrives with new settings.
  const current = derived(
    () => [context.settings],
    () => {
      masker.learn([...providerKeys(context.settings, platform.env), ...otherSecrets(context.settings, platform.env)]);
      masker.noteOrdinary(Object.values(platform.env).map((value = '') => value));
      return masker;
    },
  );

  return {
    learn: (name, value) => masker.learn(value.trim().length >= MIN_TOLD_CHARS ? [[name, value.trim()]] : []),
    provides: {
      mask: (text, before) => current().mask(text, before),
      childEnv: derived(
        () => [context.settings],
        () => withoutKeys(context.settings, platform.env, platform.os === 'win32'),
      ),
    },
    start: () => files.readNearest(),
    async beforePrefix(sections) {
      if (!sections.some(mayQuoteSecret)) return;
      await files.readAll();
      searched = context.agent.busy;
    },
    async turnStart({ agent: { inbox, transcript } }) {
      const isResumed = !seen.has(transcript) && transcript.messages.length > 0;
      seen.add(transcript);
      // What waits in the inbox may be the output of a command that the user ran.
      if (!searched) await (isResumed || inbox.notes.length > 0 ? files.readAll() : files.readNearest());
      searched = false;
      if (isResumed && transcript instanceof MemoryTranscript) transcript.maskAgain();
    },
    async beforePrompts({ agent }, prompts) {
      const texts = [...prompts, ...agent.inbox.notes].map(({ text }) => text);
      const attaches = prompts.some(({ text }) => text.includes('@'));
      if (!agent.parent && (attaches || texts.some(mayQuoteSecret))) await files.readAll();
      for (const { text } of prompts) current().noteGiven(text);
    },
    shapeCall: ({ typedByUser }, call) => (typedByUser ? call : restoreMasks(call, current(), places)),
    async aroundRun(_scope, { call, action }, run) {
      const mayStoreArguments = (effect: Effect): boolean => effect.kind === 'opaque' && effect.access !== 'read';
      if (call.name === 'web_fetch' || action.effects.some(mayStoreArguments)) refuseMasks(call.args);
      await inOrder(() => files.readFor(action));
      const output = await run();
      await inOrder(() => files.readFor(action, output.text));
      return output;
    },
  };
}

export const secrets: FeatureModule<SecretsFeature> = { create: createSecrets };

export { MASK } from './masker.ts';
