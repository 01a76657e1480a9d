/** The ignored paths that one command names. They are looked at before and after that command only. */

import { attempt } from '../../../core/errors.ts';
import { paced } from '../../../host/pace.ts';
import { LIMITS } from './limits.ts';
import { childrenOf, isRepositoryFolder } from './listing.ts';
import type { Names } from './names.ts';
import type { Scanner } from './scan.ts';
import { type Change, currentState, inspect, isUnder, NOT_LOOKED_AT, type PathState, type RawPath } from './state.ts';

export interface NamedScan {
  states: Map<RawPath, PathState>;
  /** The paths that are unreadable or past the limit. */
  unseen: Set<RawPath>;
  repositories: RawPath[];
}

export function emptyScan(): NamedScan {
  return { states: new Map(), unseen: new Set(), repositories: [] };
}

/** A state in `known` is used again if it is still right, which saves reading the file. */
export async function scanNamed(
  scanner: Scanner,
  names: Names,
  known: NamedScan,
  signal?: AbortSignal,
): Promise<NamedScan> {
  const scan = emptyScan();
  const isWanted = (path: RawPath): boolean => names.covers(path) || names.leadsTo(path);
  const queue = scanner.ignored.filter(isWanted);
  const visit = (path: RawPath): void => {
    if (isRepositoryFolder(path)) return void scan.repositories.push(path);
    const state = scan.states.size < LIMITS.paths && attempt(() => currentState(path, known.states.get(path)));
    if (state) scan.states.set(path, state);
    const children = state && (state.type === 'folder' ? childrenOf(path, scanner.weftHome) : []);
    if (!children) return void scan.unseen.add(path);
    for (const child of children) if (isWanted(child)) queue.push(child);
  };
  await paced(queue, visit, signal);
  return scan;
}

/**
 * Adds the differences between two scans of named paths to the changes from the main scan, which skips ignored paths.
 */
export function withNamedChanges(changes: Change[], before: NamedScan, after: NamedScan): Change[] {
  const all = changes.filter(({ path }) => !before.states.has(path));
  const present = new Map(changes.map((change) => [change.path, change.after]));
  for (const [path, state] of before.states) {
    const now = after.states.get(path) ?? present.get(path) ?? attempt(() => currentState(path) && inspect(path));
    if (now !== state && (now || !isUnder(after.unseen, path))) all.push({ path, before: state, after: now });
  }
  for (const [path, state] of after.states)
    if (!before.states.has(path) && !isUnder(before.unseen, path)) all.push({ path, after: state });
  for (const path of before.unseen) if (attempt(() => !inspect(path))) all.push({ path, before: NOT_LOOKED_AT });
  return all;
}
