/**
 * Tells which names in which folders have changed, so that a large project need not be scanned. It uses inotify, which
 * queues an event before the change returns. Other systems report later, and give no way to know that all has arrived.
 */

import { type FSWatcher, readFileSync, statfsSync, watch } from 'node:fs';
import { attempt, codeOf } from '../../../core/errors.ts';
import { nativePath, type RawPath } from './state.ts';

/** ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs and overlayfs. A network drive does not report what others change. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630,
]);

function systemLimit(name: string): number {
  return Number(attempt(() => readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8')) ?? 0);
}

export class Watcher {
  /** Half of the user's watches are left to their editor and other tools. */
  readonly #maxFolders = systemLimit('max_user_watches') / 2;
  /** The system drops events silently once its queue is full, so this many may mean that some were lost. */
  readonly #maxEvents = systemLimit('max_queued_events') / 2;
  readonly #watches = new Map<RawPath, FSWatcher>();
  #changed = new Map<RawPath, Set<string>>();
  #events = Infinity;
  #working = true;

  /** Call it before the folder is listed. It replaces any earlier watch, which may be on a folder that is gone. */
  watch(folder: RawPath): void {
    if (!this.#working) return;
    try {
      const path = nativePath(folder);
      if (this.#watches.size >= this.#maxFolders || !LOCAL_FILE_SYSTEMS.has(statfsSync(path).type)) throw new Error();
      const made = watch(path, { persistent: false, encoding: 'latin1' }, (_, name) => this.#note(folder, name ?? ''));
      this.forget(folder);
      this.#watches.set(
        folder,
        made.on('error', () => this.close()),
      );
    } catch (error) {
      // The watch on its parent reports when such a folder returns or becomes readable.
      if (!['ENOENT', 'EACCES'].includes(codeOf(error) ?? '')) this.close();
    }
  }

  forget(folder: RawPath): void {
    this.#watches.get(folder)?.close();
    this.#watches.delete(folder);
  }

  /** The names that have changed since the last call, by folder. Nothing if any may have been missed. */
  async take(): Promise<Map<RawPath, Set<string>> | undefined> {
    if (!this.#working) return undefined;
    // Between two turns of the event loop, Node reads the whole queue.
    await new Promise(setImmediate);
    await new Promise(setImmediate);
    const changed = this.#working && this.#events < this.#maxEvents ? this.#changed : undefined;
    this.#changed = new Map();
    this.#events = 0;
    return changed;
  }

  close(): void {
    this.#working = false;
    for (const folder of this.#watches.keys()) this.forget(folder);
  }

  #note(folder: RawPath, name: string): void {
    if (++this.#events < this.#maxEvents) this.#changed.set(folder, (this.#changed.get(folder) ?? new Set()).add(name));
  }
}
