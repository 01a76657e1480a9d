/**
 * Decides which calls of one reply may run. When the first of them needs approval, the person is shown all that do,
 * and answers once. That answer covers a call only if the call is, at the moment it runs, exactly what was shown.
 */

import { translate } from '../i18n/index.ts';
import type { Scope, Turn } from './agent.ts';
import { askOnce, inTurn, type Prepared } from './approval.ts';
import type { Question, Verdict } from './gate.ts';
import type { ToolCall } from './messages.ts';
import { phrase } from './phrases.ts';
import {
  groupProposals,
  isAsShown,
  isSame,
  itemOf,
  type Proposal,
  type Ruling,
  refusal,
  rulingsOf,
} from './proposals.ts';
import { type Action, type JudgedCall, mayChangeFiles, type PlannedFiles, type ToolOutput } from './tool.ts';

const STOPPED = 'Not run, because the user declined an earlier call of this reply.';

const runsCode = ({ effects }: Action): boolean =>
  effects.some((effect) => effect.kind !== 'write' && mayChangeFiles(effect));

/** The call as the hooks leave it, or the result that one of them gives in its place. */
async function vet(scope: Scope, asked: Prepared): Promise<Prepared | ToolOutput> {
  let prepared = asked;
  for (const hooks of scope.agent.hooksWith('vetCall')) {
    const vetted = await hooks.vetCall(scope, prepared);
    if (!('action' in vetted)) return vetted;
    prepared = vetted;
  }
  return prepared;
}

export class Review {
  readonly #scope: Scope;
  readonly #prepare: (call: ToolCall) => Promise<Prepared>;
  readonly #calls: ToolCall[];
  /** The calls that have not been let through or refused yet, in order. */
  readonly #undecided: Set<ToolCall>;
  readonly #rulings = new Map<ToolCall, { shown: Proposal; ruling: Ruling }>();
  readonly #approvedChanges = new Set<ToolCall>();
  #declined = false;
  /** A change was left out or amended, or has failed since it was approved. */
  #cutDown = false;

  constructor(scope: Scope, calls: ToolCall[], prepare: (call: ToolCall) => Promise<Prepared>) {
    this.#scope = scope;
    this.#prepare = prepare;
    this.#calls = calls;
    this.#undecided = new Set(calls);
  }

  /** The result of a call that must not start, because the person has said no. */
  stopped(call: ToolCall): ToolOutput | undefined {
    const ruling = this.#rulings.get(call)?.ruling;
    if (ruling?.instead) return ruling.instead;
    return this.#declined ? refusal([STOPPED], { brief: phrase('call.notRun') }) : undefined;
  }

  /** Keeps a call out of later questions. */
  settle(call: ToolCall): void {
    this.#undecided.delete(call);
  }

