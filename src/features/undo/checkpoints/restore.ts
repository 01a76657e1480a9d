/** Takes changes back. It writes only recorded paths, never through a link, and never over a later change. */
import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf } from '../../../core/errors.ts';
import { overwriteFile } from '../../../host/files.ts';
import { newId, PRIVATE_FILE } from '../../../host/private-files.ts';
import {
  byPath,
  type Change,
  childPath,
  inspect,
  isBlocked,
  isUnsaved,
  nativePath,
  type PathState,
  type RawPath,
  rawPath,
  sameContent,
  sameState,
  textPath,
} from './state.ts';
import type { Store } from './store.ts';

export interface Outcome {
  /** The changes that were made. Reversing them redoes the turn. */
  applied: Change[];
  /** Paths that were left alone because someone else has changed them since. */
  kept: RawPath[];
  /** Folders that hold files which the changes did not make. */
  occupied: RawPath[];
  /** Paths that were left alone because there is no saved copy. */
  unsaved: RawPath[];
  failed: [path: RawPath, reason: string][];
}

interface Step extends Change {
  /** Someone else changed the path in between, so it cannot go all the way back to its first recorded state. */
  stopped: boolean;
}

const OWNER_ALL = 0o700;
/** Some file systems keep a file's birth time only to the second. */
const BIRTH_TIME_SLACK_MS = 1000;

/**
 * Works out the state to restore. It follows the path's changes backwards, and stops where one did not end in the state
 * that the next began with.
 */
async function plan(path: RawPath, history: Change[], store: Store): Promise<Step> {
  const now = inspect(path);
  // The present content is saved first, so that a redo can bring it back.
  if (now) await store.save([[path, now]]);
  if (sameState(now, history[0]?.before)) return { path, before: now, after: now, stopped: false };
  let target = now;
  for (const { before, after } of history.toReversed()) {
    if (sameState(target, after)) target = before;
    else if (!sameState(target, before)) return { path, before: now, after: target, stopped: true };
  }
  return { path, before: now, after: target, stopped: false };
}

