/** Asks for a provider, its key and a model, and saves them only after a test request. */

import { movesHost } from '../../config/layers.ts';
import { maskKey } from '../../config/mask.ts';
import { readSettingsFile } from '../../config/read.ts';
import { userSettingsPath } from '../../config/settings.ts';
import { type SettingChange, updateSettings } from '../../config/update.ts';
import { isWebAddress } from '../../config/values.ts';
import type { Dialogs, TextQuestion } from '../../core/dialogs.ts';
import { ProviderError, phraseOf, WeftError } from '../../core/errors.ts';
import type { ModelInfo } from '../../core/model.ts';
import type { Phrase } from '../../i18n/index.ts';
import { addressOf, gatewayIn, NO_CREDENTIALS, type ProviderSettings } from '../../providers/endpoint.ts';
import { PROTOCOLS, serviceNamed } from '../../providers/services.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { signIns } from '../credentials/index.ts';
import { BUILT_IN_PERSONA } from '../persona/index.ts';
import { allProviders, keyState, knownModels, LISTING_MS, modelDetail, usableProviders } from './inventory.ts';
import { phrase } from './phrases.ts';

/** Long enough for a local server to load its model. */
const TEST_MS = 90_000;
const OTHER = '';
/** Offered first, after those that are set up already. */
const LIKELY = ['anthropic', 'openai', 'chatgpt', 'google', 'openrouter', 'deepseek', 'ollama'];

class Cancelled extends Error {}

interface Wizard {
  context: FeatureContext;
  dialogs: Dialogs;
  provider: string;
  /** Stands in `context.settings` while the wizard runs, so that requests use it. */
  draft: ProviderSettings;
}

function given<T>(answer: T | undefined): T {
  if (answer === undefined) throw new Cancelled();
  return answer;
}

function say({ context, dialogs }: Pick<Wizard, 'context' | 'dialogs'>, message: Phrase): void {
  dialogs.show({ type: 'text', text: context.t(message) });
}

async function askUntil(
  dialogs: Dialogs,
  question: TextQuestion,
  isValid: (text: string) => boolean,
  remedy: string,
): Promise<string> {
  for (;;) {
    const answer = given(await dialogs.input(question)).trim();
    if (isValid(answer)) return answer;
    dialogs.show({ type: 'text', text: remedy });
  }
}

async function askProvider(context: FeatureContext, dialogs: Dialogs): Promise<string> {
  const { t } = context;
  const ready = usableProviders(context);
  const mainland = context.settings.lang === 'zh' ? allProviders(context).filter((name) => name.endsWith('-cn')) : [];
  const options = [...new Set([...ready, ...mainland, ...LIKELY, ...allProviders(context)])]
    .filter((name) => !context.models.custom.has(name))
    .map((name) => ({
      label: name,
      detail: [
        context.settings.providers[name]?.display ?? serviceNamed(name)?.display ?? name,
        ...(ready.includes(name) || serviceNamed(name)?.local ? [keyState(context, name)] : []),
      ].join(' · '),
      value: name,
    }));
  const other = { label: t(phrase('wizard.other')), detail: t(phrase('wizard.otherDetail')), value: OTHER };
  const chosen = given(await dialogs.choose({ title: t(phrase('wizard.provider')), options: [...options, other] }));
  const isName = (text: string): boolean => /^[\p{L}\p{N}_-]+$/u.test(text);
  return chosen || askUntil(dialogs, { title: t(phrase('wizard.name')) }, isName, t(phrase('wizard.badName')));
}

async function askAddress({ context, dialogs, provider, draft }: Wizard): Promise<void> {
  const { t } = context;
  const variable = serviceNamed(provider)?.addressVariable;
  if (variable) {
    const addressFor = (text: string): string =>
      addressOf(provider, {}, { ...context.platform.env, [variable]: text }) ?? '';
    const isValid = (text: string): boolean => isWebAddress(addressFor(text));
    draft.baseUrl = addressFor(await askUntil(dialogs, { title: variable }, isValid, t(phrase('wizard.badUrl'))));
    return;
  }
  draft.baseUrl = await askUntil(
    dialogs,
    { title: t(phrase('wizard.baseUrl')) },
    isWebAddress,
    t(phrase('wizard.badUrl')),
  );
  const options = PROTOCOLS.map((value) => ({ label: value, value }));
  draft.protocol ??= given(
    await dialogs.choose({ title: t(phrase('wizard.protocol')), options, current: 'openai-chat' }),
  );
}

