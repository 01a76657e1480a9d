/** Turns the calls that need approval into the items of a question, and the answer into a ruling on each call. */

import type { Scope } from './agent.ts';
import type { Prepared } from './approval.ts';
import type { Approval, ApprovalItem, Question, Verdict } from './gate.ts';
import type { ToolCall } from './messages.ts';
import { phrase } from './phrases.ts';
import type { ToolOutput, View } from './tool.ts';

/** A call as the person is shown it. */
export interface Proposal {
  /** As it stands in the reply. */
  original: ToolCall;
  prepared: Prepared;
  question: Question;
  preview?: View;
  /** How many of the reply's commands have run by then. */
  stage: number;
}

/** The calls that one item stands for. */
export type Group = [Proposal, ...Proposal[]];

/** An empty ruling is a plain yes. */
export interface Ruling {
  /** The result of a call that does not run. */
  instead?: ToolOutput;
  /** The text to save in place of the call's own. */
  amended?: string;
}

export function refusal(sentences: (string | undefined)[], forPeople: Pick<ToolOutput, 'view' | 'brief'>): ToolOutput {
  return { ok: false, refused: true, text: sentences.filter(Boolean).join(' '), ...forPeople };
}

/** Edits to one file with no command between them make one diff. */
export function groupProposals(proposals: Proposal[]): Group[] {
  const groups = new Map<unknown, Group>();
  for (const proposal of proposals) {
    const { preview, stage } = proposal;
    const key = preview?.type === 'change' ? `${stage} ${preview.path}` : proposal;
    const earlier = groups.get(key);
    if (earlier) earlier.push(proposal);
    else groups.set(key, [proposal]);
  }
  return [...groups.values()];
}

export async function itemOf(scope: Scope, group: Group): Promise<ApprovalItem> {
  const [{ prepared, question, preview: first }] = group;
  const { call, action } = prepared;
  const { confinement, rules, allEdits, preset, afterCut } = question;
  const last = group.at(-1)?.preview;
  const preview = first?.type === 'change' && last?.type === 'change' ? { ...first, after: last.after } : first;
  const reasons = [...(afterCut ? [phrase('call.afterCut')] : []), ...question.reasons];
  for (const hooks of scope.agent.hooksWith('warnings'))
    reasons.push(...(await hooks.warnings(scope, { call, action, confinement })));
  const laterCalls = group.slice(1).map(({ original }) => original.id);
  const unmasked = preview?.type === 'change' && action.amend ? () => preview : undefined;
  return { call, laterCalls, subject: action.subject, preview, reasons, rules, allEdits, preset, unmasked };
}

/** One ruling for each call of the group, which is the question's item at `index`. */
export function rulingsOf(group: Group, { choice, note, omitted, amended }: Approval, index: number): Ruling[] {
  const text = amended?.[index];
  return group.map(({ question, prepared }, at): Ruling => {
    if (choice === 'no') {
      const said = note && index === 0 && at === 0;
      const sentence = said
        ? `The user declined this call and said: ${note}`
        : `The user declined this call.${note ? '' : ' Do not retry it or work around it.'}`;
      const brief = said ? phrase('call.declinedWith', { note }) : phrase('call.declined');
      return { instead: refusal([sentence, question.advice], { brief }) };
    }
    if (omitted?.includes(index)) {
      const sentence = 'Not run: the user left this call out, and accepted others. Do not retry it or work around it.';
      return { instead: refusal([sentence], { brief: phrase('call.leftOut') }) };
    }
    if (text === undefined) return {};
    if (at === 0) return { amended: text };
    const sentence = `The user amended your edits to ${prepared.action.subject} as a whole. The result of the first says what was applied.`;
    return { instead: { text: sentence, brief: phrase('call.amended') } };
  });
}

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Whether the action would do what the person saw, with no more freedom and for no other reason than they were told. */
export async function isAsShown(
  { prepared, question, preview }: Proposal,
  { call, action }: Prepared,
  verdict: Exclude<Verdict, { decision: 'deny' }>,
): Promise<boolean> {
  if (!isSame([call.args, action.effects], [prepared.call.args, prepared.action.effects])) return false;
  if (verdict.decision === 'ask') {
    const told = verdict.reasons.every((reason) => question.reasons.some((shown) => isSame(shown, reason)));
    if (!told || verdict.confinement !== question.confinement) return false;
  }
  const now = await action.preview?.();
  if (!now || !preview) return now === preview;
  return Object.entries(now).every(([key, value]) => preview[key as keyof View] === value);
}