  /** The yes to a command was given for the changes before it too, so it does not outlast their failure. */
  failed(call: ToolCall): void {
    if (this.#approvedChanges.has(call) && !this.#scope.agent.approve?.oneByOne) this.#cutDownAt(call);
  }

  /** What follows the change, other than further changes, is asked about again. */
  #cutDownAt(change: ToolCall): void {
    this.#cutDown = true;
    for (const call of this.#calls.slice(this.#calls.indexOf(change) + 1))
      if (!this.#approvedChanges.has(call) && !this.#rulings.get(call)?.ruling.instead) this.#rulings.delete(call);
  }

  /** Resolves with the call that may run, or with the result that tells the model why it may not. */
  async authorize(call: ToolCall, prepared: Prepared): Promise<JudgedCall | ToolOutput> {
    const vetted = await vet(this.#scope, prepared);
    return 'action' in vetted ? this.#judge(call, vetted) : vetted;
  }

  async #judge(call: ToolCall, first: Prepared): Promise<JudgedCall | ToolOutput> {
    const { agent, turn, typedByUser } = this.#scope;
    if (typedByUser) return { call: first.call, action: first.action, confinement: 'none' };
    for (let prepared = first; ; prepared = await prepared.again()) {
      const stopped = this.stopped(call);
      if (stopped) return stopped;
      const { action } = prepared;
      const verdict = await this.#decide(call, prepared);
      if (verdict.decision === 'deny') {
        const view = verdict.showPreview ? await (async () => action.preview?.())().catch(() => undefined) : undefined;
        const text = `Not run. ${translate(verdict.reason, 'en')}`;
        return refusal([text, verdict.advice], { view, brief: verdict.reason });
      }
      const { confinement } = verdict;
      const answered = this.#rulings.get(call);
      if (answered) {
        const { shown, ruling } = answered;
        const permit = { call: prepared.call, action, confinement };
        if (await isAsShown(shown, prepared, verdict))
          return ruling.amended === undefined ? permit : this.#amend(call, prepared, permit, ruling.amended);
        this.#rulings.delete(call);
        const changed = phrase('call.changed', { subject: action.subject });
        if (ruling.amended !== undefined) return refusal([`Not run. ${translate(changed, 'en')}`], { brief: changed });
        if (verdict.decision === 'ask') agent.emit({ type: 'notice', level: 'warning', phrase: changed });
      } else if (verdict.decision === 'allow') return { call: prepared.call, action, confinement };
      else if (!agent.approve) return refuseUnattended(turn, prepared, verdict);
      else await inTurn(agent, () => this.#ask(call, prepared));
    }
  }

  /** The hooks have seen only what the model proposed, so they are now shown the text that will be written. */
  async #amend(call: ToolCall, proposed: Prepared, permit: JudgedCall, text: string): Promise<JudgedCall | ToolOutput> {
    const { action, args } = proposed.action.amend?.(text) ?? {};
    if (!action || !args) return permit;
    const amended: Prepared = {
      call: { ...proposed.call, args },
      action,
      again: async (others) => (others ? proposed.again(others) : amended),
    };
    const vetted = await vet(this.#scope, amended);
    if (!('action' in vetted)) return vetted;
    if (isSame([vetted.call.args, vetted.action.effects], [args, permit.action.effects]))
      return { ...permit, call: vetted.call, action: vetted.action };
    // A hook has changed the call or wants a new answer, so the person's answer no longer covers it.
    this.#rulings.delete(call);
    return this.#judge(call, vetted);
  }

  /** The refusal of a call whose permit the person has withdrawn while its checkpoint was being taken. */
  async withdrawn(call: ToolCall, permit: JudgedCall): Promise<ToolOutput | undefined> {
    const { agent, typedByUser } = this.#scope;
    // Without a person, nothing changes the mode or the rules.
    if (!agent.approve || typedByUser || !permit.action.effects.some(mayChangeFiles)) return undefined;
    const verdict = await agent.gate.decide(permit.call.name, permit.action.effects);
    const permitted = verdict.decision === 'allow' || (verdict.decision === 'ask' && this.#rulings.has(call));
    if (permitted && verdict.confinement === permit.confinement) return undefined;
    const brief = phrase('call.overtaken');
    return refusal([`Not run. ${translate(brief, 'en')}`], { brief });
  }

  /** The gate's verdict, except that no command runs unasked on a change that was cut down. */
  async #decide(call: ToolCall, { call: { name }, action }: Prepared): Promise<Verdict> {
    const verdict = await this.#scope.agent.gate.decide(name, action.effects);
    if (!this.#cutDown || !runsCode(action) || verdict.decision === 'deny' || this.#rulings.has(call)) return verdict;
    const question: Question =
      verdict.decision === 'ask' ? verdict : { ...verdict, decision: 'ask', reasons: [], rules: [], flag: '' };
    return { ...question, afterCut: true };
  }

  async #ask(call: ToolCall, prepared: Prepared): Promise<void> {
    const { agent, turn } = this.#scope;
    turn.signal.throwIfAborted();
    // An answer given while this call waited may already cover it.
    if (this.#declined || this.#rulings.has(call)) return;
    const proposals = await this.#gather(call, prepared);
    if (proposals.length === 0) return;

    const groups = groupProposals(proposals);
    const items = await Promise.all(groups.map((group) => itemOf(this.#scope, group)));
    const answer = await askOnce(agent, { items, divisible: true }, turn.signal);
    if (answer.choice === 'again') return;
    this.#declined = answer.choice === 'no' && !agent.approve?.oneByOne;
    let firstCut: ToolCall | undefined;
    for (const [index, group] of groups.entries()) {
      const rulings = rulingsOf(group, answer, index);
      for (const [at, shown] of group.entries()) {
        const ruling = rulings[at] ?? {};
        this.#rulings.set(shown.original, { shown, ruling });
        if (shown.preview?.type !== 'change' || answer.choice === 'no') continue;
        if (!ruling.instead) this.#approvedChanges.add(shown.original);
        if (ruling.instead || ruling.amended !== undefined) firstCut ??= shown.original;
      }
    }
    if (firstCut) this.#cutDownAt(firstCut);
  }

  /** The calls that need approval now. Nothing if `current` no longer does. */
  async #gather(current: ToolCall, prepared: Prepared): Promise<Proposal[]> {
    const calls = this.#scope.agent.approve?.oneByOne ? [current] : [...this.#undecided];
    const planned: PlannedFiles = new Map();
    const proposals: Proposal[] = [];
    let stage = 0;
    for (const original of calls) {
      // A later call that cannot be prepared or previewed gets its error when its turn comes.
      const ahead = original === current ? prepared : await this.#prepare(original).catch(() => undefined);
      if (!ahead) continue;
      const answered = this.#rulings.get(original)?.ruling;
      if (answered?.instead) continue;
      const question = await this.#decide(original, ahead);
      if (question.decision !== 'ask' && original === current) return [];
      if (runsCode(ahead.action)) stage++;
      if (question.decision !== 'ask') continue;
      try {
        const preview = await ahead.action.preview?.(planned);
        if (!answered) proposals.push({ original, prepared: ahead, question, preview, stage });
      } catch (error) {
        if (original !== current) continue;
        // The error may quote the file, so the model gets it unasked only if it may read that file.
        const reads = ahead.action.effects.filter((effect) => effect.kind === 'read');
        if ((await this.#scope.agent.gate.decide('read', reads)).decision === 'allow') throw error;
        proposals.push({ original, prepared: ahead, question, stage });
      }
    }
    return proposals;
  }
}

function refuseUnattended(turn: Turn, { call, action }: Prepared, { flag, reasons, advice }: Question): ToolOutput {
  turn.denied.push({ tool: call.name, subject: action.subject, flag });
  const text =
    'Not run: this needs approval, and nobody can give it in this run. Do not work around it; do what you can without it and say what is left.';
  return refusal([text, ...reasons.map((reason) => translate(reason, 'en')), advice], {
    brief: flag ? phrase('call.needsApproval', { flag }) : phrase('call.needsPerson'),
  });
}
