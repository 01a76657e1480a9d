/**
 * When an agent's model is down or out of quota, the next one in the `fallback` setting takes over until the turn ends.
 */
import type { Agent } from '../../core/agent.ts';
import { isDown, phraseOf } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

/** The changes of model within one agent's turn. */
interface Relay {
  /** The model that the turn began with, and that the agent gets back at its end. */
  first: Model;
  current: Model;
  /** The entries of the setting that have not been tried in this turn. */
  untried: string[];
  /** The first model whose failure may be temporary. The agent returns to it when every entry has failed too. */
  awaited?: Model;
  /** Every entry has been tried, so an outage is now waited out. */
  waiting?: true;
}

interface Fallback extends Feature {
  /** Whether another model may take over, so that an outage need not be waited out. */
  canSwitch(agent: Agent): boolean;
}

const nameOf = ({ info }: Model): string => `${info.provider}/${info.id}`;

/** A model's id may hold slashes of its own. */
function choiceOf(entry: string): { provider: string; model?: string } {
  const [provider = '', ...rest] = entry.split('/');
  return { provider, model: rest.join('/') || undefined };
}

function createFallback(context: FeatureContext): Fallback {
  const relays = new WeakMap<Agent, Relay>();
  /** Kept, so that what a model has turned out to lack is remembered from turn to turn. */
  const opened = new Map<string, Promise<Model | undefined>>();
  const entries = (): string[] => context.settings.fallback ?? [];
  const canSwitch = (agent: Agent): boolean => entries().length > 0 && !relays.get(agent)?.waiting;

  function open(entry: string): Promise<Model | undefined> {
    const unusable = (error: unknown): undefined => {
      context.notify(phrase('fallback.unusable', { entry, cause: phraseOf(error) }), 'warning');
    };
    const model = opened.get(entry) ?? context.models.open(choiceOf(entry)).then(({ main }) => main, unusable);
    opened.set(entry, model);
    return model;
  }

  async function nextModel(agent: Agent, relay: Relay): Promise<Model | undefined> {
    for (let entry = relay.untried.shift(); entry !== undefined; entry = relay.untried.shift()) {
      const model = await open(entry);
      if (model && nameOf(model) !== nameOf(relay.first))
        return context.modelFor(agent.parent ? 'subagent' : 'agent', model, agent.id);
    }
    relay.waiting = true;
    return relay.awaited;
  }

  return {
    status: () => entries().map((name) => ({ kind: phrase('fallback.heading'), name })),
    reload: () => opened.clear(),
    turnStart() {
      // Opening an entry that is not set up warns the user now, rather than during an outage when nobody may be
      // watching.
      for (const entry of entries()) {
        const { provider } = choiceOf(entry);
        if (!opened.has(entry) && !context.models.isSetUp(provider)) void open(entry);
      }
    },
    canSwitch,
    shapeRequest: ({ agent }, request) => (canSwitch(agent) ? { ...request, impatient: true } : request),
    async recover({ agent }, { fault }) {
      const failed = agent.model;
      const begun = relays.get(agent);
      // A fallback model with a wrong key or name is skipped. The same mistake in the first model ends the turn.
      const passOver = begun && failed !== begun.first && (fault.failure === 'auth' || fault.status === 404);
      if (!canSwitch(agent) || !(isDown(fault) || (fault.failure === 'unfinished' && fault.retryable) || passOver))
        return false;
      const relay = begun ?? { first: failed, current: failed, untried: [...entries()] };
      relays.set(agent, relay);
      if (fault.retryable) relay.awaited ??= failed;
      const next = await nextModel(agent, relay);
      if (!next) return false;
      if (next === failed) return true;
      relay.current = next;
      const change = { from: nameOf(failed), to: nameOf(next), detail: fault.detail };
      agent.emit({
        type: 'notice',
        level: 'warning',
        phrase: phrase(relay.waiting ? 'fallback.waiting' : 'fallback.switched', change),
      });
      agent.setModel(next);
      return true;
    },
    shapeReply({ agent }, reply) {
      const relay = relays.get(agent);
      // After an outage that was waited out, the next one starts the list again.
      if (relay?.waiting) relays.set(agent, { first: relay.first, current: relay.current, untried: [...entries()] });
      return reply;
    },
    turnEnd({ agent }) {
      const relay = relays.get(agent);
      relays.delete(agent);
      if (relay && agent.model === relay.current && relay.current !== relay.first) agent.setModel(relay.first);
    },
  };
}

export const fallback: FeatureModule<Fallback> = { create: createFallback };
