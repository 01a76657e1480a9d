/** Recognises a moved project from state that weft 0.1.0 stored, which does not record the project's folder. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { attempt } from '../core/errors.ts';
import { namesIn, readStart } from './files.ts';
import { statsOf } from './folder-identity.ts';

const READ_BYTES = 65_536;
const LATEST_FILES = 3;
const MAX_FOLDERS = 500;

/** The starts of the folder's newest files, whose names sort by time. */
function latestTexts(folder: string): string[] {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  return namesIn(folder)
    .slice(-LATEST_FILES)
    .map((name) => readStart(join(folder, name), buffer).toString());
}

const bornAt = (path: string): number => statsOf(path)?.birthtimeMs ?? 0;

/** The share of the names in the session's prompt that the folder holds. It is 0 if the folder had others then. */
function shareOfListing(session: string, folder: string, began: number): number {
  const items = /\\nFiles: (.*?)(?:\\n|")/.exec(session)?.[1]?.split(', ') ?? [];
  const isCut = items.at(-1) === '…';
  const listed = new Set(items.slice(0, isCut ? -1 : undefined).map((name) => name.replace(/\/$/, '')));
  const names = namesIn(folder).filter((name) => name !== '.git');
  const others = names.filter((name) => !listed.has(name));
  if (!isCut && others.some((name) => bornAt(join(folder, name)) < began)) return 0;
  return (names.length - others.length) / (listed.size || 1);
}

/** Whether the project holds the very file that an undo record describes. */
function holdsRecordedFile(state: string, former: string, project: string): boolean {
  const records = latestTexts(join(state, 'undo', 'v1', 'turns')).join('\n');
  const changes = records.matchAll(/"path":("[^"]*"),(?:"before":\{[^}]*\},)?"after":(\{[^}]*\})/g);
  return [...changes].some(([, path = '', after = '']) => {
    const { inode, mtime } = JSON.parse(after);
    const stats = statsOf(join(project, relative(former, Buffer.from(JSON.parse(path), 'latin1').toString())));
    return stats?.ino === inode && stats?.mtimeMs === mtime;
  });
}

/** A move keeps the folder's name, or else shows as a change of the folder that left its contents alone. */
function looksMoved(state: string, former: string, project: string): boolean {
  const { ctimeMs = 0, mtimeMs = 0 } = statsOf(project) ?? {};
  return basename(former) === basename(project) || ctimeMs > Math.max(mtimeMs, statsOf(state)?.mtimeMs ?? 0);
}

/** Where a project that is now at this path is likely to have been: in a folder above it, or beside one of those. */
function nearbyFolders(project: string): string[] {
  const above = dirname(project);
  if (above === project) return [];
  return [above, ...namesIn(above).map((name) => join(above, name)), ...nearbyFolders(above)];
}

interface Match {
  state: string;
  first: string;
  isSure: boolean;
}

type NamesState = (path: string, state: string) => boolean;

function matchBySession(session: string, state: string, project: string, namesState: NamesState): Match[] {
  const { cwd, created } = JSON.parse(session.slice(0, session.indexOf('\n')));
  let first: string = cwd;
  while (!namesState(first, state) && dirname(first) !== first) first = dirname(first);
  if (!namesState(first, state) || existsSync(first)) return [];
  const share = shareOfListing(session, join(project, relative(first, cwd)), new Date(created).getTime());
  const isSure = share === 1 || holdsRecordedFile(state, first, project);
  return isSure || (share >= 0.5 && looksMoved(state, first, project)) ? [{ state, first, isSure }] : [];
}

/** State with only memories or rules holds no path. But its name has a hash of the path, which confirms a guess. */
function matchByName(state: string, project: string, folders: string[], namesState: NamesState): Match[] {
  const names = [basename(state).replace(/-\w+$/, ''), basename(project)];
  const first = folders
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => namesState(path, state));
  return first && !existsSync(first) && looksMoved(state, first, project) ? [{ state, first, isSure: false }] : [];
}

/** The one of the states that is the project's, with the path that the project had. A doubtful match must be the only one. */
export function findUnplaced(states: string[], project: string, namesState: NamesState): Match | undefined {
  let folders: string[] | undefined;
  const matches = states
    // A folder that is younger than the state is at most a copy.
    .filter((state) => bornAt(project) <= bornAt(state))
    .flatMap((state) => {
      const sessions = attempt(() => latestTexts(join(state, 'sessions'))) ?? [];
      if (sessions.length > 0)
        return sessions.flatMap((session) => attempt(() => matchBySession(session, state, project, namesState)) ?? []);
      if (!['memory', 'permissions.json'].some((name) => existsSync(join(state, name)))) return [];
      folders ??= nearbyFolders(project).slice(0, MAX_FOLDERS);
      return matchByName(state, project, folders, namesState);
    });
  const isOnlyOne = matches.every(({ state }) => state === matches[0]?.state);
  return matches.find(({ isSure }) => isSure) ?? (isOnlyOne ? matches[0] : undefined);
}
