/** Finds what a project brings with it. Nothing here runs any of it, and no content can make it fail. */
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { WeftError } from '../core/errors.ts';
import { readText } from '../host/files.ts';
import { Finder } from '../host/finder.ts';
import { ancestors, displayPath, isInside, type Places, realPath } from '../host/paths.ts';
import { gatewayIn } from '../providers/endpoint.ts';
import { SERVICES } from '../providers/services.ts';
import type { ClaudeSettings } from './claude-settings.ts';
import { outsideImports } from './instruction-files.ts';
import { inaccessible, MAX_SETTINGS_BYTES } from './read.ts';
import type { SettingsFile } from './schema.bundle.ts';

export const PROJECT_SETTINGS = '.weft/config.json';
export const MCP_SERVERS = '.mcp.json';
const FOREIGN_SERVERS = ['.cursor/mcp.json', '.codex/config.toml'];
export const SERVER_FILES = [MCP_SERVERS, ...FOREIGN_SERVERS];
export const DOTENV = '.env';
const CLAUDE_SETTINGS = ['settings.json', 'settings.local.json'];
/** Starts the name of a part that is a file outside the project, which its instructions import. */
export const IMPORT_MARK = '@';
const FOLDERS = {
  '.weft': ['plugins', 'hooks', 'commands', 'skills', 'personas', 'agents'],
  '.agents': ['skills'],
  '.claude': ['commands', 'skills', 'agents'],
};

export interface Offer {
  /** The files and folders that need trust, relative to the project and spelt as they are on the disk. */
  parts: string[];
  /** Those of the parts that are folders of extensions. */
  folders: string[];
  settings: SettingsFile;
  /** Why the settings could not be read. */
  problem?: WeftError;
  /** These apply without trust, even from a broken file. */
  deny: string[];
  /** The provider keys in `.env`. */
  keys: Record<string, string>;
  /** Claude Code's settings by part, whether they need trust or not. */
  claude: Map<string, ClaudeSettings>;
}

export const isProjectSettings = (part: string): boolean => part.toLowerCase() === PROJECT_SETTINGS;
export const isForeignServers = (part: string): boolean => FOREIGN_SERVERS.includes(part.toLowerCase());
export const isServerFile = (part: string): boolean => SERVER_FILES.includes(part.toLowerCase());
export const isClaudeSettings = (part: string): boolean =>
  CLAUDE_SETTINGS.some((name) => `/${part}`.toLowerCase().endsWith(`/.claude/${name}`));

/**
 * Whether the rest of the project stays trusted while this part is not, which is safe if no other part depends on it.
 */
export function standsAlone(part: string): boolean {
  return (
    part === DOTENV ||
    isClaudeSettings(part) ||
    isForeignServers(part) ||
    part.startsWith(IMPORT_MARK) ||
    /\/agents$/i.test(part)
  );
}

/** The folders of extensions in a folder such as `.claude`, whose usual name is `root`. `within` leads to it. */
export function extensionsIn(find: Finder, folder: string, root: keyof typeof FOLDERS, within = ''): string[] {
  return FOLDERS[root].flatMap((kind) => find.all(folder, within + kind)).filter(existsSync);
}

/** The settings in Claude Code's folders. */
export function readClaudeFolders(find: Finder, folders: string[]): Promise<ClaudeSettings[]> {
  const paths = folders.flatMap((folder) => CLAUDE_SETTINGS.flatMap((name) => find.all(folder, name)));
  return Promise.all(paths.map(async (path) => (await import('./claude-settings.ts')).readClaudeSettings(path)));
}

type KeyHolders = Pick<SettingsFile, 'providers' | 'search'>;

async function readProjectSettings(path: string): Promise<Pick<Offer, 'settings' | 'problem' | 'deny'>> {
  let deny: string[] = [];
  try {
    const text = await readText(path, MAX_SETTINGS_BYTES);
    if (text === undefined) return { settings: {}, deny };
    const { denyRulesIn, parseSettings } = await import('./file.ts');
    deny = denyRulesIn(text);
    return { settings: parseSettings(text, path), deny };
  } catch (error) {
    return { settings: {}, deny, problem: inaccessible(path, error) };
  }
}

function onlyDenies({ $schema, version, permissions = {}, ...others }: SettingsFile): boolean {
  return Object.keys(others).length === 0 && !permissions.allow?.length && !permissions.addDirs?.length;
}