async function askKey({ context, dialogs, provider, draft }: Wizard): Promise<void> {
  const { t } = context;
  const endpoint = context.models.endpoint(provider);
  const { key, missingKey, baseUrl, fetchedBy } = endpoint;
  if (fetchedBy === 'sign-in') {
    if (!(await (await signIns()).signInToChatGpt(context, dialogs, endpoint))) throw new Cancelled();
    return;
  }
  const host = new URL(baseUrl).host;
  const title = key
    ? t(phrase('wizard.keyOrKeep', { host, key: maskKey(key.value) }))
    : t(phrase(missingKey ? 'wizard.key' : 'wizard.keyOrNone', { host }));
  const isValid = (text: string): boolean => Boolean(text || !missingKey);
  const signedIn =
    provider === 'openrouter'
      ? given(await (await signIns()).signInToOpenRouter(context, dialogs, endpoint))
      : undefined;
  const typed =
    signedIn !== undefined && isValid(signedIn)
      ? signedIn
      : await askUntil(dialogs, { title, secret: true }, isValid, t(phrase('wizard.required')));
  if (typed) Object.assign(draft, { apiKey: typed.replace(/^(["'])(.+)\1$/, '$2'), apiKeySource: 'login' });
}

async function askModel({ context, dialogs, provider, draft }: Wizard): Promise<string> {
  const { t } = context;
  const listed = await context.models
    .list(provider, AbortSignal.timeout(LISTING_MS))
    .catch((error: unknown): ModelInfo[] => {
      // A key may be barred from the list alone (403), and some servers have no list.
      if (error instanceof ProviderError && error.fault.failure === 'auth' && error.fault.status !== 403) throw error;
      return knownModels(context, provider);
    });
  const details = new Map(listed.map((model) => [model.id, modelDetail(model)]));
  const { model: usual = '', compatibleProtocol } = serviceNamed(provider) ?? {};
  // With an empty list the service's usual model is suggested, unless the host may be any OpenAI-compatible server.
  const likely = details.has(usual) || (listed.length === 0 && !compatibleProtocol);
  const preferred = draft.model ?? (likely ? usual : undefined);
  const ids = [...new Set([...(preferred ? [preferred] : []), ...details.keys()])];
  const options = [
    ...ids.map((id) => ({ label: id, detail: details.get(id), value: id })),
    { label: t(phrase('wizard.other')), value: OTHER },
  ];
  const chosen =
    ids.length > 0 && given(await dialogs.choose({ title: t(phrase('wizard.model')), options, current: ids[0] }));
  return chosen || askUntil(dialogs, { title: t(phrase('wizard.modelId')) }, Boolean, t(phrase('wizard.required')));
}

async function sendTest(wizard: Wizard): Promise<void> {
  const { context, provider, draft } = wizard;
  const { main } = await context.models.open({ provider, model: draft.model });
  say(wizard, phrase('wizard.testing', { model: main.info.id }));
  const stop = new AbortController();
  const request = { system: 'Answer in one word.', tools: [], messages: [{ role: 'user' as const, text: 'Say OK.' }] };
  const timer = setTimeout(() => stop.abort(new WeftError(phrase('wizard.timeout'))), TEST_MS);
  await main
    .reply({ ...request, maxOutput: 64 }, stop.signal, (event) => {
      // A person is waiting, and can decide about retrying.
      if (event.type === 'retry') stop.abort(event.error);
    })
    .finally(() => clearTimeout(timer));
}

function failureOf(error: unknown): Phrase | string {
  if (error instanceof ProviderError) return error.fault.detail;
  if (error instanceof Error && error.name === 'AbortError' && error.cause) return failureOf(error.cause);
  return typeof error === 'string' ? error : phraseOf(error);
}

async function askAndTest(wizard: Wizard): Promise<void> {
  const { context, dialogs, provider, draft } = wizard;
  const { t } = context;
  const flags = context.settings.provider === provider ? context.overrides : {};
  for (let first = true; ; first = false) {
    try {
      if (!first || !(flags.apiKey || serviceNamed(provider)?.local)) await askKey(wizard);
      if (!first || !flags.model) draft.model = await askModel(wizard);
      return await sendTest(wizard);
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      say(wizard, phrase('wizard.failed', { detail: failureOf(error) }));
    }
    const options = [
      { label: t(phrase('wizard.retry')), value: 'retry' },
      { label: t(phrase('wizard.saveAnyway')), value: 'save' },
    ];
    if (given(await dialogs.choose({ title: t(phrase('wizard.next')), options })) === 'save') return;
  }
}

/** Leaving this question does not cancel the wizard, since the provider has been saved by then. */
async function offerPersona({ context: { t, settings }, dialogs }: Wizard): Promise<SettingChange[]> {
  const options = [
    { label: 'off', detail: t(phrase('persona.offDetail')), value: 'off' },
    { label: BUILT_IN_PERSONA, detail: t(phrase('persona.kohaiDetail')), value: BUILT_IN_PERSONA },
  ];
  const persona = await dialogs.choose({ title: t(phrase('persona.choose')), options, current: 'off' });
  if (persona !== BUILT_IN_PERSONA) return [];
  const name = settings.userName ? undefined : (await dialogs.input({ title: t(phrase('wizard.userName')) }))?.trim();
  return [[['persona'], persona], ...(name ? [[['userName'], name] satisfies SettingChange] : [])];
}

async function save(wizard: Wizard): Promise<void> {
  const { context, provider, draft } = wizard;
  const path = userSettingsPath(context.places);
  const stored = await readSettingsFile(path);
  const typed = draft.apiKeySource === 'login' || draft.apiKeySource === '--api-key';
  // The address that was tested is saved with the key, wherever it came from. If the host changed, the old key is
  // removed.
  const baseUrl = draft.baseUrl ?? (typed ? gatewayIn(serviceNamed(provider), context.platform.env) : undefined);
  const moved = movesHost(provider, stored.providers?.[provider]?.baseUrl, baseUrl);
  const fields = {
    ...(moved && NO_CREDENTIALS),
    baseUrl,
    protocol: draft.protocol,
    model: draft.model,
    ...(typed && { apiKey: draft.apiKey, keyCommand: undefined }),
  };
  await updateSettings(path, [
    [['provider'], provider],
    ...Object.entries(fields).map(([key, value]): SettingChange => [['providers', provider, key], value]),
  ]);
  if (!stored.providers && !context.settings.persona) await updateSettings(path, await offerPersona(wizard));
  say(wizard, phrase('wizard.saved', { provider, path }));
}

/** Resolves with what was saved, or with nothing if the person left. */
export async function runWizard(
  context: FeatureContext,
  dialogs: Dialogs,
  named?: string,
): Promise<{ provider: string; model?: string } | undefined> {
  const { settings } = context;
  let wizard: Wizard;
  try {
    const provider = named ?? (await askProvider(context, dialogs));
    wizard = { context, dialogs, provider, draft: { ...settings.providers[provider] } };
    // What is saved holds in every project, so a gateway that one project's `.env` names plays no part.
    const dotenvKeys = gatewayIn(serviceNamed(provider), settings.dotenvKeys) ? {} : settings.dotenvKeys;
    const trial = { ...settings, dotenvKeys, providers: { ...settings.providers, [provider]: wizard.draft } };
    await context.withSettings(trial, async () => {
      if (!addressOf(provider, wizard.draft, context.platform.env)) await askAddress(wizard);
      await askAndTest(wizard);
      await save(wizard);
    });
  } catch (error) {
    if (error instanceof Cancelled) return undefined;
    throw error;
  }
  await context.reloadSettings();
  const { provider, draft } = wizard;
  const { key } = context.models.endpoint(provider);
  if (draft.apiKeySource === 'login' && key && key.value !== draft.apiKey)
    say(wizard, phrase('wizard.shadowed', { source: key.source }));
  return { provider, model: draft.model };
}
