/** The line that ends a turn: files, lines, time and cost. */

import type { AgentEvent } from '../../../core/events.ts';
import { formatCost } from '../../../core/printable.ts';
import type { Translator } from '../../../i18n/index.ts';
import { formatDuration } from '../progress.ts';
import { dim } from '../style.ts';
import { countsOf } from './diff.ts';
import { phrase } from './phrases.ts';

export interface TurnTotals {
  files: number;
  added: number;
  removed: number;
  ms: number;
  /** Absent when the price is unknown. */
  cost?: number;
}

export class TurnMeter {
  #began = 0;
  #totals: TurnTotals = { files: 0, added: 0, removed: 0, ms: 0 };

  get totals(): TurnTotals {
    return { ...this.#totals, ms: Date.now() - this.#began };
  }

  handle(event: AgentEvent): void {
    const totals = this.#totals;
    if (event.type === 'turn_start')
      [this.#began, this.#totals] = [Date.now(), { files: 0, added: 0, removed: 0, ms: 0 }];
    else if (event.type === 'usage' && event.cost) totals.cost = (totals.cost ?? 0) + event.cost;
    else if (event.type === 'turn_changes') {
      totals.files = event.files.length;
      totals.added = event.files.reduce((sum, { added }) => sum + added, 0);
      totals.removed = event.files.reduce((sum, { removed }) => sum + removed, 0);
    }
  }
}

export function totalsRow(totals: TurnTotals, t: Translator): string {
  const { files: count, ms, cost } = totals;
  const files = count === 1 ? phrase('transcript.oneFile') : phrase('transcript.files', { count });
  const figures = dim(
    [ms < 10_000 ? `${(ms / 1000).toFixed(1)}s` : formatDuration(ms), ...(cost ? [formatCost(cost)] : [])].join(' · '),
  );
  return `${dim('◆')} ${count > 0 ? `${dim(t(files))} ${countsOf(totals)} ${dim('·')} ` : ''}${figures}`;
}
