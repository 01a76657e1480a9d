/** What a loop says to the model and to its judge. */
import type { Loop, Mission } from './state.ts';

/** After this many rounds in a row that failed alike or changed no file, the model is told to try another approach. */
const NEW_APPROACH_AT = 2;

function task({ goal, spec }: Mission): string {
  return [goal, spec && `The spec, from ${spec.path}:\n${spec.text}`].filter(Boolean).join('\n\n');
}

export function briefing(mission: Mission): string {
  const check = mission.until ? `runs \`${mission.until}\`` : 'checks the work';
  return `${task(mission) || 'Make the check pass.'}

You work in rounds: after each of your replies weft ${check}, and only that ends the loop. Fix causes; do not weaken the tests or the check. If you cannot go on, begin your reply with BLOCKED and say why.`;
}

/** `step` is the index of the step at hand, or -1 once only the final check is left. */
export function roundOrders({ mission, progress: { failure, rounds } }: Loop, step: number): string {
  const stuck = failure && Math.max(failure.repeats, failure.idle) >= NEW_APPROACH_AT;
  return [
    rounds > 0 && `Round ${rounds + 1}.`,
    step >= 0 && `Do only step ${step + 1} of ${mission.steps.length} now: ${mission.steps[step]?.text}`,
    failure && `Not done yet. ${failure.text}`,
    stuck && 'This keeps failing. Question your assumptions and take a different approach.',
    step < 0 && !failure && rounds > 0 && 'Finish whatever is left of the goal.',
  ]
    .filter(Boolean)
    .join('\n');
}

/**
 * Whether the model says that it is blocked: the reply begins with BLOCKED, or a line with "I'm blocked", "Blocked:" or
 * "Blocked by". A line such as "Blocked users now get a 403" does not count.
 */
export function saysBlocked(reply: string): boolean {
  return (
    /^\W{0,9}BLOCKED\b/.test(reply) ||
    /^[*# ]{0,9}(I(.| a)m (still )?blocked\b|blocked\**([:.!]| [-—]| (by|on|because) |$))/im.test(reply)
  );
}

export function judgeTask(mission: Mission): string {
  return `Judge whether this work is complete: every acceptance criterion, or else the goal and every step. Inspect the project yourself and trust no claim in it.

${task(mission)}

List what is unmet, with evidence. End with one line: VERDICT: PASS or VERDICT: FAIL.`;
}

/** Only a last line that is nothing but the verdict passes, and only if no other verdict contradicts it. */
export function judgePassed(answer: string): boolean {
  const plain = answer.normalize('NFKC').replace(/[*_#`✅]/g, '');
  const last = plain.trim().split('\n').at(-1) ?? '';
  return /^ *(final )?verdict: *pass[.。]?$/i.test(last) && !/verdict: *fail/i.test(plain);
}
