import { WeftError } from '../core/errors.ts';
import type { AssistantMessage, JsonObject, Message } from '../core/messages.ts';
import { type Model, type StreamEvent, THINKING_LEVELS, type Thinking } from '../core/model.ts';
import type { HttpClient } from '../host/http.ts';
import { assembleBody, HistoryEncoder } from './body.ts';
import { catalogueOf } from './catalogue.ts';
import { Draft } from './draft.ts';
import type { Endpoint } from './endpoint.ts';
import { exchange } from './exchange.ts';
import { droppedError } from './failures.ts';
import { handOff } from './hand-off.ts';
import { phrase } from './phrases.ts';
import type { Outgoing, Protocol, Route } from './protocol.ts';
import { loadProtocol } from './protocols/index.ts';
import { withRetries } from './retry.ts';

const ASSUMED_WINDOW = 128_000;
const USUAL_OUTPUT = 32_000;
const OUTPUT_OF_UNKNOWN_MODEL = 16_384;
const MAX_CONTINUATIONS = 8;

export interface ModelOptions {
  /** Overrides the window that the settings or the catalogue give. */
  window?: number;
  maxTokens?: number;
}

export function describeModel(endpoint: Endpoint, id: string, options: ModelOptions = {}): Route {
  const { provider, protocol, settings, service, custom } = endpoint;
  const known = catalogueOf(provider).get(id);
  const assumed = custom && service?.compatibleProtocol ? undefined : service?.window;
  const window = options.window ?? settings.contextWindow ?? known?.window ?? assumed ?? ASSUMED_WINDOW;
  const usual = Math.min(
    known ? Math.min(known.maxOutput, USUAL_OUTPUT) : OUTPUT_OF_UNKNOWN_MODEL,
    Math.floor(window / 4),
  );
  const price = settings.price ?? known?.price ?? (service?.local ? { input: 0, output: 0 } : undefined);
  const images = settings.images ?? known?.images ?? true;
  return {
    endpoint,
    known,
    maxTokens: options.maxTokens,
    info: { provider, protocol, id, window, maxOutput: options.maxTokens ?? usual, images, price },
  };
}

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

export function requestHeaders({ provider, key, headers }: Endpoint, protocol: Protocol): Record<string, string> {
  if (key && /[^!-~]/.test(key.value)) throw new WeftError(phrase('provider.badKey', { provider }), 'usage');
  return { ...protocol.headers(key?.value), ...headers };
}

/** The body depends on the protocol's own list of betas, so a user's header adds to that list. */
function joinHeaders(needed: Record<string, string> = {}, given: Record<string, string>): Record<string, string> {
  const joined = { ...needed };
  for (const [written, value] of Object.entries(given)) {
    const name = written.toLowerCase();
    joined[name] = needed[name] ? `${needed[name]},${value}` : value;
  }
  return joined;
}

export function connectModel(route: Route, http: HttpClient, idleSeconds: number): Model {
  const { endpoint, info } = route;
  const history = new HistoryEncoder();

  async function attempt(
    outgoing: Outgoing,
    signal: AbortSignal,
    listen: (event: StreamEvent) => void,
  ): Promise<AssistantMessage> {
    const protocol = await loadProtocol(endpoint.protocol);
    const wire = protocol.encode(route, outgoing, history);
    const headers = joinHeaders(wire.headers, requestHeaders(endpoint, protocol));
    const draft = new Draft(listen);
    const onEvent = protocol.decoder(draft) as (event: JsonObject) => void;
    let resume: JsonObject | undefined = {};
    for (let round = 0; resume && round <= MAX_CONTINUATIONS; round++) {
      const body = assembleBody({ ...wire.fields, ...resume }, wire.history);
      draft.stop = draft.continuation = undefined;
      await exchange({
        http,
        endpoint,
        path: wire.path,
        headers,
        body,
        protocol,
        idleSeconds,
        signal,
        listen,
        onEvent,
      });
      if (!draft.stop) throw droppedError(endpoint, 'the stream ended before the reply did');
      resume = draft.continuation;
    }
    return draft.finish({ provider: info.provider, protocol: info.protocol, model: info.id }, (id) =>
      holdsCallId(outgoing.messages, id),
    );
  }

  return {
    info,
    reply(request, signal, listen = () => {}) {
      const outgoing: Outgoing = {
        ...request,
        messages: handOff(request.messages, info),
        thinking: supportedLevel(request.thinking, route),
        maxOutput: request.maxOutput ?? info.maxOutput,
      };
      return withRetries(() => attempt(outgoing, signal, listen), signal, listen);
    },
  };
}
