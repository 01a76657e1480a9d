import type { Message } from '../../src/core/messages.ts';
import type { ModelRequest, StreamEvent } from '../../src/core/model.ts';
import { createHttpClient } from '../../src/host/http.ts';
import { connectModel } from '../../src/providers/client.ts';
import { describeModel } from '../../src/providers/describe.ts';
import { type ProviderSettings, resolveEndpoint } from '../../src/providers/endpoint.ts';

export const user = (text: string): Message => ({ role: 'user', text });
export const sse = (...events: unknown[]) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\r\n\r\n`).join('');
export const TOOL = { name: 'read', description: 'Read', parameters: { type: 'object', properties: {} } };

/** A service's client, pointed at a local server. */
export function client(provider: string, url: string, settings: ProviderSettings = {}, idleSeconds = 900) {
  const endpoint = resolveEndpoint(provider, { baseUrl: `${url}/v1`, ...settings }, { env: {} });
  const route = describeModel(endpoint, settings.model ?? endpoint.service?.model ?? 'scripted');
  const model = connectModel(route, createHttpClient({ env: {}, caFile: () => undefined }), {
    idleSeconds,
    retrySeconds: 900,
    answered: new Set(),
  });
  const events: StreamEvent[] = [];
  const ask = (
    messages: Message[] = [user('hi')],
    more: Partial<ModelRequest> = {},
    signal = new AbortController().signal,
  ) => model.reply({ system: 'Be brief.', tools: [TOOL], messages, ...more }, signal, (event) => events.push(event));
  return { ask, events, model };
}
