/**
 * Merges the layers of settings. Later wins: defaults, the user's file, a trusted project's, the environment, flags.
 */
import { join } from 'node:path';
import type { Mode } from '../core/gate.ts';
import type { Thinking } from '../core/model.ts';
import { Finder, type Misnamed } from '../host/finder.ts';
import { locate, type Places } from '../host/paths.ts';
import type { Env } from '../host/platform.ts';
import { type Language, localeLanguage } from '../i18n/index.ts';
import { catalogueOf } from '../providers/catalogue.ts';
import { findKey, keyVariablesOf, type ProviderSettings } from '../providers/endpoint.ts';
import { type ProtocolName, SERVICES, serviceNamed } from '../providers/services.ts';
import type { ClaudeSettings } from './claude-settings.ts';
import { applyLayer } from './layers.ts';
import {
  DOTENV,
  extensionsIn,
  inspectProject,
  isProjectSettings,
  type Offer,
  readClaudeFolders,
  standsAlone,
} from './project.ts';
import { readSettingsFile } from './read.ts';
import type { SettingsFile } from './schema.bundle.ts';
import type { Withheld } from './trust.ts';
import { parseCount } from './values.ts';

/** What one run sets through flags or the library. */
export interface Overrides {
  provider?: string;
  model?: string;
  protocol?: ProtocolName;
  baseUrl?: string;
  apiKey?: string;
  fallback?: string[];
  maxTokens?: number;
  context?: number;
  thinking?: Thinking;
  mode?: Mode;
  allow?: string[];
  deny?: string[];
  addDirs?: string[];
  trust?: boolean;
  maxSteps?: number;
  maxCost?: number;
  lang?: Language;
  appendSystemPrompt?: string;
  outputSchema?: Record<string, unknown>;
  /** The name to give the session in which the first turn runs. */
  name?: string;
  noSession?: boolean;
  /** An editor's own servers. */
  mcpServers?: SettingsFile['mcpServers'];
}

export interface Settings extends Omit<SettingsFile, 'providers'> {
  mode: Mode;
  lang: Language;
  maxSteps: number;
  /** Seconds. */
  idleTimeout: number;
  /** Seconds. */
  retryFor: number;
  providers: Record<string, ProviderSettings>;
  /** Whether the project's own settings and extensions may take effect. */
  trusted: boolean;
  /**
   * The parts of the project that take effect. Even when `trusted` is set, a part that `standsAlone` may be missing.
   */
  trustedParts: string[];
  /** The folders of plugins, skills and the like that take effect, the project's first. */
  extensions: string[];
  /** The files that are not read because their names are slightly off. */
  misnamed: Misnamed[];
  /** Claude Code's settings files, the user's first. Only a trusted project's have their `grants`. */
  claude: ClaudeSettings[];
  /** The provider keys in a trusted project's `.env`, with the address of any gateway that they are for. */
  dotenvKeys: Record<string, string>;
  /** What the project brings that has no effect for lack of trust. */
  withheld?: Withheld;
  /** The rules in `permissions.deny` that came without trust. A malformed one must not stop weft. */
  untrustedDeny?: string[];
}

/** The providers that could be asked as they are: those in the settings, then built-in ones whose key is at hand. */
export function readyProviders({ providers, dotenvKeys }: Settings, env: Env): string[] {
  const names = new Set([...Object.keys(providers), ...Object.keys(SERVICES)]);
  return [...names].filter((name) => {
    const own = providers[name] ?? {};
    const service = serviceNamed(name);
    if (findKey(name, own, { env, dotenv: dotenvKeys })) return name in providers || !service?.onlyWhenNamed;
    const needsNone = own.keyCommand || service?.credentials || keyVariablesOf(name, own, env).length === 0;
    return name in providers && Boolean(needsNone && (own.baseUrl ?? service));
  });
}

/**
 * With several to choose from: one that has the wanted model, then one whose key is the user's own and not a project's.
 */
function defaultProvider(settings: Settings, env: Env, model = ''): string | undefined {
  const ready = [...readyProviders({ ...settings, dotenvKeys: {} }, env), ...readyProviders(settings, env)];
  return (
    ready.find((name) => settings.providers[name]?.model === model || (model && catalogueOf(name).has(model))) ??
    ready.find((name) => settings.providers[name]?.model ?? serviceNamed(name)?.model) ??
    ready[0] ??
    Object.keys(settings.providers)[0]
  );
}

function applyRun(settings: Settings, env: Env, overrides: Overrides): Settings {
  const count = (name: string): number | undefined => (env[name] ? parseCount(name, env[name]) : undefined);
  // A key, URL or model that was exported for one provider does not follow `--provider` to another.
  const exported = env.WEFT_PROVIDER && overrides.provider && env.WEFT_PROVIDER !== overrides.provider ? {} : env;
  const baseUrl = overrides.baseUrl ?? (exported.WEFT_BASE_URL || undefined);
  const apiKey = overrides.apiKey ?? (exported.WEFT_API_KEY?.trim() || undefined);
  const model = overrides.model ?? (exported.WEFT_MODEL || undefined);
  const named =
    overrides.provider ??
    (env.WEFT_PROVIDER || settings.provider || (baseUrl ? 'openai' : defaultProvider(settings, env, model)));
  const provider =
    named && !(named in settings.providers) && serviceNamed(named.toLowerCase()) ? named.toLowerCase() : named;
  const apiKeySource = apiKey && (overrides.apiKey ? '--api-key' : 'WEFT_API_KEY');
  const { mode, thinking, lang, allow, deny, addDirs, protocol, mcpServers } = overrides;
  const spareKey = settings.dotenvKeys.WEFT_API_KEY;
  // The order of the list matters, so the flags replace it rather than add to it.
  const fallback = overrides.fallback?.length ? overrides.fallback : settings.fallback;
  return applyLayer(
    { ...settings, fallback },
    {
      provider,
      mode,
      thinking,
      lang,
      userName: settings.userName ?? (env.USER_NAME || undefined),
      maxSteps: overrides.maxSteps ?? count('WEFT_MAX_STEPS'),
      maxTokens: overrides.maxTokens ?? count('WEFT_MAX_TOKENS'),
      permissions: { allow, deny, addDirs },
      mcpServers,
      providers: provider ? { [provider]: { baseUrl, apiKey, apiKeySource, spareKey, model, protocol } } : {},
    },
  );
}

