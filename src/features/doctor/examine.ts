/** Examines weft's surroundings. Each finding is a sentence, and each problem comes with its remedy. */

import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { userSettingsPath } from '../../config/settings.ts';
import { ProviderError, phraseOf, WeftError } from '../../core/errors.ts';
import { readCertificates } from '../../host/authorities.ts';
import { ancestors } from '../../host/paths.ts';
import { type Platform, tempFolder } from '../../host/platform.ts';
import { proxyFor } from '../../host/proxy.ts';
import type { Phrase } from '../../i18n/index.ts';
import { serviceNamed } from '../../providers/services.ts';
import type { FeatureContext, OpenedContext } from '../../runtime/context.ts';
import { isLean } from '../../runtime/prompt.ts';
import { phrase } from './phrases.ts';

export interface Finding {
  topic: string;
  /** weft works in spite of a `warning`, but not of a `problem`. */
  level: 'ok' | 'warning' | 'problem';
  text: Phrase | string;
}

type Outcome = [Finding['level'], Finding['text']];

const CHECK_SECONDS = 8;
const OLDEST_NODE = '20.11';
const PACKAGES = {
  git: { name: 'git', winget: 'Git.Git' },
  rg: { name: 'ripgrep', winget: 'BurntSushi.ripgrep.MSVC' },
};

function installCommand({ os, termux, find }: Platform, { name, winget }: (typeof PACKAGES)['git']): string {
  if (termux) return `pkg install ${name}`;
  if (os === 'win32') return `winget install ${winget}`;
  if (os === 'darwin') return `brew install ${name}`;
  const managers = ['apt install', 'dnf install', 'pacman -S', 'apk add', 'zypper install'];
  return `sudo ${managers.find((manager) => find(manager.split(' ')[0] ?? '')) ?? managers[0]} ${name}`;
}

function program(platform: Platform, name: keyof typeof PACKAGES): Outcome {
  const path = platform.find(name);
  return path
    ? ['ok', path]
    : ['warning', phrase('doctor.noProgram', { install: installCommand(platform, PACKAGES[name]) })];
}

function node(): Outcome {
  const recent = process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;
  return recent
    ? ['ok', process.version]
    : ['problem', phrase('doctor.oldNode', { found: process.version, needed: OLDEST_NODE })];
}

async function shellWorks({ shell }: FeatureContext): Promise<Outcome> {
  const { name, path } = shell.program;
  const command = await shell.start('exit 7', 'none');
  const limit = setTimeout(() => void command.stop(), CHECK_SECONDS * 1000);
  const code = await command.exited.catch(() => undefined).finally(() => clearTimeout(limit));
  return code === 7 ? ['ok', `${name} (${path})`] : ['problem', phrase('doctor.noShell', { path })];
}

async function sandboxWorks({ sandbox }: FeatureContext): Promise<Outcome> {
  const problem = await sandbox.problem('project');
  return problem ? ['warning', problem] : ['ok', phrase('doctor.works')];
}

function writable(folder: string, variable: string, madeOnDemand: boolean): Outcome {
  try {
    const existing = (madeOnDemand && ancestors(folder).find(existsSync)) || folder;
    accessSync(`${existing}/.`, constants.W_OK);
    return ['ok', folder];
  } catch {
    return [madeOnDemand ? 'problem' : 'warning', phrase('doctor.notWritable', { folder, variable })];
  }
}

function settingsFile({ places, platform }: FeatureContext): Outcome {
  const path = userSettingsPath(places);
  const mode = existsSync(path) ? statSync(path).mode : undefined;
  if (mode === undefined) return ['ok', phrase('doctor.noConfig', { path })];
  return platform.os !== 'win32' && mode & 0o077 ? ['warning', phrase('doctor.openConfig', { path })] : ['ok', path];
}

/** Gives only the scheme and the host, because an address may hold a password, or a key in its path or query. */
function originOf(address: string): string {
  return URL.canParse(address) ? `${new URL(address).protocol}//${new URL(address).host}` : '?';
}

