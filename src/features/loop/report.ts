/** The account that a loop gives at its end, in Markdown. */

import type { Translator } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';
import { checksOf, isCommandVerified, type Loop } from './state.ts';
import { doubtfulChanges } from './suspects.ts';

const MAX_LISTED = 50;
const EXCERPT_LINES = 10;
const EXCERPT_WIDTH = 200;

export const code = (text: string): string => `\`${text.replaceAll('\n', '; ')}\``;

export function section(title: string, lines: string[]): string | undefined {
  const listed = [
    ...lines.slice(0, MAX_LISTED),
    ...(lines.length > MAX_LISTED ? [`… +${lines.length - MAX_LISTED}`] : []),
  ];
  return lines.length > 0 ? [title, ...listed.map((line) => `- ${line.split('\n', 1)[0]}`)].join('\n') : undefined;
}

/** The first line and the last few, as a code block. */
export function excerpt(text: string): string {
  const [first = '', ...rest] = text.split('\n');
  return [first, ...rest.slice(-EXCERPT_LINES)].map((line) => `    ${line.slice(0, EXCERPT_WIDTH)}`).join('\n');
}

export function loopReport({ mission, progress }: Loop, changed: string[], blocked: boolean, t: Translator): string {
  const { rounds, passed, failure } = progress;
  const commands = checksOf(mission);
  const verified = isCommandVerified(mission);
  const steps = mission.steps.map(
    ({ text }, index) => `${t(phrase(`loop.step.${progress.steps[index] ?? 'open'}`))}: ${text}`,
  );
  const unchecked = mission.criteria.filter((item) => item.commands.length === 0).map(({ text }) => text);
  const suspect = doubtfulChanges(mission, changed);
  return [
    t(phrase(`loop.ended.${passed ? 'passed' : blocked ? 'blocked' : 'stopped'}`, { rounds })),
    !passed && failure && `${t(phrase('loop.lastFailure'))}\n\n${excerpt(failure.text)}`,
    passed && section(t(phrase('loop.verifiedBy')), commands.map(code)),
    passed && verified && section(t(phrase('loop.unchecked')), unchecked),
    !verified && t(phrase(passed ? 'loop.judged' : 'loop.noCommand')),
    section(t(phrase('loop.steps')), steps),
    section(t(phrase('loop.changed')), changed.map(code)) ?? t(phrase('loop.unchanged')),
    section(t(phrase('loop.testsChanged')), suspect.map(code)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
