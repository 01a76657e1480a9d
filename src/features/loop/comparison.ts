/** Attempts side by side: as live rows, and in the report. */

import { columns, formatCost } from '../../core/printable.ts';
import type { Phrase, Translator } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';
import { code, excerpt, section } from './report.ts';
import type { Loop } from './state.ts';

export interface Attempt {
  number: number;
  worktree: string;
  model: string;
  loop: Loop;
  state: 'running' | 'passed' | 'flagged' | 'failed' | 'stopped';
  /** When it began and ended, in milliseconds. */
  began: number;
  ended?: number;
  /** US dollars; absent once any request had no price. */
  cost?: number;
  diff?: { files: number; added: number; removed: number };
  changed: string[];
  /** Its changes to tests that existed, or to the check. */
  suspect: string[];
  /** The model's last reply. */
  text: string;
  error?: Phrase;
}

const seconds = ({ began, ended = Date.now() }: Attempt): number => Math.round((ended - began) / 100) / 10;

function cellsOf(attempt: Attempt, t: Translator): string[] {
  const { number, model, loop, diff, cost, state } = attempt;
  return [
    String(number),
    model,
    String(loop.progress.rounds + Number(state === 'running')),
    diff ? `+${diff.added} -${diff.removed} (${diff.files})` : '-',
    `${state === 'running' ? Math.floor(seconds(attempt)) : seconds(attempt)}s`,
    cost === undefined ? '?' : formatCost(cost),
    t(phrase(`attempts.state.${state}`)),
  ];
}

export function liveTable(attempts: Attempt[], t: Translator): string[] {
  return columns([t(phrase('attempts.heading')).split(' | '), ...attempts.map((one) => cellsOf(one, t))]).split('\n');
}

/** For scripts, in the `result` event. */
export function summaryOf(attempt: Attempt): object {
  const { number, worktree, model, state, diff, suspect, cost = null, loop } = attempt;
  return {
    number,
    worktree,
    model,
    state,
    rounds: loop.progress.rounds,
    ...diff,
    seconds: seconds(attempt),
    cost,
    suspect,
  };
}

export function attemptsReport(
  attempts: Attempt[],
  { outcome, winner, kept }: { outcome: Phrase; winner?: Attempt; kept: string[] },
  t: Translator,
): string {
  const heading = t(phrase('attempts.heading')).split(' | ');
  const rows = [heading, heading.map(() => '---'), ...attempts.map((one) => cellsOf(one, t))];
  const failures = (winner ? [] : attempts).flatMap(({ number, error, loop: { progress } }) => {
    const cause = error && t(phrase('attempts.news', { number, news: error }));
    return cause ? [cause, progress.failure && excerpt(progress.failure.text)] : [];
  });
  return [
    t(outcome),
    rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    ...failures,
    winner && (section(t(phrase('loop.changed')), winner.changed.map(code)) ?? t(phrase('loop.unchanged'))),
    winner && section(t(phrase('loop.testsChanged')), winner.suspect.map(code)),
    section(t(phrase('attempts.kept')), kept),
  ]
    .filter(Boolean)
    .join('\n\n');
}
