/** Recognises a moved project from state that weft 0.1.0 stored, which does not record the project's folder. */
import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { namesIn, readStart } from './files.ts';
import { statsOf } from './folder-identity.ts';

const READ_BYTES = 65_536;
const LATEST_FILES = 3;

/** The starts of the folder's newest files, whose names sort by time. */
function latestTexts(folder: string): string[] {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  return namesIn(folder)
    .slice(-LATEST_FILES)
    .map((name) => readStart(join(folder, name), buffer).toString());
}

/** Whether the folder holds exactly the names that the session's prompt lists. */
function matchesListing(session: string, folder: string): boolean {
  const listed = /\\nFiles: (.*?)(?:\\n|")/.exec(session)?.[1]?.split(', ') ?? [];
  const names = namesIn(folder).filter((name) => name !== '.git');
  return names.length > 0 && names.join() === `${listed.map((name) => name.replace(/\/$/, '')).sort()}`;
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

/** The path that the project had, if the state is its own. `namesState` tells the path that the state is named after. */
export function formerPath(state: string, project: string, namesState: (path: string) => boolean): string | undefined {
  // A folder that is younger than the state is at most a copy.
  if ((statsOf(project)?.birthtimeMs ?? 0) > (statsOf(state)?.birthtimeMs ?? 0)) return undefined;
  return latestTexts(join(state, 'sessions')).flatMap((session) => {
    const cwd: string = JSON.parse(session.slice(0, session.indexOf('\n'))).cwd;
    let former = cwd;
    while (!namesState(former) && dirname(former) !== former) former = dirname(former);
    if (!namesState(former) || existsSync(former)) return [];
    const isOwn =
      matchesListing(session, join(project, relative(former, cwd))) || holdsRecordedFile(state, former, project);
    return isOwn ? former : [];
  })[0];
}
