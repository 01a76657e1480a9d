/** Enters and leaves plan mode, by `/plan` or the `plan` tool. What the mode forbids is decided in `policy/gate.ts`. */
import { parseChoice } from '../../config/values.ts';
import { requestApproval } from '../../core/approval.ts';
import type { ApprovalItem, Mode } from '../../core/gate.ts';
import { type AssistantMessage, callsOf, textOf } from '../../core/messages.ts';
import { type CallContext, defineTool, objectSchema, type ToolOutput } from '../../core/tool.ts';
import type { Audience, Permissions } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';
import { type Review, reviewPlan, type WorkingMode } from './review.ts';

// Worded as a condition, so that it stays true in a system prompt that outlives the mode.
const INSTRUCTIONS =
  'While the permission mode is plan, change nothing: investigate, then give a concise plan (files, changes, how to verify), through the plan tool if you have it. A mere question needs no plan.';
const SWITCH = ['on', 'off'];
const STATE_KEY = 'plan';

function withPlan(reply: AssistantMessage, plan: string): AssistantMessage {
  const said = textOf(reply);
  if (said.includes(plan)) return reply;
  return { ...reply, parts: [...reply.parts, { type: 'text', text: said.trim() ? `\n\n${plan}` : plan }] };
}

function createPlanning(host: Audience & Permissions): Feature {
  /**
   * The mode that was in force before `/plan` or the tool began planning. If planning began another way, it ends in
   * `ask`.
   */
  let before: WorkingMode | undefined;
  /** A plan that nobody could review. It becomes the turn's answer. */
  let unreviewed: string | undefined;
  const usualMode = (): WorkingMode => before ?? 'ask';

  function switchTo(mode: Mode): void {
    if (host.mode !== 'plan') before = host.mode;
    host.setMode(mode);
    if (mode !== 'plan') before = undefined;
    host.notify(mode === 'plan' ? phrase('plan.on') : phrase('plan.off', { mode }));
  }

  async function review(plan: string, { id, agent, turn }: CallContext): Promise<Review | undefined> {
    const { dialogs } = host;
    if (dialogs) return reviewPlan(dialogs, host.t, plan, usualMode(), turn.signal);
    // A program that uses the library has no dialogs, but its `approve` can answer yes or no.
    const item: ApprovalItem = {
      call: { type: 'call', id, name: 'plan', args: { action: 'submit', plan } },
      subject: host.t(phrase('plan.question')),
      preview: { type: 'markdown', text: plan },
      reasons: [],
      rules: [],
    };
    const answer = await requestApproval(agent, { items: [item] }, turn.signal);
    return answer && (answer.choice === 'no' ? { plan, note: answer.note } : { plan, mode: usualMode() });
  }

  async function submit(plan: string, context: CallContext): Promise<ToolOutput> {
    if (!plan) throw new Error('Give the whole plan, in Markdown, as `plan`.');
    if (host.mode !== 'plan') throw new Error('Plan mode is off, so no plan needs approval. Carry on with the task.');
    const answer = await review(plan, context);
    context.turn.signal.throwIfAborted();
    if (!answer) {
      unreviewed = plan;
      return {
        text: 'Nobody can approve it in this run, so plan mode stays on. The user gets the plan as is. Stop now.',
      };
    }
    const edited = answer.plan === plan ? '' : `\nThe user edited the plan, which now reads:\n${answer.plan}`;
    if (!answer.mode) {
      const next = answer.note?.trim() ? `Revise it. They said: ${answer.note}` : 'Stop and wait for their message.';
      const text = `The user did not approve the plan; plan mode stays on. ${next}${edited}`;
      return { ok: false, text, brief: phrase('plan.rejected') };
    }
    context.agent.transcript.setState(STATE_KEY, answer.plan);
    switchTo(answer.mode);
    return { text: `The user approved the plan. Carry it out now.${edited}`, brief: phrase('plan.approved') };
  }

  function switchByCommand(argument: string): void {
    const on = argument ? parseChoice('/plan', argument, SWITCH) === 'on' : host.mode !== 'plan';
    switchTo(on ? 'plan' : host.mode === 'plan' ? usualMode() : host.mode);
  }

  const tool = defineTool<{ action: 'enter' | 'submit'; plan?: string }>({
    name: 'plan',
    description:
      'enter: go read-only, if the user wants a plan first. submit: a Markdown plan to approve. Only the user ends plan mode.',
    lean: 'omitted',
    parameters: objectSchema({ action: { type: 'string', enum: ['enter', 'submit'] }, plan: { type: 'string' } }, [
      'action',
    ]),
    prepare: ({ action, plan = '' }, context) => ({
      effects: [{ kind: 'exclusive' }],
      subject: action,
      run() {
        if (action === 'submit') return submit(plan.trim(), context);
        switchTo('plan');
        return { text: 'Plan mode is on.' };
      },
    }),
  });

  return {
    tools: () => [tool],
    commands: () => [
      {
        name: 'plan',
        usage: '[on|off]',
        summary: phrase('plan.summary'),
        whileBusy: true,
        complete: () => SWITCH,
        run: switchByCommand,
      },
    ],
    facts: (agent): Record<string, string> => (host.mode === 'plan' && !agent.parent ? { plan: INSTRUCTIONS } : {}),
    carryOver({ transcript }) {
      const plan = transcript.state<string>(STATE_KEY);
      return plan && `The latest plan that the user approved:\n${plan}`;
    },
    shapeReply: ({ agent }, reply) =>
      unreviewed && !agent.parent && callsOf(reply).length === 0 ? withPlan(reply, unreviewed) : reply,
    turnEnd({ agent }) {
      if (!agent.parent) unreviewed = undefined;
      if (host.mode !== 'plan') before = undefined;
    },
  };
}

export const plan: FeatureModule = { create: createPlanning };
