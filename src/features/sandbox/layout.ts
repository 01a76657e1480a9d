/** What a confined command may see and change, whichever program confines it. */

import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, sep } from 'node:path';
import { derived } from '../../core/derived.ts';
import { commonFolder, gitFolder } from '../../host/git.ts';
import { ancestors, COPY_HISTORY, isInside, type Places, realPath } from '../../host/paths.ts';
import type { Platform } from '../../host/platform.ts';
import { MAX_FOLDERS, NOT_ENTERED } from '../../host/survey.ts';
import type { PolicyContext } from '../../policy/context.ts';
import { deniedPlaces, denyingRule, pathNeeds } from '../../policy/paths.ts';
import { hiddenPaths, isControlFile, isEnvFile, isSecretFile } from '../../policy/sensitive.ts';
import { TreeSurvey } from './tree-survey.ts';

export interface SandboxHost extends PolicyContext {
  platform: Platform;
}

export interface Area {
  path: string;
  access: 'write' | 'read' | 'hide';
  /** What is seen there in place of the real thing. */
  source?: string;
}

export interface Layout {
  areas: Area[];
  /** What deny rules hide. */
  denied: string[];
  /** The project's secret files that no rule lets the model read. They are not among the areas. */
  secrets: string[];
}

type Kind = 'control' | 'unreadable' | 'unwritable' | 'secret';

/** A deny rule with a wildcard is a promise, so the search for what it covers goes further. */
const MAX_FOLDERS_FOR_RULES = 50_000;
/** If a rule covers even this name in a folder, it covers all that is in the folder. */
const ANY_NAME = '\x01';

/** Outer areas come first, and an inner one overrides them. Only paths that exist are listed. */
export function inOrder<T extends Pick<Area, 'path' | 'source'>>(areas: T[]): T[] {
  const depth = ({ path }: T): number => path.split(sep).length;
  return areas.filter(({ path }) => existsSync(path)).sort((a, b) => depth(a) - depth(b));
}

function deniedKind(host: SandboxHost, path: string, isFolder: boolean): Kind | undefined {
  const probe = isFolder ? join(path, ANY_NAME) : path;
  const target = { path: probe, named: probe };
  if (denyingRule(host, 'read', target)) return 'unreadable';
  return denyingRule(host, 'write', target) && 'unwritable';
}

function surveyFor(host: SandboxHost): TreeSurvey<Kind> {
  const hasRules = deniedPlaces(host).length > 0;
  return new TreeSurvey<Kind>({
    kindOf(path, name, isFolder) {
      const denied = hasRules ? deniedKind(host, path, isFolder) : undefined;
      if (denied === 'unreadable') return denied;
      if (isControlFile(name)) return 'control';
      // Programs load their `.env`, so it stays readable, and its values are masked instead.
      const isSecret = isSecretFile(name) && !isEnvFile(name) && (!isFolder || isSecretFile(join(name, ANY_NAME)));
      return isSecret ? 'secret' : denied;
    },
    enters: (name, kind) => (!kind || kind === 'unwritable') && !NOT_ENTERED.test(name),
    maxFolders: hasRules ? MAX_FOLDERS_FOR_RULES : MAX_FOLDERS,
  });
}

/** `now` gives the layout as it is at that moment. */
export function createLayout(host: SandboxHost): { now(writable: boolean): Promise<Layout>; close(): void } {
  let latest: TreeSurvey<Kind> | undefined;
  const close = (): void => latest?.close();
  const survey = derived(
    () => [host.rules()],
    () => {
      close();
      latest = surveyFor(host);
      return latest;
    },
  );
  const now = async (writable: boolean): Promise<Layout> => {
    const { places } = host;
    const roots = host.roots();
    const inRoot = (path: string): boolean => roots.some((root) => isInside(root, path));
    const ruled = deniedPlaces(host);
    const found = [
      ...ruled.map(({ path }) => ({ path, kind: deniedKind(host, path, true) })),
      ...(await survey().find([...roots, ...ruled.filter(({ hasWildcard }) => hasWildcard).map(({ path }) => path)])),
    ];
    const pathsOf = (...kinds: Kind[]): string[] => [
      ...new Set(found.filter(({ kind }) => kind && kinds.includes(kind)).map(({ path }) => realPath(path))),
    ];
    const outermost = (paths: string[], all = new Set(paths)): string[] =>
      paths.filter((path) => !ancestors(dirname(path)).some((folder) => folder !== path && all.has(folder)));

    const credentials = hiddenPaths(places);
    const denied = outermost(pathsOf('unreadable')).filter(existsSync);
    const hidden = [...credentials, ...denied];
    // A link must not bring a hidden folder back into sight.
    const isInSight = (path: string): boolean =>
      roots.some((root) => isInside(root, path) && !hidden.some((one) => isInside(root, one) && isInside(one, path)));
    const kept = [...pathsOf('control', 'unwritable'), ...repositoryOf(places).map((path) => realPath(path))];
    const readOnly = writable ? outermost([...new Set(kept)].filter(isInSight)) : [];
    // A folder that is a mount cannot be renamed, which would carry what is in it away from its rule.
    const pinned = (writable ? ruled : [])
      .flatMap(({ path }) => ancestors(dirname(realPath(path))))
      .filter(
        (folder) => isInSight(folder) && !roots.includes(folder) && !readOnly.some((one) => isInside(one, folder)),
      );
    const secrets = pathsOf('secret').filter(
      (path) =>
        inRoot(path) &&
        isInSight(path) &&
        existsSync(path) &&
        pathNeeds(host, 'read', 'read', { path, named: path }).length > 0,
    );

    const history = places.origin ? [join(dirname(places.project), COPY_HISTORY)] : [];
    const area =
      (access: Area['access']) =>
      (path: string): Area => ({ path, access });
    const areas = [
      ...[...roots, ...new Set(pinned)].map(area(writable ? 'write' : 'read')),
      ...[...readOnly, ...history, ...host.readable()].map(area('read')),
      ...hidden.map(area('hide')),
    ];
    return { areas, denied, secrets };
  };
  return { now, close };
}

/** The secret files that the line names. The gate has asked about those, or a rule has allowed the line. */
export async function namedSecrets(host: SandboxHost, secrets: string[], line: string | undefined): Promise<string[]> {
  const mayName = (path: string): boolean => line?.includes(basename(path)) ?? false;
  if (!line || !secrets.some(mayName)) return [];
  const { CommandJudge } = await import('../../policy/command-judge.ts');
  const named = (await CommandJudge.of(host, line)).namedFiles();
  return secrets.filter((path) => named.includes(path));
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

/** A program that runs outside the sandbox. One that the project supplies could be anything, so it does not count. */
export function trustedProgram({ platform, places }: SandboxHost, name: string): string | undefined {
  const program = platform.find(name);
  const planted = program && isInside(places.project, program) && !isInside(places.project, places.userHome);
  return planted ? undefined : program;
}
