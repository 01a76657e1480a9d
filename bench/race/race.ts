/** Races terminal coding agents against a scripted model. See README.md. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type Contestant, contestants } from './contestants.ts';
import { commandOf, download, finishInstall, PEERS, versionOf } from './install.ts';
import { isolated } from './isolation.ts';
import { judge } from './limits.ts';
import { measures } from './measures.ts';
import { writeFiles } from './stage.ts';
import { type Results, table } from './table.ts';

const USAGE =
  'Usage: npm run race -- [--peers DIR] [--install] [--weft FILE] [--only a,b] [--measure x,y] [--runs N] [--json] [--save DIR]';
/** These count rather than time, so one run is enough. */
const SINGLE_RUN = ['prompt', 'bill', 'size'];

interface Options {
  peers?: string;
  install?: boolean;
  weft?: string;
  only?: string;
  measure?: string;
  runs?: string;
  json?: boolean;
  save?: string;
}

function pick(list: string | undefined, known: object): string[] {
  const names = list?.split(',') ?? Object.keys(known);
  const unknown = names.find((name) => !Object.hasOwn(known, name));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${Object.keys(known).join(', ')}.`);
  return names;
}

function enter(name: string, options: Options, scratch: string): Contestant {
  const { bin, command = [], ...driver } = contestants[name];
  const dir = resolve(options.peers ?? PEERS, name);
  const own = name === 'weft' && options.weft ? [process.execPath, resolve(options.weft)] : command;
  if (bin && !options.install && !existsSync(commandOf(dir, bin)))
    throw new Error(`${name} is not in ${dir}. Add --install.`);
  return {
    ...driver,
    name,
    dir,
    scratch: join(scratch, name),
    command: bin ? [commandOf(dir, bin)] : own,
    save: (file, content) => options.save && writeFiles(options.save, { [`${name}-${file}`]: content }),
  };
}

/** Takes turns, with another contestant first in each round, so that noise falls on all alike. */
async function race(field: Contestant[], measure: string, rounds: number): Promise<Results> {
  const results: Results = Object.fromEntries(field.map(({ name }) => [name, { runs: [], failures: [] }]));
  for (let round = 0; round < rounds; round++) {
    for (const turn of field.keys()) {
      const contestant = field[(turn + round) % field.length];
      try {
        const figures = await measures[measure](contestant);
        if (figures) results[contestant.name].runs.push(figures);
      } catch (error) {
        const { message } = error as Error;
        results[contestant.name].failures.push(message);
        console.error(`${contestant.name} failed ${measure}: ${message}`);
      }
    }
  }
  return Object.fromEntries(
    Object.entries(results).filter(([, { runs, failures }]) => runs.length + failures.length > 0),
  );
}

/** Resolves with the exit code: 1 if a run failed or a limit does not hold. */
async function main(scratch: string): Promise<number> {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const options: Options = parseArgs({
    options: { peers: text, install: flag, weft: text, only: text, measure: text, runs: text, json: flag, save: text },
  }).values;
  const runs = Number(options.runs ?? 5);
  if (!Number.isInteger(runs) || runs < 1) throw new Error('--runs takes a whole number above zero.');
  const chosen = pick(options.measure, measures);
  const field = pick(options.only, contestants).map((name) => enter(name, options, scratch));
  const peers = field.filter(({ npm }) => npm);

  if (!process.env.RACE_ISOLATED) {
    const command = isolated(process.argv[1], process.argv.slice(2));
    if (options.install) for (const peer of peers) download(peer);
    return spawnSync(...command, { stdio: 'inherit' }).status ?? 1;
  }

  const print = options.json ? console.error : console.log;
  if (options.install) for (const peer of peers) finishInstall(peer);
  const versions = {
    node: process.versions.node,
    ...Object.fromEntries(peers.map((peer) => [peer.name, versionOf(peer)])),
  };
  print(
    Object.entries(versions)
      .map((pair) => pair.join(' '))
      .join(', '),
  );

  // This run is not counted. It fills the caches, and lets each contestant set up its home.
  await race(field, 'start', 1);
  const results: Record<string, Results> = {};
  for (const measure of chosen) {
    results[measure] = await race(field, measure, SINGLE_RUN.includes(measure) ? 1 : runs);
    print(`\n${table(measure, results[measure])}`);
  }
  const verdict = judge(results);
  if (verdict) print(`\n${verdict.table}`);
  if (options.json) console.log(JSON.stringify({ versions, results }, null, 2));
  const failed = Object.values(results)
    .flatMap(Object.values)
    .some(({ failures }) => failures.length > 0);
  return failed || verdict?.holds === false ? 1 : 0;
}

const scratch = mkdtempSync(join(tmpdir(), 'race-'));
try {
  process.exitCode = await main(scratch);
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
