/**
 * Decides who made a change. One that may be the user's is called doubtful: it gets `during`, and undo asks about it.
 */

import { lstatSync } from 'node:fs';
import type { NamedPaths } from '../../../shell/footprint.ts';
import { namesOf } from './names.ts';
import {
  byPath,
  type Change,
  CLOCK_TICK_MS,
  isUnder,
  NOT_LOOKED_AT,
  nativePath,
  type RawPath,
  sameContent,
  sameState,
} from './state.ts';

/** Something that may change any file while it runs. */
export interface Cause {
  /** For people, with secrets masked. */
  label: string;
  named: NamedPaths;
  /** A job or a hook runs while the user works, so a path that it merely mentions is not taken for its own. */
  inBackground: boolean;
}

/** The changes to paths that the cause's command line names, which are therefore surely its own. */
function accountedFor({ named, inBackground }: Cause, changes: Change[], foldsCase: boolean): Change[] {
  const names = namesOf(inBackground ? named.written : named.all, foldsCase);
  const [trees, swept] = [namesOf(named.trees, foldsCase), namesOf(named.swept, foldsCase)];
  // Naming a folder does not name its contents: the `test` in `npm test` is no claim on `test/`. But if a named folder
  // was created or deleted, its contents count too.
  const wholes = new Set(
    changes.flatMap(({ path, before, after }) => ((!before || !after) && names.is(path) ? path : [])),
  );
  return changes.filter(({ path, before, after }) => {
    if (names.is(path) || trees.covers(path) || isUnder(wholes, path)) return true;
    if (after?.type === 'folder' && names.leadsTo(path)) return true;
    // In a swept folder, only deletions and changes of mode are surely the command's.
    return before !== undefined && (!after || sameContent(before, after)) && swept.covers(path);
  });
}

/** Marks the changes that none of the causes accounts for, apart from those to the `own` paths. */
export function markDoubtful(
  changes: Change[],
  causes: Cause[],
  own: ReadonlySet<RawPath>,
  foldsCase: boolean,
): Change[] {
  const sure = new Set(causes.flatMap((cause) => accountedFor(cause, changes, foldsCase)));
  // Writing a file also changes its other hard links, which share its inode.
  const linked = new Set([...sure].flatMap(({ before }) => (before?.links ? before.inode : [])));
  const gone = new Map([...sure].flatMap(({ before, after }) => (before && !after ? [[before.inode, before]] : [])));
  // A file that was named and has moved is known at its new place by its inode and content.
  const isMoved = ({ before, after }: Change): boolean =>
    !before && after?.type === 'file' && after.size > 0 && sameState(gone.get(after.inode), after);
  const isSure = (change: Change): boolean =>
    sure.has(change) || own.has(change.path) || linked.has(change.before?.inode ?? -1) || isMoved(change);
  const during = [...new Set(causes.map(({ label }) => label))].join('; ');
  return changes.map((change) => (isSure(change) ? change : { ...change, during }));
}

/** Takes out of a scan's changes those that were `recorded` meanwhile: by another weft, by a file tool or by an undo. */
export function withoutRecorded(changes: Change[], recorded: Change[]): Change[] {
  const histories = byPath(recorded);
  return changes.flatMap((change) => {
    const parts: Change[] = [];
    let { before } = change;
    for (const other of histories.get(change.path) ?? []) {
      if ((other.during && !change.during) || sameState(before, other.after)) continue;
      if (!other.during) parts.push({ ...change, before, after: other.before });
      before = other.after;
    }
    return [...parts, { ...change, before }].filter((part) => !sameState(part.before, part.after));
  });
}

/**
 * New files that are older than the turn, so were moved in from where no scan sees. Undo must not delete what may be
 * the only copy. Only Linux keeps a birth time that `cp -p` and `tar` leave alone.
 */
function movedIn(changes: Change[], turnStarted: number, movesFromOutside: boolean): Set<Change> {
  const isOld = (time = 0): boolean => time > 0 && time < turnStarted - CLOCK_TICK_MS;
  const created = changes.filter(({ before, after }) => !before && after?.type === 'file' && !after.links);
  if (created.length === 0) return new Set();
  const inodes = new Set(changes.map(({ before }) => before?.inode));
  const born = (path: RawPath): number | undefined =>
    lstatSync(nativePath(path), { throwIfNoEntry: false })?.birthtimeMs;
  const isOlder = ({ path, after }: Change): boolean =>
    (movesFromOutside && isOld(after?.mtime)) || (process.platform === 'linux' && isOld(born(path)));
  // On a drive whose clock is behind, everything looks old.
  const sameClock = changes.some(({ after }) => after && !isOld(after.ctime));
  return new Set(created.filter((change) => sameClock && !inodes.has(change.after?.inode) && isOlder(change)));
}

interface Circumstances {
  turnStarted: number;
  /** The paths that count as the causes' own, though they do not name them. */
  own: ReadonlySet<RawPath>;
  /** What has been recorded since the scan before. */
  recorded: Change[];
  foldsCase: boolean;
}

/** What to record of a scan's changes, and which of those files were moved in from elsewhere. */
export function attribute(
  found: Change[],
  running: Cause[],
  { turnStarted, own, recorded, foldsCase }: Circumstances,
): { changes: Change[]; fromElsewhere: RawPath[] } {
  const causes = running.filter(({ named }) => !named.readsOnly);
  const changes = causes.length > 0 ? withoutRecorded(markDoubtful(found, causes, own, foldsCase), recorded) : [];
  const movesFromOutside = causes.some(({ named }) => named.movesFromOutside);
  const moved = movedIn(changes, turnStarted, movesFromOutside);
  return {
    // With no earlier state to return to, undo leaves a moved-in file in place, and says so.
    changes: changes.map((one) => (moved.has(one) ? { path: one.path, before: NOT_LOOKED_AT, after: one.after } : one)),
    fromElsewhere: [...moved].map(({ path }) => path),
  };
}
