/** What a confined command may see and change, whichever program confines it. */

import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, sep } from 'node:path';
import { commonFolder, gitFolder } from '../../host/git.ts';
import { isInside, type Places, realPath } from '../../host/paths.ts';
import type { Platform } from '../../host/platform.ts';
import { findNamed } from '../../host/survey.ts';
import { CONTROL_NAMES, hiddenPaths } from '../../policy/sensitive.ts';

export interface SandboxHost {
  places: Places;
  platform: Platform;
  /** The project and the folders added to it. */
  roots(): string[];
  /** Folders that stay in sight inside hidden ones, such as skills. */
  readable(): string[];
  /** Announces a running command to every weft in this project. Returns the function that withdraws it. */
  claim(): () => void;
  isClaimed(): boolean;
}

export interface Area {
  path: string;
  access: 'write' | 'read' | 'hide';
}

/** Build caches start empty in the temporary folder, so that nothing a command leaves there reaches the user's own. */
export function cacheVariables(temp: string): Record<string, string> {
  const names = ['npm_config_cache', 'GOCACHE', 'PIP_CACHE_DIR', 'UV_CACHE_DIR', 'CCACHE_DIR', 'ZIG_GLOBAL_CACHE_DIR'];
  const caches = names.map((name) => [name, join(temp, '.cache', name.toLowerCase())]);
  return { ...Object.fromEntries(caches), TMPDIR: temp, TMP: temp, TEMP: temp, GIT_OPTIONAL_LOCKS: '0' };
}

/** Outer areas come first, and an inner one overrides them. Only paths that exist are listed. */
export function inOrder<T extends { path: string }>(areas: T[]): T[] {
  const depth = ({ path }: T): number => path.split(sep).length;
  return areas.filter(({ path }) => existsSync(path)).sort((a, b) => depth(a) - depth(b));
}

export function areasOf({ places, roots, readable }: SandboxHost, writable: boolean): Area[] {
  const area =
    (access: Area['access']) =>
    (path: string): Area => ({ path, access });
  const hidden = hiddenPaths(places);
  const controls = writable ? findNamed(roots(), (name) => CONTROL_NAMES.includes(name.toLowerCase())) : [];
  // A link must not bring a hidden folder back into sight.
  const isWritable = (path: string): boolean =>
    roots().some((root) => isInside(root, path) && !hidden.some((one) => isInside(root, one) && isInside(one, path)));
  return [
    ...roots().map(area(writable ? 'write' : 'read')),
    ...[...controls, ...repositoryOf(places)]
      .map((path) => realPath(path))
      .filter(isWritable)
      .map(area('read')),
    ...readable().map(area('read')),
    ...hidden.map(area('hide')),
  ];
}

function repositoryOf({ project }: Places): string[] {
  const folder = gitFolder(project);
  return folder ? [folder, commonFolder(folder)] : [];
}

/** What commands need to find in their usual place: the project's surroundings, a worktree's repository, programs. */
export function neededPaths({ places, platform, roots }: SandboxHost): string[] {
  const programs = (platform.env.PATH ?? '').split(delimiter).filter(isAbsolute);

  return [...roots(), places.userHome, dirname(process.execPath), ...programs, ...repositoryOf(places)];
}
