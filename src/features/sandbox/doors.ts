/**
 * Finds the ports of this machine that commands may want to reach. Programs go to `localhost` without a proxy, so such a
 * port needs a listener inside the sandbox before anyone can be asked about it.
 */

import { join } from 'node:path';
import { readGitFile } from '../../host/git.ts';
import { cargoHome } from './caches.ts';
import type { SandboxHost } from './layout.ts';

const LOCAL_PORT = /(?<![\w.-])(?:localhost|127\.0\.0\.1):(\d{1,5})\b/gi;
const REGISTRY_VARIABLE = /registr|index|^goproxy$/i;
const REGISTRY_FILES = ['.npmrc', '.yarnrc.yml', '.cargo/config.toml', '.config/pip/pip.conf', '.pip/pip.conf'];
const MAX_FILE_BYTES = 100_000;
const MAX_PORTS = 32;

export function localPortsIn(text: string): number[] {
  const ports = new Set([...text.matchAll(LOCAL_PORT)].map(([, port]) => Number(port)));
  return [...ports].filter((port) => port > 0 && port < 65_536).slice(0, MAX_PORTS);
}

/** The ports that `network` rules allow, and those of package registries on this machine. */
export function standingPorts(host: SandboxHost): number[] {
  const { places, platform } = host;
  const rules = host.rules().allow.filter(({ tool }) => tool === 'network');
  const variables = Object.entries(platform.env).filter(([name]) => REGISTRY_VARIABLE.test(name));
  const folders = [...new Set([places.cwd, places.project, places.userHome])];
  const files = [
    join(cargoHome(host), 'config.toml'),
    ...folders.flatMap((folder) => REGISTRY_FILES.map((name) => join(folder, name))),
  ];
  const texts = [
    ...rules.map(({ pattern }) => pattern),
    ...variables.map(([, value]) => value),
    ...files.map((file) => readGitFile(file, MAX_FILE_BYTES).replace(/^.*proxy.*$/gim, '')),
  ];
  return localPortsIn(texts.join('\n'));
}
