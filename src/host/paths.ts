import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { attempt, codeOf, WeftError } from '../core/errors.ts';
import { findRenamed, inodeOf } from './folder-identity.ts';
import { mainWorktree } from './git.ts';
import { phrase } from './phrases.ts';
import type { Env } from './platform.ts';
import { findState, readPlace, rememberPlace, usualState } from './project-state.ts';
import { readRecord } from './records.ts';

const MAX_LINKS = 40;

/** The folder beside a worktree's files that holds hard links to the objects of the project's repository. */
export const COPY_HISTORY = '.history';

/** `cwd` and `project` change when the project is moved while weft runs, so read them when they are needed. */
export interface Places {
  /** Where relative paths start and commands run. Links resolved. */
  cwd: string;
  /** The repository that holds `cwd`, or else `cwd`. */
  project: string;
  userHome: string;
  /** `$WEFT_HOME`. */
  home: string;
  /** This project's folder under `home`. */
  projectData: string;
  /** The folder under `home` for memories and kept rules, which the worktrees of a repository share. */
  sharedData: string;
  /** Where the project was when `projectData` began. */
  firstPath: string;
  /** Identifies the project's folder under any name. */
  inode: string | undefined;
  /** Set in one of weft's own copies: the project that it was copied from, whose trust, rules and memories apply. */
  origin?: Places;
}

/** Resolves every link, also in a path whose end does not exist yet, and in a link that dangles. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const code = codeOf(error);
    if ((code !== 'ENOENT' && code !== 'ENOTDIR') || dirname(path) === path || links > MAX_LINKS) return path;
    const parent = realPath(dirname(path), links);
    const here = join(parent, basename(path));
    const dangles = code === 'ENOENT' && lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink();
    if (!dangles) return here;
    // Not `resolve`: it would fold a `..` that follows another link before that link is read.
    const target = readlinkSync(here);
    return realPath(isAbsolute(target) ? target : parent + sep + target, links + 1);
  }
}

/** A path as a person or model wrote it, made absolute (`named`) and with links resolved (`path`). */
export function locate(
  { cwd, userHome }: Pick<Places, 'cwd' | 'userHome'>,
  written: string,
): { path: string; named: string } {
  // Git Bash prints C:\ as /c/.
  const native = process.platform === 'win32' ? written.replace(/^\/([a-z])(?:\/|$)/i, '$1:/') : written;
  const named = resolve(
    cwd,
    native.replace(/^~(?=$|[\\/])/, () => userHome),
  );
  return { path: realPath(named), named };
}

export function isInside(folder: string, path: string): boolean {
  // `relative` is slow, and most calls are for a plain path below the folder.
  if (path.startsWith(folder + sep) && !path.includes('..')) return true;
  const rest = relative(folder, path);
  return rest !== '..' && !rest.startsWith(`..${sep}`) && !isAbsolute(rest);
}

/** Relative with forward slashes inside `cwd`, and absolute elsewhere. */
export function displayPath(cwd: string, path: string): string {
  return isInside(cwd, path) ? relative(cwd, path).replaceAll(sep, '/') || '.' : path;
}

/** The folder and each one above it, nearest first. */
export function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

function sharedState(home: string, project: string, own: string): string {
  const main = mainWorktree(project);
  if (main === project) return own;
  if (main) return findState(home, main).state;
  // After a move of either folder, git's links between them stay broken until `git worktree repair`.
  const { shared } = readPlace(own);
  return shared ? join(dirname(own), shared) : own;
}

function stateOf(home: string, project: string): Omit<Places, 'cwd' | 'userHome' | 'home'> {
  const { state: projectData, first: firstPath } = findState(home, project);
  const sharedData = sharedState(home, project, projectData);
  return { project, projectData, sharedData, firstPath, inode: inodeOf(project) };
}

/** Notes where the project is, so that its state is found after a move. */
export function rememberPlaces({ home, project, projectData, sharedData, firstPath }: Places): void {
  const shared = sharedData === projectData ? undefined : basename(sharedData);
  rememberPlace(projectData, { path: project, first: firstPath, shared });
  const main = shared && mainWorktree(project);
  if (main && main !== project) rememberPlace(sharedData, { path: main, first: findState(home, main).first });
}

/** Updates `places` if the project's folder has been moved. */
export function followProject(places: Places): void {
  const { project, inode, cwd } = places;
  if (inodeOf(project) === inode) return;
  // The system keeps track of this process's working folder, and another weft may have seen the project already.
  const hints = [
    ...ancestors(attempt(() => realpathSync.native('.')) ?? cwd),
    readPlace(places.projectData).path ?? cwd,
  ];
  const moved = findRenamed(project, inode, hints);
  if (!moved) return;
  Object.assign(places, { project: moved, cwd: join(moved, relative(project, cwd)) });
  rememberPlaces(places);
}

export function findPlaces(folder: string, env: Env): Places {
  const cwd = realpathSync.native(folder);
  const userHome = realPath(env.HOME && process.platform !== 'win32' ? resolve(env.HOME) : homedir());
  const home = locate({ cwd, userHome }, env.WEFT_HOME || join(userHome, '.weft')).path;
  // A dotfiles repository in the home folder must not make all of it one project.
  const project = ancestors(cwd).find((path) => !isInside(path, userHome) && existsSync(join(path, '.git'))) ?? cwd;
  const places = { cwd, userHome, home, project };
  const origin = originOf(places);
  if (!origin) return { ...places, ...stateOf(home, project) };
  // A copy resembles its project, and must never be taken for that or another one after a move.
  const state = { projectData: usualState(home, project), firstPath: project, inode: inodeOf(project) };
  return { ...places, ...state, origin, sharedData: origin.sharedData };
}

/** A copy lies in `worktrees/NAME/` of its project's data. A record anywhere else may be planted, and is not read. */
function originOf(places: Pick<Places, 'cwd' | 'userHome' | 'home' | 'project'>): Places | undefined {
  const { home, project, cwd } = places;
  const [projects, id = '', worktrees, ...rest] = relative(home, project).split(sep);
  if (projects !== 'projects' || worktrees !== 'worktrees' || rest.length !== 2) return undefined;
  const { origin } = readRecord<{ origin: string }>(join(dirname(project), 'copy.json'), 1);
  if (!origin) return undefined;
  // The project may have been moved since the copy was made.
  const path = readPlace(join(home, projects, id)).path ?? origin;
  const state = { ...stateOf(home, path), projectData: join(home, projects, id) };
  return { ...places, ...state, cwd: join(path, relative(project, cwd)) };
}

/** Whether the project decides what is at the path, which may then be a link to anywhere. weft's own files are not its. */
export function belongsToProject({ project, home, origin }: Places, path: string): boolean {
  return isInside(project, path) && (origin !== undefined || !isInside(home, path));
}

export function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    throw new WeftError(phrase('app.noFolder'), 'usage');
  }
}

/** An absolute path with its links resolved, and the same path as it was named. */
export interface Target {
  path: string;
  named: string;
}
