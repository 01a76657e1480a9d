/** Imports one plugin file afresh, as the kind of module that it is, whatever package.json lies above it. */

import { createRequire, Module, register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { attempt, WeftError } from '../../core/errors.ts';
import { readText } from '../../host/files.ts';
import { importModule } from '../../host/native-import.ts';
import { phrase } from './phrases.ts';

const MAX_PLUGIN_BYTES = 50_000_000;
const COMMONJS_NAMES = ['exports', 'require', 'module', '__filename', '__dirname'];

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

/**
 * `require` would refuse a file under a package.json of type `module`, and code from `compileFunction` cannot use
 * `import()`. So the source goes straight to the step of Node's loader that compiles and runs it.
 */
function runAsCommonJs(path: string, source: string): unknown {
  const module = new Module(path) as Module & { _compile(source: string, path: string): void };
  module.filename = path;
  module.paths = createRequire(path).resolve.paths('any-package') ?? [];
  module._compile(source, path);
  return module.exports;
}

export async function importPlugin(path: string): Promise<unknown> {
  if (/\.m?ts$/i.test(path)) {
    if (!(process.features as { typescript?: unknown }).typescript)
      throw new WeftError(phrase('plugin.needsNewerNode'));
    // TypeScript never compiles as CommonJS, so such a file shows its kind only when it misses `module` or `require`.
    return importAsModule(path).catch((error: unknown) =>
      error instanceof ReferenceError ? createRequire(path)(path) : Promise.reject(error),
    );
  }
  const source = (await readText(path, MAX_PLUGIN_BYTES)) ?? '';
  const isCommonJs = attempt(() => compileFunction(source, COMMONJS_NAMES));
  return isCommonJs ? runAsCommonJs(path, source) : importAsModule(path);
}
