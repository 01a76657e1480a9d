/** A project's stored sessions and their saved outputs. */

import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { WeftError } from '../core/errors.ts';
import { countClaims } from '../host/claims.ts';
import { readStart } from '../host/files.ts';
import { type Header, SESSION_VERSION } from './entries.ts';
import { phrase } from './phrases.ts';
import { parseLine } from './reader.ts';

const HEADER_BYTES = 16_384;
const HOUR_MS = 3_600_000;
const OUTPUTS_KEPT_MS = 30 * 24 * HOUR_MS;
const OUTPUTS_KEPT_BYTES = 1_000_000_000;

export interface StoredSession extends Pick<Header, 'id' | 'version' | 'cwd' | 'title' | 'root'> {
  path: string;
  updated: Date;
  bytes: number;
}

export const sessionPath = (projectData: string, id: string): string => join(projectData, 'sessions', `${id}.jsonl`);
/** Stands in for `projectData` for the conversations of a session's sub-agents. */
export const subagentData = (projectData: string, id: string): string => join(projectData, 'agents', id);
export const outputsPath = (projectData: string, id: string): string => join(projectData, 'outputs', id);

/** The folder's entries with their stats, latest first. */
function newestIn(folder: string): { path: string; updated: Date; bytes: number; isFile: boolean }[] {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return names
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? { path, updated: stats.mtime, bytes: stats.size, isFile: stats.isFile() } : [];
    })
    .sort((a, b) => b.updated.getTime() - a.updated.getTime() || (a.path < b.path ? 1 : -1));
}

/** Nothing for a file whose first write never finished. A damaged header does not hide the entries after it. */
function readHeader(path: string, buffer: Buffer): Partial<Header> | undefined {
  const bytes = readStart(path, buffer);
  const end = bytes.indexOf('\n');
  return parseLine(bytes.toString('utf8', 0, end < 0 ? bytes.length : end)) ?? (end < 0 ? undefined : {});
}

/** Latest first. Lazy, so that taking the first reads one file. */
export function* storedSessions(projectData: string, idPrefix = ''): Generator<StoredSession, undefined> {
  const buffer = Buffer.allocUnsafe(HEADER_BYTES);
  for (const { isFile, ...file } of newestIn(join(projectData, 'sessions'))) {
    const id = basename(file.path, '.jsonl');
    const wanted = isFile && /^[\w-]+\.jsonl$/.test(basename(file.path)) && id.startsWith(idPrefix);
    const header = wanted && readHeader(file.path, buffer);
    if (!header) continue;
    const { version = SESSION_VERSION, cwd = '', title = '', root } = header;
    // The root names a folder that gets deleted, so it must be a plain name.
    yield { id, version, cwd, title: String(title), root: /^[\w-]+$/.test(root ?? '') ? root : undefined, ...file };
  }
}

/** By its id or the start of it; the latest if none is given. */
export function findSession(projectData: string, id?: string): StoredSession {
  const sessions = storedSessions(projectData, id?.toLowerCase());
  const first = sessions.next().value;
  if (!first) throw new WeftError(id ? phrase('session.unknown', { id }) : phrase('session.none'), 'usage');
  const all = id ? [first, ...sessions] : [first];
  const found = all.length === 1 ? first : all.find((session) => session.id === id);
  if (!found) throw new WeftError(phrase('session.ambiguous', { id: id ?? '', count: all.length }), 'usage');
  return found;
}

export function checkVersion({ id, version }: StoredSession): void {
  if (!(version <= SESSION_VERSION)) throw new WeftError(phrase('session.newer', { id, version }), 'usage');
}

export function deleteSession(projectData: string, { id, path, root = id }: StoredSession): void {
  if (countClaims(projectData, id) > 0) throw new WeftError(phrase('session.inUse', { id }), 'usage');
  rmSync(path);
  rmSync(subagentData(projectData, id), { recursive: true, force: true });
  if (![...storedSessions(projectData)].some((other) => (other.root ?? other.id) === root))
    rmSync(outputsPath(projectData, root), { recursive: true, force: true });
}

/** Keeps the saved outputs of all projects within an age and a size. Those of the last hour may be in use, and stay. */
export function pruneOutputs(home: string): void {
  const folders = newestIn(join(home, 'projects'))
    .filter(({ isFile, path }) => !isFile && existsSync(join(path, 'outputs')))
    .flatMap(({ path }) => newestIn(join(path, 'outputs')).map((folder) => ({ ...folder, projectData: path })))
    .sort((a, b) => b.updated.getTime() - a.updated.getTime());
  let total = 0;
  for (const { path, updated, projectData } of folders) {
    const age = Date.now() - updated.getTime();
    const bytes = newestIn(path).reduce((sum, file) => sum + file.bytes, 0);
    const surplus = age > OUTPUTS_KEPT_MS || (total + bytes > OUTPUTS_KEPT_BYTES && age > HOUR_MS);
    if (surplus && countClaims(projectData, basename(path)) === 0) rmSync(path, { recursive: true, force: true });
    else total += bytes;
  }
}
