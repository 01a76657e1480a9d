/** What the person has left out of a request, or amended in it. */

import { diffHunks, withoutHunks } from '../../../core/diff.ts';
import type { Approval, ApprovalItem } from '../../../core/gate.ts';
import type { View } from '../../../core/tool.ts';
import { type Diff, diffOf } from '../transcript/diff.ts';

/** A call with no preview of its own is shown by its arguments, unless its subject already says it all. */
function viewOf({ preview, call, subject }: ApprovalItem): View {
  const said = Object.values(call.args).every((value) => value === subject);
  return preview ?? { type: 'text', text: said ? subject : `${subject}\n${JSON.stringify(call.args, null, 2)}` };
}

/** One item of a request. */
export class Entry {
  readonly item: ApprovalItem;
  view: View;
  diff: Diff | undefined;
  /** The text from the person's editor, with its secrets. */
  edited: string | undefined;
  #omitted = false;
  readonly #omittedHunks = new Set<number>();

  constructor(item: ApprovalItem) {
    this.item = item;
    this.view = viewOf(item);
    this.diff = this.view.type === 'change' ? diffOf(this.view) : undefined;
  }

  get isWhole(): boolean {
    return !this.#omitted && this.#omittedHunks.size === 0;
  }

  /** How many hunks can be left out one by one. None where masks make the shown hunks differ from the real ones. */
  countHunks(): number {
    const [real, count] = [this.item.unmasked?.(), this.diff?.hunks.length ?? 0];
    if (!real || count < 2) return 0;
    return diffHunks(real.before ?? '', this.edited ?? real.after ?? '').length === count ? count : 0;
  }

  /** Without a hunk's position, whether anything of the item is kept. */
  keeps(hunk?: number): boolean {
    if (this.#omitted) return false;
    if (hunk !== undefined) return !this.#omittedHunks.has(hunk);
    return this.#omittedHunks.size === 0 || this.#omittedHunks.size < (this.diff?.hunks.length ?? 0);
  }

  toggle(hunk?: number): void {
    if (hunk === undefined) {
      this.#omitted = this.keeps();
      this.#omittedHunks.clear();
      return;
    }
    if (this.#omitted) for (const index of this.diff?.hunks.keys() ?? []) this.#omittedHunks.add(index);
    this.#omitted = false;
    if (!this.#omittedHunks.delete(hunk)) this.#omittedHunks.add(hunk);
  }

  /** The text that the file gets, if that is not the one proposed. */
  amendedText(): string | undefined {
    const real = this.item.unmasked?.();
    if (!real || this.#omittedHunks.size === 0) return this.edited;
    const [before, after] = [real.before ?? '', this.edited ?? real.after ?? ''];
    const omitted = diffHunks(before, after).filter((_, index) => this.#omittedHunks.has(index));
    return withoutHunks(before, after, omitted);
  }

  amend(text: string, mask: (text: string) => string): void {
    if (this.view.type !== 'change') return;
    // The editor gives line feeds, and the file keeps its own line endings.
    this.edited = this.view.before?.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
    this.view = { ...this.view, after: mask(this.edited) };
    this.diff = diffOf(this.view);
    this.#omitted = false;
    this.#omittedHunks.clear();
  }
}

export function approvalOf(entries: Entry[], choice: Approval['choice']): Approval {
  if (!entries.some((entry) => entry.keeps())) return { choice: 'no' };
  const omitted = entries.flatMap((entry, index) => (entry.keeps() ? [] : index));
  const amended = entries.flatMap((entry, index) => {
    const text = entry.amendedText();
    return text === undefined ? [] : [[index, text] as const];
  });
  return { choice, omitted, amended: Object.fromEntries(amended) };
}