function writeFile(path: RawPath, bytes: Buffer, { mode, inode, links = 1 }: PathState): void {
  const stats = lstatSync(nativePath(path), { throwIfNoEntry: false });
  // The change also showed in the file's other hard links, so it is undone in place. A link that was made since must
  // not be changed, so then the file is replaced instead.
  if (
    stats?.isFile() &&
    stats.nlink > 1 &&
    stats.nlink <= links &&
    stats.ino === inode &&
    rawPath(textPath(path)) === path
  ) {
    overwriteFile(textPath(path), bytes);
    chmodSync(nativePath(path), mode);
    return;
  }
  const partial = nativePath(childPath(dirname(path), `.weft-${newId()}`));
  try {
    writeFileSync(partial, bytes, { flag: 'wx', mode: PRIVATE_FILE });
    if (process.getuid?.() === 0) {
      const { uid, gid } = stats ?? lstatSync(nativePath(dirname(path)));
      if (uid !== 0) chownSync(partial, uid, gid);
    }
    chmodSync(partial, mode);
    renameSync(partial, nativePath(path));
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}

class Reversal {
  readonly outcome: Outcome = { applied: [], kept: [], occupied: [], unsaved: [], failed: [] };
  readonly #store: Store;
  readonly #mayDiscard: (step: Change) => boolean;

  constructor(store: Store, mayDiscard: (step: Change) => boolean) {
    this.#store = store;
    this.#mayDiscard = mayDiscard;
  }

  /** Runs the work on one path. If the path must be left alone, it notes why in the outcome and returns false. */
  async attempt(path: RawPath, work: () => Promise<'kept' | 'unsaved' | undefined>): Promise<boolean> {
    try {
      const obstacle = await work();
      if (obstacle) this.outcome[obstacle].push(path);
      return !obstacle;
    } catch (error) {
      if (codeOf(error) === 'ENOTEMPTY') this.outcome.occupied.push(path);
      else this.outcome.failed.push([path, codeOf(error) ?? messageOf(error)]);
      return false;
    }
  }

  /** Removes what is at the path, unless the restored file can replace it in one rename. */
  async clear({ path, before, after }: Change): Promise<'unsaved' | undefined> {
    if (!before || (after && sameContent(before, after))) return undefined;
    if (isUnsaved(before) && !this.#mayDiscard({ path, before, after })) return 'unsaved';
    if (before.type === 'file' && after?.type === 'file') return undefined;
    if (after?.type === 'special' || (after?.type === 'file' && !(await this.#bytesOf(after)))) return 'unsaved';
    // This counts as a failure, so that the turn stays undoable. Otherwise the file that belongs here would be lost.
    if (before.type === 'folder' && after && readdirSync(nativePath(path)).length > 0) throw new Error('ENOTEMPTY');
    if (before.type === 'folder') rmdirSync(nativePath(path));
    else unlinkSync(nativePath(path));
    return undefined;
  }

  async create({ path, before, after }: Change): Promise<'kept' | 'unsaved' | undefined> {
    if (!after) return undefined;
    if (isBlocked(path)) return 'kept';
    if (after.type === 'folder') return void mkdirSync(nativePath(path), { recursive: true });
    if (after.type !== 'link' && before && sameContent(before, after))
      return void chmodSync(nativePath(path), after.mode);
    const bytes = after.type === 'link' ? Buffer.from(after.content ?? '', 'latin1') : await this.#bytesOf(after);
    if (!bytes) return 'unsaved';
    mkdirSync(nativePath(dirname(path)), { recursive: true });
    if (after.type === 'link') symlinkSync(bytes, nativePath(path));
    else writeFile(path, bytes, after);
    return undefined;
  }

  async #bytesOf({ content }: PathState): Promise<Buffer | undefined> {
    return content ? this.#store.read(content) : undefined;
  }
}

/**
 * Takes the changes back in four passes: it plans each path, removes what is in the way (deepest first), restores
 * contents, and sets the modes of folders. `started` is when the changes began. It is safe to repeat after a failure or
 * a kill.
 */
export async function reverse(changes: Change[], store: Store, started: number): Promise<Outcome> {
  const histories = byPath(changes);
  const paths = [...histories.keys()].sort();
  await store.keep(changes);
  const duringOf = (path: RawPath): string | undefined => histories.get(path)?.find(({ during }) => during)?.during;

  // A new file that is too large to copy may be deleted only if no other uncopied file has changed, because it may be
  // that file, moved or packed. One that may be the user's is never deleted without a copy.
  const nothingLost = !changes.some(({ path, before }) => isUnsaved(before) && histories.get(path)?.[0]?.before);
  const mayDiscard = ({ path, before, after }: Change): boolean =>
    nothingLost &&
    !duringOf(path) &&
    (before?.inode === after?.inode || lstatSync(nativePath(path)).birthtimeMs >= started - BIRTH_TIME_SLACK_MS);
  const run = new Reversal(store, mayDiscard);
  const steps = new Map<RawPath, Step>();
  const folderModes = new Map<RawPath, number>();
  const leftAlone = new Set<RawPath>();
  const planFor = (path: RawPath): Promise<Step> => plan(path, histories.get(path) ?? [], store);

  for (const path of paths) {
    const planned = await run.attempt(path, async () => {
      const step = await planFor(path);
      if (sameState(step.before, step.after)) return undefined;
      steps.set(path, step);
      if (step.before?.type !== 'folder' || (step.before.mode & OWNER_ALL) === OWNER_ALL) return undefined;
      chmodSync(nativePath(path), step.before.mode | OWNER_ALL);
      folderModes.set(path, step.before.mode);
      return undefined;
    });
    if (!planned) leftAlone.add(path);
  }
  await store.keep([...steps.values()]);
  for (const [path, step] of [...steps].reverse())
    if (!(await run.attempt(path, () => run.clear(step)))) leftAlone.add(path);

  for (const path of paths.filter((path) => !leftAlone.has(path))) {
    await run.attempt(path, async () => {
      // The path is looked at again, because a removal can change what is there, as when two names differ only in case.
      const step = steps.get(path) ?? (await planFor(path));
      const moves = !sameState(step.before, step.after);
      const obstacle = moves ? await run.create(step) : undefined;
      if (obstacle) return obstacle;
      if (moves && step.after?.type === 'folder') folderModes.set(path, step.after.mode);
      // A path that was restored already is recorded too, so that a redo after an interrupted undo misses nothing.
      const before = moves || step.stopped ? step.before : histories.get(path)?.at(-1)?.after;
      if (!sameState(before, step.after))
        run.outcome.applied.push({ path, before, after: step.after, during: duringOf(path) });
      return step.stopped ? 'kept' : undefined;
    });
  }
  for (const path of paths.toReversed()) {
    const mode = folderModes.get(path);
    if (mode === undefined) continue;
    await run.attempt(path, async () => void (inspect(path)?.type === 'folder' && chmodSync(nativePath(path), mode)));
  }
  return run.outcome;
}
