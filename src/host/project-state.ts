/**
 * Finds a project's folder under `$WEFT_HOME/projects`. That folder is named after the project's first path and is
 * never renamed, so it stays valid for running wefts. Its `place.json` says where the project is now.
 */
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../core/errors.ts';
import { namesIn } from './files.ts';
import { fingerprint } from './fingerprint.ts';
import { findRenamed, type Identity, identityOf, inodeOf } from './folder-identity.ts';
import { readRecord, replacePrivateFile } from './records.ts';
import { findUnplaced } from './unplaced-state.ts';

export interface Place extends Identity {
  version: 1;
  path: string;
  /** Where the project was when its state began. Undo records that name no root are from there. */
  first: string;
  /** For a linked worktree, the name of the state folder of its repository. */
  shared?: string;
}

const placeFile = (state: string): string => join(state, 'place.json');

export function readPlace(state: string): Partial<Place> {
  return readRecord<Place>(placeFile(state), 1);
}

function stateName(project: string): string {
  return `${basename(project)
    .replace(/[^\w.-]/g, '_')
    .slice(0, 40)}-${fingerprint(project)}`;
}

/** The state folder of a project that has always been at this path. */
export function usualState(home: string, project: string): string {
  return join(home, 'projects', stateName(project));
}

/** Whether the project is what a move to another drive has made of the recorded one. Such a move copies and deletes. */
function wasCarried({ path, inode, device, samples = [] }: Partial<Place>, own: Identity): boolean {
  return (
    path !== undefined &&
    (device !== own.device || !inode) &&
    samples.some((sample) => own.samples.includes(sample)) &&
    !existsSync(path) &&
    // Without its parent folder, the original may be on a drive that is only unplugged.
    existsSync(dirname(path)) &&
    !findRenamed(path, inode)
  );
}

/** The project's state folder, which need not exist yet, and the path that the project had when that began. */
export function findState(home: string, project: string): { state: string; first: string } {
  const projects = join(home, 'projects');
  const usual = usualState(home, project);
  const inode = inodeOf(project);
  const known = readPlace(usual);
  const isHere = known.path === project && known.inode === inode;
  if (isHere) return { state: usual, first: known.first ?? project };

  const states = namesIn(projects).map((name) => join(projects, name));
  const all = states.map((state) => ({ state, ...readPlace(state) }));
  const own = identityOf(project);
  const found =
    all.find((place) => inode && place.inode === inode) ??
    // A project that was deleted and made again at its path keeps its state. One that was renamed takes it along.
    all.find((place) => place.path === project && !findRenamed(project, place.inode)) ??
    all.find((place) => place.state === usual && !place.path) ??
    all.find((place) => wasCarried(place, own));
  if (found) return { state: found.state, first: found.first ?? project };

  const unplaced = all.flatMap(({ state, path }) => (path ? [] : state));
  const match = findUnplaced(unplaced, project, (path, state) => stateName(path) === basename(state));
  if (match) return match;
  let state = usual;
  for (let count = 2; states.includes(state); count++) state = `${usual}-${count}`;
  return { state, first: project };
}

/** Notes where the project is. A failure is ignored: whatever needs to write there next reports it. */
export function rememberPlace(state: string, where: Pick<Place, 'path' | 'first' | 'shared'>): void {
  const place: Place = { version: 1, ...where, ...identityOf(where.path) };
  const text = JSON.stringify(place);
  if (text !== JSON.stringify(readPlace(state))) attempt(() => replacePrivateFile(placeFile(state), text));
}
