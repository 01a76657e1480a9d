/**
 * Gets a refused request through without knowing the provider's words. The cause lies in what was added or in the size,
 * so one thing after another is left out until the provider accepts.
 */
import type { Agent } from '../../core/agent.ts';
import type { ProviderFault } from '../../core/errors.ts';
import { imagesOf } from '../../core/messages.ts';
import type { ModelInfo } from '../../core/model.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { Accepted, Ladder } from './ladder.ts';

/** A proxy answers a request that is too large with 413, a firewall answers content with 403, and a local server with 500. */
function mayBeContent({ failure, status }: ProviderFault): boolean {
  if (failure === 'request' || status === 413) return true;
  return (failure === 'auth' && status === 403) || (failure === 'busy' && status === 500);
}

function createRecovery(context: FeatureContext): Feature {
  const ladders = new WeakMap<Agent, Ladder>();
  const accepted = new WeakMap<ModelInfo, Accepted>();
  const abandon = (agent: Agent): void => {
    ladders.get(agent)?.restore();
    ladders.delete(agent);
  };

  return {
    beforeRequest({ agent }) {
      // A fallback has taken over, and may accept everything.
      if (ladders.get(agent)?.info !== agent.model.info) abandon(agent);
    },
    shapeRequest: ({ agent }, request) => ladders.get(agent)?.shape(request) ?? request,
    async recover(scope, error) {
      if (!mayBeContent(error.fault)) return false;
      const { agent } = scope;
      const before = accepted.get(agent.model.info);
      const ladder = ladders.get(agent) ?? new (await import('./ladder.ts')).Ladder(context, scope, error, before);
      ladders.set(agent, ladder);
      await ladder.descend();
      return true;
    },
    shapeReply({ agent }, reply) {
      ladders.get(agent)?.settle();
      ladders.delete(agent);
      const { model, transcript } = agent;
      const images =
        accepted.get(model.info)?.images || transcript.messages.some((message) => imagesOf(message).length > 0);
      accepted.set(model.info, { tools: transcript.prefix?.tools ?? [], images });
      return reply;
    },
    turnEnd: ({ agent }) => abandon(agent),
  };
}

export const recovery: FeatureModule = { create: createRecovery };
