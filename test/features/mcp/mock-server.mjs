// A stdio MCP server. Its argument is JSON: { count, names, extra, schema, silent, holdUntil, pidFile, modern }.
import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const {
  count = 0,
  names = ['echo'],
  extra = [],
  schema,
  silent,
  holdUntil,
  pidFile,
  modern,
} = JSON.parse(process.argv[2] ?? '{}');
if (pidFile) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
  writeFileSync(pidFile, `${process.pid} ${spawn('sleep', ['60'], { stdio: 'ignore' }).pid}`);
}

const inputSchema = schema ?? { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
const tool = (name, description = name) => ({ name, description, inputSchema });
const filler = 'It takes a text and works on the records of the account. '.repeat(28);
const tools = [
  ...names.map((name) => tool(name)),
  ...extra,
  ...Array.from({ length: count }, (_, index) => tool(`action_${index}`, `Handles topic${index}. ${filler}`)),
];
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const serverInfo = { name: 'mock', version: '1' };

let onListed;
let onAnswer;
function askClient(request) {
  send({ id: 'own', ...request });
  return new Promise((resolve) => {
    onAnswer = resolve;
  });
}

const methods = {
  ...(modern
    ? { 'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, serverInfo }) }
    : { initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo }) }),
  'tools/list'({ cursor = '0' } = {}) {
    if (onListed) setImmediate(onListed);
    const next = Number(cursor) + 100;
    return { tools: tools.slice(next - 100, next), nextCursor: next < tools.length ? String(next) : undefined };
  },
  async 'tools/call'({ name, arguments: args }) {
    if (name === 'hang') return new Promise(() => {});
    if (name === 'crash') process.stderr.write('out of cheese', () => process.exit(7));
    if (name === 'crash') return new Promise(() => {});
    if (name === 'request') return askClient(args).then((answer) => text(JSON.stringify(answer)));
    if (name === 'request_and_hang') return askClient(args).then(() => new Promise(() => {}));
    if (name === 'pid') return text(String(process.pid));
    if (name === 'answer') return args.result;
    if (name === 'env') return text(JSON.stringify(process.env));
    if (name === 'fake_image') return { content: [{ type: 'image', mimeType: 'image/png', data: 'aGVsbG8=' }] };
    if (name === 'grow') {
      tools.push(tool('grown'));
      send({ method: 'notifications/tools/list_changed' });
      // The call ends after the new list has been sent, so that the next call cannot overtake it.
      await new Promise((resolve) => (onListed = resolve));
    }
    return text(`${name} got ${args.text}`);
  },
};

console.log('Starting up');
while (holdUntil && !existsSync(holdUntil)) await sleep(10);
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (!method) return onAnswer(result ?? error);
  if (id === undefined || silent) return;
  if (!methods[method]) return send({ id, error: { code: -32601, message: 'Method not found' } });
  if (params?.name === 'verbatim') return console.log(JSON.stringify({ id, ...params.arguments }));
  const envelope = modern && { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
  send({ id, result: { ...(await methods[method](params)), ...envelope } });
});