/** Ties a run's own key, URL and model to the provider they were given for, should the default change meanwhile. */
export function pinProvider({ provider }: Settings, env: Env, overrides: Overrides): Overrides {
  const { apiKey, baseUrl, model, protocol } = overrides;
  const given = [apiKey, baseUrl, model, protocol, env.WEFT_API_KEY, env.WEFT_BASE_URL, env.WEFT_MODEL].some(Boolean);
  return given ? { ...overrides, provider: overrides.provider ?? provider } : overrides;
}

export function userSettingsPath({ home }: Pick<Places, 'home'>, find = new Finder()): string {
  return find.one(home, 'config.json');
}

export function claudeHome({ userHome }: Places, env: Env, find = new Finder()): string {
  return env.CLAUDE_CONFIG_DIR || find.one(userHome, '.claude');
}

/** A relative `caFile` must not depend on where weft starts, or any checkout could supply the certificate. */
function anchored(file: SettingsFile, cwd: string, { userHome }: Places): SettingsFile {
  const absolute = (path: string): string => locate({ cwd, userHome }, path).named;
  const { caFile, shell } = file;
  return {
    ...file,
    caFile: caFile && absolute(caFile),
    shell: shell?.path?.startsWith('~') ? { ...shell, path: absolute(shell.path) } : shell,
  };
}

function applyProject(user: Settings, places: Places, offer: Offer, untrusted: string[]): Settings {
  const trusted = untrusted.every(standsAlone);
  const trustedParts = trusted ? offer.parts.filter((part) => !untrusted.includes(part)) : [];
  const claude = [...offer.claude].map(([part, file]) =>
    trustedParts.includes(part) ? file : { ...file, grants: undefined },
  );
  const folders = offer.folders.filter((part) => trustedParts.includes(part)).map((part) => join(places.project, part));
  const extensions = [...new Set([...folders, ...user.extensions])];
  const base = claude.reduce(
    (settings, { grants }) => applyLayer(settings, { mode: grants?.mode, permissions: { addDirs: grants?.addDirs } }),
    { ...user, trustedParts, extensions, claude: [...user.claude, ...claude] },
  );
  if (!trusted) return applyLayer(base, { permissions: { deny: offer.deny }, untrustedDeny: offer.deny });
  if (offer.problem) throw offer.problem;
  return {
    ...applyLayer(base, anchored(offer.settings, places.project, places)),
    // A project with nothing to trust does not count as trusted, or an extension that appears later would load unasked.
    trusted: user.trusted || trustedParts.length > 0,
    untrustedDeny: offer.parts.some(isProjectSettings) ? [] : offer.deny,
    dotenvKeys: untrusted.includes(DOTENV) ? {} : offer.keys,
  };
}

function keyInUse({ provider, providers, dotenvKeys }: Settings, env: Env): string | undefined {
  return provider && findKey(provider, providers[provider] ?? {}, { env, dotenv: dotenvKeys })?.source;
}

export async function loadSettings(places: Places, env: Env, overrides: Overrides): Promise<Settings> {
  const find = new Finder();
  const claudeFolder = claudeHome(places, env, find);
  // What the user has forbidden Claude Code holds here too. What they have allowed it waits for `weft import`.
  const claude = await readClaudeFolders(find, [claudeFolder]);
  const defaults: Settings = {
    mode: 'ask',
    lang: localeLanguage(env),
    maxSteps: 500,
    idleTimeout: 900,
    retryFor: 900,
    providers: {},
    trusted: overrides.trust ?? false,
    trustedParts: [],
    extensions: [
      ...extensionsIn(find, places.home, '.weft'),
      ...extensionsIn(find, places.userHome, '.agents', '.agents/'),
      ...extensionsIn(find, claudeFolder, '.claude'),
    ],
    misnamed: [],
    claude: claude.map((file) => ({ ...file, grants: undefined })),
    dotenvKeys: {},
  };
  const user = applyLayer(
    defaults,
    anchored(await readSettingsFile(userSettingsPath(places, find)), places.home, places),
  );
  const offer = await inspectProject(places, user, find);
  const withheld =
    overrides.trust || offer.parts.length === 0
      ? undefined
      : await (await import('./trust.ts')).findWithheld(places, offer);
  const stored = applyProject({ ...user, misnamed: find.misnamed }, places, offer, withheld?.parts ?? []);
  const settings = applyRun(stored, env, overrides);
  if (!withheld) return settings;
  // Many projects keep keys in `.env` for their own code, so the user is asked about it only if weft would use such a
  // key.
  const needsDotenv = keyInUse(applyRun({ ...stored, dotenvKeys: offer.keys }, env, overrides), env) === DOTENV;
  const parts = withheld.parts.filter((part) => part !== DOTENV || needsDotenv);
  return parts.length > 0 ? { ...settings, withheld: { ...withheld, parts } } : settings;
}
