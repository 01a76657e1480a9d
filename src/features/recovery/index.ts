/**
 * Gets a refused request through without knowing the provider's words. The cause lies in what was added or in the size,
 * so one thing after another is left out until the provider accepts.
 */
import type { Agent } from '../../core/agent.ts';
import { isServerError, ProviderError, type ProviderFault } from '../../core/errors.ts';
import { imagesOf, type Message } from '../../core/messages.ts';
import type { ModelInfo } from '../../core/model.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { Accepted, Ladder } from './ladder.ts';

/** A proxy answers a request that is too large with 413, a firewall answers content with 403, and a local server with 500. */
function mayBeContent(fault: ProviderFault): boolean {
  const { failure, status } = fault;
  return failure === 'request' || status === 413 || (failure === 'auth' && status === 403) || isServerError(fault);
}

const holdsImages = (messages: readonly Message[]): boolean => messages.some((message) => imagesOf(message).length > 0);

function createRecovery(context: FeatureContext): Feature {
  const ladders = new WeakMap<Agent, Ladder>();
  const accepted = new WeakMap<ModelInfo, Accepted>();
  /** What a probe has shown about the server, since the current request began to meet server errors. */
  const servers = new WeakMap<Agent, 'up' | 'down'>();
  /** The agents whose running turn has had a reply. */
  const answered = new WeakSet<Agent>();
  const abandon = (agent: Agent): void => {
    ladders.get(agent)?.restore();
    ladders.delete(agent);
  };

  return {
    beforeRequest({ agent }) {
      // A fallback has taken over, and may accept everything.
      if (ladders.get(agent)?.info !== agent.model.info) abandon(agent);
    },
    shapeRequest({ agent }, request) {
      const ladder = ladders.get(agent);
      if (ladder) return ladder.shape(request);
      const server = servers.get(agent);
      if (server === 'down') return request;
      return server === 'up' ? { ...request, impatient: true } : { ...request, wary: true };
    },
    async recover(scope, given) {
      const { agent } = scope;
      const known = accepted.get(agent.model.info);
      if (given.fault.suspect) {
        servers.set(agent, (await (await import('./probe.ts')).isUp(scope, known)) ? 'up' : 'down');
        return true;
      }
      const isUp = servers.get(agent) === 'up';
      const error =
        isUp && isServerError(given.fault)
          ? new ProviderError(given.phrase, { ...given.fault, failure: 'request', retryable: false, suspect: true })
          : given;
      if (mayBeContent(error.fault)) {
        const ladder =
          ladders.get(agent) ??
          new (await import('./ladder.ts')).Ladder(context, scope, error, known, !answered.has(agent));
        ladders.set(agent, ladder);
        if (await ladder.descend()) return true;
        if (!error.fault.retryable) throw ladder.failure();
      }
      if (!isUp || !error.fault.retryable) return false;
      // It is an outage after all, so the whole request is sent again and waited for.
      abandon(agent);
      servers.set(agent, 'down');
      return true;
    },
    shapeReply({ agent }, reply) {
      ladders.get(agent)?.settle();
      ladders.delete(agent);
      servers.delete(agent);
      answered.add(agent);
      const { model, transcript } = agent;
      const images = accepted.get(model.info)?.images || holdsImages(transcript.messages);
      accepted.set(model.info, { tools: transcript.prefix?.tools ?? [], images });
      return reply;
    },
    turnEnd({ agent }) {
      answered.delete(agent);
      abandon(agent);
      servers.delete(agent);
    },
  };
}

export const recovery: FeatureModule = { create: createRecovery };