async function reach(context: FeatureContext, provider: string): Promise<Outcome> {
  const signal = AbortSignal.timeout(CHECK_SECONDS * 1000);
  const address = originOf(context.models.endpoint(provider).baseUrl);
  const listed = await context.models.list(provider, signal).catch((error: unknown) => {
    // Not every gateway lists its models.
    if (error instanceof ProviderError && [404, 405].includes(error.fault.status ?? 0)) return [];
    throw signal.aborted ? new WeftError(phrase('network.silent', { address, seconds: CHECK_SECONDS })) : error;
  });
  if (listed.length === 0) return ['warning', phrase('doctor.noList', { address })];
  // A list may add a tag, a date or a publisher to a name, and llama.cpp answers to any.
  const model = context.connected?.main.info.id ?? '';
  const known = provider === 'llamacpp' || listed.some(({ id }) => id.includes(model));
  return known
    ? ['ok', phrase('doctor.reached', { address })]
    : ['warning', phrase('doctor.unlisted', { address, model })];
}

/** `settingsError` is why weft had to be opened without the user's settings. */
export async function examine(context: OpenedContext, settingsError: unknown): Promise<Finding[]> {
  const { platform, places, settings, models } = context;
  const findings: Finding[] = [];
  const check = async (topic: string, look: () => Outcome | Promise<Outcome>): Promise<void> => {
    const [level, text] = await Promise.resolve()
      .then(look)
      .catch((error: unknown): Outcome => ['problem', phraseOf(error)]);
    findings.push({ topic, level, text });
  };

  await check('os', () => ['ok', platform.description]);
  await check('node', node);
  await check('shell', () => shellWorks(context));
  for (const name of ['git', 'rg'] as const) await check(name, () => program(platform, name));
  await check('sandbox', () => sandboxWorks(context));
  await check('temp', () => writable(tempFolder(platform), 'TMPDIR', false));
  if (settingsError) return [...findings, { topic: 'config', level: 'problem', text: phraseOf(settingsError) }];
  await check('home', () => writable(places.home, 'WEFT_HOME', true));
  await check('config', async () => {
    // Reading the settings does not check the permission rules and added folders. Loading the rulebook does.
    await context.rulebook.load();
    return settingsFile(context);
  });

  const { NODE_EXTRA_CA_CERTS, SSL_CERT_FILE, NODE_TLS_REJECT_UNAUTHORIZED } = platform.env;
  for (const path of new Set([settings.caFile, NODE_EXTRA_CA_CERTS, SSL_CERT_FILE]))
    if (path) await check('tls', () => readCertificates(path).then(() => ['ok', path]));
  if (NODE_TLS_REJECT_UNAUTHORIZED === '0') await check('tls', () => ['warning', phrase('doctor.unverified')]);

  await check('model', async () => {
    // A provider that is neither built in nor has an address may come from a plugin, so plugins are loaded first.
    const named = settings.provider;
    if (named && !serviceNamed(named) && !settings.providers[named]?.baseUrl) await context.start();
    await context.connect();
    const { provider = '', id = '', window = 0 } = context.connected?.main.info ?? {};
    return ['ok', phrase(isLean(context) ? 'doctor.leanModel' : 'doctor.model', { provider, id, window })];
  });
  const provider = context.connected?.main.info.provider ?? settings.provider;
  const endpoint = await Promise.resolve(provider)
    .then((name) => (name ? models.endpoint(name) : undefined))
    .catch(() => undefined);
  if (!endpoint || endpoint.missingKey) return findings;

  const { key, fetchedBy, baseUrl } = endpoint;
  const source = key?.source ?? fetchedBy;
  await check('key', () => ['ok', source ? phrase('doctor.key', { source }) : phrase('doctor.noKey')]);
  const proxy = proxyFor(new URL(baseUrl), platform.env);
  if (proxy) await check('proxy', () => ['ok', `${originOf(proxy.address)} (${proxy.variable})`]);
  // A cloud has no list of models to ask for.
  if (!endpoint.service?.apis) await check('network', () => reach(context, endpoint.provider));
  return findings;
}
