/** Where a confined command's tools keep what they download and build. None of it reaches the user's own caches. */

import { copyFileSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { isInside, realPath } from '../../host/paths.ts';
import type { SandboxHost } from './layout.ts';

/** Tools need both to find what is in these and to write beside it. */
const TOOL_HOMES = ['.cache', '.gradle', '.m2', '.nuget', '.dotnet', '.bun', '.local/state', 'go/pkg'];
const PRIVATE_CACHES = [
  'npm_config_cache',
  'GOCACHE',
  'PIP_CACHE_DIR',
  'UV_CACHE_DIR',
  'CCACHE_DIR',
  'ZIG_GLOBAL_CACHE_DIR',
];

export function cargoHome({ platform, places }: SandboxHost): string {
  return platform.env.CARGO_HOME || join(places.userHome, '.cargo');
}

/** The folders that get a scratch layer, where the system can give them one. */
export function toolHomes(host: SandboxHost): string[] {
  const paths = [cargoHome(host), ...TOOL_HOMES.map((name) => join(host.places.userHome, name))];
  return [...new Set(paths.filter((path) => attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory())))]
    .map((path) => realPath(path))
    .filter((path) => !host.roots().some((root) => isInside(root, path)));
}

/** Cargo's settings name its registries, so a fresh home for it starts with a copy of them. */
export function seedCaches(host: SandboxHost, temp: string): void {
  const settings = join(cargoHome(host), 'config.toml');
  mkdirSync(join(temp, '.cache', 'cargo_home'), { recursive: true });
  if (existsSync(settings)) attempt(() => copyFileSync(settings, join(temp, '.cache', 'cargo_home', 'config.toml')));
}

/** `temp` is the private folder as the command sees it. A cache that has no scratch layer starts empty there. */
export function cacheVariables(host: SandboxHost, temp: string, layered: string[]): Record<string, string> {
  const { places, platform } = host;
  const homes = {
    CARGO_HOME: cargoHome(host),
    GOMODCACHE: platform.env.GOMODCACHE || join(platform.env.GOPATH || join(places.userHome, 'go'), 'pkg'),
    XDG_CACHE_HOME: platform.env.XDG_CACHE_HOME || join(places.userHome, '.cache'),
  };
  const writable = [...layered, ...host.roots()];
  const moved = Object.entries(homes).filter(
    ([, path]) => !existsSync(path) || !writable.some((one) => isInside(one, realPath(path))),
  );
  const caches = [...PRIVATE_CACHES, ...moved.map(([name]) => name)].map((name) => [
    name,
    join(temp, '.cache', name.toLowerCase()),
  ]);
  return { ...Object.fromEntries(caches), TMPDIR: temp, TMP: temp, TEMP: temp, GIT_OPTIONAL_LOCKS: '0' };
}
