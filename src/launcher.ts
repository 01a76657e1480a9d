/** The `weft` command. It loads the bundles through V8's code cache, which saves compiling them on every start. */
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Set by the build to a hash of all bundles. */
declare const BUILD_ID: string;

const STALE_AFTER_MS = 7 * 24 * 3600 * 1000;
const SETTLED_AFTER_MS = 1500;
/**
 * Waking V8's optimising compilers costs 10 MB, which pays only for code far hotter than their default asks. And its
 * space for new objects would grow to 64 MB in a long run, without making that run any faster. Noting the types that a
 * function meets, on the other hand, pays from its second call.
 */
const V8_FLAGS = {
  'invocation-count-for-maglev': { usual: 400, tuned: 100_000 },
  'invocation-count-for-turbofan': { usual: process.versions.v8.startsWith('12.') ? 3000 : 10_000, tuned: 300_000 },
  'minimum-invocations-before-optimization': { usual: 2, tuned: 100_000 },
  'semi-space-growth-factor': { usual: 2, tuned: 1 },
  'invocation-count-for-feedback-allocation': { usual: 8, tuned: 2 },
};
const args = process.argv.slice(2);
const home = process.env.WEFT_HOME?.replace(/^~(?=$|[\\/])/, homedir) || join(homedir(), '.weft');
const folder = join(home, 'cache', 'code');
const use = wayOfStarting();
/** Other versions name the flags differently, and would print an error. */
const tunesV8 = use !== 'command' && /^1[23]\./.test(process.versions.v8);
const bundles = new Map<string, { module: { exports: unknown }; script: Script; cachePath: string; reach: number }>();
/** Hundreds of weft's modules ask for the same few of Node's, and `require` is slow to answer. */
const builtIns = new Map<string, unknown>();

/** A cache holds only the functions that had run when it was made, so each way of starting has its own. */
function wayOfStarting(): 'print' | 'command' | 'terminal' {
  if (args.includes('-p') || args.includes('--print')) return 'print';
  const mayBeSubcommand = /^[a-z]{3,10}$/.test(args[0] ?? '');
  return mayBeSubcommand || args.includes('--help') || args.includes('--version') ? 'command' : 'terminal';
}

/** The cache is code, so it counts only if nobody else could have written it: not one that came with a checkout. */
function readCache(path: string): Buffer | undefined {
  try {
    const { mode, uid } = statSync(path);
    return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0) ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces each cache that a narrower run made. A cache file is V8's data, then one byte for that run's reach. */
function saveCaches(): void {
  // The number of modules that were asked for tells how much of weft this run has exercised.
  const reach = bundles.size + builtIns.size;
  const outgrown = [...bundles.values()].filter((bundle) => bundle.reach < reach);
  if (outgrown.length === 0) return;
  const partial = join(folder, `${process.pid}.partial`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const bundle of outgrown) {
      bundle.reach = reach;
      writeFileSync(partial, Buffer.concat([bundle.script.createCachedData(), Buffer.of(bundle.reach)]), {
        mode: 0o600,
      });
      renameSync(partial, bundle.cachePath);
    }
    for (const name of readdirSync(folder)) {
      if (!name.startsWith(BUILD_ID) && Date.now() - statSync(join(folder, name)).mtimeMs > STALE_AFTER_MS)
        rmSync(join(folder, name));
    }
  } catch {
    // The cache is optional.
    if (existsSync(partial)) rmSync(partial);
  }
}

function load(request: string): unknown {
  if (!request.startsWith('./')) return builtIns.get(request) ?? loadBuiltIn(request);
  const known = bundles.get(request);
  if (known) return known.module.exports;

  const filename = join(__dirname, request);
  const cachePath = join(folder, `${BUILD_ID}-${process.version}-${process.arch}-${use}-${request.slice(2)}.bin`);
  const cache = readCache(cachePath);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: cache?.subarray(0, -1) });
  const module = { exports: {} };
  bundles.set(request, { module, script, cachePath, reach: script.cachedDataRejected ? 0 : (cache?.at(-1) ?? 0) });
  script.runInThisContext()(module, module.exports, load, __dirname);
  return module.exports;
}

function setFlags(which: 'usual' | 'tuned'): void {
  const flags = Object.entries(V8_FLAGS).map(([name, values]) => `--${name}=${values[which]}`);
  if (tunesV8) require('node:v8').setFlagsFromString(flags.join(' '));
}

/** Node's own code cache holds only under the usual flags. */
function loadBuiltIn(name: string): unknown {
  setFlags('usual');
  try {
    builtIns.set(name, require(name));
    return builtIns.get(name);
  } finally {
    setFlags('tuned');
  }
}

// Node loads these by itself, for the standard streams and for `parseArgs`, so they must come before the flags change.
if (tunesV8) require(use === 'print' ? 'node:net' : 'node:tty');
require('node:util').parseArgs({ args: [] });
setFlags('tuned');
// A session often ends by its window being closed, with no time left to save.
if (use === 'terminal') setTimeout(saveCaches, SETTLED_AFTER_MS).unref();
process.on('exit', saveCaches);
void (load('./main.cjs') as typeof import('./main.ts')).main(args);
