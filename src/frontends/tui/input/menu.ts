import type { Option } from '../../../core/dialogs.ts';
import { bold, cyan, dim } from '../style.ts';
import { oneLine, pad, widthOf } from '../text.ts';

/** A list with one selected option, of which a few rows show at a time. */
export class Menu<T> {
  readonly options: Option<T>[];
  #index: number;
  #first = 0;

  constructor(options: Option<T>[], index = 0) {
    this.options = options;
    this.#index = Math.max(0, index);
  }

  get selected(): Option<T> | undefined {
    return this.options[this.#index];
  }

  /** Such as `3/120`. */
  get position(): string {
    return `${Math.min(this.#index + 1, this.options.length)}/${this.options.length}`;
  }

  /** Returns false for a key that does not move the selection. */
  press(name: string): boolean {
    const count = this.options.length || 1;
    if (name === 'up' || name === 'ctrl+p') this.#index = (this.#index + count - 1) % count;
    else if (name === 'down' || name === 'ctrl+n') this.#index = (this.#index + 1) % count;
    else if (name === 'pageUp') this.#index = Math.max(0, this.#index - 8);
    else if (name === 'pageDown') this.#index = Math.min(count - 1, this.#index + 8);
    else return false;
    return true;
  }

  rows(width: number, height: number): string[] {
    this.#first = Math.min(Math.max(this.#first, this.#index - height + 1), this.#index);
    const visible = this.options.slice(this.#first, this.#first + height);
    const column = Math.min(Math.max(...visible.map(({ label }) => widthOf(oneLine(label)))), width / 2);
    return visible.map((option) => {
      const label = option.detail ? pad(oneLine(option.label), column) : oneLine(option.label);
      const detail = option.detail ? `  ${dim(oneLine(option.detail))}` : '';
      return (option === this.selected ? cyan(`→ ${bold(label)}`) : `  ${label}`) + detail;
    });
  }
}
