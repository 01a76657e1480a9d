/** The changes on their way into the journal. Those that the disk refuses wait here for the next attempt. */

import type { Journal, TurnHeader } from './journal.ts';
import type { Change, RawPath } from './state.ts';
import type { Store } from './store.ts';

export class RecordQueue {
  /** The journal's time when the project was last scanned. */
  lookedAt = 0;
  readonly #journal: Journal;
  readonly #store: Store;
  readonly #waiting: { turn: TurnHeader; changes: Change[] }[] = [];
  #sure = { turn: '', paths: new Set<RawPath>() };

  constructor(journal: Journal, store: Store) {
    this.#journal = journal;
    this.#store = store;
  }

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /** What this or another weft has recorded since the last scan. */
  get sinceLook(): Change[] {
    return [...this.#journal.changesSince(this.lookedAt), ...this.#waiting.flatMap(({ changes }) => changes)];
  }

  /** The paths that the present turn has surely changed. */
  surePaths({ id }: TurnHeader): Set<RawPath> {
    if (this.#sure.turn !== id) this.#sure = { turn: id, paths: new Set() };
    return this.#sure.paths;
  }

  add(turn: TurnHeader, changes: Change[]): void {
    const sure = this.surePaths(turn);
    for (const { path, during } of changes) if (!during) sure.add(path);
    if (changes.length > 0) this.#waiting.push({ turn, changes });
  }

  /**
   * Writes the waiting changes. `wereSeen` says that the last scan already includes them, so that `sinceLook` need not
   * read them back from the journal.
   */
  async flush(wereSeen: boolean): Promise<void> {
    for (const { turn, changes } of [...this.#waiting]) {
      const isCurrent = wereSeen && this.#journal.latest === this.lookedAt;
      const time = this.#journal.next;
      this.#journal.append(turn, { time, changes });
      this.#waiting.shift();
      if (isCurrent) this.lookedAt = time;
      await this.#store.keep(changes);
    }
  }
}
