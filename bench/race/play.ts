/** Lets whoever runs it act as the model behind a coding agent, one request at a time. README.md has the commands. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, openSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { contestants } from './contestants.ts';
import type { Parts, Wire } from './dialects.ts';
import { commandOf, PEERS } from './install.ts';
import { isolated } from './isolation.ts';
import { partsOf, type Step, startModel } from './model.ts';
import { writeFiles } from './stage.ts';
import { sum } from './table.ts';

const USAGE = 'Usage: play.ts start RUN AGENT PROJECT TASK_FILE [PEERS] | reply RUN < reply.json | wait RUN';
const POLL_MS = 100;
const PATIENCE_MS = 300_000;
/** A run that nobody finishes ends after this long. */
const LONGEST_RUN_MS = 7_200_000;

const [verb, folder = '', ...rest] = process.argv.slice(2);
const at = (name: string): string => resolve(folder, name);
const answered = (): number => readdirSync(folder).filter((name) => name.endsWith('.reply')).length;

/** The other process sees all of the file or none of it. */
function put(name: string, text: string): void {
  writeFileSync(at(`${name}.draft`), text);
  renameSync(at(`${name}.draft`), at(name));
}

function words(value: Wire): string {
  if (Array.isArray(value)) return value.map(words).filter(Boolean).join('\n');
  if (value && typeof value === 'object')
    return words(value.text ?? value.content ?? value.output ?? JSON.stringify(value));
  return typeof value === 'string' ? value : '';
}

/** What the model has not seen yet. */
function news({ system, tools, history }: Parts, before?: Parts): string {
  const isOwn = ({ role, type = '' }: Wire): boolean =>
    role === 'assistant' || role === 'model' || /(function|tool)_call$/.test(type);
  const listed = (all: Wire[] = []): string => all.map((tool) => JSON.stringify(tool.function ?? tool)).join('\n');
  return [
    ...(words(system) === words(before?.system) ? [] : [`=== SYSTEM ===\n${words(system)}`]),
    ...(listed(tools) === listed(before?.tools) ? [] : [`=== TOOLS ===\n${listed(tools)}`]),
    ...history
      .slice(history.findLastIndex(isOwn) + 1)
      .map((item) => `=== ${item.role ?? item.type} ===\n${words(item)}`),
  ].join('\n');
}

/** Runs the agent to its end, and passes its requests and their replies through files. */
async function host(agent: string, project: string, taskFile: string, peers = PEERS): Promise<never> {
  const replies: Step[] = [];
  const model = await startModel(async (index, request) => {
    put(`${index + 1}.request`, news(partsOf(request), index > 0 ? partsOf(model.requests[index - 1]) : undefined));
    while (!existsSync(at(`${index + 1}.reply`))) await sleep(POLL_MS);
    replies.push(JSON.parse(readFileSync(at(`${index + 1}.reply`), 'utf8')));
    return replies[index];
  });
  const driver = contestants[agent];
  const setting = { url: model.url, home: at('home'), cwd: resolve(project), prompt: readFileSync(taskFile, 'utf8') };
  mkdirSync(setting.home);
  writeFiles(setting.home, driver.files?.(setting) ?? {});
  const [file, ...first] = driver.command ?? [commandOf(join(resolve(peers), agent), driver.bin ?? '')];
  const env = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: setting.home,
    LANG: 'C.UTF-8',
    ...driver.env?.(setting),
  };
  const log = openSync(at('log'), 'a');
  const child = spawn(file, [...first, ...driver.headless(setting)], {
    cwd: setting.cwd,
    env,
    stdio: ['ignore', log, log],
    timeout: LONGEST_RUN_MS,
  });
  const [code] = await once(child, 'close');
  const { requests, side } = model;
  const score = {
    agent,
    code,
    steps: requests.length,
    calls: sum(replies.map(({ calls = [] }) => calls.length)),
    sentBytes: sum(requests.map(({ bytes }) => bytes)),
    replyBytes: sum(replies.map((reply) => Buffer.byteLength(JSON.stringify(reply)))),
    sideRequests: side.length,
  };
  put('score.json', JSON.stringify(score));
  process.exit(0);
}

async function printNext(): Promise<void> {
  const names = [`${answered() + 1}.request`, 'score.json'];
  for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
    const name = names.find((one) => existsSync(at(one)));
    if (name) return console.log(`${name}\n${readFileSync(at(name), 'utf8')}`);
    await sleep(POLL_MS);
  }
  console.log(`No request yet. Use "wait", or look in ${at('log')}.`);
}

if (verb === 'host') await host(rest[0], rest[1], rest[2], rest[3]);
else if (verb === 'start' && rest.length >= 3 && Object.hasOwn(contestants, rest[0])) {
  mkdirSync(folder);
  const log = openSync(at('log'), 'a');
  spawn(...isolated(process.argv[1], ['host', folder, ...rest]), {
    detached: true,
    stdio: ['ignore', log, log],
  }).unref();
} else if (verb === 'reply') put(`${answered() + 1}.reply`, JSON.stringify(JSON.parse(readFileSync(0, 'utf8'))));
else if (verb !== 'wait') throw new Error(USAGE);
await printNext();
