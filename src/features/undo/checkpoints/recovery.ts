/** Finishes the records of calls during which weft was killed. */

import { rmSync } from 'node:fs';
import { attempt } from '../../../core/errors.ts';
import { appendToTurn } from './journal.ts';
import { type CutCall, pendingFiles, readCutCall } from './pending.ts';
import { inspect } from './restore.ts';
import { changesBetween, type Scanner } from './scan.ts';
import { type Change, sameState } from './state.ts';
import type { FileEntry, Store } from './store.ts';

/** A change this long after the last heartbeat may be the user's. */
const GRACE_MS = 500;
/** Stands for the content of such a file. It equals no real content, so undo leaves the file alone and names it. */
const UNKNOWN_CONTENT = 'unknown';

function withPresentState(change: Change): Change[] {
  return attempt(() => [{ ...change, after: inspect(change.path) }]) ?? [];
}

async function possibleChanges({ call, states }: CutCall, scanner: Scanner): Promise<Change[]> {
  if ('paths' in call) return call.paths.flatMap(withPresentState);
  const before = { states, ignored: new Set(call.skipped), unseen: new Set<string>(), repositories: [] };
  scanner.remember(before);
  const now = await scanner.before();
  return changesBetween(before, now).flatMap(withPresentState);
}

export async function recoverCutCalls(
  folder: string,
  storeOf: (id: string) => Store,
  newScanner: () => Scanner,
): Promise<void> {
  for (const { id, path } of pendingFiles(folder).filter(({ abandoned }) => abandoned)) {
    const store = storeOf(id);
    const cut = readCutCall(path);
    if (cut) {
      const found = await possibleChanges(cut, newScanner());
      await store.save(found.flatMap(({ path, after }): FileEntry[] => (after ? [[path, after]] : [])));
      const changes = found.filter(({ before, after }) => !sameState(before, after));
      for (const { after } of changes)
        if (after && after.type !== 'folder' && after.ctime > cut.lastAlive + GRACE_MS) after.content = UNKNOWN_CONTENT;
      if (changes.length > 0) appendToTurn(folder, cut.call.turn, { time: cut.lastAlive, changes });
      await store.keep(changes);
    }
    store.dropSecretCopies();
    rmSync(path, { force: true });
  }
}