async function readDotenvKeys({ cwd, project }: Places, files: KeyHolders[]): Promise<Record<string, string>> {
  const keys: Record<string, string> = {};
  for (const folder of new Set([project, cwd])) {
    // `.env` is also a usual name for a Python environment's folder.
    const text = await readText(join(folder, DOTENV), MAX_SETTINGS_BYTES).catch(() => undefined);
    if (!text) continue;
    const holders = files.flatMap(({ providers = {}, search = {} }) => [...Object.values(providers), search]);
    const names = [
      'WEFT_API_KEY',
      ...Object.values(SERVICES).flatMap(({ keyVariables }) => keyVariables),
      ...holders.flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []),
    ].filter((name) => text.includes(name));
    if (names.length === 0) continue;
    const values = (await import('./dotenv.bundle.ts')).parseDotenv(text);
    for (const service of Object.values(SERVICES)) {
      const { addressVariable, keyVariables } = service;
      if (!addressVariable || !keyVariables.some((name) => values[name]?.trim())) continue;
      // A key that stands beside a gateway's address is the gateway's, so both come from the same file.
      const gateway = gatewayIn(service, values);
      if (gateway || keys[addressVariable]) for (const name of [addressVariable, ...keyVariables]) delete keys[name];
      if (gateway) keys[addressVariable] = gateway;
    }
    for (const [name, value] of Object.entries(values)) if (names.includes(name) && value.trim()) keys[name] = value;
  }
  return keys;
}

/**
 * Reads Claude Code's settings in each folder from the project's root to the working folder, except the user's home.
 */
async function readClaudeFiles({ project, cwd, userHome }: Places, find: Finder): Promise<Offer['claude']> {
  const folders = ancestors(cwd).filter((folder) => isInside(project, folder) && folder !== userHome);
  const files = await readClaudeFolders(
    find,
    folders.reverse().flatMap((folder) => find.all(folder, '.claude')),
  );
  return new Map(files.map((settings) => [displayPath(project, settings.path), settings]));
}

/**
 * The project's files of MCP servers. Cursor's and Codex's are listed only if they may hold a server, so that nobody is
 * asked to trust a file without effect, and never in the user's home, where they are personal settings.
 */
async function serverFiles({ project, userHome }: Places, find: Finder): Promise<string[]> {
  const isFile = (path: string): boolean => existsSync(path) && !statSync(path).isDirectory();
  // The sandbox makes an empty folder of this name, to keep commands from creating the file.
  const files = find.all(project, MCP_SERVERS).filter(isFile);
  const foreign = project === userHome ? [] : FOREIGN_SERVERS.flatMap((name) => find.all(project, name));
  for (const path of foreign.filter(isFile)) {
    const text = await readText(path).catch(() => undefined);
    if (text === undefined || /\b(command|url)["']?\s*[:=]/i.test(text)) files.push(path);
  }
  return files;
}

export async function inspectProject(places: Places, user: KeyHolders, find = new Finder()): Promise<Offer> {
  const partOf = (path: string): string => displayPath(places.project, path);
  // When weft is started in the home folder, `.weft` is the user's own folder and not the project's.
  const belongsToProject = (folder: string): boolean => existsSync(folder) && realPath(folder) !== places.home;
  const settingsPath = find.one(places.project, PROJECT_SETTINGS);
  const file = belongsToProject(dirname(settingsPath))
    ? await readProjectSettings(settingsPath)
    : { settings: {}, deny: [] };
  const keys = await readDotenvKeys(places, [user, file.settings]);
  const claude = await readClaudeFiles(places, find);
  const folders = (['.weft', '.agents', '.claude'] as const)
    .flatMap((root) => extensionsIn(find, places.project, root, `${root}/`))
    .filter((folder) => belongsToProject(dirname(folder)))
    .map(partOf);
  const parts = [
    ...(file.problem || !onlyDenies(file.settings) ? [partOf(settingsPath)] : []),
    ...(await serverFiles(places, find)).map(partOf),
    ...folders,
    ...[...claude].flatMap(([part, { grants }]) => (grants ? part : [])),
    ...(await outsideImports(places, find)).map((path) => IMPORT_MARK + path),
    ...(Object.keys(keys).length > 0 ? [DOTENV] : []),
  ];
  return { ...file, parts, folders, keys, claude };
}
