/**
 * Finds the ports of this machine that commands may want to reach. Programs go to `localhost` without a proxy, so such a
 * port needs a listener inside the sandbox before anyone can be asked about it.
 */

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readGitFile } from '../../host/git.ts';
import { cargoHome } from './caches.ts';
import type { SandboxHost } from './layout.ts';

const LOCAL_PORT = /(?<![\w.-])(?:localhost|127\.0\.0\.1):(\d{1,5})\b/gi;
const REGISTRY_VARIABLE = /registr|index|^goproxy$/i;
const REGISTRY_FILES = [
  ...['.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml', '.cargo/config.toml', '.cargo/config'],
  ...['.config/pip/pip.conf', '.pip/pip.conf', 'pip.conf', 'uv.toml', 'pyproject.toml', 'Pipfile'],
];
/** The name of a file or a variable that holds a package manager's settings, or leads to them. */
const SETTINGS_NAME = /(requirements|constraints)[^/]*\.(txt|in)$|(npmrc|pip\.conf)$|^(pip|uv|npm)_.*config(_file)?$/i;
/** A line of such a file that names a registry, and neither a proxy nor the project's own server. */
const REGISTRY_LINE = /^(?!.*proxy).*(registr|index|find-links|\burl\b|^ *-[if] |^ +https?:).*$/gim;
const MAX_FILE_BYTES = 100_000;
const MAX_PORTS = 32;
const MAX_WORDS = 20;

function localPortsIn(text: string): number[] {
  const ports = new Set([...text.matchAll(LOCAL_PORT)].map(([, port]) => Number(port)));
  return [...ports].filter((port) => port > 0 && port < 65_536).slice(0, MAX_PORTS);
}

const settingsIn = (folder: string): string[] => REGISTRY_FILES.map((name) => join(folder, name));
const registriesIn = (files: string[]): string[] =>
  files.flatMap((file) => readGitFile(file, MAX_FILE_BYTES).match(REGISTRY_LINE) ?? []);

/** The ports that a command spells out, and those of the registries in the folders and settings that it names. */
export function namedPorts({ places }: SandboxHost, line: string): number[] {
  const words = [...new Set(line.match(/[^\s"'=;&|<>()]+/g))].slice(0, MAX_WORDS);
  const files = words.flatMap((word) => {
    const path = resolve(places.cwd, word);
    return SETTINGS_NAME.test(word) ? path : existsSync(path) ? settingsIn(path) : [];
  });
  return localPortsIn([line, ...registriesIn(files)].join('\n'));
}

/** The ports that `network` rules allow, and those of package registries on this machine. */
export function standingPorts(host: SandboxHost): number[] {
  const { places, platform } = host;
  const rules = host.rules().allow.filter(({ tool }) => tool === 'network');
  const variables = Object.entries(platform.env).filter(([name]) => REGISTRY_VARIABLE.test(name));
  const folders = [...new Set([places.cwd, places.project, places.userHome])];
  const files = [
    join(cargoHome(host), 'config.toml'),
    ...folders.flatMap(settingsIn),
    ...Object.entries(platform.env).flatMap(([name, path]) => (path && SETTINGS_NAME.test(name) ? path : [])),
  ];
  const texts = [
    ...rules.map(({ pattern }) => pattern),
    ...variables.map(([, value]) => value),
    ...registriesIn(files),
  ];
  return localPortsIn(texts.join('\n'));
}
