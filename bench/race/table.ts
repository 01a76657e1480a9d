/** Turns the runs of one measure into a Markdown table of medians. */

/** What one run measured, by column. */
export type Figures = Record<string, number | string>;
/** One measure's runs, by contestant. */
export type Results = Record<string, { runs: Figures[]; failures: string[] }>;

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const shown = (value: number): string =>
  value.toLocaleString('en-US', { maximumFractionDigits: value < 2 ? 2 : value < 20 ? 1 : 0 });

export function markdownTable(head: string[], rows: string[][]): string {
  const widths = head.map((_, i) => Math.max(3, ...[head, ...rows].map((row) => row[i].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, i) => (i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]))).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

/** The range is that of the first column. */
export function table(measure: string, results: Results): string {
  const entries = Object.entries(results);
  const columns = Object.keys(entries.flatMap(([, { runs }]) => runs)[0] ?? {});
  const rows = entries.map(([name, { runs, failures }]) => {
    const count = `${runs.length}/${runs.length + failures.length}`;
    if (!runs.length) return [name, ...columns.map(() => 'failed'), count, ''];
    const values = (column: string): number[] => runs.map((run) => Number(run[column]));
    const cells = columns.map((column) =>
      typeof runs[0][column] === 'number' ? shown(median(values(column))) : String(runs[0][column]),
    );
    const first = values(columns[0]);
    return [name, ...cells, count, runs.length > 1 ? `${shown(Math.min(...first))}-${shown(Math.max(...first))}` : ''];
  });
  return markdownTable([measure, ...columns, 'ok', 'range'], rows);
}
