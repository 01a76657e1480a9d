/** Finishes the records of calls during which weft was killed, or which it could not write. */

import { rmSync } from 'node:fs';
import { attempt } from '../../../core/errors.ts';
import type { NamedPaths } from '../../../shell/footprint.ts';
import { markDoubtful, withoutRecorded } from './attribution.ts';
import type { Journal } from './journal.ts';
import { emptyScan, withNamedChanges } from './named-scan.ts';
import { type CutCall, pendingFiles, readCutCall } from './pending.ts';
import type { Scanner } from './scan.ts';
import { type Change, inspect, movedPath, movedStates, type RawPath, sameState } from './state.ts';
import type { Store } from './store.ts';

export interface Recovery {
  journal: Journal;
  /** The project's first path. It is assumed for a record that does not say where the project was. */
  firstRoot: RawPath;
  foldsCase: boolean;
  storeOf(id: string): Store;
  newScanner(): Scanner;
  namedPaths(line: string): Promise<NamedPaths>;
}

/** A change this long after the last heartbeat may be the user's. */
const GRACE_MS = 500;
/**
 * Recorded as the content of a file that changed that late. It equals no real content, so undo leaves the file alone
 * and names it.
 */
const UNKNOWN_CONTENT = 'unknown';

async function findChanges({ call, states }: CutCall, store: Store, recovery: Recovery): Promise<Change[]> {
  const scanner = recovery.newScanner();
  const root = call.root ?? recovery.firstRoot;
  const moved = (path: RawPath): RawPath => movedPath(path, root, scanner.root);
  const written = (call.paths ?? []).flatMap(
    ({ path, before }) => attempt(() => ({ path: moved(path), before, after: inspect(moved(path)) })) ?? [],
  );
  const own = new Set(written.map(({ path }) => path));
  if (call.skipped) scanner.restore(movedStates(states, root, scanner.root), call.skipped.map(moved));
  const scanned = call.skipped ? await scanner.update() : [];
  scanner.close();
  const named = { ...emptyScan(), states: movedStates(call.named ?? [], root, scanner.root) };
  const found = [...written, ...withNamedChanges(scanned, named, emptyScan()).filter(({ path }) => !own.has(path))];
  await store.saveResults(found);
  const changes = found.filter(({ before, after }) => !sameState(before, after));
  if (!call.commands) return changes;
  const causes = await Promise.all(
    call.commands.map(async (command) => ({ ...command, named: await recovery.namedPaths(command.label) })),
  );
  return markDoubtful(changes, causes, own, recovery.foldsCase);
}

export async function recoverCutCalls(recovery: Recovery): Promise<void> {
  const { journal } = recovery;
  for (const { id, path } of pendingFiles(journal.folder).filter(({ abandoned }) => abandoned)) {
    const store = recovery.storeOf(id);
    const cut = readCutCall(path);
    if (cut) {
      const isLate = ({ after }: Change): boolean =>
        after !== undefined && after.type !== 'folder' && after.ctime > cut.lastAlive + GRACE_MS;
      const found = await findChanges(cut, store, recovery);
      const changes = withoutRecorded(found, journal.changesSince(cut.call.since ?? Infinity)).filter(
        (change) => !(change.during && isLate(change)),
      );
      for (const change of changes) if (change.after && isLate(change)) change.after.content = UNKNOWN_CONTENT;
      if (changes.length > 0) journal.append(cut.call.turn, { time: journal.next, changes });
      await store.keep(changes);
    }
    store.dropSecretCopies();
    rmSync(path, { force: true });
  }
}
