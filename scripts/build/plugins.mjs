import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

/** An import of `x.bundle.ts` becomes a `require` of that file's own bundle. */
export const separateBundles = {
  name: 'separate-bundles',
  setup(build) {
    build.onResolve({ filter: /\.bundle\.ts$/ }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path: `./${basename(path, '.bundle.ts')}.cjs`, external: true },
    );
  },
};

/** Turns a WebAssembly module into JavaScript that instantiates it, unless it is imported as bytes. */
export const inlineWasm = {
  name: 'inline-wasm',
  setup(build) {
    build.onLoad({ filter: /\.wasm$/ }, ({ path, with: attributes }) => {
      if (attributes.type === 'bytes') return undefined;
      const bytes = readFileSync(path);
      const module = new WebAssembly.Module(bytes);
      // The glue code that it imports is still loading at this point, so each import is looked up when called.
      const imports = WebAssembly.Module.imports(module).map(({ module: from, name }, index) => {
        const [source, member] = [from, name].map((text) => JSON.stringify(text));
        return `import { ${name} as glue${index} } from ${source}; (imports[${source}] ??= {})[${member}] = (...args) => glue${index}(...args);`;
      });
      const names = WebAssembly.Module.exports(module).map(({ name }) => name);
      const compiled = `new WebAssembly.Module(Buffer.from("${bytes.toString('base64')}", "base64"))`;
      const contents = `const imports = {}; ${imports.join('')} export const { ${names} } = new WebAssembly.Instance(${compiled}, imports).exports;`;
      return { contents, resolveDir: dirname(path) };
    });
  },
};

/**
 * The editor protocol's SDK waits for the next task with a `MessageChannel`, whose first message makes Node load its whole
 * fetch client. Without one, it uses `setImmediate`.
 */
export const plainAcpTasks = {
  name: 'plain-acp-tasks',
  setup(build) {
    build.onLoad({ filter: /@agentclientprotocol[\\/]sdk[\\/].*\.js$/ }, ({ path }) => ({
      contents: `const MessageChannel = undefined;\n${readFileSync(path, 'utf8')}`,
    }));
  },
};
