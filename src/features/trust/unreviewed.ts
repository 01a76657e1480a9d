/**
 * The code that changed during a turn and that nobody has accepted since, with the digest of what it was before. It is
 * stored, or starting weft again would count as accepting it.
 */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Places } from '../../host/paths.ts';
import { readRecord, replacePrivateFile } from '../../host/records.ts';

/** Digests by path from the project's root. */
type Unreviewed = Record<string, string>;

const recordPath = ({ projectData }: Places): string => join(projectData, 'unreviewed.json');

export function readUnreviewed(places: Places): Unreviewed {
  return readRecord<{ files: Unreviewed }>(recordPath(places), 1).files ?? {};
}

export function saveUnreviewed(places: Places, files: Unreviewed): void {
  if (Object.keys(files).length === 0) rmSync(recordPath(places), { force: true });
  else replacePrivateFile(recordPath(places), JSON.stringify({ version: 1, files }));
}
