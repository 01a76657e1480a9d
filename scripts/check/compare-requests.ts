// Sends the same request for every default model through weft and through pi to a mock on loopback, and compares them.
// Fails on a difference that `request-differences.ts` does not explain. Run it after each refresh of the catalogue.
// Usage, on Node 22 or later: tsx scripts/check/compare-requests.ts FOLDER/node_modules/@earendil-works/pi-ai
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { createHttpClient } from '../../src/host/http.ts';
import { connectModel } from '../../src/providers/client.ts';
import { describeModel } from '../../src/providers/describe.ts';
import { resolveEndpoint } from '../../src/providers/endpoint.ts';
import { SERVICES } from '../../src/providers/services.ts';
import { EXPLANATIONS, NAMES_IN_PI, NOT_COMPARED } from './request-differences.ts';

const pi = process.argv[2] ?? assert.fail('Name the folder of @earendil-works/pi-ai.');
const [SYSTEM, PROMPT, KEY, SESSION] = ['Be brief.', 'Hello', 'sk-invented', 'session-1'];
const TOOL = {
  name: 'read',
  description: 'Read a file.',
  parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
};

let received: unknown;
const server = createServer(async (request, response) => {
  received ??= JSON.parse(Buffer.concat(await request.toArray()).toString());
  response.writeHead(401, { 'content-type': 'application/json' }).end('{"error":{"message":"Recorded"}}');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const mock = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const toMock = (url: unknown): string => String(url).replace(/^https?:\/\/[^/]+/, mock);

// Both clients keep the service's real address, by which they choose their quirks. Only the last step is redirected.
const realFetch = fetch;
globalThis.fetch = (url, options) =>
  realFetch(url instanceof Request ? new Request(toMock(url.url), url) : toMock(url), options);
const client = createHttpClient({ env: {}, caFile: () => undefined });
const http: typeof client = { send: (request) => client.send({ ...request, url: toMock(request.url) }) };

/** The leaves of the first body that `send` posts, by their paths. */
async function fieldsOf(send: () => Promise<unknown>): Promise<Map<string, string>> {
  received = undefined;
  const outcome = await send().catch((error: unknown) => error);
  assert.ok(received, `Nothing was sent: ${inspect(outcome)}`);
  const leaves = (value: unknown, path: string): [string, string][] =>
    typeof value === 'object' && value
      ? Object.entries(value).flatMap(([key, item]) => leaves(item, path ? `${path}.${key}` : key))
      : [[path, JSON.stringify(value)]];
  return new Map(leaves(received, ''));
}

function throughWeft(provider: string, id: string): Promise<unknown> {
  const env = { AZURE_OPENAI_ENDPOINT: 'https://invented.openai.azure.com' };
  const route = describeModel(resolveEndpoint(provider, { apiKey: KEY }, { env }, id), id);
  const request = {
    system: SYSTEM,
    tools: [TOOL],
    messages: [{ role: 'user', text: PROMPT } as const],
    cacheKey: SESSION,
  };
  const model = connectModel(route, http, { idleSeconds: 10, retrySeconds: 0, answered: new Set() });
  return model.reply({ ...request, thinking: 'high' }, AbortSignal.timeout(10_000));
}

async function throughPi(provider: string, id: string): Promise<unknown> {
  const byApi = JSON.parse(
    readFileSync(join(pi, `dist/providers/data/${NAMES_IN_PI[provider] ?? provider}.json`), 'utf8'),
  );
  const model =
    Object.values<object>(byApi)
      .flatMap(Object.values)
      .find((entry) => entry.id === id && entry.type === 'chat') ?? assert.fail(`pi has no ${provider}/${id}`);
  const { streamSimple } = await import(pathToFileURL(join(pi, 'dist/compat.js')).href);
  const context = { systemPrompt: SYSTEM, tools: [TOOL], messages: [{ role: 'user', content: PROMPT, timestamp: 0 }] };
  // pi takes a credential that does not start with `sk-` for a ChatGPT sign-in.
  const options = {
    apiKey: provider === 'chatgpt' ? 'invented' : KEY,
    reasoning: 'high',
    sessionId: SESSION,
    maxRetries: 0,
  };
  return streamSimple({ ...model, baseUrl: model.baseUrl || mock }, context, options).result();
}

const explained = new Map<string, Set<string>>();
const unexplained: string[] = [];
let compared = 0;
for (const [provider, { model, fastModel }] of Object.entries(SERVICES)) {
  if (NOT_COMPARED[provider]) console.log(`${provider} is not compared: ${NOT_COMPARED[provider]}`);
  for (const id of NOT_COMPARED[provider] ? [] : [model, fastModel].filter((id) => id !== undefined)) {
    const ours = await fieldsOf(() => throughWeft(provider, id));
    const theirs = await fieldsOf(() => throughPi(provider, id));
    compared++;
    for (const path of new Set([...ours.keys(), ...theirs.keys()])) {
      if (ours.get(path) === theirs.get(path)) continue;
      const difference = `${provider} ${path}: ${ours.get(path) ?? 'none'} / ${theirs.get(path) ?? 'none'}`;
      const [, reason] = EXPLANATIONS.find(([pattern]) => pattern.test(difference)) ?? [];
      if (reason) explained.set(reason, (explained.get(reason) ?? new Set()).add(provider));
      else unexplained.push(`${difference} (${id})`);
    }
  }
}
server.close();

for (const [reason, providers] of explained) console.log(`\n${reason}\n  ${[...providers].join(', ')}`);
console.log(`\n${compared} models compared, ${unexplained.length} differences unexplained`);
if (unexplained.length > 0) console.log(`PROVIDER FIELD: weft / pi\n${unexplained.join('\n')}`);
process.exitCode = unexplained.length > 0 ? 1 : 0;
