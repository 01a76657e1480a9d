/** Loads the bundles through V8's code cache, which saves compiling them on every start. */
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Set by the build to a hash of all bundles. */
declare const BUILD_ID: string;

const STALE_AFTER_MS = 7 * 24 * 3600 * 1000;

/** The cache is code, so it counts only if nobody else could have written it: not one that came with a checkout. */
function readCache(path: string): Buffer | undefined {
  try {
    const { mode, uid } = statSync(path);
    return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0) ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** A cache holds only the functions that had run when it was made, so each `use`, or way of starting, has its own. */
export function openBundles(
  { WEFT_HOME, HOME }: NodeJS.ProcessEnv,
  use: string,
  loadBuiltIn: (name: string) => unknown,
): { main: typeof import('./main.ts'); saveCaches(): void } {
  const userHome = (process.platform !== 'win32' && HOME) || homedir();
  const folder = join(WEFT_HOME?.replace(/^~(?=$|[\\/])/, () => userHome) || join(userHome, '.weft'), 'cache', 'code');
  const bundles = new Map<string, { module: { exports: unknown }; script: Script; cachePath: string; reach: number }>();
  /** Hundreds of weft's modules ask for the same few of Node's, and `require` is slow to answer. */
  const builtIns = new Map<string, unknown>();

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
    if (!request.startsWith('./')) {
      if (!builtIns.has(request)) builtIns.set(request, loadBuiltIn(request));
      return builtIns.get(request);
    }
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

  return { main: load('./main.cjs') as typeof import('./main.ts'), saveCaches };
}
