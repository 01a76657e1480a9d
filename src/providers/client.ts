import { ProviderError } from '../core/errors.ts';
import type { AssistantMessage, JsonObject, Message } from '../core/messages.ts';
import {
  type Bill,
  type Model,
  type ModelRequest,
  type StreamEvent,
  THINKING_LEVELS,
  type Thinking,
} from '../core/model.ts';
import type { HttpClient } from '../host/http.ts';
import { type Adaptation, adapt, omitFields } from './adaptation.ts';
import { assembleBody, HistoryEncoder } from './body.ts';
import { Draft } from './draft.ts';
import { exchange } from './exchange.ts';
import { afterAnswer, droppedError, unfinishedError } from './failures.ts';
import { handOff, withNewestImages } from './hand-off.ts';
import type { Outgoing, Protocol, Route, WireRequest } from './protocol.ts';
import { loadProtocol } from './protocols/index.ts';
import { withRetries } from './retry.ts';

const MAX_CONTINUATIONS = 8;

export interface ClientOptions {
  idleSeconds: number;
  /** For how long an outage is waited out. */
  retrySeconds: number;
  /** The base URLs that have answered in this run. The client adds its own. */
  answered: Set<string>;
}

type Listen = (event: StreamEvent) => void;

/** The nearest level that the model accepts, preferring more thought to less. */
function supportedLevel(wanted: Thinking | undefined, { known }: Route): Thinking | undefined {
  if (!wanted || !known) return wanted;
  return (
    THINKING_LEVELS.slice(THINKING_LEVELS.indexOf(wanted)).find((level) => known.levels.includes(level)) ??
    known.levels.at(-1)
  );
}

function holdsCallId(messages: readonly Message[], id: string): boolean {
  return messages.some((message) => message.role === 'tool' && message.callId === id);
}

export function connectModel(
  route: Route,
  http: HttpClient,
  { idleSeconds, retrySeconds, answered }: ClientOptions,
): Model {
  const { endpoint, info } = route;
  /** The adaptation under which a request last succeeded. */
  let settled: Adaptation = { without: endpoint.quirks.refuses ?? [] };
  /** An adaptation may change how messages are encoded, so each has a cache of its own. */
  const encoders = new WeakMap<Adaptation, HistoryEncoder>();

  async function receive(
    protocol: Protocol,
    wire: WireRequest,
    draft: Draft,
    signal: AbortSignal,
    listen: Listen,
  ): Promise<void> {
    const onEvent = protocol.decoder(draft) as (event: JsonObject) => void;
    const { path, headers } = wire;
    const reader = { onEvent, afterEvents: () => draft.tell(), received: () => draft.size };
    let resume: JsonObject | undefined = {};
    for (let round = 0; resume && round <= MAX_CONTINUATIONS; round++) {
      const body = assembleBody({ ...wire.fields, ...resume }, wire.history);
      draft.stop = draft.continuation = undefined;
      await exchange({ http, endpoint, path, headers, body, protocol, idleSeconds, signal, listen, ...reader });
      if (draft.failure) throw unfinishedError(endpoint, draft.failure.message);
      if (!draft.stop) throw droppedError(endpoint, 'the stream ended before the reply did');
      resume = draft.continuation;
    }
  }

  /** Sends the request, and again with each adaptation that a refusal suggests. Only one that helped is kept. */
  async function attempt(
    request: ModelRequest,
    signal: AbortSignal,
    listen: Listen,
    wasted?: (bill: Bill) => void,
  ): Promise<AssistantMessage> {
    for (let adaptation = settled; ; ) {
      const name = (adaptation.compatible && endpoint.service?.compatibleProtocol) || endpoint.protocol;
      const protocol = await loadProtocol(name);
      const outgoing: Outgoing = {
        ...request,
        messages: withNewestImages(handOff(request.messages, { ...info, protocol: name }), endpoint.quirks.maxImages),
        thinking: supportedLevel(request.thinking, route),
        maxOutput: Math.min(request.maxOutput ?? info.maxOutput, adaptation.maxOutput ?? Infinity),
        adaptation,
      };
      const history = encoders.get(adaptation) ?? new HistoryEncoder();
      encoders.set(adaptation, history);
      const wire = protocol.encode(route, outgoing, history);
      omitFields(wire.fields, adaptation);
      const draft = new Draft(listen);
      try {
        await receive(protocol, wire, draft, signal, listen);
        settled = adaptation;
        info.protocol = name;
        answered.add(endpoint.baseUrl);
        const origin = { provider: info.provider, protocol: name, model: info.id };
        return draft.finish(origin, (id) => holdsCallId(outgoing.messages, id));
      } catch (error) {
        wasted?.(draft);
        if (!(error instanceof ProviderError)) throw error;
        const next = adapt(route, adaptation, wire, outgoing.maxOutput, error.fault);
        if (!next) throw answered.has(endpoint.baseUrl) ? afterAnswer(endpoint, error) : error;
        adaptation = next;
      }
    }
  }

  return {
    info,
    reply(request, signal, listen = () => {}, wasted) {
      const patience = {
        seconds: retrySeconds,
        hasAnswered: () => answered.has(endpoint.baseUrl),
        brief: request.impatient,
        wary: request.wary,
      };
      return withRetries(() => attempt(request, signal, listen, wasted), patience, signal, listen);
    },
  };
}
