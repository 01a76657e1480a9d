/** The names that users give sessions. Each is a file of its own, so that runs side by side never lose one. */
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { namesIn } from '../../host/files.ts';
import { readRecord, replacePrivateFile } from '../../host/records.ts';
import { findSession, type StoredSession, storedSessions } from '../../session/store.ts';

const MAX_CHARS = 200;

const pathOf = (projectData: string, id: string): string => join(projectData, 'names', `${id}.json`);
const tidy = (name: string): string => name.trim().replace(/\s+/g, ' ').slice(0, MAX_CHARS).toWellFormed().normalize();

export function nameOf(projectData: string, id: string): string | undefined {
  return readRecord<{ name: string }>(pathOf(projectData, id), 1).name;
}

export function setName(projectData: string, id: string, name: string): void {
  replacePrivateFile(pathOf(projectData, id), JSON.stringify({ version: 1, name: tidy(name) }));
}

export function removeName(projectData: string, id: string): void {
  rmSync(pathOf(projectData, id), { force: true });
}

/** Latest first. */
export function namedSessions(projectData: string): (StoredSession & { name?: string })[] {
  const named = new Set(namesIn(join(projectData, 'names')).map((file) => basename(file, '.json')));
  return [...storedSessions(projectData)].map((session) =>
    named.has(session.id) ? { ...session, name: nameOf(projectData, session.id) } : session,
  );
}

/** The latest session of that name, in any letter case. */
export function sessionNamed(projectData: string, wanted: string): StoredSession | undefined {
  if (namesIn(join(projectData, 'names')).length === 0) return undefined;
  return namedSessions(projectData).find(({ name }) => name?.toLowerCase() === tidy(wanted).toLowerCase());
}

/** By its name, its id or the start of its id; the latest if none is given. */
export function lookUpSession(projectData: string, word?: string): StoredSession {
  return (word && sessionNamed(projectData, word)) || findSession(projectData, word);
}
