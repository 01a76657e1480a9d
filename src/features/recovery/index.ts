/**
 * Gets a refused request through, however the provider words its refusal. The cause is either something that was added
 * since the last accepted request or the request's size, so one thing after another is left out until it is accepted.
 */
import type { Agent, Scope } from '../../core/agent.ts';
import { isServerError, ProviderError, type ProviderFault, RefusalError } from '../../core/errors.ts';
import { imagesOf, type Message } from '../../core/messages.ts';
import type { ModelInfo } from '../../core/model.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { fallback } from '../fallback/index.ts';
import type { Accepted, Ladder } from './ladder.ts';

/** Stands for a reply that a filter has stopped, while the request is sent again with less. */
const FILTERED: ProviderFault = { failure: 'unfinished', detail: 'a filter stopped the reply', retryable: false };

/**
 * A proxy answers a request that is too large with 413, a firewall answers content with 403, and a local server with
 * 500.
 */
function mayBeContent(fault: ProviderFault): boolean {
  const { failure, status } = fault;
  if (failure === 'request' || failure === 'unfinished') return true;
  return status === 413 || (failure === 'auth' && status === 403) || isServerError(fault);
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

  async function ladderFor(scope: Scope, refusal: ProviderError): Promise<Ladder> {
    const { agent } = scope;
    const { Ladder } = await import('./ladder.ts');
    const ladder =
      ladders.get(agent) ?? new Ladder(context, scope, refusal, accepted.get(agent.model.info), !answered.has(agent));
    ladders.set(agent, ladder);
    return ladder;
  }

  async function isUp(scope: Scope): Promise<boolean> {
    return (await import('./probe.ts')).isUp(scope, accepted.get(scope.agent.model.info));
  }

  /** A provider that refuses even what it has accepted before is down or out of quota, whatever its words. */
  async function switchIfDown(scope: Scope, { phrase, fault }: ProviderError): Promise<boolean> {
    const others = context.feature(fallback);
    if (!accepted.has(scope.agent.model.info) || !others.canSwitch(scope.agent) || (await isUp(scope))) return false;
    return (await others.recover?.(scope, new ProviderError(phrase, { ...fault, failure: 'quota' }))) ?? false;
  }

  return {
    beforeRequest({ agent }) {
      // If a fallback model has taken over, it gets the whole request, since it may accept what the other refused.
      if (ladders.get(agent)?.info !== agent.model.info) abandon(agent);
    },
    shapeRequest({ agent }, request) {
      const ladder = ladders.get(agent);
      if (ladder) return ladder.shape(request);
      // A server that is down is waited for. One that is up fails because of this request, so waiting would not help.
      // Until a probe has shown which it is, a `wary` request stops at a lasting server error, and `recover` probes.
      const server = servers.get(agent);
      if (server === 'down') return request;
      return server === 'up' ? { ...request, impatient: true } : { ...request, wary: true };
    },
    async recover(scope, given) {
      const { agent } = scope;
      if (given.fault === FILTERED) return true;
      if (given.fault.suspect) {
        servers.set(agent, (await isUp(scope)) ? 'up' : 'down');
        return true;
      }
      const wasUp = servers.get(agent) === 'up';
      // A server error from a server that answers the probe is treated as a refusal of this request.
      const error =
        wasUp && isServerError(given.fault)
          ? new ProviderError(given.phrase, { ...given.fault, failure: 'request', retryable: false, suspect: true })
          : given;
      if (mayBeContent(error.fault)) {
        const ladder = await ladderFor(scope, error);
        if (await ladder.descend()) return true;
        ladder.restore();
        // A server in trouble may have answered the first probe by chance.
        const isOutage = error.fault.retryable || (error.fault.suspect && !(await isUp(scope)));
        if (!isOutage) {
          if (await switchIfDown(scope, error)) return true;
          throw ladder.failure();
        }
      }
      if (!wasUp || !given.fault.retryable) return false;
      // It is an outage after all, so the whole request is sent again and waited for.
      abandon(agent);
      servers.set(agent, 'down');
      return true;
    },
    async shapeReply(scope, reply) {
      const { agent } = scope;
      // Content that a filter stopped in an earlier turn may still be in the conversation, and would stop every later
      // turn.
      if (reply.stop === 'refusal' && !answered.has(agent)) {
        const filtered = new ProviderError(new RefusalError().phrase, FILTERED);
        if (await (await ladderFor(scope, filtered)).descend()) {
          agent.emit({ type: 'retry', error: FILTERED.detail, delayMs: 0 });
          throw filtered;
        }
        abandon(agent);
      }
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
