/**
 * Saves the last request of a task, which is the largest. The model may hand in its final answer together with the
 * command that checks its work. If every call of that reply goes exactly as the model asked, the turn ends with that
 * answer. If there is anything that the model should read first, it gets the results as usual.
 */
import type { Agent, Turn } from '../../core/agent.ts';
import { callsOf, note } from '../../core/messages.ts';
import type { FileChange } from '../../core/tool.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import type { Offer } from './doubts.ts';

export const earlyAnswer: FeatureModule = {
  create(context) {
    const offers = new WeakMap<Agent, Offer>();
    /** By path, each file as it was before the turn and as it is now. */
    const changesInTurn = new WeakMap<Turn, Map<string, FileChange>>();
    return {
      shapeReply({ agent }, reply) {
        const calls = callsOf(reply);
        const check = calls.findLast(({ name, args }) => name === 'shell' && args.answer_if_ok);
        const answer = check?.args.answer_if_ok;
        if (check && typeof answer === 'string' && answer.trim())
          offers.set(agent, { answer, check, calls, ran: new Map() });
        else offers.delete(agent);
        return reply;
      },

      async aroundRun({ agent, turn }, { call, action }, run) {
        const output = await run();
        const { view, ok = true } = output;
        if (ok && view?.type === 'change') {
          const changes = changesInTurn.get(turn) ?? new Map<string, FileChange>();
          changesInTurn.set(turn, changes.set(view.path, { ...(changes.get(view.path) ?? view), after: view.after }));
        }
        offers.get(agent)?.ran.set(call.id, { call, action, output });
        return output;
      },

      async readyAnswer({ agent, turn }) {
        const offer = offers.get(agent);
        if (!offer) return undefined;
        const { doubtAbout } = await import('./doubts.ts');
        const doubt = await doubtAbout(context, agent, offer, [...(changesInTurn.get(turn)?.values() ?? [])]);
        if (!doubt) return offer.answer;
        agent.inbox.add(note('early-answer', `Your answer was not shown: ${doubt}.`));
        return undefined;
      },
    };
  },
};
