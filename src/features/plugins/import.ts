/** Imports one plugin file afresh, as the kind of module that it is, whatever package.json lies above it. */

import { createRequire, register } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { attempt, WeftError } from '../../core/errors.ts';
import { readText } from '../../host/files.ts';
import { importModule } from '../../host/native-import.ts';
import { phrase } from './phrases.ts';

const MAX_PLUGIN_BYTES = 50_000_000;

/**
 * Node's module hooks, for the files whose address ends in `?weft=N`. A relative import inherits that query, so that
 * a reload reaches it too. As in Node's own detection, a file is an ES module unless it compiles as CommonJS.
 */
const MODULE_HOOKS = `
import { compileFunction } from 'node:vm';
export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const [query] = /\\?weft=\\d+$/.exec(context.parentURL ?? '') ?? [];
  return query && /^\\..*\\.m?[jt]s$/i.test(specifier) ? { ...found, url: found.url + query } : found;
}
export async function load(url, context, next) {
  if (!/^file:.*\\?weft=\\d+$/.test(url)) return next(url, context);
  const asModule = await next(url, { ...context, format: /\\.m?ts\\?/i.test(url) ? 'module-typescript' : 'module' });
  try {
    compileFunction(String(asModule.source));
  } catch {
    return asModule;
  }
  return next(url, context);
}`;

let imports = 0;

async function importAsModule(path: string): Promise<unknown> {
  if (imports++ === 0) register(`data:text/javascript,${encodeURIComponent(MODULE_HOOKS)}`);
  const module = await importModule(`${pathToFileURL(path)}?weft=${imports}`);
  return { ...module, ...(module.default as object) };
}

export async function importPlugin(path: string): Promise<unknown> {
  const require = createRequire(path);
  if (/\.m?ts$/i.test(path)) {
    if (!(process.features as { typescript?: unknown }).typescript)
      throw new WeftError(phrase('plugin.needsNewerNode'));
    // TypeScript never compiles as CommonJS, so such a file shows its kind only when it misses `module` or `require`.
    return importAsModule(path).catch((error: unknown) =>
      error instanceof ReferenceError ? require(path) : Promise.reject(error),
    );
  }
  const source = (await readText(path, MAX_PLUGIN_BYTES)) ?? '';
  const module = { exports: {} };
  const scope = { module, exports: module.exports, require, __dirname: dirname(path) };
  const commonJs = attempt(() => compileFunction(source, Object.keys(scope), { filename: path }));
  if (!commonJs) return importAsModule(path);
  commonJs(...Object.values(scope));
  return module.exports;
}
