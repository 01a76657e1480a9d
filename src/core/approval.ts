/** The deciding half of the call path: the gate's verdict, then a person's where the gate asks. */

import { translate } from '../i18n/index.ts';
import { createQueue, untilAborted } from './abort.ts';
import type { Scope, Turn } from './agent.ts';
import type { Approval, Approver, Gate, Question } from './gate.ts';
import type { JsonObject, ToolCall } from './messages.ts';
import { phrase } from './phrases.ts';
import type { Action, JudgedCall, ToolOutput, View } from './tool.ts';

export interface Prepared {
  call: ToolCall;
  action: Action;
  /** Prepares the same call afresh, against the files as they are now, and with other arguments if given. */
  again(args?: JsonObject): Promise<Prepared>;
}

/** A person gets one question at a time, however many calls and sub-agents are waiting for an answer. */
const queues = new WeakMap<Approver, ReturnType<typeof createQueue>>();

/** Resolves with the call that may run, or with the result that tells the model why it may not. */
export async function authorize(scope: Scope, prepared: Prepared): Promise<JudgedCall | ToolOutput> {
  const { approve, gate } = scope.agent;
  const { call, action } = prepared;
  if (scope.typedByUser) return { call, action, confinement: 'none' };
  const verdict = await gate.decide(call.name, action.effects);
  if (verdict.decision === 'allow') return { call, action, confinement: verdict.confinement };
  if (verdict.decision === 'deny') {
    const view = verdict.showPreview ? await previewOf(action).catch(() => undefined) : undefined;
    return refusal([`Not run. ${translate(verdict.reason, 'en')}`, verdict.advice], { view, brief: verdict.reason });
  }
  if (!approve) return refuseUnattended(scope.turn, prepared, verdict);

  const queue = queues.get(approve) ?? createQueue();
  queues.set(approve, queue);
  const outcome = await queue(() => ask(scope, prepared, approve));
  return outcome ?? authorize(scope, await prepared.again());
}

function refuseUnattended(turn: Turn, { call, action }: Prepared, { flag, reasons, advice }: Question): ToolOutput {
  turn.denied.push({ tool: call.name, subject: action.subject, flag });
  const text =
    'Not run: this needs approval, and nobody can give it in this run. Do not work around it; do what you can without it and say what is left.';
  return refusal([text, ...reasons.map((reason) => translate(reason, 'en')), advice], {
    brief: phrase('call.needsApproval', { flag }),
  });
}

/** Resolves with nothing when the question has gone stale and must be decided again. */
async function ask(scope: Scope, prepared: Prepared, approve: Approver): Promise<JudgedCall | ToolOutput | undefined> {
  const { agent, turn } = scope;
  const { call, action } = prepared;
  turn.signal.throwIfAborted();
  // An answer given while this call waited may already cover it.
  const question = await agent.gate.decide(call.name, action.effects);
  if (question.decision !== 'ask') return undefined;

  const preview = await previewOf(action).catch(async (error: unknown) => {
    // The error may quote the file, so the model gets it unasked only if it may read that file.
    const reads = action.effects.filter((effect) => effect.kind === 'read');
    if ((await agent.gate.decide('read', reads)).decision === 'allow') throw error;
    return undefined;
  });
  const reasons = [...question.reasons];
  const judged = { call, action, confinement: question.confinement };
  for (const hooks of agent.hooks) reasons.push(...((await hooks.warnings?.(scope, judged)) ?? []));

  const request = { call, subject: action.subject, preview, reasons, rules: question.rules, preset: question.preset };
  const answer = await untilAborted(approve(request, turn.signal), turn.signal);
  turn.signal.throwIfAborted();
  if (answer.choice === 'no') {
    const text = answer.note
      ? `The user declined this call and said: ${answer.note}`
      : 'The user declined this call. Do not retry it or work around it.';
    return refusal([text, question.advice], { brief: phrase('call.declined') });
  }
  await keep(agent.gate, question, answer);

  const { action: now } = await prepared.again();
  const unchanged =
    JSON.stringify(now.effects) === JSON.stringify(action.effects) && sameView(await previewOf(now), preview);
  if (unchanged) return { call, action: now, confinement: question.confinement };
  agent.emit({ type: 'notice', level: 'warning', phrase: phrase('call.changed', { subject: action.subject }) });
  return undefined;
}

async function keep(gate: Gate, question: Question, { choice }: Approval): Promise<void> {
  if (choice === 'session' || choice === 'project') await gate.grant(question.rules, choice);
  if (choice === 'preset') await gate.grant(question.preset ?? [], 'project');
}

async function previewOf(action: Action): Promise<View | undefined> {
  return action.preview?.();
}

function sameView(a: View | undefined, b: View | undefined): boolean {
  if (!a || !b) return a === b;
  return Object.entries(a).every(([key, value]) => b[key as keyof View] === value);
}

function refusal(sentences: (string | undefined)[], forPeople: Pick<ToolOutput, 'view' | 'brief'>): ToolOutput {
  return { ok: false, refused: true, text: sentences.filter(Boolean).join(' '), ...forPeople };
}
