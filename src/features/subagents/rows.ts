import { formatCost } from '../../core/printable.ts';
import type { Translator } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';
import type { Member } from './team.ts';

const MAX_LIVE_ROWS = 9;
const SUBJECT_CHARS = 80;

export function firstLine(text: string, maxChars: number): string {
  return text.trim().slice(0, maxChars).split('\n', 1)[0]?.toWellFormed() ?? '';
}

/** Such as `2 explorer · working · step 3 · $0.0120 · Find the parser · grep parse`. */
export function rowOf({ summary: { number, name, state, steps, cost, task }, active }: Member, t: Translator): string {
  const figures =
    steps > 0 ? [t(phrase('agent.step', { step: steps })), cost === undefined ? '' : formatCost(cost)] : [];
  const cells = [
    `${number} ${name}`,
    t(phrase(`agent.state.${state}`)),
    ...figures,
    firstLine(task, SUBJECT_CHARS),
    firstLine(active?.doing ?? '', SUBJECT_CHARS),
  ];
  return cells.filter(Boolean).join(' · ');
}

export function liveRows(members: Member[], t: Translator): string[] {
  const more = members.length - MAX_LIVE_ROWS;
  return [...members.slice(0, MAX_LIVE_ROWS).map((member) => rowOf(member, t)), ...(more > 0 ? [`… +${more}`] : [])];
}
