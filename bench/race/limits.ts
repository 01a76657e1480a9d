/** The most that weft may take, as a share of what the best peer takes. */
import { contestants } from './contestants.ts';
import { markdownTable, median, type Results, shown } from './table.ts';

interface Limit {
  name: string;
  measure: string;
  column: string;
  most: number;
  /** A column of weft's own that stands in for the best peer. */
  against?: string;
}

const LIMITS: Limit[] = [
  { name: 'Start, to the first request', measure: 'start', column: 'to request ms', most: 0.4 },
  { name: 'The 30-step task', measure: 'task', column: 'wall ms', most: 0.33 },
  { name: 'A step', measure: 'task', column: 'ms/step', most: 0.5 },
  { name: 'A step after 250', measure: 'long', column: 'ms/step last 50', most: 0.4 },
  { name: 'Memory in the task', measure: 'task', column: 'peak RSS MB', most: 0.5 },
  { name: 'Memory over 300 steps', measure: 'long', column: 'peak RSS MB', most: 0.6 },
  { name: 'Time to echo', measure: 'tui', column: 'to echo ms', most: 0.4 },
  { name: 'Idle memory', measure: 'tui', column: 'idle RSS MB', most: 0.6 },
  { name: 'Streaming CPU', measure: 'tui', column: 'stream CPU ms', most: 0.5 },
  { name: 'Streaming bytes', measure: 'tui', column: 'stream KB', most: 1 },
  { name: 'The long-task bill', measure: 'bill', column: 'billed MB', most: 0.5, against: 'append-only MB' },
];

/** A limit is left out unless weft and something to compare it with have both finished its measure. */
export function judge(results: Record<string, Results>): { table: string; holds: boolean } | undefined {
  const judged = LIMITS.flatMap((limit) => {
    const { measure, column, against } = limit;
    const finished = Object.entries(results[measure] ?? {}).filter(([, { runs }]) => runs.length > 0);
    const figure = (name: string, of: string): number =>
      median(results[measure][name].runs.map((run) => Number(run[of])));
    if (!finished.some(([name]) => name === 'weft')) return [];
    const peers = finished
      .filter(([name]) => contestants[name].npm)
      .map(([name]) => ({ name, value: figure(name, column) }));
    const [best] = against
      ? [{ name: 'append-only', value: figure('weft', against) }]
      : peers.sort((a, b) => a.value - b.value);
    const own = figure('weft', column);
    return best ? [{ ...limit, own, best, ratio: own / best.value }] : [];
  });
  if (judged.length === 0) return undefined;
  const rows = judged.map(({ name, column, own, best, ratio, most }) => [
    `${name} (${column})`,
    shown(own),
    `${shown(best.value)} (${best.name})`,
    ratio.toFixed(2),
    most.toFixed(2),
    ratio <= most ? 'yes' : 'NO',
  ]);
  return {
    table: markdownTable(['limits', 'weft', 'best peer', 'ratio', 'limit', 'holds'], rows),
    holds: judged.every(({ ratio, most }) => ratio <= most),
  };
}
