import type { Turn } from '../../core/agent.ts';
import { callsOf, note, textOf } from '../../core/messages.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { mendCall } from './names.ts';

const MAX_REASKS = 2;
const MAY_HOLD_CALL = /<tool_call>|<function=|\[TOOL_CALLS\]|\b(name|tool)["']?\s*:/;
const REASK =
  'Your reply holds a tool call written as text, which did not run. If you meant to make it, send a real tool call and nothing else. If it was an example, just finish.';

/** A mended call takes the same path as any other, approval included. */
function createMending(context: FeatureContext): Feature {
  const reasks = new WeakMap<Turn, number>();
  return {
    shapeCall({ agent: { tools, transcript } }, call) {
      // A tool that was offered and has gone must not be taken for another.
      const gone = !tools.has(call.name) && transcript.prefix?.tools.some(({ name }) => name === call.name);
      return gone ? call : mendCall(call, tools);
    },
    async shapeReply({ agent, turn }, reply) {
      const calls = callsOf(reply);
      const suspect =
        calls.length > 0 ? calls.some((call) => call.malformed !== undefined) : MAY_HOLD_CALL.test(textOf(reply));
      if (!suspect || context.models.withoutTools.has(agent.model.info)) return reply;
      const { mendReply } = await import('./replies.ts');
      const mended = await mendReply(reply, agent.tools, agent.transcript.messages);
      if (mended !== 'unclear') return mended;
      const asked = reasks.get(turn) ?? 0;
      if (asked >= MAX_REASKS) return reply;
      reasks.set(turn, asked + 1);
      agent.inbox.add(note('text-call', REASK));
      return { ...reply, stop: 'pause' };
    },
  };
}

export const mending: FeatureModule = { create: createMending };
